"""The referee, the arrays and the ways to show or keep a game."""

import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

import shisan
from shisan import Game

DOUBLE_THREE = "f8 a1 g8 a3 h6 a5 h7 a7"


def test_points_are_names_or_coordinates() -> None:
    game = Game(moves=["C1", (3, 1)])
    game.play((np.int64(0), np.uint8(14)))
    game.play("pass")
    assert (game.moves, game.to_move) == (["c1", "d2", "a15", "pass"], "black")
    assert (game.coordinates("c1"), game.name((2, 0))) == ((2, 0), "c1")
    board = game.board()
    assert (board.dtype.name, board.shape) == ("int8", (15, 15))
    assert (board[0, 2], board[1, 3], board[14, 0], int(np.count_nonzero(board))) == (1, -1, 1, 3)


@pytest.mark.parametrize(
    ("point", "reason"),
    [
        ("h8", "h8 is forbidden: double three"),
        ("f8", "f8 is occupied"),
        ("p1", "p1 is off the board"),
        ((-1, 3), r"\(-1, 3\) is off the board"),
        ("8h", "not a point"),
    ],
)
def test_an_illegal_move_gives_its_reason_and_changes_nothing(point: str | tuple[int, int], reason: str) -> None:
    game = Game("renju", moves=DOUBLE_THREE)
    with pytest.raises(ValueError, match=reason):
        game.play(point)
    assert game.moves == DOUBLE_THREE.split()


def test_only_renjus_black_has_forbidden_points() -> None:
    assert Game("renju", moves=DOUBLE_THREE).forbidden() == {"h8": "double three"}
    assert Game("renju", black="a1 b1 c1 e1 f1", to_move="black").forbidden() == {"d1": "overline"}
    assert Game("renju", moves=DOUBLE_THREE + " o1").forbidden() == {}
    assert Game("freestyle", moves=DOUBLE_THREE).forbidden() == {}


def test_a_five_ends_the_game_until_it_is_taken_back() -> None:
    game = Game(moves="a1 a2 b1 b2 c1 c2 d1 d2 e1")
    assert (game.is_over, game.winner, game.outcome, game.legal_moves()) == (True, "black", "Black wins.", [])
    with pytest.raises(ValueError, match="the game is over"):
        game.play("e2")
    assert game.undo() == "e1"
    assert (game.is_over, game.winner, game.outcome, game.to_move) == (False, None, None, "black")


def test_a_full_board_is_a_draw() -> None:
    points = [(x, y) for x in range(5) for y in range(5)]
    black = [(x, y) for x, y in points if (x + 2 * y) % 4 < 2]
    game = Game(size=5, black=black, white=set(points) - set(black))
    assert (game.is_over, game.winner, game.outcome) == (True, None, "A draw: the board is full.")


@pytest.mark.parametrize("rule", ["freestyle", "exact-five", "renju", "caro", "caro-exact"])
def test_the_mask_the_moves_and_the_board_agree_through_random_games(rule: str) -> None:
    chance = random.Random(1)
    for _ in range(10):
        game = Game(rule, 8)
        while not game.is_over:
            legal = game.legal_moves()
            assert [game.name((x, y)) for y, x in np.argwhere(game.legal_mask())] == legal
            assert {game.name((x, y)) for y, x in np.argwhere(game.board() == 0)} == {*legal, *game.forbidden()}
            game.play(chance.choice(legal))
        assert game.rule == rule
        assert not game.legal_mask().any()


def test_a_batch_stacks_its_games() -> None:
    games = [Game("renju", moves=DOUBLE_THREE), Game(moves="c1")]
    assert np.array_equal(shisan.boards(iter(games)), [game.board() for game in games])
    assert np.array_equal(shisan.legal_masks(games), [game.legal_mask() for game in games])
    assert shisan.boards([]).shape == (0, 0, 0)
    with pytest.raises(ValueError, match="one size"):
        shisan.boards([Game(), Game(size=9)])


def test_a_copy_is_independent() -> None:
    game = Game(moves="h8")
    for other in game.copy(), copy.copy(game), copy.deepcopy(game):
        other.play("i9")
        assert (game.moves, other.moves) == (["h8"], ["h8", "i9"])


def test_a_game_prints_and_draws_with_its_rows() -> None:
    top, bottom = Game(size=5, moves="b1 c2"), Game(size=5, moves="b1 c2", rows="bottom")
    assert str(top).splitlines()[:3] == ["    a  b  c  d  e", " 1  .  X  .  .  .", " 2  .  .  O  .  ."]
    assert str(bottom).splitlines()[5:] == [" 1  .  X  .  .  .", "Black to move. X is Black."]
    assert repr(top) == '<Game of Freestyle 5x5, moves "b1 c2">'
    for game, is_black_higher in (top, True), (bottom, False):
        black, white = ElementTree.fromstring(game._repr_svg_()).findall("{*}circle")
        assert (int(black.attrib["cy"]) < int(white.attrib["cy"])) == is_black_higher


def test_a_pickle_keeps_everything() -> None:
    out_of_turn = shisan.parse_game("(;GM[4]SZ[9]PB[Åsa];B[aa]C[a \\] b];B[bb])")
    out_of_turn.undo()
    for game in [
        Game("caro", 22, moves="a1 pass v22", rows="bottom"),
        Game("renju", black="h8 f7 j3", white="g9 h5", to_move="black", rows="bottom"),
        Game(moves="a1 a2 b1 b2 c1 c2 d1 d2 e1"),
        Game(moves="pass " * 1000),
        out_of_turn,
    ]:
        again = pickle.loads(pickle.dumps(game))
        assert (str(again), repr(again), again.to_text()) == (str(game), repr(game), game.to_text())
        assert np.array_equal(shisan.Engine().evaluate(again)[0], shisan.Engine().evaluate(game)[0])


def test_a_pickle_of_version_1_opens_and_a_later_one_is_refused() -> None:
    stored = b"cshisan\nGame\n(tR(I1\nV(;FF[4]GM[4]CA[UTF-8]AP[Shisan]SZ[9]RU[4];B[ai];W[bh])\nVbottom\ntb."
    game = pickle.loads(stored)
    assert (game.rule, game.size, game.rows, game.moves) == ("renju", 9, "bottom", ["a1", "b2"])
    with pytest.raises(ValueError, match="later release"):
        pickle.loads(stored.replace(b"I1", b"I2"))
