"""Prints the figures for Python in docs/measurements.md. It needs the wheel installed, and an idle machine."""

import random
import re
import statistics
import subprocess
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import shisan

ROUNDS = 15
BENCH_DEPTH = 14


def native_bench() -> tuple[list[shisan.Game], int, float]:
    """The positions of `pbrain-shisan bench`, its nodes, and their rate."""
    text = subprocess.check_output([Path(sysconfig.get_path("scripts"), "pbrain-shisan"), "bench"], text=True)
    positions = re.findall(r"^(\w+) (\d+) (\w+):", text.replace("ExactFive", "standard"), re.MULTILINE)
    nodes, rate = re.findall(r"^nodes(?:/s)?: (\d+)", text, re.MULTILINE)
    return [shisan.Game(rule, int(size), moves=moves) for rule, size, moves in positions], int(nodes), float(rate)


def python_bench(games: list[shisan.Game]) -> tuple[int, float]:
    """The same searches, timed from outside."""
    engine, nodes, seconds = shisan.Engine(memory_mb=64), 0, 0.0
    for game in games:
        engine.clear()
        start = time.perf_counter()
        nodes += engine.search(game, depth=BENCH_DEPTH).nodes
        seconds += time.perf_counter() - start
    return nodes, nodes / seconds


def random_games(rule: str) -> list[list[tuple[int, int]]]:
    chance, games = random.Random(1), [shisan.Game(rule) for _ in range(20)]
    for game in games:
        while not game.is_over:
            game.play(chance.choice(game.legal_moves()))
    return [[game.coordinates(move) for move in game.moves] for game in games]


def microseconds_per_step(rule: str, games: list[list[tuple[int, int]]]) -> float:
    start = time.process_time()
    for moves in games:
        game = shisan.Game(rule)
        for move in moves:
            game.play(move)
            game.legal_mask()
    return (time.process_time() - start) * 1e6 / sum(map(len, games))


def show(what: str, figures: list[float]) -> None:
    print(f"{what}: {statistics.median(figures):.3f} ({min(figures):.3f} to {max(figures):.3f})")


def main() -> None:
    shares, gains = [], []
    for _ in range(ROUNDS):
        games, native_nodes, native_rate = native_bench()
        nodes, rate = python_bench(games)
        assert nodes == native_nodes, "the two must do the same work"
        shares.append(rate / native_rate)
        with ThreadPoolExecutor(2) as pool:
            gains.append(sum(each for _, each in pool.map(python_bench, [games, games])) / rate)
    show("A search, as a share of the native speed", shares)
    show("Two threads, as a multiple of one", gains)
    for rule in "freestyle", "renju":
        moves = random_games(rule)
        show(f"A move and the legal mask in {rule}, µs", [microseconds_per_step(rule, moves) for _ in range(ROUNDS)])


if __name__ == "__main__":
    main()
