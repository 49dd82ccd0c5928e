"""`ri explore`: serve the explorer."""

import os
from collections.abc import Sequence
from typing import Any

import click

import ri
from ri.cli.common import stacked
from ri.cli.corpus_options import corpus_from, corpus_options
from ri.cli.extras import EXPLORER_EXTRA, check_installed
from ri.corpus.corpus import as_corpus
lazy from ri.explorer import serve  # `ri --help` must work without the explorer extra

LARGEST_PORT = 65535

server_options = stacked(
    click.option("--port", type=click.IntRange(0, LARGEST_PORT), help="[default: 8765, or any free one]"),
    click.option("--browser/--no-browser", default=True, help="Open a browser, as by default."),
)


def _model_names(paths: Sequence[str]) -> list[str]:
    """Each model's file name, followed by its position where several have the same."""
    file_names = [os.path.basename(path) for path in paths]
    names = []
    for position, file_name in enumerate(file_names, start=1):
        is_unique = file_names.count(file_name) == 1
        names.append(file_name if is_unique else f"{file_name} ({position})")
    return names


@click.command()
@click.argument("models", nargs=-1, required=True)
@click.option("--corpus", multiple=True, help="Text to quote example lines from.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Another address lets others in.")
@server_options
@corpus_options
def explore(
    models: tuple[str, ...], corpus: tuple[str, ...], host: str, port: int | None, browser: bool, **options: Any
) -> None:
    """See models in the browser."""
    check_installed(EXPLORER_EXTRA)
    names = _model_names(models)
    spaces = {name: ri.load(path) for name, path in zip(names, models, strict=True)}
    text = None
    if corpus:
        first_tokenizer = spaces[names[0]].origin.tokenizer
        text = as_corpus(corpus_from(corpus, options), first_tokenizer)
    serve(spaces, text, host=host, port=port, browser=browser)
