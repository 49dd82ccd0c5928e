"""`ri info`: describe a model."""

from dataclasses import asdict
from typing import Any

import click

import ri
from ri.cli.common import PrintAs, print_options, show
from ri.space.space import Space


def _description(space: Space) -> dict[str, Any]:
    """What --json and --csv print. Imported vectors have no totals and no method."""
    origin = space.origin
    totals = {} if origin.totals is None else asdict(origin.totals)
    method = None if space.method is None else space.method._record()
    return {
        "words": len(space),
        "dim": space.dim,
        **totals,
        "method": method,
        "tokenizer": origin.tokenizer.settings(),
        "losses": origin.losses,
    }


@click.command()
@click.argument("model")
@print_options
def info(model: str, print_as: PrintAs) -> None:
    """Describe a model."""
    space = ri.load(model)
    show(_description(space), print_as, text=repr(space))
