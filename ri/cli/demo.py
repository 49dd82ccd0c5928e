"""`ri demo`: a first space, from text that every user already has."""

import re
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click

import ri
from ri._support.table import Table
from ri.cli.common import PrintAs, force_option, on_terminal, print_options, say, show
from ri.cli.explore import server_options
from ri.cli.extras import EXPLORER_EXTRA, check_installed
from ri.cli.outputs import check_output, model_lock
from ri.space.space import Space
lazy from ri.explorer import serve  # the demo must work without the explorer extra

PACKAGES = ("numpy", "scipy")
SHOWN_WORDS = ("eigenvalues", "median", "fourier", "sine", "integer", "lowpass")
SHOWN_NEIGHBORS = 6
DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)
CODE_EXAMPLE = re.compile(r"^ *>>>.*?(?=\n *\n|\Z)", re.DOTALL | re.MULTILINE)  # from a prompt to a blank line


class _Pair(NamedTuple):
    word: str
    neighbor: str
    cosine: float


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


def _show_neighbors(space: Space, print_as: PrintAs) -> None:
    pairs = Table[_Pair](columns=_Pair._fields)
    lines = []
    for word in SHOWN_WORDS:
        if word in space:  # the text differs between versions of the packages
            nearest = space.neighbors(word, SHOWN_NEIGHBORS)
            pairs += [_Pair(word, neighbor.word, neighbor.cosine) for neighbor in nearest]
            lines.append(f"{word:12} {', '.join(neighbor.word for neighbor in nearest)}")
    show(pairs, print_as, text="\n".join(lines))


@click.command()
@click.option("-o", "--output", metavar="MODEL", help="Also save the space.")
@force_option
@click.option("--explore", is_flag=True, help="Then open it in the browser.")
@server_options
@print_options
def demo(output: str | None, force: bool, explore: bool, port: int | None, browser: bool, print_as: PrintAs) -> None:
    """Build a space from the docstrings of NumPy and SciPy, and show some neighbours."""
    if output:
        check_output(output, "a model", force=force)
    if explore:
        check_installed(EXPLORER_EXTRA)

    space = _build_space()
    _show_neighbors(space, print_as)
    if output:
        with model_lock(output):
            ri.save(space, output, overwrite=force)
    say("\nNow your own text:  ri build TEXTS -o my.ri  and then  ri neighbors my.ri WORD")

    if explore:
        corpus = ri.Corpus(list(docstrings()))
        serve({"demo": space}, corpus, port=port, browser=browser)
