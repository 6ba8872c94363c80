"""What the wheel installs beside the module."""

import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

import shisan


def run(program: str, *arguments: str | Path, typed: str = "") -> str:
    path = Path(sysconfig.get_path("scripts"), program)
    return subprocess.run([path, *arguments], input=typed, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_brain_makes_a_five() -> None:
    stones = "".join(f"{x},0,1\n{x},5,2\n" for x in range(4))
    assert "4,0" in run("pbrain-shisan", typed=f"START 15\nBOARD\n{stones}DONE\nEND\n").splitlines()


def test_the_command_has_the_modules_version() -> None:
    assert run("shisan", "--version").split() == ["shisan", shisan.__version__]
    assert metadata.version("shisan") == shisan.__version__


def test_rows_count_as_in_the_command(tmp_path: Path) -> None:
    shisan.Game(moves="c1 d2", rows="bottom").write(tmp_path / "game.sgf")
    run("shisan", "convert", tmp_path / "game.sgf", tmp_path / "moves.txt", "--rows", "bottom")
    assert (tmp_path / "moves.txt").read_text().strip() == "c1d2"


def test_the_notices_cover_the_module_and_the_programs() -> None:
    files = metadata.files("shisan") or []
    notices = "".join(file.read_text("utf-8") for file in files if file.name.startswith("NOTICES"))
    assert all(name in notices for name in ["pyo3", "rusqlite", "WHATWG"])
    assert "LICENSE" in [file.name for file in files]
