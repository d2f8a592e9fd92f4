"""Times the policy starters, and scores each resnet on larger boards.

Usage, from the project's root: python3 experiments/policy/run.py
"""

import csv
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

CHOMP = os.environ.get("CHOMP", "target/release/chomp")
SEEDS = {"policy-8x10": 5, "resnet-6x7": 3, "policy-10x11": 3}
LARGER = ["6x8", "7x8", "8x9", "8x10"]
RUN_KEYS = ["seed", "weights", "iterations", "seconds", "cpu_seconds", "self_checked"]
SCORE_KEYS = ["wrong_positions", "accuracy", "hard_accuracy"]
OUTSIDE_KEYS = ["outside_accuracy", "outside_hard_accuracy"]


def chomp(*arguments: str) -> Any:
    done = subprocess.run([CHOMP, *arguments, "--json"], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def write(name: str, rows: list[dict[str, Any]]) -> None:
    with (Path(__file__).parent / name).open("w") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main(folder: str) -> None:
    runs, players = [], {"classic": "classic"}
    for starter, count in SEEDS.items():
        for seed in range(201, 201 + count):
            out, began = f"{folder}/{starter}-{seed}", time.monotonic()
            run = chomp("train", starter, "--set", f"seed={seed}", "--out", out)
            runs.append(
                {"starter": starter, "command_seconds": round(time.monotonic() - began, 1)}
                | {key: run[key] for key in RUN_KEYS + SCORE_KEYS}
                | {"certified_rectangles": run["rectangles"]["certified"]}
            )
            if run["body"] == "resnet":
                players[f"{starter} seed {seed}"] = out
    write("runs.csv", runs)

    scores = []
    for board in LARGER:
        for name, player in players.items():
            score = chomp("eval", player, "--board", board, "--outside", "6x7")
            shares = {key: score[key] for key in SCORE_KEYS + OUTSIDE_KEYS}
            scores.append({"player": name, "board": board} | shares)
    write("larger.csv", scores)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
