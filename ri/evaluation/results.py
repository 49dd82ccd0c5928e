"""What `ri.evaluate` returns."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ri._support.results import OneRow
from ri._support.table import Table, html_table, text_table

HEADER = ["test", "measure", "score", "95% interval", "coverage"]


class Section(NamedTuple):
    """The scores on one section of a test of analogies.

    Attributes
    ----------
    section : str
        Its name. The first row, ``"all"``, is over all sections.
    questions : int
        The number of its questions that are covered.
    add : float
        The share of them that 3CosAdd gets right.
    mul : float
        The share of them that 3CosMul gets right.
    """

    section: str
    questions: int
    add: float
    mul: float


class Relation(NamedTuple):
    """The cosines of the pairs that stand in one relation.

    The first row is the relation that should be closest: synonyms, or else co-hyponyms, or else the relation of
    the first covered pair.

    Attributes
    ----------
    relation : str
        Its name in the test set.
    pairs : int
        The number of its pairs that are covered.
    mean_cosine : float
        Their mean cosine.
    auc : float or None
        The chance that a pair of the closest relation has a higher cosine than a pair of this one, where a tie
        counts half. It is None for the closest relation itself.
    """

    relation: str
    pairs: int
    mean_cosine: float
    auc: float | None


class Band(NamedTuple):
    """The list score of the headwords in one band of frequency.

    Attributes
    ----------
    occurrences : str
        How often they occur in the corpus, such as ``"100 to 999"``. The first row, ``"all"``, is over all
        headwords, and is the only one for a space without counts.
    headwords : int
        The number of them that are covered.
    score : float
        The mean share of a headword's 10 nearest neighbours that its entry lists.
    look_alikes : float
        The mean number of those neighbours that have the headword's first four letters.
    """

    occurrences: str
    headwords: int
    score: float
    look_alikes: float


@dataclass(frozen=True, repr=False)
class Evaluation(OneRow):
    """A space's score on one test set, over the items that it covers.

    An item is covered if all its words have non-zero vectors. ``pandas.DataFrame(evaluation)`` has one row, with
    the interval as ``low`` and ``high``, and without the `parts`.

    Attributes
    ----------
    test : str
        The name of the file, without its folder.
    kind : str
        ``"similarity"``, ``"analogy"``, ``"choice"``, ``"categories"``, ``"relations"`` or ``"thesaurus"``.
    measure : str
        What the score is. For those kinds, in order: ``"Spearman"``, ``"3CosAdd"``, ``"accuracy"``, ``"purity"``,
        ``"AUC"`` or ``"list score"``.
    score : float
        At most 1, and higher is better.
    interval : tuple of float
        The two ends of the score's 95% confidence interval.
    coverage : float
        The share of the items that are covered.
    covered : int
        The number of items that are covered.
    items : int
        The number of items in the test set.
    parts : Table of Section, Relation or Band
        The score by section for analogies, by relation for relations, and by frequency for a thesaurus.
        For the other kinds it is empty.
    """

    test: str
    kind: str
    measure: str
    score: float
    interval: tuple[float, float]
    coverage: float
    covered: int
    items: int = field()  # type: ignore[assignment]  # it hides Mapping.items, which must not be its default
    parts: Table[Section] | Table[Relation] | Table[Band]

    def _row(self) -> dict[str, Any]:
        low, high = self.interval
        return {
            "test": self.test,
            "kind": self.kind,
            "measure": self.measure,
            "score": self.score,
            "low": low,
            "high": high,
            "coverage": self.coverage,
            "covered": self.covered,
            "items": self.items,
        }

    def __repr__(self) -> str:
        summary = text_table([_summary_row(self)], HEADER)
        if self.parts:
            return f"{summary}\n\n{self.parts!r}"
        return summary

    def _repr_html_(self) -> str:
        summary = html_table([_summary_row(self)], HEADER)
        if self.parts:
            return summary + self.parts._repr_html_()
        return summary


class Evaluations(list[Evaluation]):
    """A list of `Evaluation`, one for each test set, that prints as a table.

    ``pandas.DataFrame(evaluations)`` has the row of each.
    """

    def __repr__(self) -> str:
        return text_table([_summary_row(evaluation) for evaluation in self], HEADER)

    def _repr_html_(self) -> str:
        return html_table([_summary_row(evaluation) for evaluation in self], HEADER)


def _summary_row(evaluation: Evaluation) -> tuple[Any, ...]:
    """The cells beneath `HEADER`."""
    low, high = evaluation.interval
    interval = f"{low:.3f} to {high:.3f}"
    return evaluation.test, evaluation.measure, evaluation.score, interval, f"{evaluation.coverage:.0%}"
