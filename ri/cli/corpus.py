"""`ri tokens` and `ri lines`: look at a corpus, without a model."""

from itertools import islice
from typing import Any

import click

from ri._support.table import printable, to_json
from ri.cli.common import json_option, show
from ri.cli.corpus_options import corpus_from, corpus_options


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-n", "--limit", type=click.IntRange(0), help="Stop after this many documents.")
@corpus_options
@json_option
def tokens(corpus: tuple[str, ...], limit: int | None, as_json: bool, **options: Any) -> None:
    """Show a corpus as ri reads it: one document a line."""
    documents = corpus_from(corpus, options).tokens()
    for document in islice(documents, limit):
        line = to_json(document) if as_json else printable(" ".join(document))
        print(line)  # click.echo would flush after every line


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.argument("word")
@click.option("--near", metavar="WORD", help="Only where this word is at most --window tokens away.")
@click.option("--window", default=5, show_default=True, help="How near that is.")
@click.option("-n", "--limit", default=20, show_default=True, help="Most lines to show.")
@corpus_options
@json_option
def lines(
    corpus: tuple[str, ...], word: str, near: str | None, window: int, limit: int, as_json: bool, **options: Any
) -> None:
    """Show where a word occurs in a corpus."""
    text = corpus_from(corpus, options)
    show(text.lines(word, near=near, window=window, limit=limit), as_json)
