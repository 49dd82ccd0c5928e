"""Guarding the files that commands write, and summing up a model that was saved."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import click

import ri
from ri._native.common import cpu
from ri._support.atomic_files import file_lock
from ri._support.memory import size_text
from ri.cli.common import say, show
from ri.corpus.sources import STANDARD_INPUT
from ri.io.file_types import check_replaceable
from ri.space.space import Space

force_option = click.option("--force", is_flag=True, help="Replace the output even if it is another kind of file.")


def _is_read_from(output: os.stat_result, path: str) -> bool:
    try:
        source = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else os.stat(path)
    except OSError:  # a missing input is reported when it is read
        return False
    return os.path.samestat(output, source)


def check_not_an_input(output: str, inputs: Iterable[str]) -> None:
    """Not even --force replaces what the command reads."""
    if os.path.isfile(output):
        status = os.stat(output)
        if any(_is_read_from(status, path) for path in inputs):
            raise ValueError(f"{output} is also an input, and would be lost; choose another name for the output")


def check_output(output: str, kind: str, force: bool, inputs: Iterable[str] = ()) -> None:
    """Refuse an output before any work is done for it."""
    check_not_an_input(output, inputs)
    check_replaceable(output, kind, force)


def locked(model: str) -> AbstractContextManager[None]:
    return file_lock(model, lambda: say(f"Waiting for another command to finish with {model}."))


def save_and_sum_up(space: Space, output: str, began: float, options: dict[str, Any]) -> None:
    ri.save(space, output, overwrite=options["force"])
    totals, seconds, size = space.origin.totals, time.perf_counter() - began, os.path.getsize(output)
    assert totals is not None
    if options["as_json"]:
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
