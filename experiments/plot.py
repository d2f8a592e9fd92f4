"""Draws an experiment's plot.svg from its CSV files. Usage: plot.py NAME"""

import csv
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

Row = dict[str, str]

LABELS = {
    "accuracy": "accuracy",
    "hard_accuracy": "hard accuracy",
    "far_accuracy": "hard accuracy on far positions",
    "outside_accuracy": "accuracy outside the box",
    "outside_hard_accuracy": "hard accuracy outside the box",
    "cpu_seconds": "CPU seconds",
    "seconds": "seconds on two cores",
    "visited_share": "share of the board visited",
    "certified_rectangles": "rectangles certified",
}


def grouped(rows: list[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def name_of(row: Row) -> str:
    return row["group"] + (" (supervised)" if row["supervised"] == "true" else "")


def numbers(rows: list[Row], column: str) -> list[float]:
    return [float(row[column]) for row in rows]


def lines(axes: Axes, rows: list[Row], x: str, y: str, step: str) -> None:
    """A dot for each row, and a line through the means of those that share `step`."""
    for name, group in grouped(rows, lambda row: name_of(row).split(",")[0]).items():
        steps = grouped(group, lambda row: row[step]).values()
        xs, ys = ([mean(numbers(rows, column)) for rows in steps] for column in (x, y))
        (line,) = axes.plot(xs, ys, label=name)
        axes.scatter(numbers(group, x), numbers(group, y), s=10, color=line.get_color())
    axes.set(xlabel=LABELS[x], ylabel=LABELS[y])
    axes.grid(alpha=0.3)


def dots(axes: Axes, rows: list[Row], x: str) -> None:
    axes.scatter(numbers(rows, x), [name_of(row) for row in rows], alpha=0.6)
    axes.set(xlabel=LABELS[x])
    axes.invert_yaxis()
    axes.grid(alpha=0.3)


def by_width(axes: Axes, rows: list[Row], y: str) -> None:
    """Against the width, as a multiple of the home board's."""

    def times(row: Row) -> float:
        return int(row["board"].split("x")[1]) / int(row["home"].split("x")[1])

    shown = [row for row in rows if row["player"].startswith(("long", "sheets", "mlp", "memory"))]
    shown += [row for row in rows if (row["player"], row["home"]) == ("classic", "3x100")]
    for name, group in grouped(shown, lambda row: row["player"]).items():
        group = [row for row in group if row[y]]
        steps = grouped(group, lambda row: row["board"]).values()
        means = [mean(numbers(step, y)) for step in steps]
        style = "-" if name.startswith(("long", "sheets")) else "--"
        (line,) = axes.plot([times(step[0]) for step in steps], means, style, label=name)
        axes.scatter([times(row) for row in group], numbers(group, y), s=10, color=line.get_color())
    axes.set(xlabel="width, in widths of the home board", ylabel=LABELS[y], xscale="log")
    axes.set_xticks([1, 2, 5, 10, 20], ["1", "2", "5", "10", "20"])
    axes.grid(alpha=0.3)


def draw(name: str, folder: Path) -> None:
    def read(file: str) -> list[Row]:
        return list(csv.DictReader((folder / file).read_text().splitlines()))

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "chomp"})
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    match name:
        case "10x11":
            lines(left, read("curves.csv"), "seconds", "accuracy", "iteration")
            lines(right, read("curves.csv"), "seconds", "certified_rectangles", "iteration")
        case "methods":
            lines(left, read("curves.csv"), "cpu_seconds", "hard_accuracy", "iteration")
            lines(right, read("curves.csv"), "cpu_seconds", "certified_rectangles", "iteration")
            left.set_xscale("log")
            right.set_xscale("log")
            figure.legend(*left.get_legend_handles_labels(), loc="outside right upper")
        case "generalising":
            for axes, measure in ((left, "outside_accuracy"), (right, "outside_hard_accuracy")):
                dots(axes, read("runs.csv"), measure)
                control = numbers(read("classic.csv"), measure)
                axes.axvspan(min(control), max(control), color="C1", alpha=0.5, label="classic")
            right.tick_params(labelleft=False)
            right.legend()
        case "scaling" | "relatives":
            lines(left, read("curves.csv"), "cpu_seconds", "accuracy", "iteration")
            lines(right, read("curves.csv"), "visited_share", "accuracy", "iteration")
            left.set_xscale("log")
            figure.legend(*left.get_legend_handles_labels(), loc="outside right upper")
        case "long":
            by_width(left, read("widths.csv"), "hard_accuracy")
            by_width(right, read("widths.csv"), "far_accuracy")
            figure.legend(*left.get_legend_handles_labels(), loc="outside right upper")
        case "frontier":
            lines(left, read("runs.csv"), "visited_share", "accuracy", "group")
            lines(right, read("runs.csv"), "visited_share", "certified_rectangles", "group")
            figure.legend(*left.get_legend_handles_labels(), loc="outside right upper")
        case "policy-ablation":
            dots(left, read("runs.csv"), "hard_accuracy")
            dots(right, read("runs.csv"), "certified_rectangles")
            right.tick_params(labelleft=False)
        case "ablation" | "td-ablation":
            dots(left, read("runs.csv"), "accuracy")
            dots(right, read("runs.csv"), "certified_rectangles")
            right.tick_params(labelleft=False)
        case _:
            return
    figure.savefig(folder / "plot.svg", metadata={"Date": None})


if __name__ == "__main__":
    draw(sys.argv[1], Path(__file__).parent / sys.argv[1])
