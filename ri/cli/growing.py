"""Commands that change and compare models."""

import time
from collections.abc import Callable
from typing import Any

import click

import ri
from ri._support.files import exclusive
from ri._support.options import settings_text
from ri.analysis.comparison import MIN_EFFECT
from ri.cli.common import json_option, k_option, memory_option, on_terminal, say, show, stacked, threads_option
from ri.cli.making import check_output, run_settings, save_and_sum_up
from ri.cli.settings import changed_method, corpus_from, corpus_options, method_from, method_options, rebuild_options
from ri.methods.changing import count_method_of
from ri.space.space import Space

change_options = stacked(
    click.argument("model"),
    click.argument("corpus", nargs=-1, required=True),
    click.option("-o", "--output", metavar="MODEL", help="Write here.  [default: replace MODEL]"),
    corpus_options,
    threads_option,
    memory_option,
    json_option,
)


def _change(action: Callable[..., Space], options: dict[str, Any]) -> None:
    began, text = time.perf_counter(), corpus_from(options["corpus"], options)
    output = options["output"] or options["model"]
    check_output(output, text.paths)
    with exclusive(output):
        space = action(ri.load(options["model"]), text, **run_settings(options))
        save_and_sum_up(space, output, began, options["as_json"])


@click.command()
@change_options
def update(**options: Any) -> None:
    """Add text to a model. The result is what a rebuild would give."""
    _change(ri.update, options)


@click.command()
@change_options
def forget(**options: Any) -> None:
    """Take documents out of a model, as if they had never been added."""
    _change(ri.forget, options)


@click.command()
@click.argument("models", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@threads_option
@memory_option
@json_option
def merge(models: tuple[str, ...], output: str, as_json: bool, **options: Any) -> None:
    """Join models that have the same settings."""
    began = time.perf_counter()
    check_output(output)
    with exclusive(output):
        save_and_sum_up(ri.merge(map(ri.load, models), **run_settings(options)), output, began, as_json)


@click.command()
@click.argument("model")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@rebuild_options
@threads_option
@memory_option
@json_option
def rebuild(model: str, output: str, as_json: bool, **options: Any) -> None:
    """Make another weighting or reduction from a model's counts, without the text.

    An option that is not given keeps the model's value, except that there is no back-off unless it
    is asked for. Another --method starts from its own defaults, with the model's contexts and words.
    """
    began = time.perf_counter()
    check_output(output)
    with exclusive(output):
        old = ri.load(model)
        new = ri.rebuild(old, changed_method(count_method_of(old), options), **run_settings(options))
        save_and_sum_up(new, output, began, as_json)
    if not as_json:
        before, after = ({"method": each.method.name, **each.method.settings()} for each in (old, new))
        changes = {name: value for name, value in after.items() if value != before.get(name)}
        say(f"Changed: {settings_text(changes) or 'nothing'}")


@click.command()
@click.argument("a")
@click.argument("b")
@k_option(20)
@click.option("--min-count", default=20, show_default=True, help="Occurrences that a word needs in both.")
@click.option("--min-effect", default=MIN_EFFECT, show_default=True, help="The smallest effect to list.")
@json_option
def compare(a: str, b: str, k: int, min_count: int, min_effect: float, as_json: bool) -> None:
    """List the words that two models use differently."""
    show(ri.compare(ri.load(a), ri.load(b), k, min_count=min_count, min_effect=min_effect), as_json)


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
