"""The rules, and exact answers."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from numpy.typing import ArrayLike

from . import _native
from ._arrays import (
    Booleans,
    Integers,
    Position,
    Positions,
    batch,
    checked_count,
    checked_seed,
    integers,
    legal,
    one_position,
    whole,
)


@dataclass(frozen=True)
class Solution:
    """The truth about a position, for the player to move.

    `winning_bites` is None if a theorem gives the win and the position is too large for more.
    """

    position: list[int]
    outcome: Literal["win", "loss"]
    winning_bites: list[tuple[int, int]] | None
    known_bite: tuple[int, int] | None
    ground: str


@dataclass(frozen=True)
class Proof:
    """Whether every member of a family is lost. A counterexample is the smallest that is won."""

    status: Literal["proved", "refuted", "unknown"]
    counterexample: list[int] | None
    reason: str


@dataclass(frozen=True)
class Classification:
    """Every lost position of a pattern. `period` is None if they are finitely many.

    Three chains have no such list, and `theorem` then says which positions are lost.
    """

    period: int | None
    exceptions: list[list[int]]
    families: list[str]
    theorem: str | None = None


class Children(NamedTuple):
    """For each of m bites: the index of its position [m], the bite [m, 2], and what it leaves."""

    parents: Integers
    bites: Integers
    positions: Integers


def configure(*, threads: int | None = None, memory: int | None = None) -> None:
    """Sets the threads (at first, every core) and a job's most bytes (at first, all that is free)."""
    _native.configure(
        None if threads is None else whole(threads, "threads", 1, 1024),
        None if memory is None else whole(memory, "memory", 1, 2**63 - 1),
    )


def solve(position: Position) -> Solution:
    """Solves one position: row lengths, or text such as "4x7" or "7^2,3^2"."""
    rows = one_position(position)
    found = json.loads(_native.solve(rows[None]))
    bites, known = found["winning_bites"], found["known_bite"]
    return Solution(
        position=rows[rows > 0].tolist(),
        outcome=found["outcome"],
        winning_bites=bites and [(row, col) for row, col in bites],
        known_bite=known and (known[0], known[1]),
        ground=found["ground"],
    )


def positions(board: str, *, lost: bool = False, sample: int | None = None, seed: int = 0) -> Any:
    """A bar's positions [n, rows], or a list of a relative's, children before parents.

    With `lost`, only the lost ones. With `sample`, so many different ones, drawn evenly.
    """
    selection = board, bool(lost), checked_count(sample, "sample"), checked_seed(seed)
    if _native.is_bar(board):
        return _native.positions(*selection)
    return json.loads(_native.relative_positions(*selection))


def is_lost(positions: Positions) -> Booleans:
    """Whether each position is lost for the player to move [n]."""
    return _native.is_lost(batch(positions))


def grundy(positions: Positions) -> Integers:
    """The Grundy value of each position [n]."""
    return _native.grundy(batch(positions))


def winning_bites(positions: Positions, cols: int | None = None) -> Booleans:
    """Whether each cell is a winning bite [n, rows, cols]. `cols` is at first the longest row."""
    return _native.winning_bites(batch(positions), checked_count(cols, "cols"))


def legal_bites(positions: Positions, cols: int | None = None) -> Booleans:
    """Whether each cell may be bitten [n, rows, cols]. The poison may not."""
    rows = batch(positions)
    if (rows[:, 0] < 1).any() or (rows[:, 1:] > rows[:, :-1]).any() or (rows < 0).any():
        raise ValueError("a position has a cell, and its rows never grow longer")
    longest = int(rows.max(initial=1))
    return legal(rows, whole(longest if cols is None else cols, "cols", longest, 10**7))


def children(positions: Positions) -> Children:
    """Every bite but the poison from each position, in sorted order."""
    table = _native.children(batch(positions))
    return Children(table[:, 0], table[:, 1:3], table[:, 3:])


def after(positions: Positions, bites: ArrayLike) -> Integers:
    """What one bite [n, 2] leaves of each position. The poison leaves only zeros."""
    chosen = integers(bites, "bites")
    if chosen.ndim != 2:
        raise ValueError(f"bites have the shape (n, 2), and not {chosen.shape}")
    return _native.after(batch(positions), chosen)


def prove(formula: str, *, seconds: float = 10) -> Proof:
    """Decides whether every member of a family, such as "k+4, k+2, 2", is lost.

    Where no theorem applies, it looks for a member that is won for so many `seconds`.
    """
    return Proof(**json.loads(_native.prove(formula, seconds)))


def classify(pattern: str) -> Classification:
    """Lists the lost positions of "a,b,5,3", "a,4,4,4,1^b", "4,4,2^a,1^b" or their like."""
    return Classification(**json.loads(_native.classify(pattern)))
