"""Commands that read a corpus."""

import time
from contextlib import nullcontext
from itertools import islice
from typing import Any

import click

import ri
from ri._support.table import printable, to_json
from ri.cli.common import json_option, memory_option, run_settings, show, threads_option
from ri.cli.method_options import corpus_from, corpus_options, method_from, method_options, option_files
from ri.cli.outputs import check_output, force_option, locked, save_and_sum_up
from ri.methods.dask_build import connect


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@force_option
@method_options
@corpus_options
@threads_option
@memory_option
@click.option("--scheduler", metavar="ADDRESS", help="Count on the workers of this Dask scheduler.")
@json_option
def build(corpus: tuple[str, ...], output: str, **options: Any) -> None:
    """Build a word space from files, folders, patterns, or - for standard input."""
    began, method, text = time.perf_counter(), method_from(options), corpus_from(corpus, options)
    check_output(output, "a model", options["force"], [*text.paths, *option_files(options)])
    with connect(options["scheduler"]) if options["scheduler"] else nullcontext() as client:
        space = ri.build(text, method, client=client, **run_settings(options))
    with locked(output):
        save_and_sum_up(space, output, began, options)


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-n", "--limit", type=click.IntRange(0), help="Stop after this many documents.")
@corpus_options
@json_option
def tokens(corpus: tuple[str, ...], limit: int | None, as_json: bool, **options: Any) -> None:
    """Show a corpus as ri reads it: one document a line."""
    for document in islice(corpus_from(corpus, options).tokens(), limit):
        print(to_json(document) if as_json else printable(" ".join(document)))


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.argument("word")
@click.option("--near", metavar="WORD", help="Only where this word is at most --window tokens away.")
@click.option("--window", default=5, show_default=True, help="How near that is.")
@click.option("-n", "--limit", default=20, show_default=True, help="Most lines to show.")
@corpus_options
@json_option
def lines(corpus: tuple[str, ...], word: str, near: str | None, window: int, limit: int, **options: Any) -> None:
    """Show where a word occurs in a corpus."""
    show(corpus_from(corpus, options).lines(word, near=near, window=window, limit=limit), options["as_json"])
