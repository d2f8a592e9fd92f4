"""An engine for `chomp eval 'exec:python3 engine.py'`. It knows one rule: leave equal arms."""

import json
import sys


def choose(rows: list[int]) -> tuple[int, int]:
    height, width = len(rows), rows[0]
    if width > height:
        return 1, height + 1
    if height > width:
        return width + 1, 1
    return (2, 2) if rows[1] > 1 else (1, width)


for line in sys.stdin:
    print(json.dumps({"bite": choose(json.loads(line)["position"])}), flush=True)
