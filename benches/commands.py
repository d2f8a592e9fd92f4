"""Times every command on a small and a large input, as CSV, beside one sieve of 16x16.

Usage, from the project's root: python3 benches/commands.py [OTHER_BUILD]

With the path of another build of `chomp`, each command is also run by that, just before.
"""

import csv
import itertools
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
    "poset grid-3.txt",
    "poset grid-11.txt",
    "play exact --board 4x7 --second",
    "play exact --board 15x17 --second",
    "explore small",
    "explore large",
    "completions bash",
    "angel --angel kloster --devil trapper --turns 100",
    "angel --angel kloster --devil trapper --turns 20000",
]


def write_grid(side: int, folder: Path) -> None:
    """The relations of a bar with so many rows, and one more column."""
    cells = [(row, col) for row in range(side) for col in range(side + 1)]
    covers = [(a, b) for a in cells for b in cells if b in [(a[0] + 1, a[1]), (a[0], a[1] + 1)]]
    lines = [f"r{a[0]}c{a[1]} < r{b[0]}c{b[1]}\n" for a, b in covers]
    (folder / f"grid-{side}.txt").write_text("".join(lines))


def measure(program: Path, command: str, folder: Path) -> tuple[float, int]:
    """A command's wall seconds, and its peak memory in MB.

    `play` is timed to its first bite, and `explore` until it prints its address.
    """
    began, is_server = time.perf_counter(), command.startswith("explore")
    words, quiet = [str(program), *shlex.split(command)], subprocess.DEVNULL
    out = subprocess.PIPE if is_server else quiet
    with subprocess.Popen(words, cwd=folder, stdin=quiet, stdout=out, stderr=quiet) as process:
        is_serving = process.stdout is not None and b"http" in process.stdout.readline()
        if is_serving:
            process.terminate()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 and not is_serving:
        sys.exit(f"{program} {command} failed")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 // 10**6


def main() -> None:
    others = [Path(path).resolve() for path in sys.argv[1:2]]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["command", "seconds", "peak_mb", "sieves", *("speedup" for _ in others)])
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        for side, folder in itertools.product((3, 11), (ours, theirs)):
            write_grid(side, Path(folder))
        sieve = min(measure(CHOMP, BASELINE, Path(ours))[0] for _ in range(5))
        for command in COMMANDS:
            before = [measure(other, command, Path(theirs))[0] for other in others]
            seconds, peak = measure(CHOMP, command, Path(ours))
            speedups = [f"{other / seconds:.1f}" for other in before]
            writer.writerow([command, f"{seconds:.3f}", peak, f"{seconds / sieve:.2f}", *speedups])
            sys.stdout.flush()


if __name__ == "__main__":
    main()
