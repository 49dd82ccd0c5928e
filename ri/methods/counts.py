"""The weighted counts themselves, with a dimension for each context."""

from dataclasses import dataclass

from ri._support.work import Work
from ri.counts.profile import Profile
from ri.methods.base import CountMethod
from ri.space.back_off import full_weights
from ri.space.factored import Factored
from ri.space.storage import Storage


@dataclass(frozen=True, kw_only=True)
class Counts(CountMethod):
    """An unprojected space. `space.to_sparse()` gives its matrix."""

    name = "counts"
    usual_back_off = 0.0

    def reduce(self, profile: Profile, work: Work) -> Storage:
        return Factored.of(full_weights(profile, work)).measured(work)
