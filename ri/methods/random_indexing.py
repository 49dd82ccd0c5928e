"""Random indexing: each word is the weighted sum of its contexts' sparse ternary index vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._core import index_positions
from ri._support.options import document_options, option
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.methods.base import CountMethod, dim_option, seed_option
from ri.space.dense import DenseStorage
from ri.space.factored import FactoredStorage
from ri.space.storage import MAX_DIM, Storage

MAX_NONZEROS = 1000
PAPER_DIM = 10_000
PAPER_SETTINGS: dict[str, Any] = {
    "dim": PAPER_DIM,
    "window": 2,
    "decay": "flat",
    "weighting": "count",
    "min_count": 10,
    "stop_contexts": 100,
}


@document_options
@dataclass(frozen=True, kw_only=True, repr=False)
class RandomIndexing(CountMethod):
    """Random indexing: weighted counts times sparse random index vectors.

    The vectors are ``X = W R``, where ``W`` holds the weight of each word with each context, and ``R``
    has an index vector for each context. The projection adds noise of about ``1 / sqrt(dim)`` to every
    cosine. The space keeps its counts, so it can be updated, merged and rebuilt.

    The defaults are tuned for good neighbours; `RandomIndexing.paper` gives the published setting.

    Parameters
    ----------
    {options}

    See Also
    --------
    index_vector : The index vector of one word.
    Counts : The weights with no projection.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 5
    >>> space = ri.build(texts, ri.RandomIndexing(dim=2000, window=2))
    >>> space.neighbors("cat", 1)
    word  cosine
    dog    1.000
    >>> ri.RandomIndexing().context, space.method.context
    ('mixed', 'window')
    """

    name = "ri"
    _default_context = "mixed"

    dim: int = dim_option(32_768, low=2, high=MAX_DIM)
    nonzeros: int = option(
        10,
        "The non-zero entries of an index vector. Half are +1 and half -1, so it must be even.",
        low=2,
        high=MAX_NONZEROS,
    )
    seed: int = seed_option()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.nonzeros % 2 != 0 or self.nonzeros > self.dim:
            raise ValueError(f"nonzeros must be even and at most dim ({self.dim}), not {self.nonzeros}")

    @classmethod
    def paper(cls, **changes: Any) -> RandomIndexing:
        """Make the setting of the paper "Filaments of Meaning in Word Space".

        It is ``dim=10_000, window=2, decay="flat", weighting="count", min_count=10``, to which
        ``stop_contexts=100`` is added.

        Parameters
        ----------
        **changes : dict
            Any options of `RandomIndexing`, which replace those.

        Returns
        -------
        RandomIndexing
            The method, to pass to `build`.

        Examples
        --------
        >>> method = ri.RandomIndexing.paper(dim=1000)
        >>> method.dim, method.window, method.weighting
        (1000, 2, 'count')
        """
        return cls(**PAPER_SETTINGS | changes)

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        """Keep W and R apart, unless their product is smaller and fits the budget."""
        index = self._index_positions(filtered)
        factored = FactoredStorage(weights=weights, index=index, dim=self.dim)
        factored_bytes = weights.cells.nbytes + index.nbytes
        dense_bytes = len(weights) * self.dim * np.dtype(np.float32).itemsize
        if dense_bytes > min(factored_bytes, resources.array_budget):
            return factored.with_norms(resources)
        vectors = factored.vectors(np.arange(len(weights)), resources)
        return DenseStorage(values=vectors).with_norms(resources)

    def _index_positions(self, filtered: FilteredCounts) -> np.ndarray:
        """R, as a row for each context: the places of its +1s, and then those of its -1s."""
        return filtered.kind.index(filtered.names, self.dim, self.nonzeros, self.seed)


def index_vector(word: str, *, dim: int = PAPER_DIM, nonzeros: int = 10, seed: int = 0) -> np.ndarray:
    """Give the index vector that random indexing uses for a word as a context.

    It depends only on the arguments, and is the same on every machine and in every version.

    Parameters
    ----------
    word : str
        The word, exactly as the space spells it.
    dim : int, default 10000
        The length of the vector. This default is that of `RandomIndexing.paper`, so pass the ``dim``
        of the space.
    nonzeros : int, default 10
        As in `RandomIndexing`.
    seed : int, default 0
        As in `RandomIndexing`.

    Returns
    -------
    numpy.ndarray
        ``dim`` float32 values. Half of the non-zero ones are +1, and half -1.

    Examples
    --------
    >>> vector = ri.index_vector("the")
    >>> np.flatnonzero(vector == 1).tolist()
    [2657, 5243, 9115, 9190, 9772]
    >>> np.flatnonzero(vector == -1).tolist()
    [1142, 2650, 3777, 4829, 9762]
    """
    RandomIndexing(dim=dim, nonzeros=nonzeros, seed=seed)  # checks the arguments
    names = StringArray.from_strings([word])
    (positions,) = index_positions(names.data, names.offsets, seed, dim, nonzeros)
    vector = np.zeros(dim, np.float32)
    vector[positions[: nonzeros // 2]] = 1
    vector[positions[nonzeros // 2 :]] = -1
    return vector
