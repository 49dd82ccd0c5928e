"""Commands that change and compare models."""

import time
from collections.abc import Callable
from typing import Any

import click
import numpy as np

import ri
from ri._support.options import settings_text
from ri.cli.common import (
    json_option,
    k_option,
    memory_option,
    on_terminal,
    run_settings,
    say,
    show,
    stacked,
    threads_option,
)
from ri.cli.method_options import (
    changed_method,
    corpus_from,
    corpus_options,
    method_from,
    method_options,
    option_files,
    rebuild_options,
)
from ri.cli.outputs import check_output, force_option, locked, save_and_sum_up
from ri.corpus.corpus import Corpus
from ri.methods.update import count_method_of
from ri.space.space import Space
from ri.studies.comparison import MIN_EFFECT

change_options = stacked(
    click.argument("model"),
    click.argument("corpus", nargs=-1, required=True),
    click.option("-o", "--output", metavar="MODEL", help="Write here.  [default: replace MODEL]"),
    force_option,
    corpus_options,
    threads_option,
    memory_option,
    json_option,
)


def _change(action: Callable[[Space, Corpus], Space], options: dict[str, Any]) -> None:
    began, text = time.perf_counter(), corpus_from(options["corpus"], options)
    output = options["output"] or options["model"]
    # A MODEL that is no model gets the better message when it is read.
    check_output(output, "a model", options["force"] or not options["output"], text.paths)
    with locked(output):
        save_and_sum_up(action(ri.load(options["model"]), text), output, began, options)


def _distinct_documents(space: Space) -> int:
    return int(np.count_nonzero(np.diff(space.origin.corpus_counts.digests))) + 1


@click.command()
@change_options
def update(**options: Any) -> None:
    """Add text to a model. The result is what a build from all the text would give.

    If the model has every one of the documents already, as after a retry, adding them needs --force,
    which also lets -o replace another kind of file.
    """

    def add(space: Space, text: Corpus) -> Space:
        larger = ri.update(space, text, **run_settings(options))
        if _distinct_documents(larger) == _distinct_documents(space) and not options["force"]:
            raise ValueError(
                f"{options['model']} has every document of {text.name} already, and is left as it is; "
                "to count them again, use --force"
            )
        return larger

    _change(add, options)


@click.command()
@change_options
def forget(**options: Any) -> None:
    """Take documents out of a model, as if they had never been added."""
    _change(lambda space, text: ri.forget(space, text, **run_settings(options)), options)


@click.command()
@click.argument("models", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@force_option
@threads_option
@memory_option
@json_option
def merge(models: tuple[str, ...], output: str, **options: Any) -> None:
    """Join models that have the same settings."""
    began = time.perf_counter()
    check_output(output, "a model", options["force"])
    with locked(output):
        save_and_sum_up(ri.merge(map(ri.load, models), **run_settings(options)), output, began, options)


@click.command()
@click.argument("model")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@force_option
@rebuild_options
@threads_option
@memory_option
@json_option
def rebuild(model: str, output: str, **options: Any) -> None:
    """Make another weighting or reduction from a model's counts, without the text.

    An option that is not given keeps the model's value, except that there is no back-off unless it
    is asked for. Another --method starts from its own defaults, with the model's contexts and words.
    """
    began = time.perf_counter()
    check_output(output, "a model", options["force"], option_files(options))
    with locked(output):
        old = ri.load(model)
        new = ri.rebuild(old, changed_method(count_method_of(old), options), **run_settings(options))
        save_and_sum_up(new, output, began, options)
    if not options["as_json"]:
        before, after = ({"method": each.method.name, **each.method.settings()} for each in (old, new))
        changes = {name: value for name, value in after.items() if value != before.get(name)}
        say(f"Changed: {settings_text(changes) or 'nothing'}")


@click.command()
@click.argument("a")
@click.argument("b")
@k_option(20)
@click.option("--min-count", default=20, show_default=True, help="Occurrences that a word needs in both.")
@click.option("--min-effect", default=MIN_EFFECT, show_default=True, help="The smallest effect to list.")
@threads_option
@json_option
def compare(a: str, b: str, k: int, as_json: bool, **options: Any) -> None:
    """List the words that two models use differently."""
    show(ri.compare(ri.load(a), ri.load(b), k, **options), as_json)


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-w", "--word", "words", multiple=True, required=True, help="A word to test; repeat for more.")
@k_option(10)
@click.option("--resamples", default=20, show_default=True, help="Rebuilds to make.")
@method_options
@corpus_options
@threads_option
@json_option
def stability(corpus: tuple[str, ...], words: tuple[str, ...], k: int, resamples: int, **options: Any) -> None:
    """Show how often each neighbour survives when the documents are resampled."""
    settings = {"k": k, "resamples": resamples, "threads": options["threads"], "progress": on_terminal()}
    show(ri.stability(corpus_from(corpus, options), words, method_from(options), **settings), options["as_json"])
