"""Commands that read a corpus."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import islice
from typing import Any

import click

import ri
from ri._native import cpu
from ri._support.files import check_writable
from ri._support.memory import size_text
from ri._support.table import printable
from ri.cli.common import json_option, memory_option, on_terminal, say, show, threads_option
from ri.cli.settings import corpus_from, corpus_options, method_from, method_options
from ri.methods.cluster import connect
from ri.space.space import Space


def check_output(output: str, inputs: Iterable[str] = ()) -> None:
    check_writable(output)
    if os.path.exists(output) and any(os.path.exists(path) and os.path.samefile(path, output) for path in inputs):
        raise ValueError(f"{output} is also an input, and would be lost; choose another name for the output")


def run_settings(options: dict[str, Any]) -> dict[str, Any]:
    return {"threads": options["threads"], "memory": options["memory"], "progress": on_terminal()}


def save_and_sum_up(space: Space, output: str, began: float, as_json: bool) -> None:
    ri.save(space, output)
    totals, seconds, size = space.origin.totals, time.perf_counter() - began, os.path.getsize(output)
    assert totals is not None
    if as_json:
        summary = {"documents": totals.documents, "tokens": totals.tokens, "words": len(space)}
        show(summary | {"skipped": totals.skipped, "files": totals.files, "seconds": seconds, "bytes": size}, True)
        return
    how = [f"{n:,} file{'s' * (n > 1)} by {mode}" for mode, n in totals.files.items()]
    say(f"{totals.documents:,} documents, {totals.tokens:,} tokens" + f" ({', '.join(how)})" * bool(how))
    if totals.skipped:
        say(f"{totals.skipped:,} runs of over 1,000 bytes skipped")
    say(f"{len(space):,} words kept, in {seconds:.1f} s; {output} is {size_text(size)}")
    if not cpu.HAS_OPENMP:
        say("This ri was compiled without OpenMP, and uses one thread.")


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@method_options
@corpus_options
@threads_option
@memory_option
@click.option("--scheduler", metavar="ADDRESS", help="Count on the workers of this Dask scheduler.")
@json_option
def build(corpus: tuple[str, ...], output: str, as_json: bool, **options: Any) -> None:
    """Build a word space from files, folders, patterns, or - for standard input."""
    began, method, text = time.perf_counter(), method_from(options), corpus_from(corpus, options)
    check_output(output, text.paths)
    with connect(options["scheduler"]) if options["scheduler"] else nullcontext() as client:
        space = ri.build(text, method, client=client, **run_settings(options))
    save_and_sum_up(space, output, began, as_json)


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("-n", "--limit", type=click.IntRange(0), help="Stop after this many documents.")
@corpus_options
@json_option
def tokens(corpus: tuple[str, ...], limit: int | None, as_json: bool, **options: Any) -> None:
    """Show a corpus as ri reads it: one document a line."""
    for document in islice(corpus_from(corpus, options).tokens(), limit):
        print(json.dumps(document, ensure_ascii=False) if as_json else printable(" ".join(document)))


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
