"""Runs ONNX models in onnxruntime, and prints how far each is from `chomp move`.

The argument is a JSON list of cases: a model, the rows and columns of its input, and a file of
what `move --json` wrote.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def padded(rows_of_numbers, size):
    plane = np.zeros(size, np.float32)
    for row, numbers in enumerate(rows_of_numbers):
        plane[row, : len(numbers)] = numbers
    return plane


def compare(model, size, moves):
    onnx.checker.check_model(model, full_check=True)
    moves = [json.loads(line) for line in Path(moves).read_text().splitlines()]
    cells = np.stack([padded(map(np.ones, move["position"]), size) for move in moves])
    session = onnxruntime.InferenceSession(model)
    policy, value = session.run(["policy", "value"], {"cells": cells})
    assert (policy.shape, value.shape) == (cells.shape, cells.shape[:1])

    logits = policy.reshape(len(moves), -1)
    bites = np.stack(np.unravel_index(logits.argmax(1), size), 1) + 1
    chances = np.exp(logits - logits.max(1, keepdims=True))
    chances = (chances / chances.sum(1, keepdims=True)).reshape(cells.shape)
    expected = np.stack([padded(move["policy"], size) for move in moves])
    expected[cells.sum((1, 2)) == 1, 0, 0] = 1
    return {
        "positions": len(moves),
        "other_bites": [m["position"] for m, bite in zip(moves, bites) if m["bite"] != list(bite)],
        "policy_error": float(np.abs(chances - expected).max()),
        "value_error": float(np.abs(value - [move["value"] for move in moves]).max()),
        "provenance": json.loads(session.get_modelmeta().custom_metadata_map["provenance"]),
    }


print(json.dumps([compare(*case) for case in json.loads(sys.argv[1])]))
