"""Options and output that several commands share."""

import sys
from collections.abc import Callable
from typing import Any

import click

from ri._support.table import printable, to_json

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
threads_option = click.option("--threads", type=int, help="Threads to use.  [default: all]")
memory_option = click.option("--memory", metavar="SIZE", help="A budget such as 4GB.  [default: half of memory]")
force_option = click.option("--force", is_flag=True, help="Replace the output even if it is another kind of file.")
model_output_option = click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")


def k_option[Function: Callable[..., Any]](default: int) -> Callable[[Function], Function]:
    return click.option("-k", "--k", default=default, show_default=True, help="Rows to list.")


def stacked[Function: Callable[..., Any]](*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """One decorator that does what these would, written one below the other."""

    def apply(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def on_terminal() -> bool:
    """Whether standard error is a terminal, on which progress bars can be drawn."""
    return sys.stderr.isatty()


def say(message: str) -> None:
    """Print a remark on standard error, which keeps it apart from the result."""
    lines = [printable(line) for line in message.split("\n")]
    click.echo("\n".join(lines), err=True)


def show(result: Any, as_json: bool, text: str | None = None) -> None:
    """Print a result on standard output: as JSON, or else as `text` or its own table."""
    if as_json:
        click.echo(to_json(result))
    elif text:
        click.echo(text)
    else:
        click.echo(repr(result))
