"""The training loop: seeded, resumable, on a GPU if there is one, and across `torchrun`."""

import atexit
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, distributed, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from skill_train.errors import InputError
from skill_train.model.checkpoint import load_checkpoint, save_checkpoint

# The network, this step's generator, and this process's slice of the batch, to the mean loss.
StepLoss = Callable[[nn.Module, np.random.Generator, slice], Tensor]

_STEPS_BETWEEN_CHECKPOINTS = 250


@dataclass(frozen=True)
class Schedule:
    steps: int = 6000
    batch: int = 32
    learning_rate: float = 4e-3
    weight_decay: float = 0.05
    averaged_share: float = 0.15  # of the steps, that the moving average of weights spans
    seed: int = 0


def choose_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
    return torch.device("cpu")


def fit(
    network: nn.Module, step_loss: StepLoss, schedule: Schedule, checkpoint: Path, identity: str
) -> None:
    """Leaves `network` with its averaged weights, ready to predict.

    A step's batch and noise follow from the seed and the step's number alone, so a run resumed
    from `checkpoint` ends as an unbroken one. `identity` names the run that may resume it.
    """
    device = choose_device()
    network.to(device).train()
    torch.set_flush_denormal(True)
    optimiser = torch.optim.AdamW(
        network.parameters(), weight_decay=schedule.weight_decay, fused=True
    )
    decay = 1 - 1 / max(1.0, schedule.averaged_share * schedule.steps)
    update = get_ema_multi_avg_fn(decay)  # type: ignore[no-untyped-call]
    average = AveragedModel(network, multi_avg_fn=update)
    modules = {"network": network, "average": average}
    done = load_checkpoint(checkpoint, identity, modules, optimiser)
    rank, processes = _join_processes(device)
    if processes > schedule.batch:
        raise InputError(f"{processes} processes cannot share a batch of {schedule.batch} files")
    if processes > 1:
        _refuse_different_runs(f"{identity} {schedule} {done}", checkpoint, device)
    trained = nn.parallel.DistributedDataParallel(network) if processes > 1 else network
    share = slice(schedule.batch * rank // processes, schedule.batch * (rank + 1) // processes)
    # torch.manual_seed records a stack trace for each kind of device, which would slow every step.
    is_gpu = device.type == "cuda"
    generator = torch.cuda.default_generators[device.index] if is_gpu else torch.default_generator
    for step in track(range(done, schedule.steps), checkpoint.stem, disable=rank > 0):
        random = np.random.default_rng([schedule.seed, step])
        generator.manual_seed(int(random.integers(2**31)) + rank)
        optimiser.param_groups[0]["lr"] = _learning_rate(schedule, step)
        optimiser.zero_grad()
        weight = (share.stop - share.start) * processes / schedule.batch
        (step_loss(trained, random, share) * weight).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        average.update_parameters(network)
        is_due = (step + 1) % _STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == schedule.steps
        if is_due and rank == 0:
            save_checkpoint(checkpoint, identity, step + 1, modules, optimiser)
    network.load_state_dict(average.module.state_dict())
    network.eval()


def is_first_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def is_only_process() -> bool:
    return int(os.environ.get("WORLD_SIZE", "1")) == 1


def _join_processes(device: torch.device) -> tuple[int, int]:
    if is_only_process():
        return 0, 1
    if not distributed.is_initialized():
        if device.type == "cuda":
            torch.cuda.set_device(device)
        distributed.init_process_group(distributed.get_default_backend_for_device(device))
        atexit.register(distributed.destroy_process_group)
    return distributed.get_rank(), distributed.get_world_size()


def _refuse_different_runs(run: str, checkpoint: Path, device: torch.device) -> None:
    """Processes that resume at different steps would mix their gradients and then hang."""
    own = crc32(run.encode())
    extremes = torch.tensor([own, -own], device=device)
    distributed.all_reduce(extremes, distributed.ReduceOp.MAX)
    if extremes.sum() != 0:
        raise InputError(
            f"the processes differ in their data, settings or {checkpoint};"
            " give every machine the same command and a copy of that file"
        )


def _learning_rate(schedule: Schedule, step: int) -> float:
    progress = (step + 1) / schedule.steps
    warm_up = min(1.0, progress / 0.03)
    return schedule.learning_rate * warm_up * (0.55 + 0.45 * math.cos(math.pi * progress))
