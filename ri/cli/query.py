"""The commands that ask a model about words: neighbors, similarity, contexts, explain and analogy."""

import click

import ri
from ri.cli.common import json_option, k_option, show, threads_option


@click.command()
@click.argument("model")
@click.argument("word")
@k_option(10)
@threads_option
@json_option
def neighbors(model: str, word: str, k: int, threads: int | None, as_json: bool) -> None:
    """List the words nearest to a word."""
    space = ri.load(model)
    show(space.neighbors(word, k, threads=threads), as_json)


@click.command()
@click.argument("model")
@click.argument("a")
@click.argument("b")
@json_option
def similarity(model: str, a: str, b: str, as_json: bool) -> None:
    """Give the cosine and the angle between two words."""
    space = ri.load(model)
    cosine = space.similarity(a, b)
    angle = space.angle(a, b)
    show({"cosine": cosine, "angle": angle}, as_json, text=f"cosine {cosine:.4f}, angle {angle:.1f} degrees")


@click.command()
@click.argument("model")
@click.argument("word")
@k_option(10)
@click.option("--relation", help="Only one kind, such as before, after, wide, -1 or obj-of.")
@json_option
def contexts(model: str, word: str, k: int, relation: str | None, as_json: bool) -> None:
    """List what a word typically occurs with."""
    space = ri.load(model)
    show(space.contexts(word, k, relation=relation), as_json)


@click.command()
@click.argument("model")
@click.argument("a")
@click.argument("b")
@k_option(10)
@json_option
def explain(model: str, a: str, b: str, k: int, as_json: bool) -> None:
    """Show the shared contexts that make the cosine of two words."""
    space = ri.load(model)
    show(space.explain(a, b, k), as_json)


@click.command()
@click.argument("model")
@click.argument("a")
@click.argument("b")
@click.argument("c")
@k_option(5)
@click.option("--rule", type=click.Choice(["add", "mul"]), default="add", help="3CosAdd or 3CosMul.")
@threads_option
@json_option
def analogy(model: str, a: str, b: str, c: str, k: int, rule: str, threads: int | None, as_json: bool) -> None:
    """A is to B as C is to what?"""
    space = ri.load(model)
    show(space.analogy(a, b, c, k, rule=rule, threads=threads), as_json)
