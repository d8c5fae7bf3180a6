"""Softmax training on the paper's split, the same for the RGCN and the LSTM."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn

from skill_train.model.loop import Schedule, fit
from skill_train.paper.protocol import TRAINING, Split

_PREDICTED_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Classifier:
    network: nn.Module
    inputs: Callable[[np.ndarray], object]  # from the ids of some files
    settings: object  # all that tells this model from another on the same files

    def train(self, split: Split, schedule: Schedule, stem: Path) -> None:
        """Resumes from the checkpoint at `stem` that has these files and settings, if any."""
        files = split.part(TRAINING)
        ids, levels = files["id"].to_numpy(), files["level"].to_numpy()

        def step_loss(network: nn.Module, random: np.random.Generator, share: slice) -> Tensor:
            rows = random.integers(len(ids), size=schedule.batch)[share]
            logits = network(self.inputs(ids[rows]))
            targets = torch.tensor(levels[rows], dtype=torch.int64, device=logits.device)
            return nn.functional.cross_entropy(logits, targets)

        # Shards are named by their content, so this changes whenever a training file does.
        identity = sha256(repr((self.settings, schedule)).encode())
        for rows in files.select("shard", "row", "level").iter_slices():
            identity.update(rows.write_csv().encode())
        checkpoint = stem.with_name(f"{stem.name}-{identity.hexdigest()[:8]}.safetensors")
        fit(self.network, step_loss, schedule, checkpoint, identity.hexdigest())

    @torch.no_grad()
    def predict(self, files: pl.DataFrame) -> np.ndarray:
        """The likeliest level of each file."""
        ids = files["id"].to_numpy()
        levels = np.zeros(len(ids), np.int8)
        for start in range(0, len(ids), _PREDICTED_AT_ONCE):
            rows = slice(start, start + _PREDICTED_AT_ONCE)
            levels[rows] = self.network(self.inputs(ids[rows])).argmax(1).cpu().numpy()
        return levels
