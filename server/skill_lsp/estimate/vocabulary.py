"""The labels that a model knows."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np


class Vocabulary:
    """Numbers the known labels of each column; a column's first number means "any other"."""

    def __init__(self, known: Mapping[str, Sequence[str]]) -> None:
        self.known = known
        self.unknown: list[int] = []
        self._numbers: list[dict[str, int]] = []
        self.size = 0
        for labels in known.values():
            self.unknown.append(self.size)
            self._numbers.append({label: n for n, label in enumerate(labels, self.size + 1)})
            self.size += len(labels) + 1

    def encode(self, columns: Sequence[Sequence[str]]) -> np.ndarray:
        """[known columns, nodes]. Columns past the known ones are left out."""
        numbered = (
            map(numbers.get, labels, repeat(unknown))
            for numbers, unknown, labels in zip(self._numbers, self.unknown, columns, strict=False)
        )
        shape = len(self.unknown), len(columns[0])
        flat = np.fromiter(chain.from_iterable(numbered), np.int64, shape[0] * shape[1])
        return flat.reshape(shape)
