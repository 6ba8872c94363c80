"""Reading and writing game files."""

import contextlib
import gzip
from pathlib import Path

import pytest

import shisan
from shisan import Game

SGF = "(;GM[4]SZ[15]RU[renju]PB[李明];B[ca]C[A comment](;W[db])(;W[ec]))"


@pytest.mark.parametrize("ending", ["sgf", "psq", "txt", "lib"])
def test_a_game_comes_back_from_each_format(ending: str, tmp_path: Path) -> None:
    game, path = Game("renju", moves="h8 c1 d2", rows="bottom"), tmp_path / f"партия.{ending}"
    with pytest.warns(UserWarning, match="cannot hold the rule") if ending == "lib" else contextlib.nullcontext():
        game.write(path)
    again = shisan.read_game(str(path), rule="renju", rows="bottom")
    assert (str(again), again.moves) == (str(game), game.moves)


def test_the_result_is_that_of_the_moves() -> None:
    game = shisan.parse_game("(;RU[0]RE[W+R];B[aa])")
    assert "RE[W+R]" in game.to_text()
    game.undo()
    assert "RE[" not in game.to_text()
    for row in range(1, 5):
        game.play(f"a{row}")
        game.play(f"b{row}")
    game.play("a5")
    assert "RE[B+]" in game.to_text()


def test_what_a_file_says_is_kept() -> None:
    game = shisan.parse_game(SGF, variation=2)
    assert (game.rule, game.moves, game.facts) == ("renju", ["c1", "e3"], {"PB": "李明"})
    game.undo()
    game.play("a1")
    assert ";B[ca]C[A comment];W[aa]" in game.to_text().replace("\n", "")
    assert game.to_text("txt").strip() == "c1a1"
    assert shisan.parse_game(SGF, rows="bottom").moves == ["c15", "d14"]


def test_contents_are_text_or_bytes() -> None:
    declared = SGF.replace("GM[4]", "GM[4]CA[gbk]")
    for contents in "\ufeff" + SGF + "\r\n", declared, declared.encode("gbk"), gzip.compress(SGF.encode()):
        assert shisan.parse_game(contents).facts == {"PB": "李明"}
    assert shisan.parse_game(SGF.encode("gbk"), encoding="gbk").facts == {"PB": "李明"}


def test_a_collection_opens_despite_a_damaged_game(tmp_path: Path) -> None:
    path = tmp_path / "games.sgf"
    path.write_text("(;GM[4];B[aa])(;GM[4];B[bb];W[bb])(;GM[4];B[cc])")
    with pytest.warns(UserWarning, match="game 2: it is left out: .*b2 is occupied"):
        assert [game.moves for game in shisan.read_games(path)] == [["a1"], ["c3"]]
    assert shisan.read_game(path, game=3).moves == ["c3"]
    path.write_text("h8 i9")
    assert [game.moves for game in shisan.read_games(path)] == [["h8", "i9"]]


def test_moves_after_the_end_are_left_out_with_a_warning() -> None:
    with pytest.warns(UserWarning, match="ends with move 9"):
        assert shisan.parse_game("a1 a2 b1 b2 c1 c2 d1 d2 e1 e2").moves[-1] == "e1"


def test_only_shisans_own_file_is_replaced_without_force(tmp_path: Path) -> None:
    path = tmp_path / "game.sgf"
    path.write_text(SGF, encoding="utf-8")
    with pytest.raises(ValueError, match="force=True replaces it"):
        Game().write(path)
    assert path.read_text(encoding="utf-8") == SGF
    Game().write(path, force=True)
    Game(moves="h8").write(path)
    assert shisan.read_game(path).moves == ["h8"]


def test_a_missing_file_is_an_os_error(tmp_path: Path) -> None:
    for use in shisan.read_game, shisan.read_games, Game().write:
        with pytest.raises(FileNotFoundError, match="missing"):
            use(tmp_path / "missing/game.sgf")
