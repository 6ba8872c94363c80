"""The engine's network on the GPU. Its parameters and its steps are those of `train fit`."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from kernels import Kernels
from layout import DEVICE, Layout
from torch import Tensor

DECAYS = (0.9, 0.995)
LINKS_PER_BLOCK = 8
# A pattern has a vector for each of three tables and two colours.
PATTERN_ROWS = 6


class Batch(NamedTuple):
    """Frames of one side, with their targets."""

    frames: Tensor
    graphs: Tensor
    aims: Tensor
    """See student.cu."""
    policies: Tensor


class Outputs(NamedTuple):
    """By frame."""

    losses: Tensor
    """Of the value, the moves and the swings, times their weights."""
    forecasts: Tensor
    """The value, the fall and the rise, as logits."""
    moves: Tensor


class Network:
    """The losses of weights, and their gradient."""

    def __init__(self, layout: Layout, smooth: bool = False) -> None:
        """A smooth one rounds and skips nothing, so that finite differences hold for it."""
        self.by_cells = {
            side * side: Kernels("student.cu", layout, SIDE=side, IS_SMOOTH=int(smooth))
            for side in layout.sides
        }
        places, windows, shapes, is_negated = layout.vectors.unbind(1)
        self.places, self.rows = places.repeat(2).int(), torch.cat([windows, shapes]).int()
        self.ones = torch.ones(len(self.rows), device=DEVICE)
        self.negated = places[is_negated == 1]
        size = (len(layout.shapes) * layout["PATTERNS"] * PATTERN_ROWS, layout["WIDTH"])
        self.codebook, self.by_codebook = torch.zeros(2, *size, device=DEVICE).unbind()

    def add_rows(self, sums: Tensor, to: Tensor, rows: Tensor, of: Tensor, scales: Tensor) -> None:
        kernels, grid = next(iter(self.by_cells.values())), (len(to) // LINKS_PER_BLOCK + 1,)
        kernels.run("add_rows", grid, sums, to, rows, of, scales, len(to), warps=LINKS_PER_BLOCK)

    def learn(
        self, weights: Tensor, batches: list[Batch], value_weight: float
    ) -> tuple[list[Outputs], Tensor]:
        """With the gradient."""
        self.add_rows(self.codebook.zero_(), self.places, weights, self.rows, self.ones)
        sums = self.codebook[self.negated]
        self.codebook[self.negated] = -sums.abs()
        gradient, outputs = torch.zeros_like(weights), []
        tables = (weights, gradient, self.codebook, self.by_codebook.zero_())
        for frames, _, aims, policies in batches:
            count, cells = policies.shape
            outputs.append(Outputs(*(aims.new_empty(count, width) for width in [3, 3, cells])))
            tensors = (frames, aims, policies, *tables, *outputs[-1])
            self.by_cells[cells].run("learn", (count,), *tensors, float(value_weight))
        self.by_codebook[self.negated] *= 1 - 2 * (sums > 0)
        self.add_rows(gradient, self.rows, self.by_codebook, self.places, self.ones)
        return outputs, gradient

    def judge(self, weights: Tensor, frames: Tensor, cells: int) -> Outputs:
        """Without targets, and so without losses."""
        aims, policies = (weights.new_zeros(len(frames), width) for width in [4, cells])
        return self.learn(weights, [Batch(frames, frames[:, :0], aims, policies)], 0)[0][0]


@dataclass
class Recipe:
    rate: float = 0.004
    value_weight: float = 6.0
    """What the value's loss counts for, beside that of the moves."""
    faint_gradient: float = 0.03
    """Slows the rows whose gradients stay below this."""
    pull: float = 1e-4
    """How far a step pulls a parameter towards its start, in parts of its habit's decay."""
    depth: float = 1.0
    """The share of the teacher's deep values in the target."""
    hindsight: float = 0.0
    """The share of a tree position's target that is the teacher's value of a played one."""


class Student:
    def __init__(self, layout: Layout, network: Network, recipe: Recipe) -> None:
        self.layout, self.network, self.recipe = layout, network, recipe
        self.start, self.decays = layout.start, layout.decays
        self.to, self.of, self.scales = (
            layout.links[0].int(),
            layout.links[1].int(),
            layout.links[2],
        )
        size = (len(self.decays), layout["WIDTH"])
        self.parameters, self.means, self.squares = torch.zeros(3, *size, device=DEVICE).unbind()
        self.steps = 0
        row = torch.arange(len(self.start), device=DEVICE)[:, None] % layout["MODEL_ROWS"]
        is_bytes = (layout["REGION"] <= row) & (row < layout["REGION_BIAS"])
        self.most = torch.where(is_bytes, 127.0, 32767.0)

    def units(self) -> Tensor:
        """The weights as the engine holds them."""
        weights = self.start.clone()
        self.network.add_rows(weights, self.to, self.parameters, self.of, self.scales)
        return weights.mul_(self.layout["ONE"]).round_().clamp_(-self.most, self.most)

    def learn(self, batches: list[Batch]) -> tuple[list[Outputs], Tensor]:
        weights = self.units().div_(self.layout["ONE"])
        return self.network.learn(weights, batches, self.recipe.value_weight)

    def step(self, batches: list[Batch], pace: float) -> list[Outputs]:
        (outputs, by_weight), gradient = self.learn(batches), torch.zeros_like(self.parameters)
        self.network.add_rows(gradient, self.of, by_weight, self.to, self.scales)
        self.steps += 1
        mean_scale, square_scale = (1 / (1 - decay**self.steps) for decay in DECAYS)
        self.means.lerp_(gradient, 1 - DECAYS[0])
        self.squares.lerp_(gradient.square_(), 1 - DECAYS[1])
        spreads = (self.squares * square_scale).sqrt_().add_(self.recipe.faint_gradient)
        self.parameters.mul_(1 - self.decays * (self.recipe.pull * pace))
        self.parameters.addcdiv_(self.means, spreads, value=-self.recipe.rate * pace * mean_scale)
        return outputs

    def save(self, path: Path) -> None:
        path.write_bytes(self.layout.header + self.units().cpu().numpy().astype("<i2").tobytes())
