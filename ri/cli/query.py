"""The commands that ask a model about words: neighbors, similarity, contexts, explain and analogy."""

import click

import ri
from ri.cli.common import PrintAs, k_option, print_options, show, threads_option


@click.command()
@click.argument("model")
@click.argument("word")
@k_option(10)
@threads_option
@print_options
def neighbors(model: str, word: str, k: int, threads: int | None, print_as: PrintAs) -> None:
    """List the words nearest to a word."""
    space = ri.load(model)
    show(space.neighbors(word, k, threads=threads), print_as)


@click.command()
@click.argument("model")
@click.argument("a")
@click.argument("b")
@print_options
def similarity(model: str, a: str, b: str, print_as: PrintAs) -> None:
    """Give the cosine and the angle between two words."""
    space = ri.load(model)
    cosine = space.similarity(a, b)
    angle = space.angle(a, b)
    show({"cosine": cosine, "angle": angle}, print_as, text=f"cosine {cosine:.4f}, angle {angle:.1f} degrees")


@click.command()
@click.argument("model")
@click.argument("word")
@k_option(10)
@click.option("--relation", help="Only one kind, such as before, after, wide, -1 or obj-of.")
@print_options
def contexts(model: str, word: str, k: int, relation: str | None, print_as: PrintAs) -> None:
    """List what a word typically occurs with."""
    space = ri.load(model)
    show(space.contexts(word, k, relation=relation), print_as)


@click.command()
@click.argument("model")
@click.argument("a")
@click.argument("b")
@k_option(10)
@print_options
def explain(model: str, a: str, b: str, k: int, print_as: PrintAs) -> None:
    """Show the shared contexts that make the cosine of two words."""
    space = ri.load(model)
    show(space.explain(a, b, k), print_as)


@click.command()
@click.argument("model")
@click.argument("a")
@click.argument("b")
@click.argument("c")
@k_option(5)
@click.option("--rule", type=click.Choice(["add", "mul"]), default="add", help="3CosAdd or 3CosMul.")
@threads_option
@print_options
def analogy(model: str, a: str, b: str, c: str, k: int, rule: str, threads: int | None, print_as: PrintAs) -> None:
    """A is to B as C is to what?"""
    space = ri.load(model)
    show(space.analogy(a, b, c, k, rule=rule, threads=threads), print_as)
