"""A trained network's outputs for files of a corpus."""

from collections.abc import Sequence

import numpy as np
import torch

from skill_train.model.batches import GraphBatch, GraphReader
from skill_train.model.network import SkillNetwork

_BATCH = 48


@torch.no_grad()
def predict(network: SkillNetwork, reader: GraphReader, files: Sequence[int]) -> np.ndarray:
    """[files, outputs]."""
    outputs = [torch.zeros(0, network.output.out_features)]
    for start in range(0, len(files), _BATCH):
        graphs = [reader.read(file) for file in files[start : start + _BATCH]]
        outputs.append(network(GraphBatch(graphs, reader.vocabulary)).cpu())
    return torch.cat(outputs).numpy()
