"""Keeping the process sound when a standard stream is closed or full, or a signal ends it."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

SIGNAL_STATUS_OFFSET = 128  # a shell reports death by a signal as this plus the signal's number


def repair_standard_streams() -> None:
    """Open the null device for each closed stream, or the next file to be opened would take its number."""
    for name, mode in [("stdin", "r"), ("stdout", "w"), ("stderr", "w")]:
        if getattr(sys, name) is None:
            null_device = open(os.devnull, mode, encoding="utf-8")  # noqa: SIM115  # it stays open until exit
            setattr(sys, name, null_device)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding == "ascii":  # no locale was set
        sys.stdout.reconfigure(encoding="utf-8")


def drop_unwritable_output() -> None:
    """Discard output that cannot be flushed. Python would try again at exit, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        null_device = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null_device, sys.stdout.fileno())


def exit_status_for(signal_number: int) -> int:
    return SIGNAL_STATUS_OFFSET + signal_number


def _raise_system_exit(signal_number: int, frame: FrameType | None) -> NoReturn:
    raise SystemExit(exit_status_for(signal_number))


def _signals_to_catch() -> list[signal.Signals]:
    """Those that would end the process at once. One that is ignored, as under nohup, stays so."""
    if threading.current_thread() is not threading.main_thread():
        return []  # no other thread may set a handler
    return [number for number in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(number) == signal.SIG_DFL]


@contextmanager
def unwind_on_termination() -> Iterator[None]:
    """Let SIGTERM and SIGHUP unwind the stack, so that no temporary file stays."""
    caught = _signals_to_catch()
    for number in caught:
        signal.signal(number, _raise_system_exit)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
