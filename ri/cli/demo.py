"""`ri demo`: a first space, from text that every user already has."""

import re
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import click

import ri
from ri.cli.common import force_option, on_terminal, say
from ri.cli.explore import server_options
from ri.cli.outputs import check_output, model_lock
from ri.space.space import Space

PACKAGES = ("numpy", "scipy")
SHOWN_WORDS = ("eigenvalues", "median", "fourier", "sine", "integer", "lowpass")
SHOWN_NEIGHBORS = 6
DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)
CODE_EXAMPLE = re.compile(r"^ *>>>.*?(?=\n *\n|\Z)", re.DOTALL | re.MULTILINE)  # from a prompt to a blank line


def _source_files(package: str) -> Iterator[Path]:
    """The Python files of an installed package, other than its tests. The package is not imported."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent
    for path in sorted(folder.rglob("*.py")):
        if "tests" not in path.relative_to(folder).parts:
            yield path


def docstrings() -> Iterator[str]:
    """The distinct docstrings of NumPy and SciPy, without their code examples."""
    seen = set()
    for package in PACKAGES:
        for path in _source_files(package):
            for docstring in DOCSTRING.findall(path.read_text("utf-8")):
                if docstring not in seen:
                    seen.add(docstring)
                    yield CODE_EXAMPLE.sub("", docstring)


def _build_space() -> Space:
    start_time = time.perf_counter()
    space = ri.build(docstrings(), progress=on_terminal())
    seconds = time.perf_counter() - start_time
    totals = space.origin.totals
    assert totals is not None  # it was made from text
    say(
        f"Read {totals.tokens:,} words of NumPy's and SciPy's docstrings, and built a space of "
        f"{len(space):,} words in {seconds:.1f} s.\n"
    )
    return space


def _show_neighbors(space: Space) -> None:
    for word in SHOWN_WORDS:
        if word in space:  # the text differs between versions of the packages
            nearest = [neighbor.word for neighbor in space.neighbors(word, SHOWN_NEIGHBORS)]
            click.echo(f"{word:12} {', '.join(nearest)}")


@click.command()
@click.option("-o", "--output", metavar="MODEL", help="Also save the space.")
@force_option
@click.option("--explore", is_flag=True, help="Then open it in the browser.")
@server_options
def demo(output: str | None, force: bool, explore: bool, port: int | None, browser: bool) -> None:
    """Build a space from the docstrings of NumPy and SciPy, and show some neighbours."""
    if output:
        check_output(output, "a model", force=force)
    if explore:
        from ri.explorer import serve  # now, so that a missing extra shows before the build

    space = _build_space()
    _show_neighbors(space)
    if output:
        with model_lock(output):
            ri.save(space, output, overwrite=force)
    say("\nNow your own text:  ri build TEXTS -o my.ri  and then  ri neighbors my.ri WORD")

    if explore:
        corpus = ri.Corpus(list(docstrings()))
        serve({"demo": space}, corpus, port=port, browser=browser)
