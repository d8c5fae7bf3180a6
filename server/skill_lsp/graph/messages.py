"""A graph's edges as the messages that an RGCN passes, the same in training and in serving."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Messages(NamedTuple):
    """Relation by relation: its edges forwards, then the same edges in reverse."""

    sources: list[np.ndarray]  # one array for each relation and direction
    targets: np.ndarray  # [M]
    weights: np.ndarray  # [M]: 1 / the target's neighbours in that relation and direction

    def ways(self) -> np.ndarray:
        """[M]: the number of each message's relation and direction."""
        return np.arange(len(self.sources)).repeat([*map(len, self.sources)])


def messages(edges: Sequence[np.ndarray]) -> Messages:
    sources = [ends for relation in edges for ends in (relation[0], relation[1])]
    targets = [ends for relation in edges for ends in (relation[1], relation[0])]
    neighbours = np.concatenate([np.bincount(ends)[ends] for ends in targets], dtype=np.float32)
    return Messages(sources, np.concatenate(targets), 1 / neighbours)
