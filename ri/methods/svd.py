"""Truncated SVD of the weighted counts: PPMI-SVD over windows, LSA over documents."""

from dataclasses import dataclass

import numpy as np

from ri._support.options import document_options, option, override_default
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.counts.options import BY_DOCUMENT, CountOptions
from ri.methods.base import CountMethod, dim_option, seed_option
from ri.space.dense import DenseStorage
from ri.space.factored import FactoredStorage
from ri.space.randomized_svd import NOISE, truncated_svd
from ri.space.storage import Storage

MAX_RANK = 10_000


@document_options
@dataclass(frozen=True, kw_only=True, repr=False)
class SVD(CountMethod):
    """Truncated singular value decomposition of the weighted counts.

    The vectors are the rows of ``U S^power``. Over windows this is PPMI-SVD, and with
    ``context="documents"`` it is latent semantic analysis. The space keeps its counts, so it can be
    updated, merged and rebuilt.

    Parameters
    ----------
    {options}

    Notes
    -----
    The decomposition is by randomised subspace iteration, so the last components are approximate. One
    below a millionth of the first is zero. In each column, the entry of largest size is positive.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 5
    >>> space = ri.build(texts, ri.SVD(dim=4))
    >>> space.vectors().shape
    (9, 4)
    >>> round(space.similarity("cat", "dog"), 3)
    1.0
    """

    name = "svd"
    _default_context = "mixed"
    _default_narrow_weight = 1.5  # unshifted PPMI leaves more weight in the wide part
    _lent_contexts = 500  # they take no room in the model
    _full_agreement = 0.025  # longer lists agree less by luck

    weighting: str = override_default(CountOptions, "weighting", "ppmi")
    dim: int = dim_option(300, low=1, high=MAX_RANK)
    power: float = option(
        0.25,
        "The power of the singular values that scale the dimensions. At 0, all count alike.",
        low=-1,
        high=2,
    )
    drop: int = option(0, "How many leading components to leave out, before those that are kept.", high=MAX_RANK)
    seed: int = seed_option()

    @property
    def _rank(self) -> int:
        return self.dim + self.drop

    def _check_rank(self, available: int, what: str) -> None:
        if self._rank > available:
            raise ValueError(
                f"an SVD of rank {self._rank:,} needs as many {what}, and there are {available:,}; lower dim"
            )

    def _kept_words_first(self, stream: TokenStream, corpus: Corpus, resources: Resources) -> tuple[TokenStream, int]:
        """Also refuse too high a rank now, before any time is spent on counting."""
        stream, vocabulary_size = super()._kept_words_first(stream, corpus, resources)
        self._check_rank(vocabulary_size, "words")
        if self.context in BY_DOCUMENT:
            self._check_rank(stream.totals.documents, self.context)
        return stream, vocabulary_size

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        self._check_rank(len(filtered.words), "words")
        self._check_rank(len(filtered.selection.columns), "contexts")
        matrix = FactoredStorage.unprojected(weights)
        u_times_s, singular_values = truncated_svd(matrix, self._rank, self.seed, resources)
        factors = self._column_factors(u_times_s, singular_values)
        vectors = u_times_s[:, self.drop :] * factors[self.drop :]
        return DenseStorage(values=vectors).with_norms(resources)

    def _column_factors(self, u_times_s: np.ndarray, singular_values: np.ndarray) -> np.ndarray:
        """What turns each column of U S into one of U S^power, with its entry of largest size positive."""
        signs = np.where(u_times_s.max(axis=0) >= -u_times_s.min(axis=0), 1, -1)
        is_resolved = singular_values > NOISE * singular_values[0]  # the others are only rounding, and become zero
        scales = np.where(is_resolved, singular_values, 1) ** (self.power - 1)
        return np.where(is_resolved, signs * scales, 0).astype(np.float32)
