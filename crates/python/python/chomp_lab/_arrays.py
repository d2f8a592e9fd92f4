"""What users pass, as the arrays that the extension reads."""

import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Integers: TypeAlias = NDArray[np.int64]
Booleans: TypeAlias = NDArray[np.bool_]
Position: TypeAlias = str | ArrayLike
Positions: TypeAlias = ArrayLike | Sequence[Position]


def whole(value: int, name: str, least: int, most: int) -> int:
    if not least <= operator.index(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, and is {value}")
    return operator.index(value)


def checked_seed(seed: int) -> int:
    return whole(seed, "seed", 0, 2**64 - 1)


def checked_count(count: int | None, name: str) -> int | None:
    return None if count is None else whole(count, name, 1, 2**32 - 1)


def as_array(values: Any) -> NDArray[Any]:
    """Like `np.asarray`, for tensors too: on any device, with gradients, or in bfloat16."""
    if hasattr(values, "detach"):
        tensor = values.detach().cpu()
        values = (
            tensor.float() if tensor.is_floating_point() and tensor.element_size() < 4 else tensor
        )
    elif isinstance(values, list | tuple) and any(hasattr(entry, "detach") for entry in values):
        values = [as_array(entry) for entry in values]
    array = np.asarray(values)
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def integers(values: object, name: str) -> Integers:
    array = as_array(values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be whole numbers of up to 64 bits, and not {array.dtype}")
    if array.dtype.kind == "f" and not np.all(
        (np.abs(array) < 2.0**31) & (array == np.trunc(array))
    ):
        raise ValueError(f"{name} must be whole numbers, and of a board's size")
    return np.require(array, np.int64, ["C", "A"])


def one_position(position: Position) -> Integers:
    rows = integers(_native.position(position) if isinstance(position, str) else position, "rows")
    if rows.ndim != 1:
        raise ValueError(
            f"a position is a list of row lengths, and this has the shape {rows.shape}"
        )
    return rows


def batch(positions: Positions) -> Integers:
    """An array as it is, or a list of positions of any heights, padded."""
    if isinstance(positions, str) or (
        isinstance(positions, list | tuple)
        and any(isinstance(entry, int | float | np.number) for entry in positions)
    ):
        raise ValueError("a batch of positions is needed: put a single one in a list")
    if isinstance(positions, list | tuple):
        listed = [one_position(position) for position in positions]
        padded = np.zeros((len(listed), max(map(len, listed), default=1)), np.int64)
        for line, rows in zip(padded, listed, strict=True):
            line[: len(rows)] = rows
        return padded
    array = integers(positions, "row lengths")
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(f"a batch of positions has the shape (n, rows), and not {array.shape}")
    return array


def padded(positions: Positions, board: str) -> Integers:
    """Positions that fit a bar, with as many rows as it has."""
    (rows, cols), given = _native.board(board), batch(positions)
    if given[:, rows:].any() or given.max(initial=0) > cols:
        raise ValueError(f"the positions do not fit {board}")
    return np.ascontiguousarray(
        np.pad(given[:, :rows], [(0, 0), (0, max(0, rows - given.shape[1]))])
    )


def cells(positions: Integers, cols: int) -> Booleans:
    """[n, rows, cols]: whether each cell is left."""
    if cols >= positions.size:
        return np.arange(cols) < positions[:, :, None]
    # Copying a row for each length is several times faster than comparing each cell.
    return np.tri(cols + 1, cols, -1, np.bool_).take(positions, axis=0)


def has_no_bite(positions: Integers) -> Booleans:
    over: Booleans = positions[:, 0] + (positions[:, 1] if positions.shape[1] > 1 else 0) < 2
    return over


def legal(positions: Integers, cols: int) -> Booleans:
    mask = cells(positions, cols)
    mask[:, 0, 0] = False
    return mask


def bites_of(actions: Integers, cols: int) -> Integers:
    return np.stack([actions // cols + 1, actions % cols + 1], axis=1)


def fitted(position: Position, rows: int, cols: int) -> Integers:
    """A position that has a bite, padded to a board's rows."""
    lengths = np.trim_zeros(one_position(position), "b")
    is_sorted = np.all(np.diff(lengths, prepend=cols, append=0) <= 0)
    if len(lengths) > rows or not is_sorted or lengths.sum() < 2:
        raise ValueError(f"{lengths.tolist()} is no position of {rows}x{cols} that has a bite")
    return np.pad(lengths, (0, rows - len(lengths)))
