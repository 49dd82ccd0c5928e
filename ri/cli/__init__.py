"""The `ri` command. Each command's module is imported only when it is needed."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

import ri

COMMANDS = {
    "demo": "demo",
    "build": "making",
    "tokens": "making",
    "info": "asking",
    "neighbors": "asking",
    "similarity": "asking",
    "analogy": "asking",
    "contexts": "asking",
    "explain": "asking",
    "lines": "making",
    "geometry": "measuring",
    "filaments": "measuring",
    "plot": "measuring",
    "evaluate": "scoring",
    "update": "growing",
    "forget": "growing",
    "merge": "growing",
    "rebuild": "growing",
    "compare": "growing",
    "stability": "growing",
    "export": "exporting",
    "explore": "exploring",
}


def _message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; lower --memory, or use a smaller vocabulary"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror.lower()}" if error.filename else error.strerror
    return str(error)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("neighbours", "neighbors")
        return getattr(import_module(f"ri.cli.{COMMANDS[name]}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding == "ascii":  # no locale was set
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(0) from None
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            raise SystemExit(130) from None
        except (ValueError, KeyError, OSError, ModuleNotFoundError, MemoryError) as error:
            from ri._support.table import printable

            raise click.ClickException(printable(_message(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(ri.__version__, prog_name="ri")
def main() -> None:
    """Turn text into word spaces, query them, and measure their geometry.

    Start with `ri demo`. `ri COMMAND --help` describes a command.
    """
