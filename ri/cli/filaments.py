"""`ri filaments`: show how a word's neighbours hang together."""

import click

import ri
from ri.cli.common import PrintAs, print_options, show


@click.command()
@click.argument("model")
@click.argument("word")
@click.option("--to", metavar="WORD", help="Show the chain of neighbours that leads to this word instead.")
@click.option("--uses", is_flag=True, help="Sum up the branches of a deep tree, to show the lesser uses too.")
@click.option("-k", "--k", type=int, help="Neighbours to take.  [default: 50; 2000 with --uses; 10 with --to]")
@print_options
def filaments(model: str, word: str, to: str | None, uses: bool, k: int | None, print_as: PrintAs) -> None:
    """Show a word's neighbours as a tree, whose branches are its uses."""
    if uses and to is not None:
        raise click.UsageError("give --uses or --to, not both")
    space = ri.load(model)
    k_if_given = () if k is None else (k,)  # each function has a default of its own
    if uses:
        show(ri.geometry.uses(space, word, *k_if_given), print_as)
    elif to is not None:
        show(ri.geometry.chain(space, word, to, *k_if_given), print_as)
    else:
        tree = ri.geometry.filaments(space, word, *k_if_given)
        record = {"word": tree.word, "nodes": tree.nodes, "branches": tree.branches}
        show(tree, print_as, json=record)
