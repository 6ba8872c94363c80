from collections.abc import Iterable
from os import PathLike
from typing import Literal, SupportsIndex, TypeAlias, final, overload

import numpy as np
from numpy.typing import NDArray

from shisan._results import ProvedWin, Report, Solution

__all__ = [
    "Engine",
    "Game",
    "__version__",
    "boards",
    "legal_masks",
    "parse_game",
    "read_game",
    "read_games",
    "solve",
    "verify_proof",
]
__version__: str

_Colour: TypeAlias = Literal["black", "white"]
_Rows: TypeAlias = Literal["top", "bottom"]
_Point: TypeAlias = str | tuple[SupportsIndex, SupportsIndex]
_Points: TypeAlias = str | Iterable[_Point]
_Path: TypeAlias = str | PathLike[str]

@final
class Game:
    def __new__(
        cls,
        rule: str = "freestyle",
        size: int = 15,
        *,
        moves: _Points | None = None,
        black: _Points | None = None,
        white: _Points | None = None,
        to_move: _Colour | None = None,
        rows: _Rows = "top",
    ) -> Game: ...
    @property
    def rule(self) -> Literal["freestyle", "exact-five", "renju", "caro", "caro-exact"]: ...
    @property
    def size(self) -> int: ...
    @property
    def rows(self) -> _Rows: ...
    @property
    def moves(self) -> list[str]: ...
    @property
    def to_move(self) -> _Colour: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def winner(self) -> _Colour | None: ...
    @property
    def outcome(self) -> str | None: ...
    @property
    def facts(self) -> dict[str, str]: ...
    def play(self, point: _Point) -> None: ...
    def undo(self) -> str: ...
    def copy(self) -> Game: ...
    def legal_moves(self) -> list[str]: ...
    def forbidden(self) -> dict[str, Literal["overline", "double four", "double three"]]: ...
    def coordinates(self, point: _Point) -> tuple[int, int]: ...
    def name(self, point: _Point) -> str: ...
    def board(self) -> NDArray[np.int8]: ...
    def legal_mask(self) -> NDArray[np.bool_]: ...
    def to_text(self, format: Literal["sgf", "psq", "txt"] = "sgf") -> str: ...
    def write(self, path: _Path, *, force: bool = False) -> None: ...
    def _repr_svg_(self) -> str: ...
    def __copy__(self) -> Game: ...
    def __deepcopy__(self, memo: object, /) -> Game: ...
    def __setstate__(self, state: tuple[int, str, str]) -> None: ...

@final
class Engine:
    def __new__(cls, level: int = 10, threads: int = 1, *, memory_mb: int = 512, varied: bool = False) -> Engine: ...
    def search(
        self, game: Game, *, seconds: float | None = None, nodes: int | None = None, depth: int | None = None
    ) -> Report: ...
    def analyse(
        self,
        game: Game,
        *,
        lines: int = 1,
        seconds: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
    ) -> list[Report]: ...
    @overload
    def evaluate(self, games: Game, /) -> tuple[NDArray[np.float32], float]: ...
    @overload
    def evaluate(self, games: Iterable[Game], /) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    def clear(self) -> None: ...

def boards(games: Iterable[Game]) -> NDArray[np.int8]: ...
def legal_masks(games: Iterable[Game]) -> NDArray[np.bool_]: ...
def solve(
    game: Game,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    first: _Point | None = None,
    proof: bool = False,
    threads: int = 1,
    memory_mb: int = 1024,
) -> Solution: ...
def verify_proof(contents: str | bytes, *, rows: _Rows = "top") -> ProvedWin: ...
def read_game(
    path: _Path,
    *,
    rule: str | None = None,
    size: int | None = None,
    rows: _Rows = "top",
    encoding: str | None = None,
    game: int = 1,
    variation: int = 1,
) -> Game: ...
def parse_game(
    contents: str | bytes,
    *,
    rule: str | None = None,
    size: int | None = None,
    rows: _Rows = "top",
    encoding: str | None = None,
    game: int = 1,
    variation: int = 1,
) -> Game: ...
def read_games(
    path: _Path, *, rule: str | None = None, size: int | None = None, rows: _Rows = "top", encoding: str | None = None
) -> list[Game]: ...
