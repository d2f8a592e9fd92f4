"""Chomp: exact answers, self-play, a judge for any policy, and environments.

>>> import chomp_lab as chomp
>>> chomp.solve("4x7").winning_bites
[(3, 4)]

A position is its row lengths, the poison's row first. A batch is an array [n, rows], padded
with zeros. A bite is a row and a column, from 1. The poison is (1, 1).
"""

from importlib import metadata, util
from typing import TYPE_CHECKING, Any

from ._batch import BatchEnv
from ._exact import (
    Children,
    Classification,
    Proof,
    Solution,
    after,
    children,
    classify,
    configure,
    grundy,
    is_lost,
    legal_bites,
    positions,
    prove,
    solve,
    winning_bites,
)
from ._judging import Split, evaluate, split
from ._networks import Network
from ._players import Policy, choose, from_value
from ._record import Record, record
from ._runs import Run, load
from ._serving import serve
from ._training import train

if TYPE_CHECKING:
    import torch

    from .pettingzoo_env import ChompAEC
    from .torch_network import TorchNetwork

__version__ = metadata.version("chomp-lab")
__all__ = [
    "BatchEnv",
    "Children",
    "Classification",
    "Network",
    "Policy",
    "Proof",
    "Record",
    "Run",
    "Solution",
    "Split",
    "after",
    "children",
    "choose",
    "classify",
    "configure",
    "env",
    "evaluate",
    "from_torch",
    "from_value",
    "grundy",
    "is_lost",
    "legal_bites",
    "load",
    "positions",
    "prove",
    "record",
    "serve",
    "solve",
    "split",
    "train",
    "winning_bites",
]


def env(board: str = "8x10", **options: Any) -> "ChompAEC":
    """A PettingZoo AEC environment. See `chomp_lab.pettingzoo_env.ChompAEC` for the options."""
    if util.find_spec("pettingzoo") is None:
        raise ModuleNotFoundError("chomp_lab.env needs PettingZoo: pip install pettingzoo")
    from .pettingzoo_env import ChompAEC

    return ChompAEC(board, **options)


def from_torch(
    module: "torch.nn.Module", optimiser: "torch.optim.Optimizer | None" = None
) -> "TorchNetwork":
    """A network for `train`, of a module that takes row lengths [n, rows].

    It returns logits [n] for "the player to move loses", or (policy logits [n, rows, cols], those).
    """
    from .torch_network import TorchNetwork

    return TorchNetwork(module, optimiser)


if util.find_spec("gymnasium") is not None:
    import gymnasium

    # It makes those checks itself, and a wrapper would swallow `env.opponent = ...`.
    gymnasium.register(
        "chomp_lab/Chomp-v0",
        entry_point="chomp_lab.gymnasium_env:ChompEnv",
        order_enforce=False,
        disable_env_checker=True,
    )

if util.find_spec("pettingzoo") is not None:
    import pettingzoo

    # Its earlier versions have no registry.
    if hasattr(pettingzoo, "register"):
        pettingzoo.register("aec", "chomp_lab/chomp-v0", "chomp_lab.pettingzoo_env:ChompAEC")
