"""`ri tokens` and `ri lines`: look at a corpus, without a model."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import click

from ri._support.checks import check_int
from ri._support.csv_output import write_csv
from ri._support.json_output import to_json
from ri._support.table import printable
from ri.cli.common import PrintAs, print_options, say, show
from ri.cli.corpus_options import corpus_from, corpus_options

TOKEN_COLUMNS = ("document", "position", "token")


def _token_rows(documents: Iterable[list[str]]) -> Iterator[tuple[int, int, str]]:
    for number, document in enumerate(documents, start=1):
        for position, token in enumerate(document, start=1):
            yield number, position, token


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-n", "--limit", type=click.IntRange(0), help="Stop after this many documents.")
@corpus_options
@print_options
def tokens(corpus: tuple[str, ...], limit: int | None, print_as: PrintAs, **options: Any) -> None:
    """Show a corpus as ri reads it: one document a line.

    With --csv, each token has a row.
    """
    documents = islice(corpus_from(corpus, options).tokens(), limit)
    if print_as == "csv":
        write_csv(sys.stdout, TOKEN_COLUMNS, _token_rows(documents))
        return
    for document in documents:
        line = to_json(document) if print_as == "json" else printable(" ".join(document))
        print(line)  # click.echo would flush after every line


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.argument("word")
@click.option("--near", metavar="WORD", help="Only where this word is at most --window tokens away.")
@click.option("--window", default=5, show_default=True, help="How near that is.")
@click.option("--show", "shown", multiple=True, metavar="FIELDS", help="Fields to show, as in year,party.")
@click.option("-n", "--limit", default=20, show_default=True, help="Most lines to show.")
@click.option("--all", "shows_all", is_flag=True, help="Show every line.")
@corpus_options
@print_options
def lines(
    corpus: tuple[str, ...],
    word: str,
    near: str | None,
    window: int,
    shown: tuple[str, ...],
    limit: int,
    shows_all: bool,
    print_as: PrintAs,
    **options: Any,
) -> None:
    """Show where a word, or several in a row, occur in a corpus."""
    text = corpus_from(corpus, options)
    fields = []
    for names in shown:
        fields += [names] if names in text.fields else names.split(",")  # a heading may have a comma
    most = None if shows_all else check_int("limit", limit, 1) + 1  # one more tells whether there are more
    found = text.lines(word, near=near, window=window, show=fields, limit=most)
    has_more = len(found) == most
    if has_more:
        found.pop()
    show(found, print_as)
    if has_more:
        say(f"These are only the first {limit:,}; --all shows every line.")
