"""`ri build`: make a model from text."""

import time
from contextlib import nullcontext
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
from ri.cli.corpus_options import corpus_from, corpus_options
from ri.cli.method_options import method_from, method_options, option_files
from ri.cli.outputs import check_output, model_lock
from ri.cli.save_model import save_and_report
from ri.methods.dask_build import connect


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@model_output_option
@force_option
@method_options
@corpus_options
@threads_option
@memory_option
@click.option("--scheduler", metavar="ADDRESS", help="Count on the workers of this Dask scheduler.")
@print_options
def build(
    corpus: tuple[str, ...],
    output: str,
    force: bool,
    threads: int | None,
    memory: str | None,
    scheduler: str | None,
    print_as: PrintAs,
    **options: Any,
) -> None:
    """Build a word space from files, folders, patterns, or - for standard input."""
    start_time = time.perf_counter()
    method = method_from(options)
    text = corpus_from(corpus, options)
    check_output(output, "a model", force=force, inputs=[*text._files, *option_files(options)])

    connection = connect(scheduler) if scheduler else nullcontext()
    with connection as client:
        space = ri.build(text, method, client=client, threads=threads, memory=memory, progress=on_terminal())
    with model_lock(output):
        save_and_report(space, output, start_time=start_time, force=force, print_as=print_as)
