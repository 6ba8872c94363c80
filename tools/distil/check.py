"""Checks the GPU's copy of the engine's network: its losses against those of `train loss`, and its
gradient against finite differences."""

import argparse
import itertools
import re
import subprocess
import sys
from pathlib import Path

import torch
from feed import read_all
from layout import Layout
from student import Batch, Network, Outputs

VALUE_WEIGHT = 6.0
# `train loss` lets one far move stand for several, and does not round the regions' sums.
LOSS_TOLERANCE = 0.003
NUDGE = 5e-4
FRAMES = 24
PARTS = """THREATS FIRST SECOND SECOND_BIAS OUTPUT CONTEXT POLICY PROXIMITY WINDOWS LINE_TABLES QUERY_TABLE
LINE_CONTEXT LINE_POLICY REGION REGION_BIAS REGION_FIRST SWINGS SWING_BIAS PIVOTS PIVOT_FIRST
DEFENCE_FIRST MODEL_ROWS""".split()


def with_own_targets(layout: Layout, side: int, frames: torch.Tensor) -> Batch:
    frames, graphs = layout.split(side, frames)
    names = ["VALUE", "SEARCHED", "VALUE_WEIGHT", "POLICY_WEIGHT"]
    aims, good = (
        torch.stack([layout.real(frames, it) for it in names], 1),
        layout.good_moves(frames),
    )
    aims[:, 3] *= good.sum(1)
    return Batch(frames, graphs, aims, good)


def summed(outputs: list[Outputs]) -> torch.Tensor:
    return torch.cat([it.losses for it in outputs]).double().sum(0)


def mean_losses(outputs: list[Outputs], batches: list[Batch]) -> list[float]:
    """Of the values and of the moves."""
    weights = torch.cat([batch.aims[:, 2:] for batch in batches])
    return (summed(outputs)[:2] / weights.sum(0)).tolist()


def losses_agree(layout: Layout, batches: list[Batch], train: Path, games: Path) -> bool:
    printed = subprocess.run([train, "loss", "--tree", games], check=True, stdout=subprocess.PIPE)
    expected = [float(number) for number in re.findall(rb"\d\.\d+", printed.stdout)]
    outputs, _ = Network(layout).learn(layout.start, batches, VALUE_WEIGHT)
    found = mean_losses(outputs, batches)
    print(f"losses {found[0]:.4f} and {found[1]:.4f}, expected {expected}")
    return all(abs(a - b) < LOSS_TOLERANCE for a, b in zip(found, expected, strict=True))


def gradient_agrees(layout: Layout, batches: list[Batch]) -> bool:
    network = Network(layout, smooth=True)
    counts = layout.start.new_tensor([VALUE_WEIGHT, 1, layout["SWING_WEIGHT"]]).double()
    # Off the engine's grid, so that no channel sits exactly on a corner of its clipping.
    weights = layout.start + 0.02 * (torch.rand_like(layout.start) - 0.5)
    _, gradient = network.learn(weights, batches, VALUE_WEIGHT)
    row = torch.arange(len(weights), device=weights.device)[:, None] % layout["MODEL_ROWS"]
    agrees = True
    for start, end in itertools.pairwise([0, *sorted(layout[name] for name in PARTS)]):
        part = gradient * ((start <= row) & (row < end))
        slope = float(part.norm())
        nudged = (weights + sign * NUDGE / slope * part for sign in [1, -1])
        up, down = (summed(network.learn(it, batches, VALUE_WEIGHT)[0]) for it in nudged)
        measured = float((up - down) @ counts) / (2 * NUDGE)
        print(f"rows {start} to {end}: slope {slope:.3f}, measured {measured:.3f}")
        agrees &= abs(measured - slope) < 0.05 * slope
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="the trainer's executable")
    parser.add_argument("games", type=Path, help="a small file of games")
    options = parser.parse_args()

    torch.manual_seed(0)
    layout = Layout(options.train)
    arguments = ["games", options.games, "--seed", "0", "--shares", "0", "0", "1"]
    by_side = read_all(options.train, arguments).items()
    batches = [with_own_targets(layout, side, frames) for side, frames in by_side]
    few = [
        with_own_targets(layout, side, it[torch.randperm(len(it))[:FRAMES]]) for side, it in by_side
    ]
    if not losses_agree(layout, batches, options.train, options.games) & gradient_agrees(
        layout, few
    ):
        sys.exit("the GPU's network differs")


if __name__ == "__main__":
    main()
