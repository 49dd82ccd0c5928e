"""`ri geometry`: measure the shape of a space."""

import os
from typing import Any

import click
import numpy as np

import ri
from ri._support.files import suffixes
from ri.cli.common import PrintAs, force_option, on_terminal, print_options, say, show, threads_option
from ri.cli.corpus_options import corpus_from, corpus_options
from ri.cli.extras import MATPLOTLIB, check_installed
from ri.cli.outputs import check_output, write_derived_file
from ri.geometry.surveys import LARGEST_UNSAMPLED
from ri.space.space import Space


def _load_space_or_matrix(path: str) -> Space | np.ndarray:
    if suffixes(path).extension != ".npy":
        return ri.load(path)
    try:
        return np.load(path, mmap_mode="r")
    except ValueError, EOFError:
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
@print_options
def geometry(
    model: str,
    corpus: tuple[str, ...],
    report: str | None,
    force: bool,
    sample: int,
    seed: int,
    threads: int | None,
    print_as: PrintAs,
    **options: Any,
) -> None:
    """Measure the angles, dimension and structure of a model, or of a .npy matrix."""
    text = corpus_from(corpus, options) if corpus else None
    if report:
        check_installed(MATPLOTLIB)
        inputs = [model] if text is None else [model, *text._files]
        check_output(report, "a report", force=force, inputs=inputs)

    space = _load_space_or_matrix(model)
    sample_size = None if sample == 0 else sample
    survey = ri.geometry.survey(space, text, sample=sample_size, seed=seed, threads=threads, progress=on_terminal())
    show(survey, print_as, json=survey.summary())

    if report:
        page = ri.plot.report(survey, title=os.path.basename(model))
        write_derived_file(report, page.encode(), model=model)
        say(f"Wrote {report}")
