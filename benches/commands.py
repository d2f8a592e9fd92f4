"""Times every command on a small and a large input, as CSV, beside one sieve of 16x16.

Usage, from the project's root: python3 benches/commands.py [OTHER_BUILD]

With the path of another build of `chomp`, each command is also run by that, just before.
"""

import csv
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHOMP = Path("target/release/chomp").resolve()
BASELINE = "census 16x16"
# Later commands read what earlier ones have written.
COMMANDS = [
    "init quick --out quick.toml",
    "train 7x8 --out small",
    "train 11x13 --out large",
    "train 11x13 --set iterations=70 --out half",
    "sweep quick.toml --set iterations=2 --set board=4x5 --set seed=[1,2]",
    *(
        f"{command} {run}"
        for command in ("eval", "discover", "report")
        for run in ("small", "large")
    ),
    "eval half",
    "eval large --samples 20000",
    "eval small --each small.csv",
    "eval large --board 10x12 --each large.csv",
    *(f"eval {player} --board 11x13" for player in ("exact", "classic", "random")),
    "eval random --board 4x4x4",
    "eval classic --board 3x200",
    *(f"compare {run} classic exact" for run in ("small", "large")),
    *(f"certify {run}" for run in ("small", "large")),
    "move small 7x8",
    "move large 11x13",
    "export small --out small.safetensors",
    "export large --out large.safetensors",
    "prove 'k+4, k+2, 2' --out small.json",
    "classify a,b,5,3",
    "classify a,b,9,7,4 --out large.json",
    "check small.json",
    "check large.json",
    *(
        f"{command} {board}"
        for command in ("solve", "census", "openings")
        for board in ("5x9", "17x18")
    ),
    *(f"positions {board} --csv" for board in ("5x9", "11x13")),
    *(f"split {board}" for board in ("5x9", "11x13")),
    "replay 3x4 2,3 1,4",
    "replay 15x17 9,9 3,16",
    "puzzle",
    "box 2x3x4",
    "box 3x4x6",
    "divisor 360",
    "divisor 5040",
    "ordinal 2x(w+4)",
    "angel --angel kloster --devil trapper --turns 100",
    "angel --angel kloster --devil trapper --turns 20000",
]


def measure(program: Path, command: str, folder: Path) -> tuple[float, int]:
    """A command's wall seconds, and its peak memory in MB."""
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    words = [str(program), *shlex.split(command)]
    with subprocess.Popen(words, cwd=folder, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{program} {command} failed")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 // 10**6


def main() -> None:
    others = [Path(path).resolve() for path in sys.argv[1:2]]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["command", "seconds", "peak_mb", "sieves", *("speedup" for _ in others)])
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        sieve = min(measure(CHOMP, BASELINE, Path(ours))[0] for _ in range(5))
        for command in COMMANDS:
            before = [measure(other, command, Path(theirs))[0] for other in others]
            seconds, peak = measure(CHOMP, command, Path(ours))
            speedups = [f"{other / seconds:.1f}" for other in before]
            writer.writerow([command, f"{seconds:.3f}", peak, f"{seconds / sieve:.2f}", *speedups])
            sys.stdout.flush()


if __name__ == "__main__":
    main()
