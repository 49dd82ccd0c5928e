"""The weighted counts themselves, with a dimension for each context."""

from dataclasses import dataclass

from ri._support.work import Work
from ri.counts.matrices import Weights
from ri.counts.profile import Profile
from ri.methods.base import CountMethod
from ri.space.factored import Factored
from ri.space.storage import Storage


@dataclass(frozen=True, kw_only=True, repr=False)
class Counts(CountMethod):
    """An unprojected space. `space.to_sparse()` gives its matrix."""

    name = "counts"

    def reduce(self, weights: Weights, profile: Profile, work: Work) -> Storage:
        return Factored.of(weights).measured(work)
