"""Checkpoints, as safetensors: opening one runs no code."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from skill_lsp.storage import replacing
from skill_train.errors import InputError

CHECKPOINT_FORMAT = "1"


def save_checkpoint(
    path: Path, identity: str, step: int, modules: Mapping[str, nn.Module], optimiser: Optimizer
) -> None:
    groups = {name: module.state_dict() for name, module in modules.items()}
    groups |= {str(number): state for number, state in optimiser.state_dict()["state"].items()}
    tensors = {f"{name}/{k}": v.contiguous() for name in groups for k, v in groups[name].items()}
    metadata = {"format": CHECKPOINT_FORMAT, "identity": identity, "step": str(step)}
    with replacing(path) as partial:
        save_file(tensors, partial, metadata)


def stored_identity(path: Path) -> str | None:
    """The run that a checkpoint or a finished network belongs to, if the file is there."""
    return _metadata(path).get("identity") if path.exists() else None


def _metadata(path: Path) -> dict[str, str]:
    try:
        with safe_open(path, "pt") as file:
            return file.metadata() or {}
    except SafetensorError as error:
        raise InputError(f"{path} is not a checkpoint: {error}") from error


def load_checkpoint(
    path: Path, identity: str, modules: Mapping[str, nn.Module], optimiser: Optimizer
) -> int:
    """Restores the state, if there is one, and returns the number of steps done."""
    if not path.exists():
        return 0
    metadata = _metadata(path)
    if (metadata.get("format"), metadata.get("identity")) != (CHECKPOINT_FORMAT, identity):
        raise InputError(f"{path} is from a run with other data or settings; use another folder")
    groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        name, _, rest = key.partition("/")
        groups[name][rest] = tensor
    for name, module in modules.items():
        module.load_state_dict(groups.pop(name))
    state = {int(number): tensors for number, tensors in groups.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(metadata["step"])
