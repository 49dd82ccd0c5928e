"""Options and output that several commands share."""

import sys
from collections.abc import Callable
from typing import Any, Literal

import click

from ri._support.csv_output import write_csv
from ri._support.json_output import to_json
from ri._support.results import Result, table_of
from ri._support.table import printable

type PrintAs = Literal["text", "json", "csv"]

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


def _chosen_form(ctx: click.Context, option: click.Parameter, flags: tuple[PrintAs, ...]) -> PrintAs:
    if len(set(flags)) > 1:
        raise click.UsageError("give --json or --csv, not both")
    return flags[0] if flags else "text"


# Both flags add to one parameter, so that one callback sees them together.
print_options = stacked(
    click.option("--json", "print_as", flag_value="json", multiple=True, callback=_chosen_form, help="Print JSON."),
    click.option("--csv", "print_as", flag_value="csv", multiple=True, callback=_chosen_form, help="Print CSV."),
)


def on_terminal() -> bool:
    """Whether standard error is a terminal, on which progress bars can be drawn."""
    return sys.stderr.isatty()


def say(message: str) -> None:
    """Print a remark on standard error, which keeps it apart from the result."""
    lines = [printable(line) for line in message.split("\n")]
    click.echo("\n".join(lines), err=True)


def show(result: Result, print_as: PrintAs, *, text: str | None = None, json: Any = None) -> None:
    """Print a result on standard output. `text` and `json` take the place of its own text and its own JSON."""
    if print_as == "csv":
        table = table_of(result)
        write_csv(sys.stdout, table.columns, table)
    elif print_as == "json":
        click.echo(to_json(result if json is None else json))
    else:
        click.echo(text or repr(result))
