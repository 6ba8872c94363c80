"""What `train feed layout` says of the network and of a frame."""

import json
import subprocess
from pathlib import Path

import torch
from torch import Tensor

DEVICE = torch.device("cuda")


class Layout:
    """See tools/train/src/fit/feed/layout.rs."""

    def __init__(self, train: Path) -> None:
        run = subprocess.run([train, "feed", "layout"], check=True, stdout=subprocess.PIPE)
        described = json.loads(run.stdout)
        self.constants: dict[str, int] = described["constants"]
        self.sides: list[int] = described["sides"]
        self.header = bytes(described["header"])
        self.gnn_header = bytes(described["gnn_header"])
        self.start = on_device(described["start"]).view(-1, self["WIDTH"]) / self["ONE"]
        self.links = [on_device(column) for column in zip(*described["links"], strict=True)]
        self.spreads, self.decays = on_device(described["habits"]).split(1, dim=1)
        self.vectors = on_device(described["vectors"])
        self.shapes = [on_device(rule) for rule in described["shapes"]]

    def __getitem__(self, name: str) -> int:
        return self.constants[name]

    def split(self, side: int, frames: Tensor) -> tuple[Tensor, Tensor]:
        """The frames without their graphs, and those."""
        words = self["CELLS_AT"] + self["CELL_WORDS"] * side * side
        return frames[:, :words].contiguous(), frames[:, words:].contiguous()

    def field(self, frames: Tensor, name: str) -> Tensor:
        return frames[:, self[f"FIELD_{name}"]].long()

    def real(self, frames: Tensor, name: str) -> Tensor:
        return frames[:, self[f"FIELD_{name}"]] / self["UNIT"]

    def cells(self, frames: Tensor) -> Tensor:
        """By frame, cell and word."""
        return frames[:, self["CELLS_AT"] :].unflatten(1, (-1, self["CELL_WORDS"]))

    def choices(self, frames: Tensor) -> Tensor:
        return self.cells(frames)[..., -1] & self["FLAG_CHOICE"] != 0

    def good_moves(self, frames: Tensor) -> Tensor:
        """Each cell's share of the policy's target."""
        pairs = frames[:, self["GOOD_MOVES_AT"] : self["TILES_AT"]]
        shares = torch.zeros(self.cells(frames).shape[:2], device=frames.device)
        shares.scatter_add_(1, pairs[:, ::2].long(), pairs[:, 1::2].float())
        return shares / shares.sum(1, keepdim=True).clamp(min=1)


def on_device(numbers: object) -> Tensor:
    return torch.tensor(numbers, device=DEVICE)
