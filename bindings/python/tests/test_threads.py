"""Ctrl-C, and objects that threads or processes share."""

import contextlib
import math
import multiprocessing
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import shisan
from shisan import Engine, Game

# The solver does not settle this in millions of nodes.
ENDLESS = Game(size=22, black="q11 c19 j3 i14 o14 e4 j5 e8 s17 i11 t16", white="m7 j8 o3 j19 q20 c5 g8 d3 m19 n14 g13")
QUIET = "c3 c2 i5 h4 d3"


def press_ctrl_c_during(work: Callable[[], object]) -> None:
    """The timer can fire only if `work` has released the GIL."""
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_search_and_the_engine_goes_on(threads: int) -> None:
    engine, game = Engine(threads=threads), Game("renju", moves=QUIET)
    press_ctrl_c_during(lambda: engine.search(game, seconds=math.inf))
    press_ctrl_c_during(lambda: engine.analyse(game, lines=2, seconds=math.inf))
    assert engine.search(game, depth=4).depth == 4


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_the_solver(threads: int) -> None:
    press_ctrl_c_during(lambda: shisan.solve(ENDLESS, seconds=math.inf, threads=threads, proof=True))


def test_two_engines_search_at_once_and_ctrl_c_stops_the_wait_for_a_busy_one() -> None:
    # In a process of its own, which also has to exit while a thread is searching.
    program = f"""
import math, signal, threading, time, shisan
game, busy = shisan.Game("renju", moves="{QUIET}"), shisan.Engine()
threading.Thread(target=lambda: busy.search(game, seconds=math.inf), daemon=True).start()
print(shisan.Engine().search(game, depth=6).depth)
threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
try:
    while True:
        busy.search(game, depth=1)
        time.sleep(0.01)
except KeyboardInterrupt:
    print("stopped")
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (ended.stdout.split(), ended.stderr) == (["6", "stopped"], "")


def test_threads_share_an_engine_and_a_game() -> None:
    engine, game = Engine(), Game(size=22)

    def work(column: int) -> None:
        for row in range(0, 22, 2):
            game.play((column, row))
            engine.search(game, nodes=300)
            engine.evaluate(game)
            str(game)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(0, 22, 3)))
    assert len(game.moves) == 88
    assert str(Game(size=22, moves=game.moves)) == str(game)


def test_an_argument_may_use_the_game_while_it_is_converted() -> None:
    game = Game(moves="a1")

    class Meddler:
        def __index__(self) -> int:
            with contextlib.suppress(ValueError):
                game.undo()
            return 7

    game.play((Meddler(), Meddler()))
    assert game.moves == ["h8"]


def best_move(game: Game) -> shisan.Report:
    return Engine().search(game, nodes=2000)


def test_games_and_reports_pass_between_processes() -> None:
    game = Game("renju", moves=QUIET)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(best_move, game).result().line == best_move(game).line
