"""Random indexing: each word is the weighted sum of its contexts' sparse ternary index vectors."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._core import index_positions
from ri._support.options import option
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.methods.base import CountMethod
from ri.space.dense import DenseStorage
from ri.space.factored import FactoredStorage
from ri.space.storage import MAX_DIM, Storage

MAX_NONZEROS = 1000
PAPER_DIM = 10_000


@dataclass(frozen=True, kw_only=True, repr=False)
class RandomIndexing(CountMethod):
    """X = W R, where W holds the weighted counts and R the index vectors.

    The defaults are tuned for good neighbours; `RandomIndexing.paper()` is the published setting.
    docs/methods.md describes every option.
    """

    name = "ri"
    _default_context = "mixed"

    dim: int = option(32_768, "Dimensions of the space.", low=2, high=MAX_DIM)
    nonzeros: int = option(10, "Non-zeros in an index vector; even.", low=2, high=MAX_NONZEROS)
    seed: int = option(0, "Seed of everything random.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.nonzeros % 2 or self.nonzeros > self.dim:
            raise ValueError(f"nonzeros must be even and at most dim ({self.dim}), not {self.nonzeros}")

    @classmethod
    def paper(cls, **changes: Any) -> RandomIndexing:
        """The setting of "Filaments of Meaning in Word Space", with 100 stop contexts."""
        settings: dict[str, Any] = {
            "dim": PAPER_DIM,
            "window": 2,
            "decay": "flat",
            "weighting": "count",
            "min_count": 10,
            "stop_contexts": 100,
        }
        return cls(**settings | changes)

    def _index_positions(self, filtered: FilteredCounts) -> np.ndarray:
        return filtered.kind.index(filtered.names, self.dim, self.nonzeros, self.seed)

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        index = self._index_positions(filtered)
        factored = FactoredStorage(weights=weights, index=index, dim=self.dim)
        if 4 * len(weights) * self.dim > min(weights.cells.nbytes + index.nbytes, resources.array_budget):
            return factored.with_norms(resources)
        return DenseStorage(values=factored.vectors(np.arange(len(weights)), resources)).with_norms(resources)


def index_vector(word: str, *, dim: int = PAPER_DIM, nonzeros: int = 10, seed: int = 0) -> np.ndarray:
    """The index vector of a word, dense: the same on every machine and in every version. Pass a space's `dim`."""
    method, name = RandomIndexing(dim=dim, nonzeros=nonzeros, seed=seed), StringArray.from_strings([word])
    vector = np.zeros(method.dim, np.float32)
    vector[index_positions(name.data, name.offsets, seed, dim, nonzeros)[0]] = np.repeat([1, -1], nonzeros // 2)
    return vector
