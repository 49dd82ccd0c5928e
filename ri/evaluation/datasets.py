"""Reading test sets from files and folders.

A file's lines become a `sheet`. Then `kinds` tells what it holds, and `items` reads that.
"""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from ri._support.checks import check_choice
from ri._support.files import PathLike
from ri.corpus.delimited import Line
from ri.corpus.sources import files_at
from ri.evaluation.items import read_items
from ri.evaluation.kinds import KINDS, Item, guess_kind
from ri.evaluation.multiple_choice import has_toefl_layout, toefl_items
from ri.evaluation.sheet import NotATest, Sheet, parse_sheet, read_lines

ACCOMPANYING_FILE = re.compile(
    r"readme|licen[cs]e|copying|instructions|citation|notice|changelog|.*\.(md|pdf|html|ans)$", re.IGNORECASE
)


class Dataset(NamedTuple):
    """A test set."""

    path: str
    kind: str  # one of KINDS
    items: list[Item]


def _line_to_blame(sheet: Sheet, lines: list[Line]) -> Line:
    """The line for a message to quote: the first row of an unusual width, or else the first row."""
    unusual = (number for number, cells in sheet.rows if len(cells) != sheet.width)
    number = next(unusual, sheet.first_line)
    return number, dict(lines)[number]


def read_dataset(path: str, kind: str | None = None) -> Dataset:
    """The test set in a file. Without a kind, it is told from the content."""
    if kind is not None:
        check_choice("kind", kind, KINDS)
    lines = read_lines(path)
    if kind in (None, "choice") and has_toefl_layout(lines):
        return Dataset(path, "choice", toefl_items(path, lines))

    sheet = parse_sheet(path, lines)
    if kind is None:
        kind = guess_kind(sheet)
    if kind is None:
        number, line = _line_to_blame(sheet, lines)
        raise NotATest(
            f"{path}, line {number}: {line!r:.60} is not an item of a known kind of test; "
            f"if it is one of {', '.join(KINDS)}, say so with kind= (--kind)"
        )
    items = read_items(sheet, kind)
    if items is None:
        number, line = _line_to_blame(sheet, lines)
        raise sheet.error_at(number, f"expected {KINDS[kind]} for kind={kind!r}, not {line!r:.60}")
    return Dataset(path, kind, items)


def _test_files_at(path: str) -> list[str]:
    """In a folder, licences, instructions and the like are passed over. A file that is named itself never is."""
    files = [file for file in files_at(path) if file == path or not ACCOMPANYING_FILE.match(os.path.basename(file))]
    if not files:
        raise ValueError(f"{path} holds no test sets")
    return files


def read_datasets(paths: Iterable[PathLike], kind: str | None = None) -> list[Dataset]:
    """The test sets in some files and folders."""
    datasets = []
    for path in paths:
        for file in _test_files_at(os.fspath(path)):
            datasets.append(read_dataset(file, kind))
    return datasets
