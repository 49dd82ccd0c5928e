"""`ri evaluate`: score models on test sets."""

import os
from collections.abc import Callable
from typing import cast

import click

import ri
from ri._support.files import suffixes
from ri._support.json_output import to_jsonable
from ri._support.resources import Resources
from ri._support.results import table_of_records
from ri._support.table import text_table
from ri.cli.common import PrintAs, on_terminal, print_options, say, show, threads_option
from ri.evaluation.datasets import Dataset, read_datasets
from ri.evaluation.evaluate import evaluate_dataset
from ri.evaluation.intervals import Interval, wilson_interval
from ri.evaluation.kinds import KINDS
from ri.evaluation.metrics import METRICS
from ri.evaluation.results import Band, Evaluation, Section
from ri.io.file_types import holds_model, holds_vectors

MODEL_SUFFIXES = (".ri", ".vec", ".bin")

Results = list[list[Evaluation | None]]  # for each model and each test set; None where there is no score


def _is_model(path: str) -> bool:
    """Whether an argument is another model, and not a test set."""
    if suffixes(path)[0] in MODEL_SUFFIXES:
        return True
    return os.path.isfile(path) and (holds_model(path) or holds_vectors(path))


def _evaluate_all(models: list[str], datasets: list[Dataset], resources: Resources) -> tuple[Results, list[str]]:
    """The results, and the reason for each that is missing."""
    results = []
    failures = []
    for model in models:
        space = ri.load(model)
        evaluations: list[Evaluation | None] = []
        for dataset in datasets:
            try:
                evaluations.append(evaluate_dataset(space, dataset, resources))
            except ValueError as error:
                evaluations.append(None)
                failures.append(f"{model}: {error}")
        results.append(evaluations)
    return results, failures


def _cell(score: float, interval: Interval, coverage: float) -> str:
    low, high = interval
    return f"{score:6.3f} ({low:.2f} to {high:.2f}) {coverage:4.0%}"


def _score_cell(evaluation: Evaluation) -> str:
    return _cell(evaluation.score, evaluation.interval, evaluation.coverage)


def _cos_mul_cell(evaluation: Evaluation) -> str:
    all_sections = cast(Section, evaluation.parts[0])
    return _cell(all_sections.mul, wilson_interval(all_sections.mul, evaluation.covered), evaluation.coverage)


def _look_alikes_cell(evaluation: Evaluation) -> str:
    all_headwords = cast(Band, evaluation.parts[0])
    return f"{all_headwords.look_alikes:6.3f}"


def _measures_of(kind: str, has_scores: bool) -> dict[str | None, Callable[[Evaluation], str]]:
    """The measures that get a row each for a kind of test, with the function that writes a model's cell."""
    main_measure = METRICS[kind].name if has_scores else None
    measures: dict[str | None, Callable[[Evaluation], str]] = {main_measure: _score_cell}
    if kind == "analogy":
        measures["3CosMul"] = _cos_mul_cell
    elif kind == "thesaurus":
        measures["look-alikes"] = _look_alikes_cell
    return measures


def _side_by_side(models: list[str], datasets: list[Dataset], results: Results) -> str:
    """A table with a column for each model."""
    rows = []
    for index, dataset in enumerate(datasets):
        test = os.path.basename(dataset.path)
        evaluations = [of_model[index] for of_model in results]
        for measure, cell_of in _measures_of(dataset.kind, has_scores=any(evaluations)).items():
            cells = [cell_of(evaluation) if evaluation else None for evaluation in evaluations]
            rows.append([test, measure, *cells])
    return text_table(rows, ["test", "measure", *models]) + "\n\nscore (95% interval) coverage"


@click.command()
@click.argument("model")
@click.argument("tests", nargs=-1, required=True, metavar="[MODEL]... FILE_OR_FOLDER...")
@click.option("-m", "--model", "others", multiple=True, help="Another model, if it is taken for a test.")
@click.option("--kind", type=click.Choice(list(KINDS)), help="What the tests are.  [default: told from content]")
@threads_option
@print_options
def evaluate(
    model: str,
    tests: tuple[str, ...],
    others: tuple[str, ...],
    kind: str | None,
    threads: int | None,
    print_as: PrintAs,
) -> None:
    """Score models on test sets: rated pairs, analogies, multiple choice, categories, relations or a thesaurus."""
    models = [model, *filter(_is_model, tests), *others]
    datasets = read_datasets([path for path in tests if path not in models], kind)
    resources = Resources.resolve(threads, on_terminal())
    if not datasets:
        raise ValueError("name a test file or a folder of them after the models")

    results, failures = _evaluate_all(models, datasets, resources)
    scored = []
    for name, evaluations in zip(models, results, strict=True):
        scored += [(name, evaluation) for evaluation in evaluations if evaluation]
    if not scored:
        raise ValueError(failures[0])

    is_single_result = len(models) == 1 and len(datasets) == 1
    text = repr(results[0][0]) if is_single_result else _side_by_side(models, datasets, results)
    table = table_of_records([{"model": name, **evaluation} for name, evaluation in scored])
    records = [{"model": name, **to_jsonable(evaluation)} for name, evaluation in scored]
    show(table, print_as, text=text, json=records)
    for failure in failures:
        say(failure)
