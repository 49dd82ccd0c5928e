"""What the geometry functions work on: the non-zero vectors of a space or an array."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri.space.dense import dense_storage
from ri.space.space import Space
from ri.space.storage import Storage

BELOW_ANY_COSINE = -2  # stands in for a cosine that must lose every comparison


@dataclass(frozen=True, eq=False)
class Points:
    """Vectors, and which of them have a direction. `len` counts only those."""

    storage: Storage
    rows: np.ndarray  # the non-zero rows of `storage`, rising
    space: Space | None = None  # which names the rows; None for an array or a sample

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def dim(self) -> int:
        return self.storage.shape[1]

    @property
    def zero_vectors(self) -> int:
        return len(self.storage) - len(self.rows)

    def require_at_least(self, count: int) -> None:
        if len(self) < count:
            raise ValueError(f"this needs at least {count} non-zero vectors, and there are {len(self)}")

    def row_of(self, word: str | int) -> int:
        """The row that a user means by a word or a number. It is never that of a zero vector."""
        if self.space is not None and isinstance(word, str):
            return self.space._nonzero_row(word)
        row = check_int("a row", word, 0, len(self.storage) - 1)
        if row not in self.rows:
            raise ValueError(f"row {row} is a zero vector, and so has no direction")
        return row

    def word_at(self, row: int) -> Any:
        """What a result calls a row: its word or, if there are no words, its number."""
        return int(row) if self.space is None else self.space.words[row]

    def sample(self, size: int, seed: int) -> Points:
        """A copy of `size` random points, without their words."""
        rows = random_rows(self.rows, size, np.random.default_rng(seed))
        return Points(self.storage.subset(rows), np.arange(len(rows)))


def random_rows(rows: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `size` of some rows, rising."""
    return np.sort(rng.permutation(rows)[:size])


def points_of(data: Any, resources: Resources, at_least: int = 2) -> Points:
    """The points of a space, or of anything that NumPy takes as a matrix."""
    if isinstance(data, Space):
        points = Points(data._storage, data._storage.nonzero(), data)
    else:
        storage = dense_storage(data, resources, copy=False)
        points = Points(storage, storage.nonzero())
    points.require_at_least(at_least)
    return points
