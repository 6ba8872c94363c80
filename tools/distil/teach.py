"""Fits a teacher to games. Files that appear or grow while it runs are read too."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import torch
from feed import Arguments, Feeds, Ring, read_all
from layout import DEVICE, Layout
from muon import Optimiser
from schedule import Schedule
from teacher import BINS, DEEP, SHALLOW, Teacher
from torch import Tensor
from torch.nn import functional

BATCH = 1024
# The chances that a pass takes a played position, a root move and a tree position.
SHARES = ["0.5", "0.1", "0.5"]
# One batch in this many is of deep games.
DEEP_PERIOD = 12
RING_BATCHES = 1500
# The feeds of shallow and of deep games that run at once.
READERS = (3, 1)
# What the losses of the values, of the moves and of the search's scores count for.
LOSS_WEIGHTS = (6.0, 1.0, 0.4)
DECAY = 0.1


def passes(folder: Path, pattern: str, counts: Counter[Path], *flags: str) -> Iterator[Arguments]:
    """Favours the files that have been read least."""
    while True:
        files = sorted(folder.glob(pattern))
        if not files:
            raise FileNotFoundError(f"{folder} has no file {pattern}")
        [file] = random.choices(files, [(1 + counts[file]) ** -2 for file in files])
        counts[file] += 1
        yield ["games", file, "--seed", str(random.getrandbits(32)), "--shares", *SHARES, *flags]


def losses(teacher: Teacher, frames: Tensor, kinds: Tensor) -> Tensor:
    """For values, moves and the search's scores: the weighted sums, and then the weights' sums."""
    layout, opinion = teacher.layout, teacher.forward(frames)
    each = torch.arange(len(frames), device=DEVICE)
    logits = opinion.values[each, kinds, layout.field(frames, "IS_PLAYED")]
    value = functional.binary_cross_entropy_with_logits(
        logits, layout.real(frames, "VALUE"), reduction="none"
    )
    good = layout.good_moves(frames)
    policy = functional.cross_entropy(opinion.moves[each, kinds], good, reduction="none")
    place = (layout.real(frames, "SEARCHED") / layout["MAX_SEARCHED"] + 1) / 2 * (BINS - 1)
    shares = (1 - (torch.arange(BINS, device=DEVICE) - place[:, None]).abs()).relu()
    searched = functional.cross_entropy(opinion.searched, shares, reduction="none")
    weights = torch.stack(
        [
            layout.real(frames, "VALUE_WEIGHT"),
            layout.real(frames, "POLICY_WEIGHT") * good.sum(1),
            kinds == SHALLOW,
        ]
    )
    return torch.stack([torch.stack([value, policy, searched]) * weights, weights]).sum(2)


def means(sums: Tensor) -> str:
    return " ".join(f"{loss:.4f}" for loss in (sums[0] / sums[1].clamp(min=1)).tolist())


@torch.no_grad()
def measure(teacher: Teacher, held_out: dict[int, Tensor]) -> str:
    """On whole batches only, since every new shape makes cuDNN try all its kernels again."""
    sums, kinds = torch.zeros(2, 3, device=DEVICE), torch.full((BATCH,), DEEP, device=DEVICE)
    for frames in held_out.values():
        for batch in frames.split(BATCH)[: len(frames) // BATCH]:
            sums += losses(teacher, batch, kinds)
    return means(sums[:, :2])


class Supply:
    """Batches that mix both kinds of game."""

    def __init__(self, train: Path, folder: Path, layout: Layout) -> None:
        self.counts: Counter[Path] = Counter()
        self.feeds = [
            Feeds(train, [passes(folder, name, self.counts) for _ in range(readers)], layout, BATCH)
            for name, readers in zip(["games-*.bin", "deep-*.bin"], READERS, strict=True)
        ]
        self.rings = {side: Ring(RING_BATCHES * 15**4 // side**4) for side in layout.sides}
        self.taken = 0
        while not all(ring.added for ring in self.rings.values()):
            self.refill(wait=True)

    def refill(self, wait: bool) -> None:
        kind = DEEP if self.taken % DEEP_PERIOD == 0 else SHALLOW
        if chunk := self.feeds[kind].take(wait):
            self.rings[chunk[0]].add(chunk[1], torch.full((BATCH,), kind, device=DEVICE))
            self.taken += 1

    def draw(self) -> list[Tensor]:
        self.refill(wait=False)
        rings = list(self.rings.values())
        return random.choices(rings, [ring.added for ring in rings])[0].draw(BATCH)


def fit(
    teacher: Teacher, supply: Supply, held_out: dict[int, Tensor], seconds: float, rate: float
) -> Iterator[str]:
    """Reports now and then."""
    optimiser = Optimiser(teacher, teacher.kernels, DECAY)
    weights = torch.tensor(LOSS_WEIGHTS, device=DEVICE) / BATCH
    yield f"the NNUE's held-out losses {measure(teacher, held_out)}"
    schedule, trained = Schedule(seconds), torch.zeros(2, 3, device=DEVICE)
    while not schedule.is_over():
        sums = losses(teacher, *supply.draw())
        optimiser.step(sums[0] @ weights, rate * schedule.next_pace())
        trained += sums.detach()
        if schedule.is_report_due():
            yield (
                f"step {schedule.steps}, {supply.taken} batches from {len(supply.counts)} files: "
                f"held-out losses {measure(teacher, held_out)}, in training {means(trained)}"
            )
            trained.zero_()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="the trainer's executable")
    parser.add_argument("folder", type=Path, help="with games-*.bin, deep-*.bin and held-out.bin")
    parser.add_argument("out", type=Path, help="the teacher's file, written at each report")
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--blocks", type=int, default=8)
    parser.add_argument("--channels", type=int, default=128)
    parser.add_argument("--rate", type=float, default=0.001)
    options = parser.parse_args()

    torch.backends.cudnn.benchmark = True
    layout = Layout(options.train)
    supply = Supply(options.train, options.folder, layout)
    arguments = ["games", options.folder / "held-out.bin", "--seed", "0", "--shares", "0", "0", "1"]
    held_out = read_all(options.train, arguments)
    teacher = Teacher(layout, options.blocks, options.channels)
    for report in fit(teacher, supply, held_out, options.seconds, options.rate):
        print(report, flush=True)
        teacher.save(options.out)


if __name__ == "__main__":
    main()
