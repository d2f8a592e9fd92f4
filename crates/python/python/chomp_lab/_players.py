"""Policies, and what they answer."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import (
    Integers,
    Positions,
    as_array,
    batch,
    bites_of,
    checked_seed,
    integers,
    legal,
    padded,
)
from ._exact import children, legal_bites
from ._networks import value_logits

Policy: TypeAlias = str | Callable[[Any], Any]
"""A built-in player's name, or a function from positions [n, rows] to bites [n, 2] or to
scores [n, rows, cols], of which the best legal one is taken. Either may be flat, as in the
environments: actions [n], or scores [n, rows * cols]. On a relative, a function from a
list of positions to a list of moves."""

DECLINED = (0, 0)
CURE = '. With illegal="wrong", `evaluate` counts that as a mistake'


class Answers(NamedTuple):
    bites: Integers
    scores: NDArray[np.float64] | None = None
    remarks: list[Mapping[str, Any]] | None = None
    """The answers that were given as dictionaries."""


def answers_from(
    policy: Policy, positions: Integers, cols: int, seed: int, strict: bool
) -> Answers:
    """What a policy says in each position, all of which have a bite. Unless `strict`, a bite may
    be illegal."""
    if isinstance(policy, str):
        return Answers(_native.choose(policy, positions, seed))
    count, rows = positions.shape
    said, remarks = policy(positions.copy()), None
    if isinstance(said, list) and len(said) == count and any(is_irregular(entry) for entry in said):
        remarks = [entry if isinstance(entry, Mapping) else {} for entry in said]
        said = [as_bite(entry, cols) for entry in said]
    answer = as_array(said)
    if answer.shape in ((count,), (count, 1)):
        answer = bites_of(answer.reshape(count), cols)
    elif answer.shape == (count, rows * cols) != (count, 2):
        answer = answer.reshape(count, rows, cols)
    # Columns that no position reaches may be left out.
    if answer.ndim == 3 and positions.max() <= answer.shape[2] < cols:
        answer = np.pad(answer, [(0, 0), (0, 0), (0, cols - answer.shape[2])])
    if answer.shape == (count, rows, cols):
        bites = best_legal(answer, positions, strict)
        return Answers(bites, np.ascontiguousarray(answer, np.float64))
    if answer.shape != (count, 2):
        raise ValueError(
            f"the policy gave the shape {answer.shape}, "
            f"and not bites {(count, 2)} or scores {(count, rows, cols)}, nor either made flat"
        )
    if not strict and answer.dtype.kind == "f":
        answer = np.where((np.abs(answer) < 2.0**31) & (answer == np.trunc(answer)), answer, 0)
    bites = integers(answer, "the policy's bites")
    if strict:
        check_legal(bites, positions)
    return Answers(bites, None, remarks)


def bites_from(policy: Policy, positions: Integers, cols: int, seed: int) -> Integers:
    """A legal bite from each position, all of which have one."""
    return answers_from(policy, positions, cols, seed, strict=True).bites


def is_irregular(entry: object) -> bool:
    return entry is None or isinstance(entry, Mapping | str)


def as_bite(entry: Any, cols: int) -> Any:
    bite: Any = entry.get("bite") if isinstance(entry, Mapping) else entry
    bite = as_array(bite)[()] if hasattr(bite, "detach") else bite
    if isinstance(bite, int | np.integer):
        return bite // cols + 1, bite % cols + 1
    return bite if np.shape(bite) == (2,) else DECLINED


def check_legal(bites: Integers, positions: Integers) -> None:
    (count, rows), (row, col) = positions.shape, bites.T
    lengths = positions[np.arange(count), np.clip(row, 1, rows) - 1]
    is_legal = (row >= 1) & (row <= rows) & (col >= 1) & (col <= lengths) & (row + col > 2)
    if not is_legal.all():
        index = np.argmin(is_legal)
        raise ValueError(
            f"the policy chose {bites[index].tolist()}, which is no bite from "
            f"{positions[index].tolist()}: rows and columns count from 1, and [1, 1] is the poison"
            + CURE
        )


def best_legal(scores: np.ndarray[Any, Any], positions: Integers, strict: bool) -> Integers:
    if scores.dtype.kind not in "biuf":
        raise TypeError(f"the policy's scores must be real numbers, and not {scores.dtype}")
    count, _, cols = scores.shape
    mask = legal(positions, cols).reshape(count, -1)
    masked = np.where(mask, scores.reshape(count, -1), -np.inf)
    best = masked.max(axis=1, keepdims=True)
    if strict and np.isnan(best).any():
        position = positions[np.isnan(best).argmax()].tolist()
        raise ValueError(f"the policy gave NaN for {position}{CURE}")
    bites = bites_of(((masked == best) & mask).argmax(axis=1), cols)
    return np.where(np.isnan(best), 0, bites)


def lines_from(policy: Policy, asked: list[Any], board: str, seed: int) -> list[str]:
    """An engine's line for each position, as JSON has it."""
    if _native.is_bar(board):
        cols = _native.board(board)[1]
        answers = answers_from(policy, padded(asked, board), cols, seed, strict=False)
        bites = [None if tuple(bite) == DECLINED else bite for bite in answers.bites.tolist()]
        said = [{"bite": bite} for bite in bites]
        for index, (line, lengths) in enumerate(zip(said, asked, strict=True)):
            if answers.scores is not None:
                cells = zip(answers.scores[index], lengths, strict=False)
                line["scores"] = [row[:length] for row, length in cells]
            if answers.remarks is not None:
                line.update({**answers.remarks[index], **line})
    elif isinstance(policy, str):
        raise ValueError(f"on {board}, only a function can be served")
    else:
        moves = list(policy(json.loads(json.dumps(asked))))
        if len(moves) != len(asked):
            raise ValueError(f"the policy gave {len(moves)} moves for {len(asked)} positions")
        said = [dict(move) if isinstance(move, Mapping) else {"bite": move} for move in moves]
    lines = ({**line, "position": position} for line, position in zip(said, asked, strict=True))
    return [json.dumps(line, default=as_plain, separators=(",", ":")) for line in lines]


def as_plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def keys_of(positions: Integers) -> NDArray[Any]:
    """A key for each position: a number where that fits, since bytes are slow to sort."""
    base, rows = int(positions.max(initial=0)) + 1, positions.shape[1]
    if base ** min(rows, 64) < 2**63:
        return positions @ base ** np.arange(rows, dtype=np.int64)
    return np.ascontiguousarray(positions).view(f"V{positions.itemsize * rows}").ravel()


class Greedy:
    """See `from_value`. Unlike a closure, it can be pickled."""

    def __init__(self, value: Callable[[Integers], Any]) -> None:
        self.value, self.__name__ = value, "greedy"

    @property
    def _chomp_board(self) -> str | None:
        return own_board(getattr(self.value, "__self__", self.value))

    def __call__(self, positions: Positions) -> NDArray[np.float64]:
        given, board = batch(positions), self._chomp_board
        parents, bites, left = children(given)
        # Siblings share children, so each is valued once.
        _, firsts, places = np.unique(keys_of(left), return_index=True, return_inverse=True)
        missing_rows = 0 if board is None else max(0, _native.board(board)[0] - left.shape[1])
        distinct = np.pad(left[firsts], [(0, 0), (0, missing_rows)])
        scores = np.full((*given.shape, given.max()), -np.inf)
        values = value_logits(self.value(distinct), distinct)
        scores[parents, bites[:, 0] - 1, bites[:, 1] - 1] = values[places]
        return scores


def from_value(value: Callable[[Integers], Any]) -> Policy:
    """The policy that bites to the child with the greatest value.

    `value` takes positions [n, rows], and says how surely each is lost for the player to move [n].
    If it is the `predict` of a network that `train` has trained, they have the rows of its board.
    """
    return Greedy(value)


def own_board(player: object) -> str | None:
    """The board that a run, a network or its policy was trained on."""
    return getattr(player, "_chomp_board", None)


def board_for(policy: Policy, board: str | None) -> str:
    return board if board is not None else own_board(policy) or "8x10"


def checked(policy: Policy) -> Policy:
    if isinstance(policy, str):
        _native.choose(policy, np.ones((0, 1), np.int64), 0)
    elif not callable(policy):
        raise TypeError(f"a policy is a name or a function, and not {type(policy).__name__}")
    return policy


def choose(policy: Policy, positions: Positions, board: str, *, seed: int = 0) -> Integers:
    """A policy's bite [n, 2] from each position of a board. At the lone poison it is (1, 1)."""
    checked(policy)
    given, cols = padded(positions, board), _native.board(board)[1]
    bites = np.ones((len(given), 2), np.int64)
    has_bite = legal_bites(given, cols).any(axis=(1, 2))
    if has_bite.any():
        bites[has_bite] = bites_from(policy, given[has_bite], cols, checked_seed(seed))
    return bites
