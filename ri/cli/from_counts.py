"""`ri from-counts`: make a model from a table of counts."""

import os
import time
from typing import Any

import click

import ri
from ri._support.memory import size_text
from ri.cli.common import (
    PrintAs,
    force_option,
    memory_option,
    model_output_option,
    on_terminal,
    print_options,
    say,
    show,
    threads_option,
)
from ri.cli.method_options import given_method_from, given_options, option_files
from ri.cli.outputs import check_output, model_lock
from ri.io.count_tables import read_count_table


@click.command("from-counts")
@click.argument("table")
@model_output_option
@force_option
@given_options
@threads_option
@memory_option
@print_options
def from_counts(
    table: str, output: str, force: bool, threads: int | None, memory: str | None, print_as: PrintAs, **options: Any
) -> None:
    """Build a word space from a table of counts, with words as rows and contexts as columns.

    TABLE is a text file as R, pandas or a spreadsheet writes it, or - for standard input. Its header names the
    contexts.
    """
    start_time = time.perf_counter()
    method = given_method_from(options)
    check_output(output, "a model", force=force, inputs=[table, *option_files(options)])
    words, contexts, matrix = read_count_table(table)
    space = ri.from_counts(words, contexts, matrix, method, threads=threads, memory=memory, progress=on_terminal())
    with model_lock(output):
        ri.save(space, output, overwrite=force)
    seconds = time.perf_counter() - start_time
    file_size = os.path.getsize(output)
    total = int(matrix.sum())

    if print_as != "text":
        report = {"rows": len(words), "contexts": len(contexts), "total": total, "words": len(space)}
        show(report | {"seconds": seconds, "bytes": file_size}, print_as)
        return
    say(f"{len(words):,} words by {len(contexts):,} contexts, with counts that add up to {total:,}")
    say(f"{len(space):,} words kept, in {seconds:.1f} s; {output} is {size_text(file_size)}")
