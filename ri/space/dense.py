"""Word vectors as a plain matrix."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ri import _native
from ri._support.resources import Resources
from ri.space.storage import MAX_DIM, Storage
lazy from ri._native.search.cosines import Matrix

LONGEST = 1e37  # of a vector; float32 ends at 3.4e38

# Screening rounds the rows to int8, and works out only the cosines whose upper bounds may matter.
# ri/_native/search/quantization.pxd has the details. It is safe and worth trying within these limits.
MIN_SCREENED_DIM = 16
MAX_SCREENED_DIM = 1 << 14  # which keeps the sums of products of bytes within int32
MIN_SCREENED_LENGTH = 1e-15  # the product of two lengths must fit in float32
MAX_SCREENED_LENGTH = 1e15
ROWS_PER_CANDIDATE = 100  # a screen pays if it leaves under one in this many cosines to be worked out
MIN_CANDIDATES = 32  # if that allows each row fewer, the matrix is too small to bother

PROBES = 15  # about this many rows are searched exactly, to see whether the screen would pay for them
MIN_PAYING_SHARE = 0.8  # of the probes


@dataclass(frozen=True, eq=False, kw_only=True)
class DenseStorage(Storage):
    """X itself, as the SVD, the trained methods and foreign files give it."""

    values: np.ndarray  # float32, a row for each word

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    @property
    def size(self) -> int:
        return self.values.size

    def _arrays(self) -> dict[str, Any]:
        return {"dense": self.values}

    def costs(self) -> np.ndarray:
        return np.arange(len(self) + 1) * self.shape[1]

    def subset(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows], lengths=self.lengths[rows])

    def transposed(self) -> Callable[[np.ndarray, Resources], np.ndarray]:
        return lambda block, resources: self.values.T @ block

    def vectors(self, rows: np.ndarray, resources: Resources) -> np.ndarray:
        return self.values[rows]

    def _can_screen(self, rows: np.ndarray) -> bool:
        """Whether the processor, the dimension and the lengths of these rows allow a screen."""
        if not _native.cosines.CAN_SCREEN:
            return False
        if not MIN_SCREENED_DIM <= self.shape[1] <= MAX_SCREENED_DIM:
            return False
        lengths = self.lengths[rows]
        return lengths.min() >= MIN_SCREENED_LENGTH and lengths.max() <= MAX_SCREENED_LENGTH

    def _screened(self, k: int, resources: Resources) -> Matrix | None:
        """A quantised matrix, if a few probes show that the cosines lie far enough apart for its bounds to help."""
        rows = self.nonzero()
        max_candidates = len(rows) // ROWS_PER_CANDIDATE
        if max_candidates < max(k, MIN_CANDIDATES) or not self._can_screen(rows):
            return None

        matrix = self.matrix()
        slack = matrix.quantize(resources.threads_for(self.size))
        probes = rows[:: len(rows) // PROBES].copy()
        _, cosines = self.nearest(max_candidates, resources, queries=probes)

        # A row is a candidate if its cosine, plus the slack of both ends, reaches the probe's k-th cosine.
        lowest_candidate = cosines[:, k - 1] - slack[probes] - slack[rows].mean()
        pays = cosines[:, -1] < lowest_candidate
        return matrix if pays.mean() > MIN_PAYING_SHARE else None


def _as_float32(matrix: Any, copy: bool) -> np.ndarray:
    """A C-ordered float32 array, in which a number that is too large has become infinity."""
    if hasattr(matrix, "toarray"):  # a SciPy sparse matrix
        matrix = matrix.toarray()
    try:
        with np.errstate(over="ignore"):
            return np.asarray(matrix).astype(np.float32, order="C", copy=copy, casting="same_kind")
    except TypeError, ValueError:
        raise ValueError("vectors must be a matrix of real numbers, with rows of one length") from None


def dense_storage(matrix: Any, resources: Resources, copy: bool = True) -> DenseStorage:
    """A checked storage, with its lengths, from a sparse matrix or anything that NumPy takes as a matrix."""
    values = _as_float32(matrix, copy)
    if values.ndim != 2 or values.size == 0 or values.shape[1] > MAX_DIM:
        raise ValueError(f"vectors must be a matrix with 1 to {MAX_DIM:,} columns, not of shape {values.shape}")

    storage = DenseStorage(values=values).with_norms(resources)
    is_usable = storage.lengths < LONGEST  # false for NaN too
    bad_rows = np.flatnonzero(~is_usable)
    if len(bad_rows):
        raise ValueError(f"row {bad_rows[0]} holds NaN, infinity or a number too large for float32; remove it")
    return storage
