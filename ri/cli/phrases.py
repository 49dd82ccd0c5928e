"""`ri phrases`: find the phrases of a corpus."""

from typing import Any

import click

from ri._support.table import Table
from ri.cli.common import PrintAs, memory_option, on_terminal, print_options, show, threads_option
from ri.cli.corpus_options import corpus_from, corpus_options
from ri.corpus.collocations import MAX_WORDS, MIN_COUNT, THRESHOLD
from ri.corpus.find_phrases import find_phrases


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--min-count", default=MIN_COUNT, show_default=True, help="How often a phrase must occur.")
@click.option("--threshold", default=THRESHOLD, show_default=True, help="The lowest normalised PMI, up to 1.")
@click.option("--max-words", default=MAX_WORDS, show_default=True, help="The most words in a phrase.")
@click.option("--connectors", metavar="WORDS", help="Words that may stand inside a phrase, as in of,the.")
@click.option("-n", "--limit", type=click.IntRange(0), help="Most phrases to show.  [default: all]")
@corpus_options
@threads_option
@memory_option
@print_options
def phrases(
    corpus: tuple[str, ...],
    min_count: int,
    threshold: float,
    max_words: int,
    connectors: str | None,
    limit: int | None,
    threads: int | None,
    memory: str | None,
    print_as: PrintAs,
    **options: Any,
) -> None:
    """Find the phrases of a corpus, such as "civil rights", the most frequent first.

    Write them to a file, strike out any, and give that to --phrases.
    """
    found = find_phrases(
        corpus_from(corpus, options),
        min_count=min_count,
        threshold=threshold,
        max_words=max_words,
        connectors=None if connectors is None else connectors.replace(",", " ").split(),
        threads=threads,
        memory=memory,
        progress=on_terminal(),
    )
    show(Table(found[:limit], found.columns), print_as)
