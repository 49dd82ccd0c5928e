"""The manual's Python examples run, and its commands and links exist."""

import doctest
import re
import shlex

import click
import pytest
from helpers import ROOT

import ri
from ri.cli import main

PAGES = [ROOT / "README.md", ROOT / "bench/README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples(page, request, tmp_path, monkeypatch, text_file):
    """A page that reads school.txt.xz or sotu.csv.xz shows real output. The others may read texts.txt."""
    text = page.read_text("utf-8").replace("```", "")
    if '"school.txt.xz"' in text:
        data = request.getfixturevalue("shared") / "data"
        (tmp_path / "school.txt.xz").symlink_to(data / "corpora/school.txt.xz")
        (tmp_path / "SimLex-999.txt").symlink_to(data / "eval/simlex999/SimLex-999.txt")
    if '"sotu.csv.xz"' in text:
        (tmp_path / "sotu.csv.xz").symlink_to(request.getfixturevalue("shared") / "data/corpora/sotu.csv.xz")
    (tmp_path / "texts.txt").symlink_to(text_file)
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {"ri": ri}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=OPTIONS).run(examples).failed == 0


def test_commands_parse():
    lines = [line for page in PAGES for line in re.findall(r"^    ri (\w.*)", page.read_text("utf-8"), re.MULTILINE)]
    assert len(lines) > 20
    for name, *arguments in (shlex.split(line, comments=True) for line in lines):
        assert main.get_command(click.Context(main), name).make_context(name, arguments).params


def test_the_files_that_the_architecture_names_exist():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = re.findall(r"`(\w+/[\w/]+\.(?:py|pyx|pxd|pxi))`", page)
    assert len(paths) > 20
    folders = [ROOT, ROOT / "ri", ROOT / "ri/_native"]
    assert [path for path in paths if not any((folder / path).exists() for folder in folders)] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
