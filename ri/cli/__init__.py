"""The `ri` command. Each command's module is imported only when it is needed."""

import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn

import click

import ri

COMMANDS = {
    "demo": "demo",
    "build": "build",
    "tokens": "build",
    "info": "query",
    "neighbors": "query",
    "similarity": "query",
    "analogy": "query",
    "contexts": "query",
    "explain": "query",
    "lines": "build",
    "geometry": "geometry",
    "filaments": "geometry",
    "plot": "geometry",
    "evaluate": "evaluate",
    "update": "update",
    "forget": "update",
    "merge": "update",
    "rebuild": "update",
    "compare": "update",
    "stability": "update",
    "export": "export",
    "explore": "explore",
}


def _message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; lower --memory, or use a smaller vocabulary"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror.lower()}" if error.filename else error.strerror
    return str(error)


def _mend_streams() -> None:
    """A closed standard stream becomes the null device, or the next file to be opened would take its number."""
    for name, mode in [("stdin", "r"), ("stdout", "w"), ("stderr", "w")]:
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding == "ascii":  # no locale was set
        sys.stdout.reconfigure(encoding="utf-8")


def _drop_unwritable_output() -> None:
    """Python would try to write it again at exit, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _exit_on(number: int, frame: Any) -> NoReturn:
    raise SystemExit(128 + number)


@contextmanager
def _tidy_exits() -> Iterator[None]:
    """Let SIGTERM and SIGHUP unwind the stack, so that no temporary file stays. One that is ignored stays so."""
    numbers = [signal.SIGTERM, signal.SIGHUP] if threading.current_thread() is threading.main_thread() else []
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, _exit_on)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _show_warning(message: Warning | str, *where: Any, **more: Any) -> None:
    from ri.cli.common import say

    say(f"Warning: {message}")


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        _mend_streams()
        with _tidy_exits(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            try:
                return super().main(*arguments, **options)
            except OSError as error:  # in printing --help or --version, which come before `invoke`
                _drop_unwritable_output()
                raise SystemExit(f"Error: {_message(error)}") from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("neighbours", "neighbors")
        return getattr(import_module(f"ri.cli.{COMMANDS[name]}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            _drop_unwritable_output()
            raise SystemExit(0) from None
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            raise SystemExit(130) from None
        except (ValueError, KeyError, OSError, ModuleNotFoundError, MemoryError) as error:
            from ri._support.table import printable

            _drop_unwritable_output()
            raise click.ClickException(printable(_message(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(ri.__version__, prog_name="ri")
def main() -> None:
    """Turn text into word spaces, query them, and measure their geometry.

    Start with `ri demo`. `ri COMMAND --help` describes a command.
    """
