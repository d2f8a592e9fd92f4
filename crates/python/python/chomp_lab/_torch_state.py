"""A module and its optimiser as safetensors, which hold no code."""

import json
from typing import Any

import safetensors.torch
import torch

# No name in a `state_dict` begins with a dot.
OPTIMISER, OUTLINE, RANDOM = ".optimiser", ".outline", ".random"


def save(module: torch.nn.Module, optimiser: torch.optim.Optimizer | None) -> bytes:
    tensors = dict(module.state_dict())

    def set_aside(tensor: object) -> dict[str, str]:
        if not isinstance(tensor, torch.Tensor):
            raise TypeError(f"the optimiser holds a {type(tensor).__name__}, which cannot be saved")
        tensors[name := f"{OPTIMISER}.{len(tensors)}"] = tensor
        return {OPTIMISER: name}

    if optimiser is not None:
        outline = [type(optimiser).__name__, list(optimiser.state_dict()["state"].items())]
        text = json.dumps(outline, default=set_aside)
        tensors[OUTLINE] = torch.tensor(list(text.encode()), dtype=torch.uint8)
        tensors[RANDOM] = torch.get_rng_state()
    # Copies, since safetensors refuses tensors that share their memory.
    copies = {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(copies)


def load(module: torch.nn.Module, optimiser: torch.optim.Optimizer, saved: bytes) -> None:
    """The optimiser keeps the rates and other settings that it was made with."""
    tensors = safetensors.torch.load(saved)
    weights = {name: tensor for name, tensor in tensors.items() if not name.startswith(".")}

    def put_back(entry: dict[str, Any]) -> Any:
        return tensors[entry[OPTIMISER]] if OPTIMISER in entry else entry

    if OUTLINE in tensors:
        kind, state = json.loads(tensors[OUTLINE].numpy().tobytes(), object_hook=put_back)
        if kind != type(optimiser).__name__:
            raise ValueError(f"the run was trained by {kind}, and not {type(optimiser).__name__}")
    try:
        module.load_state_dict(weights)
    except RuntimeError as error:
        raise ValueError(f"the run's weights are not of this module. {error}") from None
    if OUTLINE in tensors:
        optimiser.load_state_dict({**optimiser.state_dict(), "state": dict(state)})
        torch.set_rng_state(tensors[RANDOM])
