"""`ri stability`: test which neighbours owe their place to a few documents."""

from typing import Any

import click

import ri
from ri.cli.common import PrintAs, k_option, on_terminal, print_options, show, threads_option
from ri.cli.corpus_options import corpus_from, corpus_options
from ri.cli.method_options import method_from, method_options


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-w", "--word", "words", multiple=True, required=True, help="A word to test; repeat for more.")
@k_option(10)
@click.option("--resamples", default=20, show_default=True, help="Rebuilds to make.")
@method_options
@corpus_options
@threads_option
@print_options
def stability(
    corpus: tuple[str, ...],
    words: tuple[str, ...],
    k: int,
    resamples: int,
    threads: int | None,
    print_as: PrintAs,
    **options: Any,
) -> None:
    """Show how often each neighbour survives when the documents are resampled."""
    text = corpus_from(corpus, options)
    method = method_from(options)
    survival = ri.stability(text, words, method, k=k, resamples=resamples, threads=threads, progress=on_terminal())
    show(survival, print_as)
