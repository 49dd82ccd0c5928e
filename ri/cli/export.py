"""The command that writes vectors for other programs."""

from typing import Any

import click

import ri
from ri.cli.common import on_terminal, say, threads_option
from ri.cli.outputs import check_not_an_input, force_option
from ri.io.export import FORMATS, format_for
from ri.io.file_types import labels_path


@click.command()
@click.argument("model")
@click.argument("file", required=False)
@click.option("-o", "--output", metavar="FILE", help="The same as FILE.")
@click.option("--format", type=click.Choice(FORMATS), help="[default: by extension, or word2vec]")
@click.option("--dim", type=int, help="Reduce the space to this many dimensions first.")
@click.option("--limit", type=int, help="Write only this many of the most frequent words.")
@click.option("--spaces", metavar="MARK", help="What to write for white space inside a word.")
@force_option
@threads_option
def export(model: str, file: str | None, output: str | None, force: bool, **options: Any) -> None:
    """Write a model's vectors to FILE, for gensim, fastText, NumPy or the TensorFlow projector."""
    if not (path := output or file) or (output and file):
        raise click.UsageError("name one file to write")
    check_not_an_input(path, [model])
    if format_for(path, options["format"]) == "projector":
        check_not_an_input(labels_path(path), [model])
    ri.export(ri.load(model), path, overwrite=force, progress=on_terminal(), **options)
    say(f"Wrote {path}")
