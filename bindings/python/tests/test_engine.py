"""Searches, the network and the solver."""

import dataclasses
import math
import pickle
import re

import numpy as np
import pytest

import shisan
from shisan import Engine, Game

QUIET = "c3 c2 i5 h4 d3"
WON_BY_THREATS = "g8 a1 h8 o1 i9 a15 i10 o15"


def test_a_search_finds_a_win_and_leaves_the_game_alone() -> None:
    game = Game(moves="b1 a1 c1 a3 d1 a5 e1 a7")
    report = Engine().search(game, seconds=math.inf)
    assert (report.move, report.win_rate, report.wins_in, report.loses_in) == ("f1", 1.0, 1, None)
    assert len(game.moves) == 8
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_loss_is_reported() -> None:
    report = Engine().search(Game(black="e8 f8 g8 h8"), depth=4)
    assert (report.win_rate, report.wins_in, report.loses_in) == (0.0, None, 2)


def test_a_limit_on_nodes_is_kept_and_repeatable() -> None:
    engine, game = Engine(), Game("renju", moves=QUIET)
    first = engine.search(game, nodes=20_000)
    engine.clear()
    assert dataclasses.replace(engine.search(game, nodes=20_000), seconds=first.seconds) == first
    assert 15_000 < first.nodes < 25_000
    assert engine.search(game, depth=3).depth == 3
    assert Engine(level=4).search(game, nodes=20_000).nodes < 1000


def test_an_analysis_has_its_lines_best_first() -> None:
    lines = Engine().analyse(Game("renju", moves=QUIET), lines=3, depth=6)
    assert len({line.move for line in lines}) == 3
    assert all(line.line[0] == line.move for line in lines)
    assert 1 > lines[0].win_rate >= lines[1].win_rate >= lines[2].win_rate > 0


def test_the_policy_is_indexed_by_row_and_column() -> None:
    policy, value = Engine().evaluate(Game(moves="b1 a1 c1 a3 d1 a5 e1 a7"))
    assert (policy[0, 5], policy.sum(), value) == (1, 1, 1)


def test_a_batch_is_evaluated_like_its_games() -> None:
    engine = Engine()
    games = [Game(), Game("renju", moves="f8 a1 g8 a3 h6 a5 h7 o7"), Game("caro", moves=QUIET)]
    policies, values = engine.evaluate(games)
    assert (policies.shape, values.shape) == ((3, 15, 15), (3,))
    assert policies.dtype == values.dtype == np.float32
    assert np.allclose(policies.sum(axis=(1, 2)), 1)
    assert not policies[~shisan.legal_masks(games)].any()
    for game, policy, value in zip(games, policies, values, strict=True):
        alone = engine.evaluate(game)
        assert np.array_equal(alone[0], policy)
        assert alone[1] == value


def test_the_value_is_for_the_side_to_move() -> None:
    engine = Engine()
    assert engine.evaluate(Game(black="h8 i9 h10", white="a1 o1 a15"))[1] > 0.5
    assert engine.evaluate(Game(black="h8 i9 h10", white="a1 o1"))[1] < 0.5


def test_a_game_that_is_over_is_not_searched() -> None:
    game = Game(moves="a1 a2 b1 b2 c1 c2 d1 d2 e1")
    for search in Engine().search, Engine().analyse, shisan.solve:
        with pytest.raises(ValueError, match="the game is over"):
            search(game)


def test_the_solver_has_three_results() -> None:
    game = Game(moves=WON_BY_THREATS)
    win = shisan.solve(game, seconds=math.inf)
    assert (win.result, win.proof, Game(moves=game.moves + win.line).winner) == ("win", None, "black")
    assert shisan.solve(Game(moves="h8"), seconds=math.inf, proof=True).result == "none"
    assert shisan.solve(Game(moves="h8 a1 i9 o1"), nodes=1).result == "unknown"


def test_the_solver_refutes_a_move() -> None:
    solution = shisan.solve(Game(black="b1 c1 d1", white="a1 h8 o15"), first="e1", seconds=math.inf)
    assert (solution.result, solution.kind, solution.line, solution.refutation) == ("none", None, [], "f1")


def test_a_proof_holds_until_it_is_cut() -> None:
    game = Game(moves=WON_BY_THREATS, rows="bottom")
    solution = shisan.solve(game, seconds=math.inf, proof=True)
    assert solution.proof
    for contents in solution.proof, solution.proof.encode("utf-16"):
        win = shisan.verify_proof(contents, rows="bottom")
        assert (str(win.game), win.move) == (str(game), solution.line[0])
        assert win.defences > 0
    first_move_alone = re.match(r".*?;B\[..\]", solution.proof, re.DOTALL)
    assert first_move_alone
    with pytest.raises(ValueError, match="proves nothing: after"):
        shisan.verify_proof(first_move_alone[0] + ")" * first_move_alone[0].count("("))
