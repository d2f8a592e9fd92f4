"""Times the Python package, as CSV: the median of five rounds, and its ratio to a baseline's."""

import statistics
import time
from collections.abc import Callable

import chomp_lab as chomp
import numpy as np
from numpy.typing import NDArray


def seconds(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def compare(
    name: str, job: Callable[[], object], against: str, baseline: Callable[[], object]
) -> None:
    rounds = [(seconds(job), seconds(baseline)) for _ in range(5)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name},{ours:.3f},{against},{theirs:.3f},{ours / theirs:.1f}")


def last_cell(positions: NDArray[np.int64]) -> NDArray[np.int64]:
    rows = (positions > 0).sum(axis=1)
    return np.stack([rows, positions[np.arange(len(rows)), rows - 1]], axis=1)


def step_a_million(choose_only: bool) -> None:
    for _ in range(100):
        actions = (last_cell(games.positions) - 1) @ [games.cols, 1]
        if not choose_only:
            games.action_masks()
            games.step(actions)


print("job,seconds,baseline,baseline_seconds,ratio")
million, whole = chomp.positions("12x13")[::5][:1_000_000].copy(), chomp.positions("10x11")
games = chomp.BatchEnv(10_000, "10x11", start="random", seed=1)
compare("is_lost of a million", lambda: chomp.is_lost(million), "copying them", million.copy)
compare(
    "evaluate on 10x11",
    lambda: chomp.evaluate(last_cell, "10x11"),
    "the function alone",
    lambda: last_cell(whole),
)
compare(
    "a million steps with masks",
    lambda: step_a_million(False),
    "choosing the actions",
    lambda: step_a_million(True),
)
