"""Reads values off two saved plots by their ticks, and holds them against the scores."""

import csv
import json
import math
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from browser import chromium

folder = Path(sys.argv[1]).resolve()
BOXES = """(all) => all.map((node) => ({
  text: node.textContent.trim(), x: node.x?.baseVal[0].value, y: node.y?.baseVal[0].value,
  anchor: node.getAttribute("text-anchor"), points: node.getAttribute("points") }))"""
PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def value(label):
    if label != label.translate(PLAIN):
        return 10 ** int(label[2:].translate(PLAIN))
    return float(label)


def ruler(page, anchor, along):
    """The pixel of any value on a logarithmic axis, by its labels alone."""
    labels = page.eval_on_selector_all("text", BOXES)
    labels = [it for it in labels if it["anchor"] == anchor and it["text"][:1].isdigit()]
    ticks = {value(it["text"]): it[along] for it in labels}
    low, *_, high = sorted(tick for tick in ticks if tick > 0)
    decade = (ticks[high] - ticks[low]) / math.log10(high / low)
    return lambda it: ticks[low] + decade * math.log10(it / low) if it else ticks[0]


def check(page, plot, lines, bars):
    """Each of these chains of points must be drawn."""
    page.goto((folder / plot).as_uri())
    across, up = ruler(page, "middle", "x"), ruler(page, "end", "y")
    drawn = [
        [tuple(map(int, point.split(","))) for point in it["points"].split()]
        for it in page.eval_on_selector_all("polyline", BOXES)
    ]
    for chain in lines + bars:
        pixels = [(across(x), up(y)) for x, y in chain]
        assert any(
            len(it) == len(pixels) and max(map(math.dist, it, pixels)) < 4 for it in drawn
        ), (plot, chain, pixels)


errors = defaultdict(lambda: defaultdict(list))
with (folder / "sweep/runs.csv").open() as file:
    for run in csv.DictReader(file):
        line = errors[run["board"], run["network.blocks"]]
        line[int(run["weights"])].append(1 - float(run["accuracy"]))
lines = [sorted((x, mean(seeds)) for x, seeds in line.items()) for line in errors.values()]
points = [(x, seeds) for line in errors.values() for x, seeds in line.items()]
bars = [[(x, min(seeds)), (x, max(seeds))] for x, seeds in points if min(seeds) < max(seeds)]
assert len(lines) == 3 and bars and any(max(seeds) == 0 for _, seeds in points)
searched = map(json.loads, (folder / "searched.jsonl").read_text().splitlines())
search = [(score["simulations"], 1 - score["accuracy"]) for score in searched]

with chromium(folder.as_uri()) as new_page:
    page = new_page(600)
    check(page, "page.error-weights.svg", lines, bars)
    check(page, "searched.search.svg", [search], [])
print("done")
