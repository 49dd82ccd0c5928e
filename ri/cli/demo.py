"""A first space, from text that every user already has."""

import re
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import click

import ri
from ri.cli.common import on_terminal, say
from ri.cli.explore import server_options
from ri.cli.outputs import check_output, force_option, locked

WORDS = ("eigenvalues", "median", "fourier", "sine", "integer", "lowpass")
DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)
EXAMPLE = re.compile(r"^ *>>>.*?(?=\n *\n|\Z)", re.DOTALL | re.MULTILINE)


def docstrings() -> Iterator[str]:
    """The distinct docstrings of NumPy and SciPy, without their code examples."""
    seen = set()
    for package in ("numpy", "scipy"):
        spec = find_spec(package)
        assert spec is not None and spec.origin is not None
        folder = Path(spec.origin).parent
        for path in sorted(folder.rglob("*.py")):
            if "tests" not in path.relative_to(folder).parts:
                for text in DOCSTRING.findall(path.read_text("utf-8")):
                    if text not in seen:
                        seen.add(text)
                        yield EXAMPLE.sub("", text)


@click.command()
@click.option("-o", "--output", metavar="MODEL", help="Also save the space.")
@force_option
@click.option("--explore", is_flag=True, help="Then open it in the browser.")
@server_options
def demo(output: str | None, force: bool, explore: bool, port: int | None, browser: bool) -> None:
    """Build a space from the docstrings of NumPy and SciPy, and show some neighbours."""
    if output:
        check_output(output, "a model", force)
    if explore:
        from ri.explorer import serve
    began = time.perf_counter()
    space = ri.build(docstrings(), progress=on_terminal())
    assert space.origin.totals is not None
    say(
        f"Read {space.origin.totals.tokens:,} words of NumPy's and SciPy's docstrings, and built a space of "
        f"{len(space):,} words in {time.perf_counter() - began:.1f} s.\n"
    )
    for word in filter(space.__contains__, WORDS):
        click.echo(f"{word:12} {', '.join(neighbor.word for neighbor in space.neighbors(word, 6))}")
    if output:
        with locked(output):
            ri.save(space, output, overwrite=force)
    say("\nNow your own text:  ri build TEXTS -o my.ri  and then  ri neighbors my.ri WORD")
    if explore:
        serve({"demo": space}, ri.Corpus(list(docstrings())), port=port, browser=browser)
