"""A run, opened."""

import copy
import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Integers, Positions, batch
from ._networks import Adapter, Network, note_board


class Run:
    """A run's latest checkpoint, as it was when it was loaded. It is a policy."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        checkpoint: Path | None = None,
        network: Network | None = None,
    ) -> None:
        self.path = Path(path)
        self.checkpoint = checkpoint or latest_checkpoint(self.path)
        self._process, self._loaded = os.getpid(), _native.Network(self.checkpoint)
        self.board: str = self._loaded.board
        self._chomp_board, self._own_network = self.board, network
        score = self.path / "score.json"
        self.scores: dict[str, Any] | None = (
            json.loads(score.read_bytes()) if score.exists() else None
        )
        """What `chomp train --json` prints, if the run is finished."""

    @property
    def self_checked(self) -> bool:
        """Whether the learner's own checks found nothing to mend, so that it is perfect."""
        return bool(self.scores and self.scores.get("self_checked"))

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """A row for each iteration so far."""
        return json_lines(self.path / "metrics.jsonl")

    @property
    def curve(self) -> list[dict[str, Any]]:
        """The learning curve. Checkpoints that training had no time to score are scored now."""
        is_run = (self.path / "run.json").exists()
        return list(json.loads(_native.curve(self.path))) if is_run else []

    @property
    def _network(self) -> _native.Network:
        if self._process != os.getpid():
            self._process, self._loaded = os.getpid(), _native.Network(self.checkpoint)
        return self._loaded

    @property
    def _weights(self) -> Path:
        return self.checkpoint.with_suffix(".safetensors")

    @cached_property
    def _adapter(self) -> Adapter | None:
        """A copy of the user's network with the checkpoint's weights, since theirs may train on."""
        if self._own_network is None:
            return None
        is_saved = self._weights.exists()
        network = copy.deepcopy(self._own_network) if is_saved else self._own_network
        adapter = Adapter(network, self.board, self._loaded.has_policy)
        if is_saved:
            adapter.load(self._weights.read_bytes())
        return adapter

    def _adapter_if(self, is_needed: bool = False) -> Adapter | None:
        """The checkpoint has the network's answers, unless its board was too large for that."""
        return self._adapter if is_needed or self._loaded.covered != self.board else None

    def __call__(self, positions: Positions) -> Integers:
        """Its bite from each position [n, 2]."""
        return self._network.choose(batch(positions), self._adapter_if())

    def logits(self, positions: Positions) -> NDArray[np.float32]:
        """For each position, the logit for "the player to move loses" [n]."""
        return self._network.logits(batch(positions), self._adapter_if())

    def __reduce__(self) -> tuple[Any, ...]:
        is_whole = self._loaded.covered == self.board
        return Run, (self.path, self.checkpoint, None if is_whole else self._own_network)

    def __repr__(self) -> str:
        return f"<Run {str(self.path)!r} on {self.board}>"


def latest_checkpoint(path: Path) -> Path:
    if str(path) == "pretrained":
        return path
    saved = sorted(path.glob("checkpoints/*.ckpt"), key=lambda file: (len(file.name), file))
    if not saved and not path.is_file():
        raise FileNotFoundError(f"{path} is neither a checkpoint nor a run that has one")
    return (saved[-1] if saved else path).absolute()


def json_lines(path: Path) -> list[dict[str, Any]]:
    """All but a last line that is still being written."""
    *lines, _ = (path.read_bytes() if path.exists() else b"").split(b"\n")
    return [json.loads(line) for line in lines]


def load(path: str | os.PathLike[str], *, network: Network | None = None) -> Run:
    """Opens a run's folder, a checkpoint or "pretrained". No code in it is ever run.

    If the run trained a network of your own, a `network` of that kind is given its weights. Without
    one the run still plays, by the answers that it has kept, but a policy cannot search.
    """
    run = Run(path, network=network)
    if network is not None:
        if not run._weights.exists():
            raise ValueError(f"{run.path} has no weights of a network of your own")
        Adapter(network, run.board, run._loaded.has_policy).load(run._weights.read_bytes())
        note_board(network, run.board)
    return run
