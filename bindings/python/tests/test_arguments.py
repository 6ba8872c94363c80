"""Whatever an argument is, a call works or raises what the manual says. A panic is none of these."""

import contextlib
import inspect
import itertools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import shisan
from shisan import Engine, Game

NUMBERS = [-1, 0, 1, 23, 256, 2**32, 2**63 - 1, 2**64, -(10**400), 10**400, 0.5, -0.5, 1e300, math.inf, math.nan, True]
TEXTS = ["", " ", "h0", "h256", "z26", "é8", "pass", "h8h8", "\0.sgf", "\ud800", "(;", "x" * 10_000, b"h8", b"\xff"]
PAIRS = [(), (1,), (1, 2, 3), (-1, 0), (255, 255), (10**30, 0), (1.0, 2.0), ("h", 8), [(1, 1), None], {"x": 1}]
OTHERS = [None, object(), Game, Game(size=5), [Game(), 1], np.zeros((2, 2)), np.float32(3), range(10**30), len]
ODD_VALUES = [*NUMBERS, *TEXTS, *PAIRS, *OTHERS]


def calls() -> dict[str, tuple[Callable[..., object], dict[str, object]]]:
    """Each with arguments that are right."""
    game = Game(moves="h8 i9")
    # The five to make ends a search at once, whatever its limits are.
    search: dict[str, object] = {"game": Game(moves="b1 a1 c1 a3 d1 a5 e1 a7")}
    return {
        "Game": (Game, {}),
        "play": (game.play, {"point": "a1"}),
        "coordinates": (game.coordinates, {"point": "a1"}),
        "name": (game.name, {"point": "a1"}),
        "to_text": (game.to_text, {}),
        "write": (game.write, {"path": "written.sgf"}),
        "setstate": (game.__setstate__, {"state": (1, "h8", "top")}),
        "Engine": (Engine, {}),
        "search": (Engine().search, {**search, "seconds": 0.01, "nodes": 100}),
        "analyse": (Engine().analyse, {**search, "seconds": 0.01, "nodes": 100}),
        "evaluate": (lambda games: Engine().evaluate(games), {"games": game}),
        "solve": (shisan.solve, {**search, "proof": True}),
        "verify_proof": (
            shisan.verify_proof,
            {"contents": shisan.solve(Game(white="b1 c1 d1", to_move="white"), proof=True).proof},
        ),
        "boards": (shisan.boards, {"games": [game]}),
        "legal_masks": (shisan.legal_masks, {"games": [game]}),
        "parse_game": (shisan.parse_game, {"contents": "h8"}),
        "read_game": (shisan.read_game, {"path": "game.txt"}),
        "read_games": (shisan.read_games, {"path": "game.txt"}),
    }


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", calls())
def test_no_argument_causes_a_panic(
    name: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("game.txt").write_text("h8")
    call, right = calls()[name]
    call(**right)
    for parameter, value in itertools.product(inspect.signature(call).parameters, ODD_VALUES):
        with contextlib.suppress(ValueError, TypeError, *[OSError] * (parameter == "path")):
            call(**{**right, parameter: value})
    # The engine catches its own panics, but they are printed.
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "wrong", "error", "words"),
    [
        ("Game", {"rule": "go"}, ValueError, "not one of .*renju"),
        ("Game", {"size": 271}, ValueError, "size 271 is not from 5 to 22"),
        ("Game", {"size": 15.0}, TypeError, "integer"),
        ("Game", {"rows": "left"}, ValueError, "not one of"),
        ("Game", {"black": "a1 b1 c1 d1 e1"}, ValueError, "already has five"),
        ("Game", {"black": "a1", "white": "a1"}, ValueError, "a1 is occupied"),
        ("Game", {"moves": itertools.repeat("pass")}, ValueError, "at most 1000 moves"),
        ("play", {"point": 112}, TypeError, "a point is"),
        ("name", {"point": "p1"}, ValueError, "off the board"),
        ("write", {"path": "game.png"}, ValueError, "must end in"),
        ("Engine", {"level": 266}, ValueError, "level 266 is not from 1 to 10"),
        ("Engine", {"threads": -1}, ValueError, "threads must be at least 0"),
        ("search", {"game": "h8"}, TypeError, "Game"),
        ("search", {"seconds": math.nan}, ValueError, "seconds must be"),
        ("search", {"nodes": 10**30}, ValueError, "out of range"),
        ("analyse", {"lines": 0}, ValueError, "lines must be at least 1"),
        ("solve", {"memory_mb": 1}, ValueError, "memory limit is too low"),
        ("solve", {"first": "a1"}, ValueError, "a1 is occupied"),
        ("parse_game", {"game": 2}, ValueError, "game"),
        ("parse_game", {"encoding": "morse"}, ValueError, "not an encoding"),
    ],
)
def test_a_refusal_says_what_is_wrong(name: str, wrong: dict[str, Any], error: type[Exception], words: str) -> None:
    call, right = calls()[name]
    with pytest.raises(error, match=words):
        call(**{**right, **wrong})


def test_there_may_be_nothing_to_undo() -> None:
    with pytest.raises(ValueError, match="no move to take back"):
        Game(black="h8").undo()
