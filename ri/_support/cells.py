"""Lines and cells as R, pandas and spreadsheets write them, for stop lists, test sets and tables of numbers.

Such a table has a row on each line, which sets it apart from a corpus, whose cells may hold whole texts.
"""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress

SPACES = " "  # as a delimiter, it stands for any run of spaces and tabs
UNQUOTED_CELL = re.compile(r"[^ \t]+")  # `str.split` would also cut at a no-break space, which a word may hold

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)  # with a point or a comma
MISSING = re.compile(r"|#?n/?a|<na>|[-+]?(nan|inf|infinity)|null|none|[-?.]+|#[a-z/0]+[!?]", re.IGNORECASE)
WORD_HEADING = re.compile(r"(stop[ _.-]?)?(word|term|token|lemma|vocab)s?|vocabulary", re.IGNORECASE)
SPREADSHEET_HINT = re.compile(r'"?sep=.?"?')  # a first line that tells Excel the delimiter

SAVE_AS_UTF8 = "save it as UTF-8 text, which a spreadsheet calls 'CSV UTF-8'"


def not_utf8_error(name: str, line_number: int) -> ValueError:
    """The error to raise. These files are small and have no option for an encoding, so the way out is to save anew."""
    return ValueError(f"{name}, line {line_number}: this is not UTF-8; {SAVE_AS_UTF8}")


def decoded(line: bytes) -> str:
    """A line in which any bytes that are not UTF-8 are kept, so that a reader can say which word has them."""
    return line.decode(errors="surrogateescape")


def text_lines(data: bytes, name: str) -> list[str]:
    """The lines of a small file, without their ends. `name` is for messages."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line_number = len(error.object[: error.start + 1].splitlines())
        raise not_utf8_error(name, line_number) from None
    if "\0" in text:  # UTF-16 can be valid UTF-8
        raise ValueError(f"{name}, line 1: this is UTF-16 or a binary file; {SAVE_AS_UTF8}")
    return re.split(r"\r\n|\r|\n", text)


def split_cells(line: str, delimiter: str) -> list[str]:
    """The cells of one line, without their quotation marks, their padding, or the empty ones at the end."""
    cells = [cell.strip(" \t") for cell in _split(line, delimiter)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _split(line: str, delimiter: str) -> list[str]:
    """A quotation mark in a cell is doubled or, by R's `write.table`, escaped. One that is neither is a letter."""
    if '"' in line:
        for escape in (None, "\\"):
            with suppress(csv.Error):
                reader = csv.reader([line], delimiter=delimiter, escapechar=escape, skipinitialspace=True, strict=True)
                return next(reader)
    if delimiter == SPACES:
        return UNQUOTED_CELL.findall(line)
    return line.split(delimiter)


def is_text(cell: str) -> bool:
    """Whether a cell is neither a number nor what stands for a missing one."""
    return not NUMBER.fullmatch(cell) and not MISSING.fullmatch(cell)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether cells number some rows or columns: from 0 as pandas does, or from 1 as R does."""
    if not cells or cells[0] not in ("0", "1"):
        return False
    return all(cell == str(number) for number, cell in enumerate(cells, int(cells[0])))
