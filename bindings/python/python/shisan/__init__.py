"""Shisan, a Gomoku and Renju engine: a referee (Game), a player (Engine) and a solver (solve)."""

from shisan._results import ProvedWin, Report, Solution
from shisan._shisan import (
    Engine,
    Game,
    __version__,
    boards,
    legal_masks,
    parse_game,
    read_game,
    read_games,
    solve,
    verify_proof,
)

__all__ = [
    "Engine",
    "Game",
    "ProvedWin",
    "Report",
    "Solution",
    "__version__",
    "boards",
    "legal_masks",
    "parse_game",
    "read_game",
    "read_games",
    "solve",
    "verify_proof",
]
