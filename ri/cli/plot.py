"""`ri plot`: draw a map of words."""

from pathlib import Path

import click

import ri
from ri._support.files import suffixes
from ri.cli.common import force_option, k_option
from ri.cli.extras import MATPLOTLIB, PLOT_EXTRA, check_installed
from ri.cli.outputs import check_output, write_derived_file
lazy from ri.plot.maps import map_figure  # `ri --help` must work without the plot extra
lazy from ri.plot.style import rendered

PICTURE_FORMATS = ("png", "svg", "pdf")


def _picture_format(path: str) -> str:
    format = suffixes(path).extension[1:]
    if format not in PICTURE_FORMATS:
        raise ValueError(f"cannot tell what to write to {path}; end its name in .png, .svg or .pdf")
    return format


def _read_words(path: str) -> list[str]:
    """The words of a file that has one on each line."""
    lines = Path(path).read_text("utf-8-sig").splitlines()
    return [line.strip() for line in lines if line.strip()]


@click.command()
@click.argument("model")
@click.argument("words", nargs=-1)
@click.option("-o", "--output", required=True, metavar="FILE", help="A .png, .svg or .pdf file.")
@click.option("--words", "word_file", metavar="FILE", help="Read the words from a file, one a line.")
@click.option("--method", type=click.Choice(["tsne", "pca"]), default="tsne", show_default=True)
@k_option(40)
@force_option
def plot(
    model: str, words: tuple[str, ...], output: str, word_file: str | None, method: str, k: int, force: bool
) -> None:
    """Draw a map of some words, or of one word and its neighbours."""
    check_installed(PLOT_EXTRA if method == "tsne" else MATPLOTLIB)
    format = _picture_format(output)
    inputs = [model, word_file] if word_file else [model]
    check_output(output, "a picture", force=force, inputs=inputs)

    all_words = list(words)
    if word_file:
        all_words += _read_words(word_file)
    figure = map_figure(ri.load(model), all_words, k, method)
    write_derived_file(output, rendered(figure, format), model=model)
