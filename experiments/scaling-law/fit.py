"""Writes needs.csv, exponents.csv and plot.svg from runs.csv. Usage: fit.py"""

import csv
import json
import os
import subprocess
from collections import defaultdict
from math import exp, log
from pathlib import Path
from statistics import linear_regression, mean
from typing import Any

import matplotlib.pyplot as plt

Row = dict[str, Any]

CHOMP = os.environ.get("CHOMP", "target/release/chomp")
FOLDER = Path(__file__).parent


def needs(board: str, by_weights: dict[int, list[Row]]) -> Row:
    """The smallest network that is perfect on every seed, and the quickest."""
    times = {
        weights: [float(run["cpu_seconds"]) for run in runs]
        for weights, runs in by_weights.items()
        if all(run["wrong_positions"] == "0" for run in runs)
    }
    quickest = min(times, key=lambda weights: mean(times[weights]))
    census = json.loads(subprocess.check_output([CHOMP, "census", board, "--json"]))
    return {
        "board": board,
        "positions": census["positions"],
        "lost_positions": census["p_positions"],
        "too_few_weights": max(weights for weights in by_weights if weights < min(times)),
        "weights": min(times),
        "quickest_weights": quickest,
        "cpu_seconds": round(mean(times[quickest]), 2),
        "least_cpu_seconds": round(min(times[quickest]), 2),
        "most_cpu_seconds": round(max(times[quickest]), 2),
    }


def power_law(rows: list[Row], x: str, y: str) -> Row:
    fit = linear_regression([log(row[x]) for row in rows], [log(row[y]) for row in rows])
    return {"y": y, "x": x, "factor": exp(fit.intercept), "exponent": fit.slope}


def write(name: str, rows: list[Row]) -> None:
    with (FOLDER / name).open("w") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def draw(rows: list[Row]) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "chomp"})
    figure, both = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    figure.suptitle("What a perfect policy network needs, on three seeds of three")
    panels = [
        (
            "weights",
            "too_few_weights",
            "weights",
            "enough, with a bar down to too few",
        ),
        (
            "cpu_seconds",
            "least_cpu_seconds",
            "most_cpu_seconds",
            "the quickest width: mean and range",
        ),
    ]
    xs = [row["positions"] for row in rows]
    for axes, (y, low, high, label) in zip(both, panels, strict=True):
        law = power_law(rows, "positions", y)
        bars = [[row[y] - row[low] for row in rows], [row[high] - row[y] for row in rows]]
        axes.errorbar(xs, [row[y] for row in rows], bars, fmt="o", label=label)
        fitted = [law["factor"] * x ** law["exponent"] for x in xs]
        axes.plot(xs, fitted, "--", label=f"a power law, with exponent {law['exponent']:.2f}")
        for row in rows:
            at = (row["positions"], row[y])
            axes.annotate(row["board"], at, (-6, 4), textcoords="offset points", ha="right")
        name = y.replace("cpu_", "CPU ")
        axes.set(xscale="log", yscale="log", xlabel="positions", ylabel=name, xlim=(200, 6e5))
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right", fontsize="small")
    figure.savefig(FOLDER / "plot.svg", metadata={"Date": None})


def main() -> None:
    boards: dict[str, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for run in csv.DictReader((FOLDER / "runs.csv").read_text().splitlines()):
        boards[run["board"]][int(run["weights"])].append(run)
    rows = sorted((needs(*pair) for pair in boards.items()), key=lambda row: row["positions"])
    write("needs.csv", rows)
    pairs = [(x, y) for y in ("weights", "cpu_seconds") for x in ("positions", "lost_positions")]
    write("exponents.csv", [power_law(rows, x, y) for x, y in pairs])
    draw(rows)


if __name__ == "__main__":
    main()
