"""The `ri` command: it finds a subcommand, and turns whatever goes wrong in it into one plain line.

A subcommand's module is imported only when it is needed, so that a query starts quickly.
"""

import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import click

import ri
from ri.cli.process import drop_unwritable_output, exit_status_for, repair_standard_streams, unwind_on_termination
lazy from ri._support.table import printable
lazy from ri.cli.common import say

# Each command with the module of ri.cli that defines it, in the order of `ri --help`.
COMMANDS = {
    "demo": "demo",
    "build": "build",
    "from-counts": "from_counts",
    "tokens": "corpus",
    "phrases": "phrases",
    "info": "info",
    "neighbors": "query",
    "similarity": "query",
    "analogy": "query",
    "contexts": "query",
    "explain": "query",
    "lines": "corpus",
    "geometry": "geometry",
    "filaments": "filaments",
    "plot": "plot",
    "evaluate": "evaluate",
    "update": "update",
    "forget": "update",
    "merge": "merge",
    "rebuild": "rebuild",
    "compare": "compare",
    "stability": "stability",
    "export": "export",
    "explore": "explore",
}
ALIASES = {"neighbours": "neighbors"}

# What the user can put right, though of KeyErrors only UnknownWord. Anything else is a bug, and keeps its traceback.
USER_ERRORS = (ValueError, KeyError, OSError, ModuleNotFoundError, MemoryError)


def _error_message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; lower --memory, or use a smaller vocabulary"
    if isinstance(error, OSError) and error.strerror:
        if error.filename:
            return f"{error.filename}: {error.strerror.lower()}"
        return error.strerror
    return str(error)


def _show_warning(message: Warning | str, *args: Any, **kwargs: Any) -> None:
    """Stands in for `warnings.showwarning`, whose file name and line of source mean nothing to a user."""
    say(f"Warning: {message}")


class _MainGroup(click.Group):
    """A group that imports its commands on demand, and reports their failures."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in COMMANDS:
            return None
        module = import_module(f"ri.cli.{COMMANDS[name]}")
        return getattr(module, name.replace("-", "_"))

    def main(self, *args: Any, **kwargs: Any) -> Any:
        repair_standard_streams()
        with unwind_on_termination(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            try:
                return super().main(*args, **kwargs)
            except OSError as error:  # in printing --help or --version, which come before `invoke`
                drop_unwritable_output()
                raise SystemExit(f"Error: {_error_message(error)}") from None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # so that a failure to write is caught here
            return result
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            drop_unwritable_output()
            raise SystemExit(0) from None
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            raise SystemExit(exit_status_for(signal.SIGINT)) from None
        except USER_ERRORS as error:
            if isinstance(error, KeyError) and not isinstance(error, ri.UnknownWord):
                raise
            drop_unwritable_output()
            raise click.ClickException(printable(_error_message(error))) from error


@click.group(cls=_MainGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(ri.__version__, prog_name="ri")
def main() -> None:
    """Turn text into word spaces, query them, and measure their geometry.

    Start with `ri demo`. `ri COMMAND --help` describes a command.
    """
