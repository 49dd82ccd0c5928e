"""What the geometry functions work on: the non-zero vectors of a space or an array."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri.space.dense import dense_storage
from ri.space.space import Space
from ri.space.storage import Storage


@dataclass(frozen=True, eq=False)
class Points:
    storage: Storage
    rows: np.ndarray  # the non-zero ones
    space: Space | None = None

    @property
    def zeros(self) -> int:
        return len(self.storage) - len(self.rows)

    def row(self, word: str | int) -> int:
        if self.space is not None and isinstance(word, str):
            return self.space._nonzero_row(word)
        row = check_int("a row", word, 0, len(self.storage) - 1)
        if row not in self.rows:
            raise ValueError(f"row {row} is a zero vector, and so has no direction")
        return row

    def name(self, row: int) -> Any:
        return int(row) if self.space is None else self.space.words[row]

    def sample(self, size: int, seed: int) -> Points:
        rows = np.sort(np.random.default_rng(seed).permutation(self.rows)[:size])
        return Points(self.storage.subset(rows), np.arange(len(rows)))


def points_of(data: Any, resources: Resources, needed: int = 2) -> Points:
    if isinstance(data, Points):
        points = data
    else:
        space = data if isinstance(data, Space) else None
        storage = dense_storage(data, resources, copy=False) if space is None else space._storage
        points = Points(storage, storage.nonzero(), space)
    if len(points.rows) < needed:
        raise ValueError(f"this needs at least {needed} non-zero vectors, and there are {len(points.rows)}")
    return points
