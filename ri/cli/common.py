"""Options and output that several commands share."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from ri._support.table import printable, to_json

F = TypeVar("F", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
threads_option = click.option("--threads", type=int, help="Threads to use.  [default: all]")
memory_option = click.option("--memory", metavar="SIZE", help="A budget such as 4GB.  [default: half of memory]")


def k_option(default: int) -> Callable[[F], F]:
    return click.option("-k", "--k", default=default, show_default=True, help="Rows to list.")


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def on_terminal() -> bool:
    return sys.stderr.isatty()


def run_settings(options: dict[str, Any]) -> dict[str, Any]:
    return {"threads": options["threads"], "memory": options["memory"], "progress": on_terminal()}


def say(message: str) -> None:
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


def show(result: Any, as_json: bool, text: str | None = None) -> None:
    """Print a result as JSON, or else as `text` or its own table."""
    click.echo(to_json(result) if as_json else text or repr(result))
