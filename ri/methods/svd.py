"""Truncated SVD of the weighted counts: PPMI-SVD over windows, LSA over documents."""

from dataclasses import dataclass

import numpy as np

from ri._support.options import option, redefault
from ri._support.work import Work
from ri.corpus.corpus import Corpus
from ri.corpus.stream import Stream
from ri.counts.matrices import Weights
from ri.counts.profile import Profile
from ri.counts.scheme import BY_DOCUMENT, Scheme
from ri.methods.base import CountMethod
from ri.space.dense import Dense
from ri.space.factored import Factored
from ri.space.spectral import NOISE, principal
from ri.space.storage import Storage

MAX_RANK = 10_000


@dataclass(frozen=True, kw_only=True, repr=False)
class SVD(CountMethod):
    """The rows of U S^power. In each column, the entry of largest size is positive."""

    name = "svd"
    default_context = "mixed"
    default_narrow_weight = 1.5  # unshifted PPMI leaves more weight in the wide part
    lent_contexts = 500  # they take no room in the model
    full_agreement = 0.025  # and longer lists agree less by luck

    weighting: str = redefault(Scheme, "weighting", "ppmi")
    dim: int = option(300, "Dimensions of the space.", low=1, high=MAX_RANK)
    power: float = option(0.25, "Power of the singular values.", low=-1, high=2)
    drop: int = option(0, "Leading components to leave out.", high=MAX_RANK)
    seed: int = option(0, "Seed of everything random.")

    def _check_rank(self, available: int, what: str) -> None:
        if self.dim + self.drop > available:
            raise ValueError(
                f"an SVD of rank {self.dim + self.drop:,} needs as many {what}, and there are {available:,}; "
                "lower dim or add text"
            )

    def arranged(self, stream: Stream, corpus: Corpus, work: Work) -> tuple[Stream, int]:
        stream, kept = super().arranged(stream, corpus, work)
        self._check_rank(kept, "words")
        if self.context in BY_DOCUMENT:
            self._check_rank(stream.totals.documents, self.context)
        return stream, kept

    def reduce(self, weights: Weights, profile: Profile, work: Work) -> Storage:
        shape, rank = (len(profile.words), len(profile.selection.columns)), self.dim + self.drop
        self._check_rank(shape[0], "words")
        self._check_rank(shape[1], "contexts")
        scaled, values = principal(Factored.of(weights), rank, self.seed, work)
        real = values > NOISE * values[0]
        signs = np.where(scaled.max(axis=0) >= -scaled.min(axis=0), 1, -1)
        factors = (real * signs * np.where(real, values, 1) ** (self.power - 1)).astype(np.float32)
        return Dense(values=scaled[:, self.drop :] * factors[self.drop :]).measured(work)
