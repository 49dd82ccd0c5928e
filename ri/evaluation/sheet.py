"""A test file as rows and columns, whatever its delimiter, comments, title and header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, pairwise

from ri._support.cells import MISSING, SPACES, counts_up, split_cells, text_lines
from ri.corpus.delimited import MOST_TITLE_ROWS, Line, Row, guess_layout, lower_rows, usual_width
from ri.corpus.sources import Source

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)  # with a decimal point or comma
KNOWN_HEADING = re.compile(
    r"(word|term|lemma|option|choice|distractor)s?[ _]?[\da-e]?|category|class|relation|concept|relatum|"
    r"question|stem|target|answer|correct|key|score|w\d|headwords?|entry|synonyms|related([ _]words)?|"
    r"first|second|left|right|cue|source",
    re.IGNORECASE,
)
RATING_HEADING = "score|sim|mean|rating|human|gold|avg|average|relatedness"
NUMBER_HEADING = re.compile(rf"{RATING_HEADING}|value|weight|strength|label|judge?ment|^(id|index|nr?|no|rank)$")
DEFAULT_HEADING = re.compile(r"[VX]\d+|column_\d+|")  # what R and Polars call columns that have no names
QUOTED_BESIDE_SPACE = re.compile(r'"(\\.|[^"\\])*" +[^\s,;|]')  # at the start of a line
SAMPLE_VALUES = 200  # of a column, from which it is judged to hold numbers or words
MOST_COLUMNS = 64  # later ones are ignored, which bounds the work on a file that is no test
HEADER_SEARCH_COLUMNS = 8  # in which a header is known by having words above numbers


class NotATest(ValueError):
    """A file whose layout is that of no known test set."""


def _values_in(rows: list[Row], index: int) -> Iterator[str]:
    """The cells of a column that are not empty."""
    return (cells[index] for _, cells in rows if index < len(cells) and cells[index])


def _holds_numbers(rows: list[Row], index: int) -> bool:
    values = list(islice(_values_in(rows, index), SAMPLE_VALUES))
    numbers = [value for value in values if NUMBER.fullmatch(value)]
    return len(numbers) > len(values) / 2


@dataclass(frozen=True)
class Sheet:
    """The rows of a test file. Columns are known by their indices."""

    path: str
    delimiter: str | None  # None stands for white space
    header: list[str]  # in lower case; empty if there is none
    rows: list[Row]
    sections: dict[int, str]  # their names, by the line that opens each, as ": capitals" does

    @property
    def first_line(self) -> int:
        """The number of the first row's line."""
        line, _ = self.rows[0]
        return line

    @cached_property
    def width(self) -> int:
        """The usual number of cells in a row."""
        return usual_width(self.rows)

    @cached_property
    def number_columns(self) -> list[int]:
        """The columns whose values are mostly numbers."""
        return [index for index in range(min(self.width, MOST_COLUMNS)) if _holds_numbers(self.rows, index)]

    @cached_property
    def word_columns(self) -> list[int]:
        """The other columns that are not empty."""
        others = [index for index in range(min(self.width, MOST_COLUMNS)) if index not in self.number_columns]
        return [index for index in others if any(_values_in(self.rows, index))]

    def column(self, index: int) -> list[str]:
        """The values of a column that are not empty."""
        return list(_values_in(self.rows, index))

    def first_value(self, index: int) -> str:
        """The first of those values."""
        return next(_values_in(self.rows, index))

    def column_named(self, pattern: str) -> int | None:
        """The first column whose heading has a match of the pattern."""
        for index, heading in enumerate(self.header):
            if re.search(pattern, heading):
                return index
        return None

    def select(
        self, columns: list[int], expected: str, *, exact: bool = False, rows: list[Row] | None = None
    ) -> list[Row]:
        """Each row, or each of `rows`, with just the cells of some columns. `expected` says what those must hold.

        A row that is wider than the rest is an error if `exact`, or if the delimiter is one that a phrase can contain.
        """
        rows = self.rows if rows is None else rows
        fewest_cells = max(columns) + 1
        most_cells = max(self.width, len(self.header))
        refuses_wide_rows = exact or self.delimiter in (None, ",")
        selected = []
        for line, cells in rows:
            values = [cells[index] for index in columns] if len(cells) >= fewest_cells else []
            is_too_wide = refuses_wide_rows and len(cells) > most_cells
            if not values or "" in values or is_too_wide:
                raise self.error_at(line, f"expected {expected}, not {' '.join(cells)!r:.60}")
            selected.append((line, values))
        return selected

    def error_at(self, line: int, problem: str) -> ValueError:
        """An error to raise, which names the file and the line."""
        return ValueError(f"{self.path}, line {line}: {problem}")


def read_lines(path: str) -> list[Line]:
    """The lines of a file, without those that are blank or are a spreadsheet's empty rows."""
    with Source(path).open() as file:
        lines = text_lines(file.read(), path)
    return [(number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip(" \t\r\n,;")]


def _are_numbered_alike(first: str, second: str) -> bool:
    """Whether two cells are one heading with two numbers or letters, in any language: "ord1 ord2", "Wort A, Wort B"."""
    stem = first[:-1]
    endings = (first[-1:] + second[-1:]).lower()
    if second[:-1] != stem:
        return False
    return endings == "12" or (endings == "ab" and not stem[-1:].isalpha())


def _reads_as_header(cells: list[str], number_columns: list[int], has_sections: bool) -> bool:
    """Whether a row has headings. A word above a column of numbers is not enough, as it may be a faulty rating."""
    filled = [cell for cell in cells if cell]
    if len(filled) > 1 and (counts_up(filled) or all(map(DEFAULT_HEADING.fullmatch, cells))):
        return True
    known_headings = [cell for cell in cells if KNOWN_HEADING.fullmatch(cell)]
    if not number_columns:
        return len(known_headings) >= min(2, len(cells)) and not has_sections

    has_its_numbers = all(index < len(cells) and NUMBER.fullmatch(cells[index]) for index in number_columns)
    if has_its_numbers or len(cells) < 2:
        return False
    above_numbers = [cells[index] for index in number_columns if index < len(cells) and cells[index]]
    if any(map(MISSING.fullmatch, above_numbers)):
        return False
    has_unnamed_index = cells[0] == ""
    names_numbers = any(NUMBER_HEADING.search(cell.lower()) for cell in above_numbers)
    names_pair = any(_are_numbered_alike(first, second) for first, second in pairwise(cells))
    is_numbered_row = 0 in number_columns and NUMBER.fullmatch(cells[0])
    return not is_numbered_row and (has_unnamed_index or names_numbers or names_pair or len(known_headings) > 1)


def _recognize_header(rows: list[Row], has_sections: bool) -> list[int]:
    """The index of the first of the top rows that reads as a header, if there is one."""
    items = lower_rows(rows)
    width = usual_width(items)
    number_columns = [index for index in range(min(width, HEADER_SEARCH_COLUMNS)) if _holds_numbers(items, index)]
    top_rows = [cells for _, cells in rows[: MOST_TITLE_ROWS + 1]]
    reads_as_header = [_reads_as_header(cells, number_columns, has_sections) for cells in top_rows]
    for index, cells in enumerate(top_rows[:-1]):
        is_title_above_header = len(cells) != width and reads_as_header[index + 1]
        if reads_as_header[index] and not is_title_above_header:
            return [index]
    return []


def _with_tabs_for_spaces(lines: list[Line]) -> list[Line]:
    """The lines of R's `write.table`, which quotes cells between spaces, with tabs. Others stay as they are."""
    quoted = [line for _, line in lines if QUOTED_BESIDE_SPACE.match(line)]
    if len(quoted) <= len(lines) / 2:
        return lines
    return [(number, "\t".join(split_cells(line, SPACES))) for number, line in lines]


def parse_sheet(path: str, lines: list[Line]) -> Sheet:
    """The sheet that the lines of the file `path` form."""
    sections = {}
    table_lines = []
    for number, line in lines:
        is_comment = line.lstrip('" ').startswith("#")
        if line.startswith(":"):
            sections[number] = line.strip(": \t,;")
        elif not is_comment:
            table_lines.append((number, line))
    if not table_lines:
        raise NotATest(f"{path} holds no test items")

    table_lines = _with_tabs_for_spaces(table_lines)
    layout = guess_layout(table_lines, partial(_recognize_header, has_sections=bool(sections)))
    headings = layout.header[1] if layout.header else []
    header = [heading.lower() for heading in headings]
    has_row_names = bool(header) and len(header) == usual_width(layout.rows) - 1 and _holds_numbers(layout.rows, 0)
    if has_row_names:  # R leaves them without a heading
        header.insert(0, "")
    if all(DEFAULT_HEADING.fullmatch(heading) or heading.isdecimal() for heading in headings):
        header = []  # such headings say nothing
    return Sheet(path, layout.dialect.delimiter, header, layout.rows, sections)
