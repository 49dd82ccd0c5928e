"""The weighted counts themselves, with a dimension for each context."""

from dataclasses import dataclass

from ri._support.resources import Resources
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.methods.base import CountMethod
from ri.space.factored import FactoredStorage
from ri.space.storage import Storage


@dataclass(frozen=True, kw_only=True, repr=False)
class Counts(CountMethod):
    """An unprojected space. `space.to_sparse()` gives its matrix."""

    name = "counts"

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        return FactoredStorage.unprojected(weights).with_norms(resources)
