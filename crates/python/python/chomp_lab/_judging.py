"""Scores for a policy, and positions to score it on."""

import json
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from . import _exact, _native
from ._arrays import Integers, checked_count, checked_seed, padded, whole
from ._players import Policy, answers_from, as_plain, board_for, checked, lines_from
from ._runs import Run

log = logging.getLogger("chomp_lab")


def as_given(positions: Any, board: str) -> Integers | str:
    if _native.is_bar(board):
        return padded(positions, board)
    if isinstance(positions, str):
        raise TypeError("a batch of positions is needed: put a single one in a list")
    return "\n".join(json.dumps({"position": entry}, default=as_plain) for entry in positions)


@dataclass
class Contestant:
    """A policy, and how it is to be asked."""

    policy: Policy
    board: str
    name: str | None = None
    seed: int = 0
    simulations: int = 0
    forfeits: bool = False
    answers: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        self.is_function = not isinstance(checked(self.policy), str | Run)
        self.takes_arrays = _native.is_bar(self.board) and self.answers is None
        if self.answers is not None and not self.is_function:
            raise ValueError("only a function's answers can be saved")
        if self.answers is not None and not self.name:
            raise ValueError(
                "`answers` needs `name`, so that one policy never gets the saved answers of another"
            )
        if isinstance(self.policy, str) and self.name is not None:
            raise ValueError("a built-in player has its name already")
        if whole(self.simulations, "simulations", 0, 2**32 - 1) and self.is_function:
            raise ValueError("a function cannot search: `simulations` is for a run")

    def __str__(self) -> str:
        policy = self.policy
        if isinstance(policy, str):
            return f"{policy}@{self.simulations}" if self.simulations else policy
        usual = policy.path if isinstance(policy, Run) else getattr(policy, "__name__", None)
        return str(self.name or usual or type(policy).__name__)

    def as_native(self) -> dict[str, Any]:
        run = self.policy if isinstance(self.policy, Run) else None
        return {
            "name": str(self),
            "seed": checked_seed(self.seed),
            "function": self.ask if self.is_function else None,
            "takes_arrays": self.takes_arrays,
            "forfeits": self.forfeits,
            "answers": self.answers,
            "checkpoint": run and run.checkpoint,
            "network": run and run._adapter_if(self.simulations > 0),
            "simulations": self.simulations,
        }

    def ask(self, asked: Any) -> Any:
        if not self.takes_arrays:
            return lines_from(self.policy, json.loads(asked), self.board, self.seed)
        cols = _native.board(self.board)[1]
        said = answers_from(self.policy, asked, cols, self.seed, not self.forfeits)
        return np.ascontiguousarray(said.bites), said.scores


def evaluate(
    policy: Policy,
    board: str | None = None,
    *,
    simulations: int = 0,
    samples: int | None = None,
    outside: str | None = None,
    seed: int = 0,
    positions: Any = None,
    illegal: Literal["error", "wrong"] = "error",
    budget: int | None = None,
    answers: str | os.PathLike[str] | None = None,
    name: str | None = None,
    each: bool = False,
) -> dict[str, Any]:
    """Scores a policy on every position, and certifies it against every defence.

    The board is by default the one that it was trained on, or else 8x10. The keys, and the options,
    are those of `chomp eval --json`. With `samples`, or on a board too large to walk, it is scored
    on random positions, and with `positions` on those alone. With `each`, the key "each" has a row
    for each position, for `pandas.DataFrame`. Saved `answers` belong to a `name`.
    A function is called in batches, on this thread, and must always answer a position alike.
    """
    if illegal not in ("error", "wrong"):
        raise ValueError(f'illegal is "error" or "wrong", and not {illegal!r}')
    if samples is not None and positions is not None:
        raise ValueError("give samples or positions, and not both")
    board = board_for(policy, board)
    player = Contestant(policy, board, name, seed, simulations, illegal == "wrong", answers)
    options = {
        "samples": checked_count(samples, "samples"),
        "outside": outside,
        "seed": checked_seed(seed),
        "budget": None if budget is None else whole(budget, "budget", 0, 2**64 - 1),
        "each": bool(each),
        "announce": lambda count: log.info("Asking %s at most %d questions", player, count),
    }
    given = None if positions is None else as_given(positions, board)
    scores: dict[str, Any]
    scores, rows = json.loads(_native.evaluate(player.as_native(), board, given, options))
    return {**scores, "each": rows} if each else scores


@dataclass(frozen=True)
class Split:
    """Positions to train on and to test on, which it unpacks into.

    The leaks are the shares of the test positions that have, among the training positions, a twin
    such as their transpose, and a winning child.
    """

    train: Any = field(repr=False)
    test: Any = field(repr=False)
    twin_leak: float
    child_leak: float

    def __iter__(self) -> Iterator[Any]:
        return iter((self.train, self.test))


def split(
    board: str,
    by: Literal["orbit", "size", "box", "random"] = "orbit",
    *,
    test_share: float = 0.2,
    box: Any = None,
    seed: int = 0,
) -> Split:
    """Splits a board's positions, as `chomp split` does."""
    inner = None if box is None else as_given([box], board)
    is_test, leaks = _native.split(board, by, inner, test_share, checked_seed(seed))
    every, (twin_leak, child_leak) = _exact.positions(board), json.loads(leaks)
    if isinstance(every, list):
        train, test = ([every[at] for at in np.flatnonzero(mask)] for mask in (~is_test, is_test))
        return Split(train, test, twin_leak, child_leak)
    return Split(every[~is_test], every[is_test], twin_leak, child_leak)
