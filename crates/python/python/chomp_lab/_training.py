"""Self-play, from Python."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from . import _native
from ._networks import Adapter, Network, checked_network, has_policy, note_board
from ._players import as_plain
from ._runs import Run

PathLike = str | os.PathLike[str]

OWN_NETWORK = {"network.body": "external", "network.symmetric": False}
# Unlike an n-tuple network, such a network learns a batch in one step, and needs many of them.
OWN_NETWORK_BY_TD = {"training.batch": 256, "td.passes": 24, "td.games": 2048, "td.reviews": 2048}

WITH_A_BAR = "{percentage:3.0f}%|{bar}| {elapsed}{postfix}"
# A run that stops when it is perfect does not know how far it has to go.
OPEN_ENDED = "{elapsed}{postfix}"


def train(
    config: PathLike | None = None,
    *,
    board: str | None = None,
    resume: PathLike | None = None,
    out: PathLike | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    network: Network | None = None,
    callback: Callable[[dict[str, Any]], object] | None = None,
    progress: bool = True,
) -> Run:
    """Learns by self-play, as `chomp train` does: from a board, a starter or a config's path.

    `settings` overrides keys, as in {"td.games": 500} or {"td": {"games": 500}}. A `network` of
    your own is trained in place of the lab's. `callback` is given each iteration's metrics, and
    under "score" the latest point of the curve. After Ctrl-C or an exception, `resume` goes on.
    """
    if sum(given is not None for given in (config, board, resume)) != 1:
        raise ValueError("give one of a config, `board` and `resume`")
    if out is not None and resume is not None:
        raise ValueError("a run is resumed in its own folder: leave `out` out")
    source = {"config": config, "board": board, "resume": resume}
    keys = flat(settings or {}) | ({} if seed is None else {"seed": seed})
    adapter = None
    if network is not None:
        if resume is None:
            keys = own_keys(checked_network(network), source, keys)
        bar, _, needs_policy = _native.plan(recipe(source, keys))
        adapter = Adapter(network, bar, needs_policy)
        note_board(network, bar)

    folders: list[Path] = []
    meter = tqdm(total=1.0, bar_format=OPEN_ENDED, disable=not progress, delay=0.2, miniters=0)
    with meter:

        def observe(row: str, spent: float | None, words: str) -> None:
            meter.bar_format = OPEN_ENDED if spent is None else WITH_A_BAR
            meter.set_postfix_str(words, refresh=False)
            meter.update(0 if spent is None else spent - meter.n)
            if callback is not None:
                callback(json.loads(row))

        try:
            verdict = _native.train(recipe(source, keys), out, adapter, folders.append, observe)
        except KeyboardInterrupt:
            for folder in folders:
                print(f"Stopped. To go on: {resuming(folder, network)})", file=sys.stderr)
            raise
    run = Run(folders[0], network=network)
    scores = run.scores or {}
    if network is not None and scores.get("wrong_positions") and not run.self_checked:
        verdict += f" To go on, raise its budget: {resuming(run.path, network)}, settings=...)"
    if progress:
        print(verdict, file=sys.stderr)
    return run


def resuming(folder: Path, network: Network | None) -> str:
    return f"chomp_lab.train(resume={str(folder)!r}" + ("" if network is None else ", network=...")


def flat(settings: Mapping[str, Any]) -> dict[str, Any]:
    def leaves(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
        for key, value in table.items():
            if isinstance(value, Mapping):
                yield from leaves(value, f"{prefix}{key}.")
            else:
                yield f"{prefix}{key}", value

    keys: dict[str, Any] = {}
    for key, value in leaves(settings, ""):
        if key in keys:
            raise ValueError(f"`{key}` is set twice")
        keys[key] = value
    return keys


def recipe(source: dict[str, Any], keys: dict[str, Any]) -> dict[str, Any]:
    written = [f"{key}={json.dumps(value, default=as_plain)}" for key, value in keys.items()]
    return {**source, "settings": written}


def own_keys(network: Network, source: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The keys of a new run of the user's network. Unless told, its method follows its heads."""
    keys = OWN_NETWORK | given
    chosen = {key: keys[key] for key in keys if key in ("board", "method", "network.body")}
    board, method, trains_policy = _native.plan(recipe(source, chosen))
    if "method" not in given and not trains_policy and has_policy(network, board):
        if not is_fitted(source["config"]):
            raise ValueError(
                f"the config's method, {method}, would leave the network's policy untrained: "
                'set "method", or name a `board`'
            )
        method = keys["method"] = "policy_iteration"
    return OWN_NETWORK_BY_TD | keys if method == "td" else keys


def is_fitted(config: PathLike | None) -> bool:
    return config is None or not (os.path.isfile(config) or _native.is_starter(str(config)))
