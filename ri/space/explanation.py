"""The contexts behind a word's vector, and behind the cosine of two words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ri._support.resources import Resources
from ri._support.results import ManyRows
from ri._support.table import Table, html_table, text_table
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights

NEGLIGIBLE_SHARE = 5e-7  # a remainder of this size or less gets no line in a printed explanation
MAX_RELATIONS_LISTED = 40  # in the error about an unknown one


class Context(NamedTuple):
    """One context of a word: a row of the table that `Space.contexts` gives.

    Attributes
    ----------
    context : str
        The context's name, such as ``"after:milk"``.
    weight : float
        Its weight for this word, under the weighting of the space and without back-off.
    count : float
        How often the word occurs with it. Under a decay, a distant occurrence counts as a fraction.
    """

    context: str
    weight: float
    count: float  # type: ignore[assignment]  # it hides tuple.count


class Share(NamedTuple):
    """One context that two words have in common: a row of the `contexts` of an `Explanation`.

    Attributes
    ----------
    context : str
        The context's name.
    share : float
        What it adds to the cosine.
    count_a, count_b : float or None
        How often each of the two words occurs with it. Under a decay, a distant occurrence counts as a fraction.
        They are None only in those of `Explanation.rows` that are no context.
    """

    context: str
    share: float
    count_a: float | None
    count_b: float | None


@dataclass(frozen=True, repr=False)
class Explanation(ManyRows):
    """The cosine of two words, split into parts that add up to it.

    `Space.explain` makes one, and it prints as a table. The shares of `contexts`, with `other_contexts`,
    `back_off` and `noise`, add up to `cosine`. ``pandas.DataFrame(explanation)`` has its `rows`.

    Attributes
    ----------
    a, b : str
        The two words, as the space spells them.
    cosine : float
        Their cosine, as `Space.similarity` gives it.
    contexts : Table of Share
        The shared contexts with the largest shares, whatever their sign, largest first.
    other_contexts : float
        The sum over the shared contexts that are too small to be listed.
    back_off : float
        The part that comes from contexts borrowed from other words, by spelling back-off.
    noise : float
        What the random projection or the SVD changed. It prints as ``(projection)``.
    """

    a: str
    b: str
    cosine: float
    contexts: Table[Share]
    other_contexts: float
    back_off: float
    noise: float

    def rows(self) -> list[Share]:
        """List the rows of the table as it prints.

        Returns
        -------
        list of Share
            ``(context, share, count_a, count_b)`` for each listed context, then for each of the other parts
            that is not negligible, and last for the cosine. Only contexts have counts; the other rows have None.

        Examples
        --------
        >>> space = ri.build(["cats drink milk", "dogs drink water"] * 5, ri.Counts(weighting="count"))
        >>> [(name, round(share, 2)) for name, share, _, _ in space.explain("cats", "dogs").rows()]
        [('drink', 0.61), ('(cosine)', 0.61)]
        """
        rows = list(self.contexts)
        other_parts = {"(other contexts)": self.other_contexts, "(back-off)": self.back_off, "(projection)": self.noise}
        for name, share in other_parts.items():
            if abs(share) > NEGLIGIBLE_SHARE:
                rows.append(Share(name, share, count_a=None, count_b=None))
        rows.append(Share("(cosine)", self.cosine, count_a=None, count_b=None))
        return rows

    def _table(self) -> Table[Share]:
        return Table(self.rows())

    def _header(self) -> list[str]:
        return ["context", "share", f"with {self.a}", f"with {self.b}"]

    def __repr__(self) -> str:
        return text_table(self.rows(), self._header())

    def _repr_html_(self) -> str:
        return html_table(self.rows(), self._header())


class _ObservedContexts(NamedTuple):
    """The contexts that a word itself occurs with and that carry weight. Those that it borrows are not among them."""

    ids: np.ndarray  # in rising order
    weights: np.ndarray  # float64
    counts: np.ndarray


def _observed_contexts(filtered: FilteredCounts, row: int, resources: Resources) -> _ObservedContexts:
    weight_cells = filtered.weights(resources, np.array([row])).cells
    count_cells = filtered.counts(resources, np.array([row])).cells
    ids = weight_cells["context"]
    places = np.searchsorted(count_cells["context"], ids)  # a context may have a count and yet no weight
    return _ObservedContexts(
        ids=ids,
        weights=weight_cells["weight"].astype(np.float64),
        counts=count_cells["weight"][places],
    )


def _check_relation(filtered: FilteredCounts, relation: str) -> None:
    relations = filtered.kind.relations(filtered.corpus_counts)
    if relation in relations:
        return
    if relations:
        advice = f"its relations are {', '.join(relations[:MAX_RELATIONS_LISTED])}"
    else:
        advice = "one that is built from text with context='direction' has some"
    raise ValueError(f"this space has no relation {relation!r}; {advice}")


def heaviest_contexts(
    filtered: FilteredCounts, row: int, k: int, relation: str | None, resources: Resources
) -> Table[Context]:
    """The k contexts of a row that weigh most, among those of one relation if it is given."""
    observed = _observed_contexts(filtered, row, resources)
    ranking = np.argsort(-observed.weights, kind="stable")
    if relation is not None:
        _check_relation(filtered, relation)
        ranked_ids = observed.ids[ranking].astype(np.int64)
        ranking = ranking[filtered.kind.in_relation(relation, filtered.names, ranked_ids)]

    top = ranking[:k]
    labels = filtered.labels(observed.ids[top])
    contexts = map(Context, labels, observed.weights[top].tolist(), observed.counts[top].tolist(), strict=True)
    return Table(contexts, Context._fields)


def _cosine_of_weights(weights: Weights, row_a: int, row_b: int) -> tuple[float, float]:
    """The cosine of two rows of weights, and the factor that turned their dot product into it."""
    cells_a = weights.row(row_a)
    cells_b = weights.row(row_b)
    values_a = cells_a["weight"].astype(np.float64)
    values_b = cells_b["weight"].astype(np.float64)
    _, in_a, in_b = np.intersect1d(cells_a["context"], cells_b["context"], assume_unique=True, return_indices=True)
    normalizer = 1 / np.sqrt(np.sum(values_a**2) * np.sum(values_b**2))
    return float(np.sum(values_a[in_a] * values_b[in_b]) * normalizer), normalizer


def explain_cosine(
    filtered: FilteredCounts,
    final_weights: Weights,
    *,
    words: tuple[str, str],
    rows: tuple[int, int],
    cosine: float,
    k: int,
    resources: Resources,
) -> Explanation:
    """Split the `cosine` of two words into the shares of k contexts, and three remainders.

    `final_weights` are those that the vectors were made from, with back-off. The parts come from three sums:
    over the contexts that both words occur with, over the final weights, and over the vectors themselves.
    Back-off is the step from the first to the second, and noise the step from the second to the third.
    """
    row_a, row_b = rows
    unreduced_cosine, normalizer = _cosine_of_weights(final_weights, row_a, row_b)

    observed_a = _observed_contexts(filtered, row_a, resources)
    observed_b = _observed_contexts(filtered, row_b, resources)
    shared_ids, in_a, in_b = np.intersect1d(observed_a.ids, observed_b.ids, assume_unique=True, return_indices=True)
    shares = observed_a.weights[in_a] * observed_b.weights[in_b] * normalizer

    top = np.argsort(-np.abs(shares), kind="stable")[:k]
    labels = filtered.labels(shared_ids[top])
    counts_a = observed_a.counts[in_a[top]].tolist()
    counts_b = observed_b.counts[in_b[top]].tolist()

    observed_total = float(shares.sum())
    back_off = unreduced_cosine - observed_total
    return Explanation(
        a=words[0],
        b=words[1],
        cosine=cosine,
        contexts=Table(map(Share, labels, shares[top].tolist(), counts_a, counts_b, strict=True), Share._fields),
        other_contexts=observed_total - float(shares[top].sum()),
        back_off=back_off,
        noise=cosine - observed_total - back_off,
    )
