"""A run's folder for a training loop of the user's own."""

import json
import math
import os
from pathlib import Path
from typing import Any, SupportsFloat

from . import _native
from ._arrays import as_array, whole
from ._judging import Contestant
from ._players import Policy

OURS = {"seconds", "cpu_seconds", "unix_time", "accuracy", "hard_accuracy", "certified_rectangles"}


class Record:
    """See `record`."""

    def __init__(self, path: str | os.PathLike[str], board: str, seed: int) -> None:
        self.path, self.board = Path(path), board
        self._record = _native.Record(self.path, board, whole(seed, "seed", 0, 2**63 - 1))

    def score(self, policy: Policy, iteration: int, **scalars: SupportsFloat) -> dict[str, Any]:
        """Scores a policy on every position, as one point of the curves, and returns the scores.

        Iterations must rise. The other numbers, such as `loss`, go to the metrics and TensorBoard.
        """
        numbers = {name: float(as_array(value).item()) for name, value in scalars.items()}
        for name, number in numbers.items():
            if name in OURS:
                raise ValueError(f"the record has a `{name}` of its own: give yours another name")
            if not math.isfinite(number):
                raise ValueError(f"`{name}` is {number}")
        player = Contestant(policy, self.board).as_native()
        iteration = whole(iteration, "iteration", 0, 2**32 - 1)
        scores: dict[str, Any] = json.loads(self._record.score(player, iteration, numbers))
        return scores

    def close(self) -> None:
        """Makes the last score the run's own. A `with` block does so, unless it raises."""
        self._record.close(True)

    def __enter__(self) -> "Record":  # noqa: PYI034
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        self._record.close(raised is None)


def record(path: str | os.PathLike[str], board: str, *, seed: int = 1) -> Record:
    """Gives your own training loop a run's folder, for TensorBoard, `load` and `chomp report`.

    The time from here on, less that of scoring, counts as training. `seed` says which run this is.
    """
    return Record(path, board, seed)
