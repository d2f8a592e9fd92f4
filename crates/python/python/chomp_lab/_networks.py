"""A network of the user's own, and how the learner talks to it."""

import contextlib
import math
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Booleans, Integers, as_array, legal

Floats = NDArray[np.float32]
SURE = 1e30


class Network(Protocol):
    """A network of your own. It is called on your thread, and keeps its own weights.

    For a method with a policy, `predict` returns (policy logits [n, rows, cols], logits [n]), and
    `fit` has two more arguments. One is the policy's targets [n, rows, cols], which are all 0 for a
    position that has none. The other is the share of its learning rate that it should take.

    To be saved and resumed, it also needs `to_safetensors(with_optimiser: bool) -> bytes` and
    `from_safetensors(saved: bytes)`. It may have a `weight_count`.
    """

    def predict(self, positions: Integers, /) -> Any:
        """Row lengths [n, rows] to logits [n] for "the player to move loses"."""

    def fit(self, positions: Integers, is_lost: Booleans, /) -> Any:
        """Takes one step on a batch, and may return its loss."""


def heads(said: Any) -> tuple[Any, Any]:
    """The policy, if there is one, and the value of what a network has said."""
    is_pair = isinstance(said, tuple | list) and len(said) == 2 and as_array(said[0]).ndim > 1
    return (said[0], said[1]) if is_pair else (None, said)


def value_logits(said: Any, positions: Integers) -> NDArray[np.float64]:
    logits, count = as_array(heads(said)[1]).astype(np.float64), len(positions)
    if logits.shape not in ((count,), (count, 1)):
        raise ValueError(f"the logits have the shape {logits.shape}, and not {(count,)}")
    if np.isnan(logits).any():
        raise ValueError(f"the logit of {positions[np.isnan(logits).argmax()].tolist()} is NaN")
    return logits.reshape(count)


def checked_network(network: Network) -> Network:
    if not all(callable(getattr(network, name, None)) for name in ("predict", "fit")):
        raise TypeError("a network has `predict` and `fit`; for a module, see `from_torch`")
    return network


def whole_bars(board: str) -> Integers:
    rows, cols = _native.board(board)
    return np.full((2, rows), cols, np.int64)


def has_policy(network: Network, board: str) -> bool:
    return heads(network.predict(whole_bars(board)))[0] is not None


def note_board(network: Network, board: str) -> None:
    """Lets `from_value(network.predict)` know the board, if the network takes attributes."""
    with contextlib.suppress(AttributeError):
        network._chomp_board = board  # type: ignore[attr-defined]


class Adapter:
    """What the extension calls. It checks all that the network gives."""

    def __init__(self, network: Network, board: str, needs_policy: bool) -> None:
        self.network: Any = checked_network(network)
        self.rows, self.cols = _native.board(board)
        self.needs_policy = needs_policy
        # This refuses a wrong shape before a folder is made, and gives a lazy module its weights.
        self.predict(whole_bars(board))
        self.weight_count: int | None = getattr(network, "weight_count", None)

    def predict(self, positions: Integers) -> Floats:
        """For each position, its logit and then any policy's, in one row."""
        policy, value = heads(self.network.predict(positions.copy()))
        cells = self.rows * self.cols if self.needs_policy else 0
        outputs = np.empty((len(positions), 1 + cells), np.float32)
        outputs[:, 0] = value_logits(value, positions)
        if self.needs_policy:
            outputs[:, 1:] = self._policy(policy, len(positions))
        return (outputs if np.isfinite(outputs).all() else self._finite(outputs, positions)).ravel()

    def _policy(self, said: Any, count: int) -> NDArray[Any]:
        if said is None:
            raise ValueError("this method needs a network that returns (policy logits, logits)")
        policy, shape = as_array(said), (count, self.rows, self.cols)
        if policy.shape not in (shape, (count, self.rows * self.cols)):
            raise ValueError(f"the policy has the shape {policy.shape}, and not {shape}")
        return policy.reshape(count, -1)

    def _finite(self, outputs: Floats, positions: Integers) -> Floats:
        """A network may mask the illegal bites as it likes, and may be infinitely sure."""
        if self.needs_policy:
            is_legal = legal(positions, self.cols).reshape(len(positions), -1)
            if (is_bad := (np.isnan(outputs[:, 1:]) & is_legal).any(axis=1)).any():
                raise ValueError(f"the policy for {positions[is_bad.argmax()].tolist()} has a NaN")
        return np.nan_to_num(outputs, posinf=SURE, neginf=-SURE)

    def fit(
        self, positions: Integers, is_lost: Booleans, policy: Floats | None, rate_share: float
    ) -> float | None:
        more = () if policy is None else (policy, rate_share)
        loss = self.network.fit(positions, is_lost, *more)
        loss = loss.item() if hasattr(loss, "item") else loss
        if not isinstance(loss, int | float):
            return None
        if not math.isfinite(loss):
            raise ValueError(f"the network's loss is {loss}; try a lower learning rate")
        return float(loss)

    def save(self, with_optimiser: bool) -> bytes:
        can_save = hasattr(self.network, "to_safetensors")
        return bytes(self.network.to_safetensors(with_optimiser)) if can_save else b""

    def load(self, saved: bytes) -> None:
        if not hasattr(self.network, "from_safetensors"):
            raise TypeError("to take the run's weights, a network needs `from_safetensors`")
        self.network.from_safetensors(saved)
