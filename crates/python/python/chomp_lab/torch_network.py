"""A `torch.nn.Module` as a network for `train`: `chomp_lab.from_torch(module)`."""

import itertools
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, log_softmax

from . import _torch_state
from ._arrays import Booleans, Integers, legal
from ._networks import Floats

AT_ONCE = 4096
ILLEGAL = -1e30


class TorchNetwork:
    """The module takes row lengths [n, rows], as integers on its own device. It returns logits [n]
    for "the player to move loses", or (policy logits [n, rows, cols], those).

    The optimiser is by default Adam, at a rate of 0.001. A part that is in `eval()` mode while the
    module is training stays so, and so does a batch norm whose parameters are frozen.
    """

    def __init__(
        self, module: torch.nn.Module, optimiser: torch.optim.Optimizer | None = None
    ) -> None:
        self.module = module
        self.optimiser = optimiser or torch.optim.Adam(module.parameters(), 1e-3)

    @property
    def weight_count(self) -> int:
        return sum(parameter.numel() for parameter in self.module.parameters())

    def _rest(self) -> None:
        """Puts the module in `eval()` mode, in which it is always left. So if it is training, the
        user has set its modes, and they are noted."""
        if self.module.training:
            for part in self.module.modules():
                vars(part)["_chomp_is_frozen"] = not part.training
        if any(part.training for part in self.module.modules()):
            self.module.eval()

    def _tensor(self, array: Any) -> torch.Tensor:
        held = itertools.chain(self.module.parameters(), self.module.buffers())
        return torch.as_tensor(array, device=next(held).device)

    def _heads(self, positions: Integers) -> list[torch.Tensor]:
        """The logits, after any policy's."""
        said = self.module(self._tensor(np.array(positions)))
        *policy, logits = said if isinstance(said, tuple | list) else [said]
        if len(policy) > 1 or logits.numel() != len(positions):
            shapes = [tuple(head.shape) for head in (*policy, logits)]
            raise ValueError(
                f"for {len(positions)} positions the module gave the shapes {shapes}, and not "
                "logits [n], or policy logits [n, rows, cols] and then those"
            )
        return [head.float() for head in (*policy, logits.reshape(len(positions)))]

    def predict(self, positions: Integers) -> Any:
        self._rest()
        parts = np.split(positions, range(AT_ONCE, len(positions), AT_ONCE))
        with torch.no_grad():
            said = zip(*map(self._heads, parts), strict=True)
            heads = tuple(torch.cat(head).cpu().numpy() for head in said)
        return heads if len(heads) > 1 else heads[0]

    def fit(
        self,
        positions: Integers,
        is_lost: Booleans,
        policy: Floats | None = None,
        rate_share: float = 1.0,
    ) -> float:
        self._rest()
        try:
            # Batch norm has no statistics of a single position.
            self.module.train(len(positions) > 1)
            for part in filter(is_frozen, self.module.modules()):
                part.training = False
            loss = self._loss(positions, is_lost, policy)
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
        finally:
            self.module.eval()
        self._step(rate_share)
        return loss.item()

    def _loss(self, positions: Integers, is_lost: Booleans, policy: Floats | None) -> torch.Tensor:
        """The cross-entropy of the value, plus that of the policy over the legal bites."""
        heads = self._heads(positions)
        loss = binary_cross_entropy_with_logits(heads[-1], self._tensor(is_lost).float())
        if policy is None:
            return loss
        is_legal = self._tensor(legal(positions, policy.shape[2])).flatten(1)
        logits = torch.where(is_legal, heads[0].flatten(1), ILLEGAL)
        return loss - (log_softmax(logits, 1) * self._tensor(policy).flatten(1)).sum(1).mean()

    def _step(self, rate_share: float) -> None:
        """The rates are put back, for the sake of any scheduler of the user's."""
        rates = [(group, group["lr"]) for group in self.optimiser.param_groups if rate_share != 1]
        try:
            for group, rate in rates:
                group["lr"] = rate * rate_share
            self.optimiser.step()
        finally:
            for group, rate in rates:
                group["lr"] = rate

    def to_safetensors(self, with_optimiser: bool) -> bytes:
        """Alone, the weights are the module's `state_dict`."""
        return _torch_state.save(self.module, self.optimiser if with_optimiser else None)

    def from_safetensors(self, saved: bytes) -> None:
        _torch_state.load(self.module, self.optimiser, saved)


def is_frozen(part: torch.nn.Module) -> bool:
    if vars(part).get("_chomp_is_frozen"):
        return True
    weight = getattr(part, "weight", None) if "running_mean" in part._buffers else None
    return weight is not None and not weight.requires_grad
