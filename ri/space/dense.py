"""Word vectors as a plain matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ri import _native
from ri._support.resources import Resources
from ri.space.storage import MAX_DIM, Storage

if TYPE_CHECKING:
    from ri._native.search.cosines import Matrix

SCREENED_SHARE = 100  # a screen pays if it leaves under one in this many cosines to be worked out


@dataclass(frozen=True, eq=False, kw_only=True)
class DenseStorage(Storage):
    values: np.ndarray  # float32, a row for each word

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    def _arrays(self) -> dict[str, Any]:
        return {"dense": self.values}

    def costs(self) -> np.ndarray:
        return np.arange(len(self) + 1) * self.shape[1]

    def subset(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows], lengths=self.lengths[rows])

    def vectors(self, rows: np.ndarray, resources: Resources) -> np.ndarray:
        return self.values[rows]

    def _screened(self, k: int, resources: Resources) -> Matrix | None:
        """A few probes tell whether the cosines lie far enough apart for bytes to part them."""
        kernels, rows, (count, dim) = _native.cosines, self.nonzero(), self.shape
        most = len(rows) // SCREENED_SHARE
        if not kernels.CAN_SCREEN or not 16 <= dim <= 1 << 14 or most < max(k, 32):
            return None
        lengths = self.lengths[rows]
        if lengths.min() < 1e-15 or lengths.max() > 1e15:  # the product of two must fit in float32
            return None
        slack = kernels.quantize(matrix := self.matrix(), resources.threads_for(count * dim))
        probes = rows[:: len(rows) // 15].copy()
        cosines = self.nearest(most, resources, probes)[1]
        spared = cosines[:, -1] < cosines[:, k - 1] - slack[probes] - slack[rows].mean()
        return matrix if spared.mean() > 0.8 else None

    def transposed(self) -> Callable[[np.ndarray, Resources], np.ndarray]:
        return lambda block, resources: self.values.T @ block


def dense_storage(matrix: Any, resources: Resources, copy: bool = True) -> DenseStorage:
    """A checked storage from anything that NumPy takes as a matrix."""
    matrix = matrix.toarray() if hasattr(matrix, "toarray") else matrix
    try:
        with np.errstate(over="ignore"):
            source = np.asarray(matrix)
            values = source.astype(np.float32, order="C", copy=copy, casting="same_kind")
    except (TypeError, ValueError):
        raise ValueError("vectors must be a matrix of real numbers, with rows of one length") from None
    if values.ndim != 2 or not values.size or values.shape[1] > MAX_DIM:
        raise ValueError(f"vectors must be a matrix with 1 to {MAX_DIM:,} columns, not of shape {values.shape}")
    storage = DenseStorage(values=values).with_norms(resources)
    wrong = np.flatnonzero(~(storage.lengths < 1e37))
    if len(wrong):
        raise ValueError(f"row {wrong[0]} holds NaN, infinity or a number too large for float32; remove it")
    return storage
