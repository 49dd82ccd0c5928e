"""Showing results as tables, in a terminal and in a notebook."""

import html
import math
import re
import unicodedata
from annotationlib import get_annotations
from collections.abc import Collection, Iterable, Sequence
from typing import Any

C0_CONTROLS = r"[\x00-\x1f]"
# DEL and C1, the bidirectional controls, line separators, and half a surrogate pair.
OTHER_CONTROLS = r"[\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\u2028\u2029\ud800-\udfff]"
LARGE_NUMBER = 10  # from which a float gets one decimal in place of three
ZERO_WIDTH_CATEGORIES = ("Mn", "Cf")  # combining marks and format characters
DOUBLE_WIDTH_CLASSES = ("W", "F")  # of Unicode's East Asian Width


def printable(text: str) -> str:
    """Text with control characters spelled out, so that a word cannot drive a terminal or reorder its line."""
    if text.isprintable():
        return text
    return re.sub(f"{C0_CONTROLS}|{OTHER_CONTROLS}", lambda match: ascii(match[0])[1:-1], text)


def _is_large(value: Any) -> bool:
    return isinstance(value, float) and abs(value) >= LARGE_NUMBER


def cell_text(value: Any, in_large_column: bool = False) -> str:
    """A value as a table shows it."""
    is_nan = value != value
    if value is None or is_nan:
        return "-"
    if isinstance(value, float):
        decimals = 1 if in_large_column or _is_large(value) else 3
        return f"{value:,.{decimals}f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    if isinstance(value, tuple | list):
        return ", ".join(map(cell_text, value))
    return printable(str(value))


def _cell_texts(rows: Sequence[Sequence[Any]], unformatted: Collection[int]) -> list[list[str]]:
    """The text of every cell. A column's numbers all get the same decimals, unless its index is in `unformatted`."""
    is_large_column = [any(map(_is_large, column)) for column in zip(*rows, strict=True)]
    lines = [list(map(cell_text, row, is_large_column, strict=True)) for row in rows]
    for i in unformatted:
        for line, row in zip(lines, rows, strict=True):
            if isinstance(row[i], int | float) and not math.isnan(row[i]):
                line[i] = str(row[i])
    return lines


def _display_width(text: str) -> int:
    """The columns of a terminal that a text takes."""
    if text.isascii():
        return len(text)
    visible = [character for character in text if unicodedata.category(character) not in ZERO_WIDTH_CATEGORIES]
    wide = [character for character in visible if unicodedata.east_asian_width(character) in DOUBLE_WIDTH_CLASSES]
    return len(visible) + len(wide)


def text_table(rows: Sequence[Sequence[Any]], header: Sequence[str] = (), unformatted: Collection[int] = ()) -> str:
    """Rows as lines of text, with numbers to the right of their columns."""
    lines = _cell_texts([header, *rows] if header else rows, unformatted)
    for i, column in enumerate(zip(*lines, strict=True)):
        is_numeric = all(isinstance(row[i], int | float | None) for row in rows)
        width = max(map(_display_width, column))
        for line in lines:
            padding = " " * (width - _display_width(line[i]))
            line[i] = padding + line[i] if is_numeric else line[i] + padding
    return "\n".join("  ".join(line).rstrip() for line in lines)


def _html_row(texts: Sequence[str], tag: str) -> str:
    cells = "".join(f"<{tag}>{html.escape(printable(text))}</{tag}>" for text in texts)
    return f"<tr>{cells}</tr>"


def html_table(rows: Sequence[Sequence[Any]], header: Sequence[str] = (), unformatted: Collection[int] = ()) -> str:
    """Rows as HTML, in which every value is escaped."""
    head = _html_row(header, "th") if header else ""
    body = "".join(_html_row(texts, "td") for texts in _cell_texts(rows, unformatted))
    return f"<table>{head}{body}</table>"


class Table[Row: tuple](list[Row]):
    """A list of named tuples that prints as a table, in a terminal and in a notebook.

    ``pandas.DataFrame(table)`` has a column for each field.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["cat", "dog", "car"], [[4, 3], [3, 4], [1, 0]])
    >>> table = space.neighbors("cat")
    >>> table
    word  cosine
    dog    0.960
    car    0.800
    >>> table[0].word
    'dog'
    """

    _given_columns: tuple[str, ...] = ()

    def __init__(self, rows: Iterable[Row] = (), columns: Iterable[str] = ()) -> None:
        """`columns` are for when no row names them, as in an empty table."""
        super().__init__(rows)
        self._given_columns = tuple(columns)

    @property
    def columns(self) -> list[str]:
        """The names of the columns, which pandas cannot find by itself in a table without rows.

        Examples
        --------
        >>> import pandas
        >>> table = ri.Space.from_vectors(["alone"], [[1, 0]]).neighbors("alone")
        >>> len(table), table.columns
        (0, ['word', 'cosine'])
        >>> pandas.DataFrame(table, columns=table.columns).shape
        (0, 2)
        """
        first_row = self[0] if self else None
        return list(getattr(first_row, "_fields", self._given_columns))

    def _users_columns(self) -> list[int]:
        """The indices of the columns that the rows' class does not declare.

        They come from a user's data, and print as they are: first_name keeps its underscore, and 1946 gets no comma.
        """
        declared = get_annotations(type(self[0])) if self else {}
        return [i for i, name in enumerate(self.columns) if name not in declared]

    def _header(self) -> list[str]:
        users_columns = self._users_columns()
        return [name if i in users_columns else name.replace("_", " ") for i, name in enumerate(self.columns)]

    def __repr__(self) -> str:
        return text_table(self, self._header(), self._users_columns()) if self else "(none)"

    def _repr_html_(self) -> str:
        return html_table(self, self._header(), self._users_columns())


class Summary:
    """A base for results that print as a table of names and values."""

    def _summary_rows(self) -> list[tuple[str, Any]]:
        raise NotImplementedError

    def _summary_texts(self) -> list[tuple[str, str]]:
        """Each value as text by itself, as the values share no unit."""
        return [(name, cell_text(value)) for name, value in self._summary_rows()]

    def __repr__(self) -> str:
        return text_table(self._summary_texts())

    def _repr_html_(self) -> str:
        return html_table(self._summary_texts())
