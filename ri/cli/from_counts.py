"""`ri from-counts`: make a model from a table of counts."""

import time
from typing import Any

import click

import ri
from ri.cli.common import (
    PrintAs,
    force_option,
    memory_option,
    model_output_option,
    on_terminal,
    print_options,
    threads_option,
)
from ri.cli.method_options import given_method_from, given_options, option_files
from ri.cli.outputs import check_output, model_lock
from ri.cli.save_model import save_and_say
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

    total = int(matrix.sum())
    report = {"rows": len(words), "contexts": len(contexts), "total": total, "words": len(space)}
    remark = f"{len(words):,} words by {len(contexts):,} contexts, with counts that add up to {total:,}"
    with model_lock(output):
        save_and_say(space, output, report, [remark], start_time=start_time, force=force, print_as=print_as)
