"""`ri update` and `ri forget`: add text to a model, and take it out again."""

import time
from collections.abc import Callable
from typing import Any

import click
import numpy as np

import ri
from ri.cli.common import PrintAs, force_option, memory_option, on_terminal, print_options, stacked, threads_option
from ri.cli.corpus_options import corpus_from, corpus_options
from ri.cli.outputs import check_output, model_lock
from ri.cli.save_model import save_and_report
from ri.corpus.corpus import Corpus
from ri.space.space import Space

change_parameters = stacked(
    click.argument("model"),
    click.argument("corpus", nargs=-1, required=True),
    click.option("-o", "--output", metavar="MODEL", help="Write here.  [default: replace MODEL]"),
    force_option,
    corpus_options,
    threads_option,
    memory_option,
    print_options,
)


def _change_model(
    change: Callable[[Space, Corpus], Space],
    *,
    model: str,
    corpus: tuple[str, ...],
    output: str | None,
    force: bool,
    print_as: PrintAs,
    **options: Any,
) -> None:
    """Load, change and save a model under one lock, so that no other command's change is lost in between."""
    start_time = time.perf_counter()
    text = corpus_from(corpus, options)
    in_place = not output
    destination = output or model
    # In place, the kind of file is not checked here: a MODEL that is no model gets a better message when it is read.
    check_output(destination, "a model", force=force or in_place, inputs=text._files)
    with model_lock(destination):
        changed = change(ri.load(model), text)
        save_and_report(changed, destination, start_time=start_time, force=force, print_as=print_as)


def _count_distinct_documents(space: Space) -> int:
    sorted_digests = space.origin.corpus_counts.digests
    return int(np.count_nonzero(np.diff(sorted_digests))) + 1


@click.command()
@change_parameters
def update(model: str, force: bool, threads: int | None, memory: str | None, **options: Any) -> None:
    """Add text to a model. The result is what a build from all the text would give.

    If the model has every one of the documents already, as after a retry, adding them needs --force,
    which also lets -o replace another kind of file.
    """

    def add_text(space: Space, text: Corpus) -> Space:
        updated = ri.update(space, text, threads=threads, memory=memory, progress=on_terminal())
        nothing_is_new = _count_distinct_documents(updated) == _count_distinct_documents(space)
        if nothing_is_new and not force:
            raise ValueError(
                f"{model} has every document of {text.name} already, and is left as it is; "
                "to count them again, use --force"
            )
        return updated

    _change_model(add_text, model=model, force=force, **options)


@click.command()
@change_parameters
def forget(threads: int | None, memory: str | None, **options: Any) -> None:
    """Take documents out of a model, as if they had never been added."""

    def remove_text(space: Space, text: Corpus) -> Space:
        return ri.forget(space, text, threads=threads, memory=memory, progress=on_terminal())

    _change_model(remove_text, **options)
