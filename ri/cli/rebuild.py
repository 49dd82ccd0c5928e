"""`ri rebuild`: make another model from a model's counts."""

import time
from typing import Any

import click

import ri
from ri._support.options import settings_text
from ri.cli.common import (
    PrintAs,
    force_option,
    memory_option,
    model_output_option,
    on_terminal,
    print_options,
    say,
    threads_option,
)
from ri.cli.method_options import changed_method, option_files, rebuild_options
from ri.cli.outputs import check_output, model_lock
from ri.cli.save_model import save_and_report
from ri.methods.update import count_method_of
from ri.space.space import Space


def _settings_of(space: Space) -> dict[str, Any]:
    method = space.method
    assert method is not None  # a space with counts has one
    return {"method": method.name, **method.settings()}


def _report_changes(original: Space, rebuilt: Space) -> None:
    before = _settings_of(original)
    after = _settings_of(rebuilt)
    changes = {name: value for name, value in after.items() if value != before.get(name)}
    if changes:
        say(f"Changed: {settings_text(changes)}")
    else:
        say("Changed: nothing")


@click.command()
@click.argument("model")
@model_output_option
@force_option
@rebuild_options
@threads_option
@memory_option
@print_options
def rebuild(
    model: str, output: str, force: bool, threads: int | None, memory: str | None, print_as: PrintAs, **options: Any
) -> None:
    """Make another weighting or reduction from a model's counts, without the text.

    An option that is not given keeps the model's value, except that there is no back-off unless it
    is asked for. Another --method starts from its own defaults, with the model's contexts and words.
    """
    start_time = time.perf_counter()
    check_output(output, "a model", force=force, inputs=option_files(options))
    with model_lock(output):  # before loading, as the output may be the model itself
        original = ri.load(model)
        method = changed_method(count_method_of(original), options)
        rebuilt = ri.rebuild(original, method, threads=threads, memory=memory, progress=on_terminal())
        save_and_report(rebuilt, output, start_time=start_time, force=force, print_as=print_as)
    if print_as == "text":
        _report_changes(original, rebuilt)
