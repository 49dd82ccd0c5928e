"""`ri.evaluate`: scoring a space on test sets."""

import os
from collections.abc import Iterable
from typing import overload

from ri._support.files import PathLike
from ri._support.resources import Resources
from ri._support.table import Table
from ri.evaluation.coverage import covered_items
from ri.evaluation.datasets import Dataset, read_dataset, read_datasets
from ri.evaluation.metrics import METRICS
from ri.evaluation.results import Evaluation, Evaluations
from ri.space.space import Space


def evaluate_dataset(space: Space, dataset: Dataset, resources: Resources) -> Evaluation:
    """A space's score on one test set. It is a ValueError if the covered items cannot give one."""
    item_count = len(dataset.items)
    covered = covered_items(space, dataset.items)
    if not covered:
        raise ValueError(f"none of the {item_count:,} items of {dataset.path} has all its words in this space")
    metric = METRICS[dataset.kind]
    try:
        score = metric.compute(space, covered, resources)
    except ValueError as error:
        raise ValueError(f"{dataset.path} gives no score: {error}") from None
    return Evaluation(
        test=os.path.basename(dataset.path),
        kind=dataset.kind,
        measure=metric.name,
        score=score.value,
        interval=score.interval,
        coverage=len(covered) / item_count,
        covered=len(covered),
        items=item_count,
        parts=Table(score.parts),
    )


@overload
def evaluate(  # type: ignore[overload-overlap]  # a string is an iterable of strings too
    space: Space, tests: PathLike, *, kind: str | None = ..., threads: int | None = ..., progress: bool = ...
) -> Evaluation | Evaluations: ...


@overload
def evaluate(
    space: Space, tests: Iterable[PathLike], *, kind: str | None = ..., threads: int | None = ..., progress: bool = ...
) -> Evaluations: ...


def evaluate(
    space: Space,
    tests: PathLike | Iterable[PathLike],
    *,
    kind: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Evaluation | Evaluations:
    """Score a space on test sets.

    A score is over the items whose words all have non-zero vectors, so compare spaces of like coverage.
    A word is looked up as it stands, then as the tokenizer spells it, then in any case and with any part of speech.

    Parameters
    ----------
    space : Space
        Built, loaded or imported.
    tests : path, or iterable of paths
        Files or folders. In a folder, licences, READMEs and the like are passed over. A file's fields may be
        separated by tabs, commas, semicolons, bars or spaces, and it may have ``#`` comments, a title and a header.
    kind : {"similarity", "analogy", "choice", "categories", "relations", "thesaurus"}, optional
        What all the files are. By default each one's kind is told from its content.
    threads : int, optional
        The number of threads. All by default.
    progress : bool, default False
        Whether to show a progress bar.

    Returns
    -------
    Evaluation or Evaluations
        An `Evaluation` if ``tests`` is the path of one file, and otherwise a list with one for each file.

    Raises
    ------
    ValueError
        If a file cannot be read as a test set, or if too few of its items are covered to give a score.

    Examples
    --------
    >>> from pathlib import Path
    >>> space = ri.Space.from_vectors(["cat", "dog", "car", "bus"], [[4, 3], [3, 4], [1, 0], [9, -4]])
    >>> lines = ["cat dog 9", "car bus 8", "cat car 2", "dog car 3", "dog bus 1", "cat yak 6"]
    >>> _ = Path("pairs.txt").write_text("\\n".join(lines))
    >>> result = ri.evaluate(space, "pairs.txt")
    >>> result
    test       measure   score  95% interval     coverage
    pairs.txt  Spearman  0.900  -0.169 to 0.996  83%
    >>> result.kind, result.covered, result.items
    ('similarity', 5, 6)
    """
    resources = Resources.resolve(threads, progress)
    if isinstance(tests, str | os.PathLike):
        if os.path.isfile(tests):
            return evaluate_dataset(space, read_dataset(os.fspath(tests), kind), resources)
        tests = [tests]
    datasets = read_datasets(tests, kind)
    return Evaluations(evaluate_dataset(space, dataset, resources) for dataset in datasets)
