"""Times every call of the Python package on a small and a large input, as CSV.

Each row has the median of three rounds, or one round if that takes over a second, and its ratio to one
sieve of 16x16 in the same run.
"""

import csv
import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import chomp_lab as chomp
import gymnasium
import numpy as np
from numpy.typing import NDArray

Job = Callable[[], object]
Rows = NDArray[np.int64]

# A board, how many of its positions a batch has, a formula, and a pattern.
INPUTS = [("5x7", 100, "k+1, k", "a,b,2"), ("11x12", 1_000_000, "k+40, k+31, 12, 9", "a,b,9,7,4")]


def seconds(job: Job) -> float:
    def once() -> float:
        began = time.perf_counter()
        job()
        return time.perf_counter() - began

    first = once()
    return first if first > 1 else statistics.median([first, once(), once()])


def last_cell(positions: Rows) -> Rows:
    rows = (positions > 0).sum(axis=1)
    return np.stack([rows, positions[np.arange(len(rows)), rows - 1]], axis=1)


def step_batch(board: str, steps: int) -> None:
    games = chomp.BatchEnv(steps // 100, board, start="random", seed=1)
    for _ in range(100):
        games.action_masks()
        games.step((last_cell(games.positions) - 1) @ [games.cols, 1])


def step_gymnasium(board: str, steps: int) -> None:
    env, is_over = gymnasium.make("chomp_lab/Chomp-v0", board=board), True
    for _ in range(steps):
        if is_over:
            env.reset(seed=1)
        is_over = env.step(np.flatnonzero(env.get_wrapper_attr("action_masks")())[-1])[2]


def step_pettingzoo(board: str, steps: int) -> None:
    env = chomp.env(board)
    env.reset(seed=1)
    for _ in range(steps):
        observation, _, is_over, _, _ = env.last()
        if is_over or observation is None:
            env.reset()
        else:
            env.step(np.flatnonzero(observation["action_mask"])[-1])


def record(folder: Path, board: str) -> None:
    with chomp.record(folder, board) as run:
        run.score(last_cell, iteration=1)


def jobs(
    board: str, count: int, formula: str, pattern: str, folders: Iterator[Path]
) -> dict[str, Job]:
    batch = chomp.positions(board)[-count:]
    tenth, bites = batch[::10], last_cell(batch)
    run = chomp.train(board=board, out=next(folders), progress=False)
    by_size = chomp.from_value(lambda positions: positions.sum(axis=1) % 7 - 3.0)
    return {
        "solve": lambda: chomp.solve(board),
        "positions": lambda: chomp.positions(board),
        "positions, lost": lambda: chomp.positions(board, lost=True),
        f"positions, {count} samples": lambda: chomp.positions(board, sample=count),
        f"is_lost of {count}": lambda: chomp.is_lost(batch),
        f"grundy of {count}": lambda: chomp.grundy(batch),
        f"winning_bites of {count}": lambda: chomp.winning_bites(batch),
        f"legal_bites of {count}": lambda: chomp.legal_bites(batch),
        f"children of {len(tenth)}": lambda: chomp.children(tenth),
        f"after of {count}": lambda: chomp.after(batch, bites),
        f"choose of {count}": lambda: chomp.choose(last_cell, batch, board),
        f"prove {formula}": lambda: chomp.prove(formula),
        f"classify {pattern}": lambda: chomp.classify(pattern),
        "split": lambda: chomp.split(board),
        "evaluate a function": lambda: chomp.evaluate(last_cell, board),
        "evaluate from_value": lambda: chomp.evaluate(by_size, board),
        "evaluate a run": lambda: chomp.evaluate(run),
        "train": lambda: chomp.train(board=board, out=next(folders), progress=False),
        "load": lambda: chomp.load(run.path),
        f"a run's bites in {len(tenth)}": lambda: run(tenth),
        f"a run's logits of {count}": lambda: run.logits(batch),
        "record": lambda: record(next(folders), board),
        f"BatchEnv, {count} steps": lambda: step_batch(board, count),
        f"Gymnasium, {count // 100} steps": lambda: step_gymnasium(board, count // 100),
        f"PettingZoo, {count // 100} steps": lambda: step_pettingzoo(board, count // 100),
    }


def main() -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["call", "board", "seconds", "sieves"])
    sieve = seconds(lambda: chomp.solve("16^15,15"))
    with tempfile.TemporaryDirectory() as scratch:
        folders = (Path(scratch, str(number)) for number in itertools.count())
        for board, count, formula, pattern in INPUTS:
            for name, job in jobs(board, count, formula, pattern, folders).items():
                taken = seconds(job)
                writer.writerow([name, board, f"{taken:.4f}", f"{taken / sieve:.2f}"])
                sys.stdout.flush()


if __name__ == "__main__":
    main()
