"""Guarding the files that commands write: none may replace an input, another kind of file, or a change in progress."""

import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager

from ri._support.atomic_files import atomic_write, file_lock, permissions_from
from ri.cli.common import say
from ri.corpus.sources import STANDARD_INPUT
from ri.io.file_types import check_replaceable


def _is_same_file(output_status: os.stat_result, input_path: str) -> bool:
    try:
        input_status = os.fstat(sys.stdin.fileno()) if input_path == STANDARD_INPUT else os.stat(input_path)
    except OSError:  # a missing input is reported when it is read
        return False
    return os.path.samestat(output_status, input_status)


def check_not_an_input(output: str, inputs: Iterable[str]) -> None:
    """Refuse an output that the command also reads. Not even --force allows that."""
    if not os.path.isfile(output):
        return
    output_status = os.stat(output)
    if any(_is_same_file(output_status, path) for path in inputs):
        raise ValueError(f"{output} is also an input, and would be lost; choose another name for the output")


def check_output(output: str, kind: str, *, force: bool, inputs: Iterable[str] = ()) -> None:
    """Refuse an output before any work is done for it. `kind` is a key of `ri.io.file_types.KINDS`."""
    check_not_an_input(output, inputs)
    check_replaceable(output, kind, force)


def model_lock(model: str) -> AbstractContextManager[None]:
    """Keep other commands from rewriting a model file, after waiting for any that is at it."""
    return file_lock(model, on_wait=lambda: say(f"Waiting for another command to finish with {model}."))


def write_derived_file(output: str, content: bytes, *, model: str) -> None:
    """Write a picture or a report, which is as private as the model that it shows."""
    permissions = permissions_from(os.path.expanduser(model))
    with atomic_write(output, permissions) as file:
        file.write(content)
