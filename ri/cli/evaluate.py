"""The command that scores models."""

import os
from typing import Any

import click

import ri
from ri._support.files import suffixes
from ri._support.resources import Resources
from ri._support.table import text_table, to_jsonable
from ri.cli.common import json_option, on_terminal, say, show, threads_option
from ri.evaluation.datasets import KINDS, TestSet
from ri.evaluation.evaluate import Evaluation, read_tests, score
from ri.evaluation.metrics import Section, wilson
from ri.io.file_types import holds_model, holds_vectors


def _cells(value: float, interval: tuple[float, float], coverage: float) -> str:
    return f"{value:6.3f} ({interval[0]:.2f} to {interval[1]:.2f}) {coverage:4.0%}"


def _side_by_side(models: list[str], tests: list[TestSet], results: list[list[Evaluation | None]]) -> str:
    rows: list[list[Any]] = []
    for test, found in zip(tests, zip(*results, strict=True), strict=True):
        name, measure = os.path.basename(test.path), next((each.measure for each in found if each), None)
        rows.append([name, measure, *(each and _cells(each.score, each.interval, each.coverage) for each in found)])
        if test.kind == "analogy":
            muls = [(each and Section(*each.parts[0]).mul) or 0.0 for each in found]
            cells = (e and _cells(m, wilson(m, e.covered), e.coverage) for e, m in zip(found, muls, strict=True))
            rows.append([name, "3CosMul", *cells])
        if test.kind == "thesaurus":
            rows.append([name, "look-alikes", *(each and f"{each.parts[0].look_alikes:6.3f}" for each in found)])
    return text_table(rows, ["test", "measure", *models]) + "\n\nscore (95% interval) coverage"


def _is_model(path: str) -> bool:
    by_name = suffixes(path)[0] in (".ri", ".vec", ".bin")
    return by_name or (os.path.isfile(path) and (holds_model(path) or holds_vectors(path)))


@click.command()
@click.argument("model")
@click.argument("tests", nargs=-1, required=True, metavar="[MODEL]... FILE_OR_FOLDER...")
@click.option("-m", "--model", "others", multiple=True, help="Another model, if it is taken for a test.")
@click.option("--kind", type=click.Choice(list(KINDS)), help="What the tests are.  [default: told from content]")
@threads_option
@json_option
def evaluate(
    model: str, tests: tuple[str, ...], others: tuple[str, ...], kind: str | None, threads: int | None, as_json: bool
) -> None:
    """Score models on test sets: rated pairs, analogies, multiple choice, categories, relations or a thesaurus."""
    models = [model, *filter(_is_model, tests), *others]
    sets = read_tests([path for path in tests if path not in models], kind)
    resources = Resources.resolve(threads, on_terminal())
    if not sets:
        raise ValueError("name a test file or a folder of them after the models")
    results: list[list[Evaluation | None]] = []
    failures = []
    for name in models:
        space = ri.load(name)
        results.append([])
        for test in sets:
            try:
                results[-1].append(score(space, test, resources))
            except ValueError as error:
                failures.append(f"{name}: {error}")
                results[-1].append(None)
    if not any(map(any, results)):
        raise ValueError(failures[0])
    every = [
        {"model": name, **to_jsonable(each)} for name, row in zip(models, results, strict=True) for each in row if each
    ]
    single = len(models) == len(sets) == 1
    show(every, as_json, repr(results[0][0]) if single else _side_by_side(models, sets, results))
    for failure in failures:
        say(failure)
