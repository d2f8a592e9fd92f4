"""Reads a report on a sweep of `td`, a Nim run and a run with no network, as a newcomer would."""

import csv
import re
import sys
from pathlib import Path

from browser import chromium
from playwright.sync_api import expect

report = Path(sys.argv[1]).resolve()
with (report.parent / "sweep/summary.csv").open() as file:
    summary = list(csv.DictReader(file))


def numbers(cell):
    return [float(number) for number in re.findall(r"[\d.]+", cell.inner_text())]


with chromium(report.parent.as_uri()) as new_page:
    page = new_page(1280)
    page.goto(report.as_uri())
    table, body = (page.locator(name).bounding_box() for name in [".scores", "body"])
    assert table["width"] < body["width"]
    players = page.locator(".players dd")
    expect(players).to_contain_text(
        [
            re.compile(r"A neural network .* windows\.\s.* on 5x6 by self-play .* td, for 2 it"),
            "A neural network",
            "on nim 2,3,4 by self-play",
            "No network, but a table",
        ]
    )
    for word in ["The method td", "The method memory_only", "The body windows", "CPU seconds"]:
        expect(page.locator(".words dt", has_text=word)).to_have_count(1)
    expect(page.locator(".words")).to_contain_text("3,2 leaves one counter")
    expect(page.locator("figcaption", has_text="heap").first).to_have_text(
        re.compile(r"it cuts heap \d down to \d, but cutting heap \d down to \d")
    )

    # The sweep worked its means out from each run's own score.
    for index, group in enumerate(summary, 1):
        row = page.locator(".scores tr").nth(index)
        expect(row.locator('[title="Seeds"]')).to_have_text("1, 2, 3")
        for title, key, within in [
            ("Accuracy", "accuracy", 1e-4),
            ("Hard accuracy", "hard_accuracy", 1e-4),
            ("Wrong", "wrong_positions", 0.01),
            ("Starts certified", "certified_rectangles", 0.01),
            ("CPU seconds", "cpu_seconds", 0.01),
        ]:
            mean, deviation, *_ = numbers(row.locator(f'[title="{title}"]'))
            assert abs(mean - float(group[f"{key}_mean"])) <= within, (title, mean, group)
            assert abs(deviation - float(group[f"{key}_sd"])) <= within, (title, deviation, group)

    page.goto(report.with_suffix(".accuracy.svg").as_uri())
    expect(page.locator("text").first).to_contain_text("during training, on 5x6, nim 2,3,4")
    heights = [
        page.locator("text", has_text=re.compile(rf"^\s*{tick}\s*$")).first.bounding_box()["y"]
        for tick in [r"0\.99", "1"]
    ]
    assert heights[0] - heights[1] > 30, heights
print("done")
