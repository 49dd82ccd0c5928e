"""The contexts behind a word, and behind a cosine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ri._support.resources import Resources
from ri._support.table import Table, html_table, text_table
from ri.counts.filtered_counts import FilteredCounts

if TYPE_CHECKING:
    from ri.space.space import Space


class Context(NamedTuple):
    context: str
    weight: float
    count: float  # type: ignore[assignment]


class Share(NamedTuple):
    context: str
    share: float
    count_a: float
    count_b: float


@dataclass(frozen=True, repr=False)
class Explanation:
    """cosine = the shares of `contexts` + `other_contexts` + `back_off` + `noise`."""

    a: str
    b: str
    cosine: float
    contexts: Table[Share]
    other_contexts: float  # shared, but too small to be listed
    back_off: float  # from contexts borrowed from other words
    noise: float  # from the random projection or the SVD

    def rows(self) -> list[tuple[Any, ...]]:
        rest = {"other contexts": self.other_contexts, "back-off": self.back_off, "projection": self.noise}
        lines = [(f"({name})", share, None, None) for name, share in rest.items() if abs(share) > 5e-7]
        return [*self.contexts, *lines, ("(cosine)", self.cosine, None, None)]

    def _header(self) -> list[str]:
        return ["context", "share", f"with {self.a}", f"with {self.b}"]

    def __repr__(self) -> str:
        return text_table(self.rows(), self._header())

    def _repr_html_(self) -> str:
        return html_table(self.rows(), self._header())


def _own(filtered: FilteredCounts, row: int, resources: Resources) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The contexts that carry weight in a row, their weights and their counts."""
    weights, counts = (
        filtered.weights(resources, np.array([row])).cells,
        filtered.counts(resources, np.array([row])).cells,
    )
    found = counts["weight"][np.searchsorted(counts["context"], weights["context"])]
    return weights["context"], weights["weight"].astype(np.float64), found


def contexts(filtered: FilteredCounts, row: int, k: int, relation: str | None, resources: Resources) -> Table[Context]:
    ids, weights, counts = _own(filtered, row, resources)
    order = np.argsort(-weights, kind="stable")
    if relation is not None:
        known = filtered.kind.relations(filtered.corpus_counts)
        if relation not in known:
            choices = f"its relations are {', '.join(known[:40])}" if known else "build it with context='direction'"
            raise ValueError(f"this space has no relation {relation!r}; {choices}")
        order = order[filtered.kind.in_relation(relation, filtered.names, ids[order].astype(np.int64))]
    order = order[:k]
    return Table(map(Context, filtered.labels(ids[order]), weights[order].tolist(), counts[order].tolist()))


def explain(space: Space, a: str, b: str, k: int, resources: Resources) -> Explanation:
    filtered, rows = space._filtered_counts(resources), np.array([space._nonzero_row(a), space._nonzero_row(b)])
    (ids_a, weights_a, counts_a), (ids_b, weights_b, counts_b) = (_own(filtered, row, resources) for row in rows)
    shared, in_a, in_b = np.intersect1d(ids_a, ids_b, assume_unique=True, return_indices=True)
    full_a, full_b = map(space.origin.weights_of(space._storage, resources).row, rows)
    _, at_a, at_b = np.intersect1d(full_a["context"], full_b["context"], assume_unique=True, return_indices=True)
    values_a, values_b = (cells["weight"].astype(np.float64) for cells in (full_a, full_b))
    unit = 1 / np.sqrt(np.sum(values_a**2) * np.sum(values_b**2))
    shares = weights_a[in_a] * weights_b[in_b] * unit
    borrowed = float(np.sum(values_a[at_a] * values_b[at_b]) * unit - shares.sum())
    top = np.argsort(-np.abs(shares), kind="stable")[:k]
    columns = shares[top].tolist(), counts_a[in_a[top]].tolist(), counts_b[in_b[top]].tolist()
    cosine, own = space.similarity(a, b), float(shares.sum())
    listed = Table(map(Share, filtered.labels(shared[top]), *columns))
    words = space.words[rows[0]], space.words[rows[1]]
    return Explanation(*words, cosine, listed, own - float(shares[top].sum()), borrowed, cosine - own - borrowed)
