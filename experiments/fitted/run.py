"""Times whole commands, one after another, and puts their rows in runs.csv.

Usage, from the project's root: python3 experiments/fitted/run.py PART...
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

Row = dict[str, object]

CHOMP = os.environ.get("CHOMP", "target/release/chomp")
RUNS = Path(__file__).with_name("runs.csv")
SMALL = ["9x12", "6x20", "4x40", "11x12", "7x25", "2x300", "3x3x4"]
NO_CURVE = "--set checkpoint_every=1000000"

PARTS: dict[str, list[tuple[str, int]]] = {
    "small": [(board, seed) for board in SMALL for seed in (201, 202, 203)],
    "12x13": [("--board 12x13", seed) for seed in range(201, 206)],
    "14x15": [("14x15", seed) for seed in (201, 202)],
    "16x16": [("16x16", seed) for seed in (201, 202)],
    "table": [("--board 12x13 --set network.body=table", 201)],
    "policy": [("policy-8x10", seed) for seed in (201, 202)],
    "no-curve": [
        (f"{config} {NO_CURVE}", seed)
        for config in ("9x12", "--board 12x13", "14x15", "policy-8x10")
        for seed in (201, 202)
    ],
}


def run(*command: str) -> tuple[str, float, int]:
    """What a command prints, its wall seconds, and its peak memory in MB."""
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return printed, time.monotonic() - began, usage.ru_maxrss * 1024 // 10**6


def measure(part: str, config: str, seed: int, folder: Path) -> Row:
    flags = ["--set", f"seed={seed}", "--out", str(folder), "--json"]
    printed, wall, peak = run(CHOMP, "train", *config.split(), *flags)
    score = json.loads(printed)
    last = json.loads((folder / "metrics.jsonl").read_text().splitlines()[-1])
    return {
        "part": part,
        "command": f"train {config}",
        "seed": seed,
        "wall_seconds": round(wall, 3),
        "training_seconds": round(score["seconds"], 3),
        "training_cpu_seconds": round(score["cpu_seconds"], 1),
        "peak_mb": peak,
        "iterations": score["iterations"],
        "checkpoint_bytes": max(folder.glob("checkpoints/*")).stat().st_size,
        "checkpoints": len(list(folder.glob("checkpoints/*"))),
        "scored_checkpoints": len((folder / "curve.jsonl").read_text().splitlines()),
        "found_lost": last["believed_lost"],
        "self_checked": score.get("self_checked"),
        "scored_board": score["board"],
        "wrong_positions": score["wrong_positions"],
        "certified": score["rectangles"]["certified"],
        "rectangles": score["rectangles"]["total"],
    }


def main() -> None:
    for part in sys.argv[1:]:
        rows: list[Row] = []
        for config, seed in PARTS[part]:
            with tempfile.TemporaryDirectory() as scratch:
                rows.append(measure(part, config, seed, Path(scratch) / "run"))
        earlier = csv.DictReader(RUNS.read_text().splitlines() if RUNS.exists() else [])
        kept = [dict(row) for row in earlier if row["part"] != part]
        with RUNS.open("w") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows([*kept, *rows])


if __name__ == "__main__":
    main()
