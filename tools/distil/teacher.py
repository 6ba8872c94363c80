"""The teacher: a residual network that is far too slow to play with, and sees much further.

It corrects the NNUE, and so starts with all that far more games have taught that one.
"""

import math
from pathlib import Path
from typing import NamedTuple, Self

import torch
from layout import DEVICE, Layout
from student import Network, Outputs
from torch import Tensor, nn
from torch.nn import functional

SHAPES = 16
# A 3 x 3 kernel that is dilated by n sees the cells n steps away along all four lines.
DILATIONS = [(1, 2), (3, 1)]
# After every so many blocks, each cell hears what stands out anywhere on the board.
POOLING_PERIOD = 3
HIDDEN = 256
# The search's scores are sorted into this many bins, from a proved loss to a proved win.
BINS = 81
# The kinds of game, by the size of their searches. Each has outputs of its own.
SHALLOW, DEEP = 0, 1


class Opinion(NamedTuple):
    """All are logits, by frame."""

    values: Tensor
    """By the kind of game, and by whether the position was played in it."""
    moves: Tensor
    """By the kind of game, and by cell."""
    searched: Tensor
    """By bin: what a shallow search would score."""


class Inputs:
    """Turns frames into a cell's shapes and flags, and into what holds for the whole board."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        # By rule, mover and pattern. The last pattern is not in use, and stands for a stone.
        size = (len(layout.shapes), 2, layout["PATTERNS"], 2 * SHAPES)
        shapes = torch.zeros(size, dtype=torch.bfloat16, device=DEVICE)
        for rule, pairs in enumerate(layout.shapes):
            assert len(pairs) < layout["PATTERNS"]
            for mover, own_first in enumerate([pairs, pairs.flip(1)]):
                shapes[rule, mover, : len(pairs)] = functional.one_hot(own_first, SHAPES).flatten(1)
        self.shapes = shapes.flatten(0, 2)
        self.bits = 1 << torch.arange(16, device=DEVICE)
        self.widths = (4 * 2 * SHAPES + 16, 64)
        self.marks = torch.arange(8, device=DEVICE)

    def __call__(self, frames: Tensor, nnue: Outputs) -> tuple[Tensor, Tensor]:
        layout, cells = self.layout, self.layout.cells(frames)
        rule, mover, size = (layout.field(frames, name) for name in ["RULE", "MOVER", "SIZE"])
        flags = cells[..., -1]
        names = ["EMPTY", "OWN", "CHOICE", "HOT", "DEFENCE"]
        empty, own, *others = (flags & layout[f"FLAG_{name}"] != 0 for name in names)
        inside = torch.arange(math.isqrt(cells.shape[1]), device=DEVICE) < size[:, None]
        inside = (inside[:, :, None] & inside[:, None, :]).flatten(1)
        planes = [empty, own, *others, inside & ~empty & ~own, inside, empty & ~others[0]]

        patterns = torch.where(empty[..., None], cells[..., :-1], layout["PATTERNS"] - 1)
        first = (2 * rule + mover) * layout["PATTERNS"]
        shapes = functional.embedding(patterns + first[:, None, None], self.shapes).flatten(2)

        model, threats = layout.field(frames, "MODEL"), layout.field(frames, "THREATS")
        kind = 1 << rule | 32 << model | (size > 15) << 10 | (size < 15) << 11
        kind |= layout.field(frames, "DEFENDING") << 12
        whole = [(word[:, None] & self.bits != 0).float() for word in [kind, threats]]
        value, fall, rise = nnue.forecasts.unbind(1)
        whole += [self.bumps(number) for number in [2 * value + 8, 2 * value, 2 * fall, 2 * rise]]
        gaps = self.bumps(nnue.moves.amax(1, keepdim=True) - nnue.moves)
        cells = torch.cat([shapes, torch.stack(planes, 2).bfloat16(), gaps.bfloat16()], 2)
        return cells, torch.cat(whole, 1)

    def bumps(self, numbers: Tensor) -> Tensor:
        """How near each is to 0, 1 and so on."""
        return (1 - (numbers[..., None] - self.marks).abs()).relu()


class Teacher(nn.Module):
    """It has no normalisation, which would cost more time than the convolutions. Muon needs none."""

    def __init__(self, layout: Layout, blocks: int, channels: int) -> None:
        super().__init__()
        self.layout, self.inputs, self.nnue = layout, Inputs(layout), Network(layout)
        self.cells = nn.Linear(self.inputs.widths[0], channels, bias=False)
        self.whole = nn.Linear(self.inputs.widths[1], channels)
        nn.init.normal_(self.cells.weight, std=0.25)
        # In one tensor, so that Muon takes them all at once. A block starts by adding nothing.
        kernels = torch.randn(blocks, 2, channels, 3, 3, channels) * math.sqrt(2 / (9 * channels))
        kernels[:, 1] = 0
        self.kernels = nn.Parameter(kernels.flatten(0, 1))
        pools = (blocks - 1) // POOLING_PERIOD
        self.pools = nn.ModuleList(nn.Linear(channels, channels) for _ in range(pools))
        # The last six outputs are idle: eight are faster than two.
        self.moves = nn.Linear(channels, 8, bias=False)
        last = nn.Linear(HIDDEN, 4 + BINS)
        for numbers in [self.moves.weight, last.weight, last.bias]:
            nn.init.zeros_(numbers)
        # The better its own opinion gets, the less of the NNUE's value and moves it takes.
        self.doubts = nn.Parameter(torch.zeros(2))
        self.verdict = nn.Sequential(
            nn.Linear(2 * channels + self.inputs.widths[1], HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            last,
        )
        self.to(DEVICE)

    def save(self, path: Path) -> None:
        torch.save({name: numbers.half() for name, numbers in self.state_dict().items()}, path)

    @classmethod
    def load(cls, layout: Layout, path: Path) -> Self:
        state = torch.load(path, map_location=DEVICE)
        layers, channels, *_ = state["kernels"].shape
        teacher = cls(layout, layers // 2, channels)
        teacher.load_state_dict(state)
        return teacher

    def forward(self, frames: Tensor) -> Opinion:
        nnue = self.nnue.judge(self.layout.start, frames, self.layout.cells(frames).shape[1])
        cells, whole = self.inputs(frames, nnue)
        side = math.isqrt(cells.shape[1])
        trunk = functional.linear(cells, self.cells.weight.bfloat16())
        trunk = trunk + self.whole(whole).bfloat16()[:, None]
        kernels = self.kernels.bfloat16().unbind()
        for block in range(len(kernels) // 2):
            if block and block % POOLING_PERIOD == 0:
                pool = self.pools[block // POOLING_PERIOD - 1]
                trunk = trunk + 0.3 * pool(trunk.max(1).values.float()).bfloat16()[:, None]
            image = trunk.unflatten(1, (side, side)).permute(0, 3, 1, 2)
            for at, dilation in enumerate(DILATIONS[block % len(DILATIONS)]):
                kernel = kernels[2 * block + at].permute(0, 3, 1, 2)
                image = functional.conv2d(image.relu(), kernel, None, 1, dilation, dilation)
            trunk = trunk + image.permute(0, 2, 3, 1).flatten(1, 2)
        trunk = trunk.relu()

        pooled = [trunk.sum(1, dtype=torch.float32) / 128, trunk.max(1).values.float() / 4]
        values, searched = self.verdict(torch.cat([*pooled, whole], 1)).split([4, BINS], 1)
        moves = functional.linear(trunk, self.moves.weight.bfloat16())[..., :2].float().mT
        # Most labels are shallow ones of tree positions. The other outputs are corrections to theirs.
        values, moves = values.view(-1, 2, 2).cumsum(1).cumsum(2), moves.cumsum(1)
        values = values + (1 - self.doubts[0]) * nnue.forecasts[:, 0, None, None]
        moves = moves + (1 - self.doubts[1]) * nnue.moves[:, None]
        return Opinion(values, moves.where(self.layout.choices(frames)[:, None], -1e4), searched)
