"""The engine's graph network in real numbers. See src/gnn."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from kernels import Kernels
from layout import DEVICE, Layout
from student import Batch, Outputs
from torch import Tensor, nn
from torch.nn import functional

COPIES = 16
SHAPES = 16
GAPS = 16


class Messages(torch.autograd.Function):
    """Each vertex's sum of what its edges bring: the ReLU of their start's offer plus their bias."""

    @staticmethod
    def forward(
        context: Any, kernels: Kernels, graphs: Tensor, offers: Tensor, biases: Tensor
    ) -> Tensor:  # noqa: ANN401
        heard, grid = torch.empty_like(offers), (len(offers), offers.shape[2] // kernels.width)
        kernels.run("forward", grid, graphs, offers, biases, heard)
        context.kernels, context.grid = kernels, grid
        context.save_for_backward(graphs, offers, biases)
        return heard

    @staticmethod
    def backward(context: Any, *by_outputs: Tensor) -> tuple[None, None, Tensor, Tensor]:  # noqa: ANN401
        graphs, offers, biases = context.saved_tensors
        by_offers, by_biases = torch.empty_like(offers), biases.new_zeros(COPIES, *biases.shape)
        tensors = (graphs, offers, biases, by_outputs[0].contiguous(), by_offers, by_biases)
        context.kernels.run("backward", context.grid, *tensors)
        return None, None, by_offers, by_biases.sum(0)


class Lesson(NamedTuple):
    """By frame. The moves are the vertices, and then all others as one."""

    graphs: Tensor
    whole: Tensor
    """What holds for the whole board, as zeros and ones."""
    forecasts: Tensor
    moves: Tensor
    """The NNUE's logits."""
    aims: Tensor
    shares: Tensor
    """The policy's target."""


def lesson(layout: Layout, batch: Batch, nnue: Outputs) -> Lesson:
    frames, graphs = batch.frames, batch.graphs
    places = graphs[:, layout["VERTICES_AT"] : layout["EDGES_AT"] : layout["VERTEX_WORDS"]].long()
    is_vertex = torch.arange(layout["MAX_VERTICES"], device=DEVICE) < graphs[:, :1]
    is_other = torch.zeros_like(nnue.moves).scatter_add_(1, places, is_vertex.float()) == 0
    rest = nnue.moves.where(is_other, -1e4).logsumexp(1, keepdim=True)
    moves = torch.cat([nnue.moves.gather(1, places).where(is_vertex, -1e4), rest], 1)
    rest = (batch.policies * is_other).sum(1, keepdim=True)
    shares = torch.cat([batch.policies.gather(1, places) * is_vertex, rest], 1)

    value, fall, rise = nnue.forecasts.unbind(1)
    size = layout.field(frames, "SIZE")
    kinds = [
        (layout.field(frames, "RULE"), 5),
        (layout.field(frames, "MODEL"), 5),
        (1 + (size - 15).sign(), 3),
        (layout.field(frames, "DEFENDING"), 2),
        (2 * value + 8, 16),
        (3 * fall, 12),
        (3 * rise, 12),
    ]
    first, bits = 9, layout.field(frames, "THREATS")
    for number, count in kinds:
        bits, first = bits | 1 << first + number.clamp(0, count - 1).long(), first + count
    whole = (bits[:, None] >> torch.arange(first, device=DEVICE) & 1).float()
    aims = torch.cat([batch.aims[:, :2], batch.aims[:, 2:] * is_vertex[:, :1]], 1)
    return Lesson(graphs, whole, nnue.forecasts, moves, aims, shares)


class Gnn(nn.Module):
    def __init__(
        self,
        layout: Layout,
        kernels: Kernels,
        layers: int = 4,
        channels: int = 32,
        kind: str = "four",
        own_biases: bool = False,
        pooled: bool = True,
    ) -> None:
        super().__init__()
        self.layout, self.kernels, self.kind, self.pooled = layout, kernels, kind, pooled
        self.cells = nn.Parameter(0.2 * torch.randn(2 * SHAPES + GAPS + 4, channels))
        self.whole = nn.Parameter(0.1 * torch.randn(64, 2 * channels))
        tables = layers if own_biases else 1
        self.effects = nn.Parameter(0.1 * torch.randn(tables, 2, SHAPES, SHAPES, channels))
        self.parts = nn.Parameter(0.2 * torch.randn(tables, 2, 2, SHAPES, channels))
        self.spans = nn.Parameter(0.1 * torch.randn(tables, layout["SPANS"], 1, channels))
        matrices = torch.randn(5 * layers + 4, channels, channels) / channels**0.5
        matrices[3 : 5 * layers : 5] *= 0.3
        matrices[4 : 5 * layers : 5] *= 0.3
        self.matrices = nn.Parameter(matrices)
        self.biases = nn.Parameter(torch.zeros(layers + 2, channels))
        self.outputs = nn.Parameter(torch.zeros(channels, 4))
        self.to(DEVICE)
        self.shapes = torch.cat(
            [torch.eye(16).repeat_interleave(16, 0), torch.eye(16).repeat(16, 1)], 1
        ).to(DEVICE)
        self.signs = torch.tensor([0.25, -0.25], device=DEVICE).repeat(channels // 2)

    def forward(self, lesson: Lesson) -> tuple[Tensor, Tensor]:
        layout, graphs = self.layout, lesson.graphs
        words = graphs[:, layout["VERTICES_AT"] : layout["EDGES_AT"]].unflatten(
            1, (-1, layout["VERTEX_WORDS"])
        )
        shapes = words[..., 1:3].contiguous().view(torch.uint8).int()
        mask = (torch.arange(layout["MAX_VERTICES"], device=DEVICE) < graphs[:, :1])[
            ..., None
        ].float()
        logits = lesson.moves[:, :-1]
        gaps = (2 * (logits.amax(1, keepdim=True) - logits)).clamp(max=GAPS - 2).int()
        gaps = gaps.where(logits > -1e3, GAPS - 1)
        bits = 1 << gaps | 1 << GAPS + words[..., 3].int()
        rest = bits[..., None] >> torch.arange(GAPS + 4, device=DEVICE, dtype=torch.int32) & 1
        features = torch.cat([functional.embedding(shapes, self.shapes).sum(2), rest.float()], 2)
        start, end = (lesson.whole @ self.whole).chunk(2, 1)
        state = features @ self.cells + start[:, None]

        effects = self.all_effects()
        tables = torch.cat([(effects[:, :1] + self.spans).flatten(1, 2), effects[:, 1]], 1).unbind()
        rounded = self.matrices + (self.steps() / layout["WEIGHT_STEPS"] - self.matrices).detach()
        matrices, biases = rounded.unbind(), self.biases.unbind()
        act = lambda x, top=8.0: functional.hardtanh(x, 0.0, top)
        hidden = state
        for layer in range(len(biases) - 2):
            offer, keep, hear, out, pool = matrices[5 * layer : 5 * layer + 5]
            inputs = act(state)
            heard = Messages.apply(self.kernels, graphs, inputs @ offer, tables[layer % len(tables)])
            bias = biases[layer]
            if layer and self.pooled:
                bias = ((hidden * mask).max(1).values @ pool + bias)[:, None]
            if self.kind == "four":
                hidden = act(inputs @ keep + act(heard, 32.0) @ (hear / 4) + bias)
                state = state + hidden @ out
            elif self.kind == "sign":
                hidden = act(inputs @ keep + heard * self.signs + bias)
                state = state + hidden @ out
            else:
                state = state + inputs @ (keep * 0.3) + act(heard, 32.0) @ (hear / 4) + bias
                hidden = act(state)
        last, sums, most, second = matrices[-4:]
        hidden = act(act(state) @ last + biases[-2]) * mask
        verdict = act(act(hidden.sum(1) / 16) @ sums + hidden.max(1).values @ most + end)
        verdict = act(verdict @ second + biases[-1])
        return verdict @ self.outputs[:, :3], (hidden * self.outputs[:, 3]).sum(2)

    def all_effects(self) -> Tensor:
        return (self.effects + self.parts[:, :, 0, :, None] + self.parts[:, :, 1, None]).flatten(2, 3)

    def steps(self) -> Tensor:
        return (self.matrices * self.layout["WEIGHT_STEPS"]).round().clamp(-127, 127)

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """In the order of src/gnn/features.rs."""
        parts = [self.cells, *self.whole.chunk(2, 1), self.all_effects(), self.spans, self.biases[-2:], self.outputs.T]
        units = [(part * self.layout["ONE"]).round() for part in parts] + [self.steps()[-4:]]
        for layers, bias in zip(self.steps()[:-4].split(5), self.biases[:-2], strict=True):
            units += [layers, (bias * self.layout["ONE"]).round()]
        numbers = torch.cat([part.flatten() for part in units]).cpu().numpy()
        path.write_bytes(self.layout.gnn_header + bytes([len(self.biases) - 2]) + numbers.astype("<i2").tobytes())

    def losses(self, lesson: Lesson, share: float = 1.0) -> Tensor:
        """The weighted sums for values, moves and swings."""
        forecasts, moves = self.forward(lesson)
        target, searched, value_weight, policy_weight = lesson.aims.unbind(1)
        forecasts = lesson.forecasts + share * forecasts
        logit = forecasts[:, 0]
        value = functional.binary_cross_entropy_with_logits(logit, target, reduction="none")
        moves = lesson.moves + functional.pad(share * moves, (0, 1))
        policy = functional.cross_entropy(moves, lesson.shares, reduction="none")
        gain = searched - logit
        spare = forecasts[:, 1:] + torch.stack([gain, -gain], 1)
        swings = (self.layout["SWING_TAIL"] * spare + (-spare).relu()).sum(1)
        return torch.stack([value @ value_weight, policy @ policy_weight, swings @ value_weight])
