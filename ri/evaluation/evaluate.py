"""ri.evaluate: scoring a space on test sets."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._support.files import PathLike
from ri._support.resources import Resources
from ri._support.table import Table, html_table, text_table
from ri.corpus.sources import files_at
from ri.evaluation import metrics
from ri.evaluation.datasets import TestSet, read_test
from ri.evaluation.thesaurus import list_score
from ri.space.space import Space

TAGS = {"n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADJ", "r": "ADV"}
PAPERWORK = re.compile(r"readme|licen[cs]e|copying|instructions|citation|notice|changelog|.*\.(md|pdf|html|ans)$", re.I)
HEADER = ["test", "measure", "score", "95% interval", "coverage"]
SCORERS: dict[
    str, tuple[str, Callable[[Space, metrics.Items, Resources], metrics.Score]]
] = {  # by kind: (measure, scorer)
    "similarity": ("Spearman", metrics.similarity),
    "analogy": ("3CosAdd", metrics.analogy),
    "choice": ("accuracy", metrics.choice),
    "categories": ("purity", metrics.categories),
    "relations": ("AUC", metrics.relations),
    "thesaurus": ("list score", list_score),
}


@dataclass(frozen=True, repr=False)
class Evaluation:
    """A score over the items whose words are all in the space."""

    test: str
    kind: str
    measure: str
    score: float
    interval: tuple[float, float]  # 95%
    coverage: float  # covered / items
    covered: int
    items: int
    parts: Table[Any]  # by section, by relation or by frequency

    def row(self) -> tuple[Any, ...]:
        return (self.test, self.measure, self.score, "{:.3f} to {:.3f}".format(*self.interval), f"{self.coverage:.0%}")

    def __repr__(self) -> str:
        return text_table([self.row()], HEADER) + f"\n\n{self.parts!r}" * bool(self.parts)

    def _repr_html_(self) -> str:
        return html_table([self.row()], HEADER) + self.parts._repr_html_() * bool(self.parts)


class Evaluations(list[Evaluation]):
    def __repr__(self) -> str:
        return text_table([found.row() for found in self], HEADER)

    def _repr_html_(self) -> str:
        return html_table([found.row() for found in self], HEADER)


def _rows(space: Space, words: set[str]) -> dict[str, int]:
    """Each word's row, or -1. A test may add tags as in "dog-n", and a space as in "dog_NOUN"."""
    suffixed = sum(word[-2:-1] == "-" and word[-1] in TAGS for word in words) > len(words) / 2
    rows = {}
    for word in words:
        stem, tag = (word[:-2], TAGS.get(word[-1])) if suffixed and word[-2:-1] == "-" else (word, None)
        spellings = [word, *([f"{stem}_{tag}"] if tag else []), stem]
        row = next((row for row in map(space._lexicon.find, spellings) if row >= 0), -1)
        rows[word] = row if row >= 0 else space._lexicon.loose_rows.get(stem.upper(), -1)
    usable = np.append(np.isfinite(space._storage.scales), False)
    return {word: row if usable[row] else -1 for word, row in rows.items()}


def score(space: Space, test: TestSet, resources: Resources) -> Evaluation:
    rows = _rows(space, {word for words, _ in test.items for word in words})
    items = [(found, key) for words, key in test.items if min(found := [rows[word] for word in words]) >= 0]
    if not items:
        raise ValueError(f"none of the {len(test.items):,} items of {test.path} has all its words in this space")
    measure, scorer = SCORERS[test.kind]
    try:
        value, interval, parts = scorer(space, items, resources)
    except ValueError as error:
        raise ValueError(f"{test.path} gives no score: {error}") from None
    counts = len(items) / len(test.items), len(items), len(test.items)
    return Evaluation(os.path.basename(test.path), test.kind, measure, value, interval, *counts, Table(parts))


def read_tests(paths: Iterable[PathLike], kind: str | None = None) -> list[TestSet]:
    """In folders, licences, instructions and the like are passed over."""
    tests: list[TestSet] = []
    for path in [os.fspath(path) for path in paths]:
        files = [f for f in files_at(path) if f == path or not PAPERWORK.match(os.path.basename(f))]
        if not files:
            raise ValueError(f"{path} holds no test sets")
        tests += (read_test(file, kind) for file in files)
    return tests


def evaluate(
    space: Space,
    tests: PathLike | Iterable[PathLike],
    *,
    kind: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Any:
    """Score a space on test sets.

    Parameters
    ----------
    space : Space
        Built, loaded or imported.
    tests : path, or list of paths
        Files or folders. docs/evaluation.md lists the kinds of test and their layouts.
    kind : {"similarity", "analogy", "choice", "categories", "relations", "thesaurus"}, optional
        What all the files are. By default each one's kind is told from its content.
    threads : int, optional
        All by default.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    Evaluation, or list of Evaluation
        One for a single file, and a list for a folder or a list. Each has `score`, `interval`,
        `coverage` and `parts`.
    """
    resources = Resources.resolve(threads, progress)
    if isinstance(tests, str | os.PathLike) and os.path.isfile(tests):
        return score(space, read_test(os.fspath(tests), kind), resources)
    paths = [tests] if isinstance(tests, str | os.PathLike) else tests
    return Evaluations(score(space, test, resources) for test in read_tests(paths, kind))
