"""`ri compare`: find the words whose use differs between two models."""

import click

import ri
from ri.cli.common import PrintAs, k_option, print_options, show, threads_option
from ri.studies.comparison import MIN_EFFECT


@click.command()
@click.argument("a")
@click.argument("b")
@k_option(20)
@click.option("--min-count", default=20, show_default=True, help="Occurrences that a word needs in both.")
@click.option("--min-effect", default=MIN_EFFECT, show_default=True, help="The smallest effect to list.")
@threads_option
@print_options
def compare(a: str, b: str, k: int, min_count: int, min_effect: float, threads: int | None, print_as: PrintAs) -> None:
    """List the words that two models use differently."""
    changes = ri.compare(ri.load(a), ri.load(b), k, min_count=min_count, min_effect=min_effect, threads=threads)
    show(changes, print_as)
