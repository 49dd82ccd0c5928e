"""Truncated SVD of the weighted counts: PPMI-SVD over windows, LSA over documents."""

from dataclasses import dataclass

import numpy as np

from ri._support.options import option, override_default
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.counts.options import BY_DOCUMENT, CountOptions
from ri.methods.base import CountMethod
from ri.space.dense import DenseStorage
from ri.space.factored import FactoredStorage
from ri.space.randomized_svd import NOISE, truncated_svd
from ri.space.storage import Storage

MAX_RANK = 10_000


@dataclass(frozen=True, kw_only=True, repr=False)
class SVD(CountMethod):
    """The rows of U S^power. In each column, the entry of largest size is positive."""

    name = "svd"
    _default_context = "mixed"
    _default_narrow_weight = 1.5  # unshifted PPMI leaves more weight in the wide part
    _lent_contexts = 500  # they take no room in the model
    _full_agreement = 0.025  # and longer lists agree less by luck

    weighting: str = override_default(CountOptions, "weighting", "ppmi")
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

    def _kept_words_first(self, stream: TokenStream, corpus: Corpus, resources: Resources) -> tuple[TokenStream, int]:
        stream, kept = super()._kept_words_first(stream, corpus, resources)
        self._check_rank(kept, "words")
        if self.context in BY_DOCUMENT:
            self._check_rank(stream.totals.documents, self.context)
        return stream, kept

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        shape, rank = (len(filtered.words), len(filtered.selection.columns)), self.dim + self.drop
        self._check_rank(shape[0], "words")
        self._check_rank(shape[1], "contexts")
        scaled, values = truncated_svd(FactoredStorage.unprojected(weights), rank, self.seed, resources)
        real = values > NOISE * values[0]
        signs = np.where(scaled.max(axis=0) >= -scaled.min(axis=0), 1, -1)
        factors = (real * signs * np.where(real, values, 1) ** (self.power - 1)).astype(np.float32)
        return DenseStorage(values=scaled[:, self.drop :] * factors[self.drop :]).with_norms(resources)
