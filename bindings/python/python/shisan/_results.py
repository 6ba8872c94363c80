"""What searches return. Users' pickles name this module and these fields, so both must stay."""

from dataclasses import dataclass, field
from typing import Literal

from shisan._shisan import Game


@dataclass(frozen=True)
class Report:
    """What a search has found about one move, for the side to move."""

    move: str
    win_rate: float
    """The expected result, from 0 for a sure loss to 1 for a sure win. A draw counts half."""
    wins_in: int | None
    """A proved win comes within this many moves of both sides."""
    loses_in: int | None
    """The same for a proved loss."""
    line: list[str]
    """The expected play, starting with `move`."""
    depth: int
    nodes: int
    seconds: float


@dataclass(frozen=True)
class Solution:
    """Whether the side to move has a forcing win."""

    result: Literal["win", "none", "unknown"]
    """With "none" no forcing win exists, though a quieter one may. With "unknown" a limit came first."""
    kind: Literal["vcf", "vct"] | None
    """Whether a win is by continuous fours or by continuous threats."""
    line: list[str]
    """A win against its longest defence, up to the five."""
    refutation: str | None
    """The defence against `first`, if that is a threat and does not win."""
    nodes: int
    seconds: float
    proof: str | None = field(repr=False)
    """The proof of a win as SGF, if it was asked for."""


@dataclass(frozen=True)
class ProvedWin:
    """What a proof has shown."""

    game: Game
    """The side to move here wins. Compare it with the position that the proof was meant for."""
    move: str
    defences: int
    """How many defences were shown to fail."""
