"""Commands that measure and draw a space."""

import os
from pathlib import Path
from typing import Any

import click
import numpy as np

import ri
from ri._support.atomic_files import atomic_write, permissions_from
from ri._support.files import suffixes
from ri.cli.common import json_option, k_option, on_terminal, say, show, threads_option
from ri.cli.method_options import corpus_from, corpus_options
from ri.cli.outputs import check_output, force_option
from ri.geometry.surveys import LARGEST_UNSAMPLED


def _matrix(path: str) -> np.ndarray:
    try:
        return np.load(path, mmap_mode="r")
    except (ValueError, EOFError):
        raise ValueError(f"{path} is not a whole .npy matrix of numbers; save it again with numpy.save") from None


@click.command()
@click.argument("model")
@click.option("--corpus", multiple=True, help="The model's corpus, to add the shuffled baseline.")
@click.option("--report", metavar="PAGE.html", help="Also write a page with the figures.")
@force_option
@click.option("--sample", default=LARGEST_UNSAMPLED, show_default=True, help="Most words to measure; 0 for all.")
@click.option("--seed", default=0, type=click.IntRange(0), help="Of the sample and the shuffle.")
@corpus_options
@threads_option
@json_option
def geometry(model: str, corpus: tuple[str, ...], report: str | None, as_json: bool, **options: Any) -> None:
    """Measure the angles, dimension and structure of a model, or of a .npy matrix."""
    text = corpus_from(corpus, options) if corpus else None
    if report:
        check_output(report, "a report", options["force"], [model, *(text.paths if text else [])])
        draw = ri.plot.report
    space = _matrix(model) if suffixes(model)[0] == ".npy" else ri.load(model)
    settings = {"sample": options["sample"] or None, "seed": options["seed"], "threads": options["threads"]}
    survey = ri.geometry.survey(space, text, progress=on_terminal(), **settings)
    show(survey.summary(), as_json, repr(survey))
    if report:
        with atomic_write(report, permissions_from(os.path.expanduser(model))) as file:
            file.write(draw(survey, os.path.basename(model)).encode())
        say(f"Wrote {report}")


@click.command()
@click.argument("model")
@click.argument("word")
@click.option("--to", metavar="WORD", help="Show the chain of neighbours that leads to this word instead.")
@click.option("--uses", is_flag=True, help="Sum up the branches of a deep tree, to show the lesser uses too.")
@click.option("-k", "--k", type=int, help="Neighbours to take.  [default: 50; 2000 with --uses; 10 with --to]")
@json_option
def filaments(model: str, word: str, to: str | None, uses: bool, k: int | None, as_json: bool) -> None:
    """Show a word's neighbours as a tree, whose branches are its uses."""
    if uses and to is not None:
        raise click.UsageError("give --uses or --to, not both")
    space, size = ri.load(model), () if k is None else (k,)
    if uses:
        show(ri.geometry.uses(space, word, *size), as_json)
    elif to is not None:
        show(ri.geometry.chain(space, word, to, *size), as_json)
    else:
        tree = ri.geometry.filaments(space, word, *size)
        show({"word": tree.word, "nodes": tree.nodes, "branches": tree.branches}, as_json, repr(tree))


@click.command()
@click.argument("model")
@click.argument("words", nargs=-1)
@click.option("-o", "--output", required=True, metavar="FILE", help="A .png, .svg or .pdf file.")
@click.option("--words", "listed", metavar="FILE", help="Read the words from a file, one a line.")
@click.option("--method", type=click.Choice(["tsne", "pca"]), default="tsne", show_default=True)
@k_option(40)
@force_option
def plot(model: str, words: tuple[str, ...], output: str, listed: str | None, method: str, k: int, force: bool) -> None:
    """Draw a map of some words, or of one word and its neighbours."""
    from ri.plot.maps import map_figure
    from ri.plot.style import rendered

    if (format := suffixes(output)[0][1:]) not in ("png", "svg", "pdf"):
        raise ValueError(f"cannot tell what to write to {output}; end its name in .png, .svg or .pdf")
    check_output(output, "a picture", force, [model, listed] if listed else [model])
    lines = Path(listed).read_text("utf-8-sig").splitlines() if listed else []
    figure = map_figure(ri.load(model), [*words, *filter(None, map(str.strip, lines))], k, method)
    with atomic_write(output, permissions_from(os.path.expanduser(model))) as file:
        file.write(rendered(figure, format))
