"""Rows as CSV that is safe to open in a spreadsheet, and to print in a terminal."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from ri._support.json_output import to_json, to_jsonable
from ri._support.table import printable

# Some East Asian spreadsheets take the full-width signs too, and some skip white space before a sign.
FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
BETWEEN_TABS_AND_NEWLINES = re.compile(r"[^\t\n]+")


def _safe_text(text: str) -> str:
    """A spreadsheet would run a word such as =1+1, unless an apostrophe comes first."""
    if FORMULA_START.match(text):
        text = f"'{text}"
    if text.isprintable():
        return text
    return BETWEEN_TABS_AND_NEWLINES.sub(lambda match: printable(match[0]), text)


def _cell(value: Any) -> str | float | None:
    """A value as a number, as safe text, or as None if it is missing."""
    if isinstance(value, int):  # the commonest cells go first, as a corpus gives millions
        return value
    if isinstance(value, str):
        return _safe_text(value)
    if isinstance(value, float) and math.isinf(value):  # JSON has no word for it
        return _safe_text(str(value))
    value = to_jsonable(value)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, list):
        value = ", ".join(item if isinstance(item, str) else to_json(item) for item in value)
    elif isinstance(value, dict):
        value = to_json(value)
    return _safe_text(str(value))


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a header, and then each row as it comes. Numbers keep all their digits, and only text is quoted."""
    writer = csv.writer(file, quoting=csv.QUOTE_STRINGS, lineterminator="\n")
    writer.writerow(map(_safe_text, columns))
    writer.writerows(map(_cell, row) for row in rows)
