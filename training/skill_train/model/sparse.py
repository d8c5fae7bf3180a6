"""Gathers and segment sums, several times faster to differentiate than torch's indexing."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import coo_array
from torch import Tensor
from torch.nn.functional import embedding_bag


class SparseMatrix:
    """A constant matrix A. `A @ x` is differentiable in x, with gradient Aᵀ @ g."""

    def __init__(
        self,
        rows: np.ndarray,
        columns: np.ndarray,
        shape: tuple[int, int],
        weights: np.ndarray | None = None,
    ) -> None:
        values = np.ones(len(rows), np.float32) if weights is None else weights
        self._matrix = coo_array((values, (rows, columns)), shape)
        self._compressed: dict[bool, list[Tensor]] = {}

    def __matmul__(self, dense: Tensor) -> Tensor:
        product: Tensor = _Product.apply(dense, self)  # type: ignore[no-untyped-call]
        return product

    def multiply(self, dense: Tensor, transposed: bool) -> Tensor:
        if transposed not in self._compressed:
            matrix = self._matrix.tocsc() if transposed else self._matrix.tocsr()
            parts = matrix.indices, matrix.indptr, matrix.data
            self._compressed[transposed] = [torch.from_numpy(p).to(dense.device) for p in parts]
        indices, offsets, weights = self._compressed[transposed]
        return embedding_bag(
            indices,
            dense.detach().contiguous(),
            offsets,
            mode="sum",
            per_sample_weights=weights,
            include_last_offset=True,
        )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, dense: Tensor, matrix: SparseMatrix) -> Tensor:
        context.matrix = matrix
        return matrix.multiply(dense, transposed=False)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.matrix.multiply(gradients[0], transposed=True), None
