"""The command that serves the explorer."""

import os
from typing import Any

import click

import ri
from ri.cli.common import stacked
from ri.cli.method_options import corpus_from, corpus_options
from ri.corpus.corpus import as_corpus

server_options = stacked(
    click.option("--port", type=click.IntRange(0, 65535), help="[default: 8765, or any free one]"),
    click.option("--browser/--no-browser", default=True, help="Open a browser, as by default."),
)


@click.command()
@click.argument("models", nargs=-1, required=True)
@click.option("--corpus", multiple=True, help="Text to quote example lines from.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Another address lets others in.")
@server_options
@corpus_options
def explore(models: tuple[str, ...], corpus: tuple[str, ...], host: str, **options: Any) -> None:
    """See models in the browser."""
    from ri.explorer import serve

    names = [os.path.basename(path) for path in models]
    names = [name if names.count(name) == 1 else f"{name} ({i})" for i, name in enumerate(names, 1)]
    spaces = dict(zip(names, map(ri.load, models), strict=True))
    text = as_corpus(corpus_from(corpus, options), spaces[names[0]].origin.tokenizer) if corpus else None
    serve(spaces, text, host=host, port=options["port"], browser=options["browser"])
