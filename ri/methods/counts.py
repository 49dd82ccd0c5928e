"""The weighted counts themselves, with a dimension for each context."""

from dataclasses import dataclass

from ri._support.options import document_options
from ri._support.resources import Resources
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.methods.base import CountMethod
from ri.space.factored import FactoredStorage
from ri.space.storage import Storage


@document_options
@dataclass(frozen=True, kw_only=True, repr=False)
class Counts(CountMethod):
    """The weighted counts themselves, with no reduction.

    The space has a dimension for each context, and `Space.to_sparse` gives its matrix. It keeps
    its counts, so it can be updated, merged and rebuilt.

    Parameters
    ----------
    {options}

    See Also
    --------
    RandomIndexing : The same weights, projected at random.
    SVD : Their leading singular vectors.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk"] * 5
    >>> space = ri.build(texts, ri.Counts(window=2, weighting="count"))
    >>> space.contexts("milk")
    context  weight  count
    drinks     10.0   10.0
    cat         2.5    2.5
    dog         2.5    2.5
    """

    name = "counts"

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        return FactoredStorage.unprojected(weights).with_norms(resources)
