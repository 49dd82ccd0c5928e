"""`ri export`: write a model's vectors for other programs."""

import click

import ri
from ri.cli.common import force_option, on_terminal, say, threads_option
from ri.cli.outputs import check_not_an_input
from ri.io.export import FORMATS, format_for
from ri.io.file_types import labels_path


def _destination(file: str | None, output: str | None) -> str:
    """The file that was named either as an argument or with -o."""
    if file and not output:
        return file
    if output and not file:
        return output
    raise click.UsageError("name one file to write")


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
def export(
    model: str,
    file: str | None,
    output: str | None,
    format: str | None,
    dim: int | None,
    limit: int | None,
    spaces: str | None,
    force: bool,
    threads: int | None,
) -> None:
    """Write a model's vectors to FILE, for gensim, fastText, NumPy or the TensorFlow projector."""
    path = _destination(file, output)
    check_not_an_input(path, [model])
    if FORMATS[format_for(path, format)].has_labels_file:
        check_not_an_input(labels_path(path), [model])
    ri.export(
        ri.load(model),
        path,
        format,
        dim=dim,
        limit=limit,
        spaces=spaces,
        overwrite=force,
        threads=threads,
        progress=on_terminal(),
    )
    say(f"Wrote {path}")
