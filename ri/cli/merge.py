"""`ri merge`: join models."""

import time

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
from ri.cli.outputs import check_output, model_lock
from ri.cli.save_model import save_and_report


@click.command()
@click.argument("models", nargs=-1, required=True)
@model_output_option
@force_option
@threads_option
@memory_option
@print_options
def merge(
    models: tuple[str, ...], output: str, force: bool, threads: int | None, memory: str | None, print_as: PrintAs
) -> None:
    """Join models that have the same settings."""
    start_time = time.perf_counter()
    check_output(output, "a model", force=force)
    with model_lock(output):  # before loading, as the output may be one of the models
        merged = ri.merge(map(ri.load, models), threads=threads, memory=memory, progress=on_terminal())
        save_and_report(merged, output, start_time=start_time, force=force, print_as=print_as)
