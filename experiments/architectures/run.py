"""Trains networks for equal CPU time, and prints a CSV.

Usage: run.py BOARD CPU_SECONDS THREADS NETWORK..., where a network is windows, mlp or transformer,
which learn by TD, or policy or alphazero, which are the example policy under the two methods.
"""

import csv
import runpy
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chomp_lab as chomp
import torch
from chomp_lab.torch_network import TorchNetwork
from torch import nn

EXAMPLES = Path(__file__).parents[2] / "crates/python/examples"
METHODS = {"policy": "policy_iteration", "alphazero": "alphazero"}


class Mlp(nn.Module):
    """Three hidden layers over the length of each row, one-hot."""

    def __init__(self, rows: int, cols: int, width: int = 256) -> None:
        super().__init__()
        self.lengths = cols + 1
        hidden = [layer for _ in range(2) for layer in (nn.Linear(width, width), nn.ReLU())]
        first = nn.Linear(rows * self.lengths, width)
        self.layers = nn.Sequential(first, nn.ReLU(), *hidden, nn.Linear(width, 1))

    def forward(self, lengths: torch.Tensor) -> torch.Tensor:
        inputs = nn.functional.one_hot(lengths, self.lengths).flatten(1).float()
        logits: torch.Tensor = self.layers(inputs)
        return logits


class Timed(TorchNetwork):
    """Counts the wall time that the module takes in training, with its optimiser."""

    seconds = 0.0

    def timed(self, method: Callable[..., Any], *batch: Any) -> Any:
        began, answer = time.monotonic(), method(*batch)
        self.seconds += time.monotonic() - began
        return answer

    def predict(self, positions: Any) -> Any:
        return self.timed(super().predict, positions)

    def fit(self, *batch: Any) -> Any:
        return self.timed(super().fit, *batch)


def module(name: str, board: str) -> nn.Module:
    example = "Policy" if name in METHODS else "Transformer"
    kind = Mlp if name == "mlp" else runpy.run_path(f"{EXAMPLES / example.lower()}.py")[example]
    made: nn.Module = kind(*map(int, board.split("x")))
    return made


def measure(name: str, board: str, seed: int, cpu_seconds: float, threads: int) -> dict[str, Any]:
    torch.manual_seed(seed)
    torch.set_num_threads(threads)
    chomp.configure(threads=threads)
    network, taken = None if name == "windows" else Timed(module(name, board)), []
    settings = {"method": METHODS.get(name, "td"), "max_cpu_seconds": cpu_seconds}
    # A checkpoint on the way would count as the module's time, but not as the run's.
    settings["checkpoint_every"] = 1_000_000
    with tempfile.TemporaryDirectory() as scratch:
        run = chomp.train(
            board=board,
            seed=seed,
            out=Path(scratch, "run"),
            settings=settings | {"max_seconds": 1e6, "iterations": 100_000},
            network=network,
            callback=lambda _: taken.append(network.seconds if network else 0.0),
        )
    scores = run.scores
    assert scores
    weights, wall, cpu = scores["weights"], scores["seconds"], scores["cpu_seconds"]
    ours = round(1 - taken[-1] / wall, 3) if network else None
    return {
        "network": name,
        "board": board,
        "seed": seed,
        "threads": threads,
        "thousand_weights": round(weights / 1000),
        "seconds": round(wall, 1),
        "cpu_seconds": round(cpu, 1),
        "learners_share": ours,
        "hard_accuracy": round(scores["hard_accuracy"], 5),
        "certified": scores["rectangles"]["certified"],
        "rectangles": scores["rectangles"]["total"],
    }


if __name__ == "__main__":
    board, seconds, threads, *names = sys.argv[1:]
    rows = [
        measure(name, board, seed, float(seconds), int(threads))
        for name in names
        for seed in (201, 202, 203)
    ]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
