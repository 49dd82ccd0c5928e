"""A test file as rows and columns, whatever its delimiter, comments, title and header."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ri.corpus.plain_text import decoded_lines, utf8_chunks
from ri.corpus.sources import Source

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
HEADING = re.compile(
    r"(word|term|lemma|option|choice|distractor)s?[ _]?[\da-e]?|category|class|relation|concept|relatum|"
    r"question|stem|target|answer|correct|key|score|w\d|headwords?|entry|synonyms|related([ _]words)?",
    re.IGNORECASE,
)
MOST_TITLE_ROWS = 6

Row = tuple[int, list[str]]  # a line number and its cells


class NotATest(ValueError):
    """A file whose layout is that of no known test set."""


def lines_of(path: str) -> list[tuple[int, str]]:
    with Source(path).open() as file:
        lines = enumerate(decoded_lines(utf8_chunks(file, path, "utf-8"), path), 1)
        return [(number, line.rstrip()) for number, line in lines if line.strip(" \t\r\n,;")]


def _split(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return line.split()
    cells = line.split(delimiter)
    if '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _delimiter(lines: list[str]) -> str | None:
    for delimiter in "\t|;,":
        if sum(delimiter in line for line in lines) > len(lines) / 2:
            spaced = delimiter == "," and all(re.fullmatch(r"[^,]+ [-+]?\d+(,\d+)?", line) for line in lines[1:])
            return None if spaced else delimiter
    return None


@dataclass
class Sheet:
    path: str
    delimiter: str | None
    header: list[str]  # in lower case; empty if there is none
    rows: list[Row]
    sections: dict[int, str]  # by the line that opens each, as in ": capitals"

    @cached_property
    def width(self) -> int:
        return Counter(len(cells) for _, cells in self.rows).most_common(1)[0][0]

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows if index < len(cells) and cells[index]]

    def is_numeric(self, index: int) -> bool:
        values = self.column(index)[:200]
        return sum(bool(NUMBER.fullmatch(value)) for value in values) > len(values) / 2

    def named(self, pattern: str) -> int | None:
        """The first column whose heading matches."""
        return next((i for i, name in enumerate(self.header) if re.search(pattern, name)), None)

    def fault(self, line: int, problem: str) -> ValueError:
        return ValueError(f"{self.path}, line {line}: {problem}")


def read_sheet(path: str, lines: list[tuple[int, str]]) -> Sheet:
    lines = [(number, line) for number, line in lines if not line.lstrip('" ').startswith("#")]
    sections = {number: line.strip(": \t,;") for number, line in lines if line.startswith(":")}
    lines = [(number, line) for number, line in lines if number not in sections]
    if not lines:
        raise NotATest(f"{path} holds no test items")
    delimiter = _delimiter([line for _, line in lines[:200]])
    rows = [(number, _split(line, delimiter)) for number, line in lines]
    sheet = Sheet(path, delimiter, [], rows[min(MOST_TITLE_ROWS, len(rows) // 2) :], sections)
    width, numeric = sheet.width, [i for i in range(min(sheet.width, 8)) if sheet.is_numeric(i)]

    def is_header(cells: list[str]) -> bool:
        names = sum(bool(HEADING.fullmatch(cell)) for cell in cells)
        if numeric:
            worded = [i for i in numeric if i >= len(cells) or not NUMBER.fullmatch(cells[i])]
            return len(cells) > 1 and bool(worded) and (names > 0 or cells[0] == "" or len(cells) >= width)
        return names >= min(2, len(cells)) and not sections

    start, header = 0, list[str]()
    while start < min(MOST_TITLE_ROWS, len(rows) - 1) and not header:
        cells = rows[start][1]
        if is_header(cells) and not (start + 1 < len(rows) and is_header(rows[start + 1][1]) and len(cells) != width):
            header = [cell.lower() for cell in cells]
        elif len(cells) > 1 and (len(cells) == width or delimiter is not None):
            break
        start += 1
    if not header and any(len(cells) > 1 and delimiter is None for _, cells in rows[:start]):
        start = 0  # among words with spaces between them, a title cannot be told from a broken item
    return Sheet(path, delimiter, header, rows[start:], sections)
