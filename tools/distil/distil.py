"""Fits the engine's weights to what a teacher makes of the positions in the engine's searches."""

import argparse
import os
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import torch
from feed import Feeds, Ring, read_all
from check import mean_losses, with_own_targets
from gnn import COPIES, Gnn, Lesson, lesson
from kernels import Kernels
from muon import Optimiser
from layout import Layout
from schedule import Schedule
from student import Batch, Network, Outputs, Recipe, Student
from teach import passes
from teacher import BINS, DEEP, SHALLOW, Teacher
from torch import Tensor

LABEL_BATCH = 2048
BATCH = 8192
LABEL_ROUNDS = 1
# About 50 GB.
RING_BATCHES = 3600
# The weights of the value's and the policy's loss, in a tree position and in a played one.
GNN_RATE = 0.01
GNN_DECAY = 0.02
GNNS = [{"layers": 6}]
GAMES = float(os.environ.get("GAMES", 0.25))
TRUST = float(os.environ.get("TRUST", 0.6))
POLICY_DEPTH = 1.0
WEIGHTS = [[0.8, 0.5], [1.6, 1.6]]


@torch.no_grad()
def label(teacher: Teacher, frames: Tensor, trust: float) -> tuple[Tensor, Tensor, Tensor]:
    """The teacher's four values, an `Aim` without its value, and the policy's target."""
    layout, opinion = teacher.layout, teacher.forward(frames)
    chances = opinion.searched.softmax(1)
    # The swings are quantiles, so they need a score as a search might give it, not its mean.
    bins = (chances.cumsum(1) < torch.rand_like(chances[:, :1])).sum(1)
    searched = (2 * bins / (BINS - 1) - 1) * layout["MAX_SEARCHED"]
    is_played = layout.field(frames, "IS_PLAYED")
    value_weight, policy_weight = (
        tree + (played - tree) * is_played for tree, played in zip(*WEIGHTS, strict=True)
    )
    value_weight = value_weight * layout.real(frames, "VALUE_WEIGHT")
    # No move is worth imitating in a lost position.
    policy_weight = policy_weight * (1 - chances[:, 0]) * layout.choices(frames).any(1)
    aims = torch.stack([is_played, searched, value_weight, policy_weight], 1)
    values = opinion.values.sigmoid()
    policies = opinion.moves[:, SHALLOW].lerp(opinion.moves[:, DEEP], POLICY_DEPTH).softmax(1)
    if trust < 1:
        good = layout.good_moves(frames)
        policies = policies + (1 - trust) * (good - policies * good.sum(1, keepdim=True))
        values = values + (1 - trust) * (layout.real(frames, "VALUE")[:, None, None] - values)
        aims = torch.stack([is_played, layout.real(frames, "SEARCHED"), layout.real(frames, "VALUE_WEIGHT"), layout.real(frames, "POLICY_WEIGHT") * good.sum(1)], 1)
    return values, aims, policies.bfloat16()


def batch_for(recipe: Recipe, labelled: list[Tensor]) -> Batch:
    frames, graphs, values, aims, policies = labelled
    values = values[:, SHALLOW].lerp(values[:, DEEP], recipe.depth)
    value = values[:, 0].lerp(values[:, 1], aims[:, 0].clamp(min=recipe.hindsight))
    policies = policies.float()
    policies /= policies.sum(1, keepdim=True)
    return Batch(frames, graphs, torch.cat([value[:, None], aims[:, 1:]], 1), policies)


class Supply:
    """Labelled positions. The students see each several times while it is in a ring."""

    def __init__(self, train: Path, teacher: Teacher, folder: Path, players: int, seed: int) -> None:
        layout = teacher.layout
        series = [iter([["trees", "--seed", str(seed << 16 | at)]]) for at in range(players)]
        self.teacher, self.feeds = teacher, Feeds(train, series, layout, LABEL_BATCH)
        counts: Counter[Path] = Counter()
        series = [passes(folder, name, counts, "--graphs") for name in ["games-*.bin", "*-*[0-9].bin", "deep-*.bin"]]
        self.games = Feeds(train, series[:2], layout, LABEL_BATCH)
        self.rings = {side: Ring(RING_BATCHES * 15**5 // side**5) for side in layout.sides}
        while not all(ring.added for ring in self.rings.values()):
            self.refill(wait=True)

    def refill(self, wait: bool) -> None:
        feeds, trust = (self.games, TRUST) if random.random() < GAMES else (self.feeds, 1.0)
        if chunk := feeds.take(wait):
            frames, graphs = self.teacher.layout.split(*chunk)
            self.rings[chunk[0]].add(frames, graphs, *label(self.teacher, frames, trust))

    def labelled(self) -> int:
        return sum(ring.added for ring in self.rings.values())

    def draw(self) -> dict[int, list[Tensor]]:
        """By side."""
        total = self.labelled()
        return {
            side: ring.draw(BATCH * ring.added // total + 1) for side, ring in self.rings.items()
        }


def lessons(layout: Layout, batches: list[Batch], outputs: list[Outputs]) -> Lesson:
    each = (lesson(layout, *pair) for pair in zip(batches, outputs, strict=True))
    return Lesson(*(torch.cat(column) for column in zip(*each, strict=True)))


def fit(students: list[Student], gnns: list[Gnn], supply: Supply, held_out: list[Batch], seconds: float) -> Iterator[str]:
    """The GNNs learn to correct the first student as it goes. Reports now and then."""
    first, layout = students[0], students[0].layout
    optimisers = [Optimiser(gnn, gnn.matrices, GNN_DECAY) for gnn in gnns]
    weights = layout.start.new_tensor([first.recipe.value_weight, 1, layout["SWING_WEIGHT"]]) / BATCH
    schedule = Schedule(seconds)
    while not schedule.is_over():
        for _ in range(LABEL_ROUNDS):
            supply.refill(wait=False)
        drawn, pace = supply.draw().values(), schedule.next_pace()
        for student in students:
            batches = [batch_for(student.recipe, labelled) for labelled in drawn]
            outputs = student.step(batches, pace)
            if student is first:
                taught = lessons(layout, batches, outputs)
        for gnn, optimiser in zip(gnns, optimisers, strict=True):
            optimiser.step(gnn.losses(taught) @ weights, GNN_RATE * pace)
        if schedule.is_report_due():
            losses = [mean_losses(student.learn(held_out)[0], held_out) for student in students]
            taught = lessons(layout, held_out, first.learn(held_out)[0])
            with torch.no_grad():
                changes = (gnn.losses(taught) - gnn.losses(taught, 0) for gnn in gnns)
                losses += [(it[:2] / taught.aims[:, 2:].sum(0)).tolist() for it in changes]
            listed = ", ".join(f"{value:.4f} {policy:.4f}" for value, policy in losses)
            yield f"step {schedule.steps}, {supply.labelled()} labels: held-out losses {listed}"


def recipe(settings: str) -> Recipe:
    pairs = (setting.split("=") for setting in settings.split(",") if setting)
    return Recipe(**{name: float(number) for name, number in pairs})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "train", type=Path, help="the trainer's executable, with the weights to start from built in"
    )
    parser.add_argument("teacher", type=Path, help="its file")
    parser.add_argument("held_out", type=Path, help="a small file of games, to measure losses on")
    parser.add_argument(
        "out", type=Path, help="the folder for student-1.bin and so on, written at each report"
    )
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--students",
        type=recipe,
        nargs="+",
        default=[Recipe()],
        metavar="NAME=VALUE,...",
        help=f"each one's changes to {Recipe()}",
    )
    options = parser.parse_args()

    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    layout = Layout(options.train)
    teacher = Teacher.load(layout, options.teacher)
    supply = Supply(options.train, teacher, options.held_out.parent, os.cpu_count() or 1, options.seed)
    frames = read_all(options.train, ["games", options.held_out, "--seed", "0", "--graphs", "--shares", "0", "0", "1"])
    held_out = [with_own_targets(layout, *by_side) for by_side in frames.items()]
    network = Network(layout)
    students = [Student(layout, network, recipe) for recipe in options.students]
    kernels = Kernels("messages.cu", layout, COPIES=COPIES)
    gnns = [Gnn(layout, kernels, **it) for it in GNNS]
    for report in fit(students, gnns, supply, held_out, options.seconds):
        print(report, flush=True)
        for number, student in enumerate(students, 1):
            student.save(options.out / f"student-{number}.bin")
        for number, gnn in enumerate(gnns, 1):
            gnn.save(options.out / f"gnn-{number}.bin")


if __name__ == "__main__":
    main()
