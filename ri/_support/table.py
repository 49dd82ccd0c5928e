"""Showing results: as tables in a terminal and in a notebook, and as JSON."""

import html
import json
import math
import re
import unicodedata
from collections.abc import Sequence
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


def _cell_texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    """The text of every cell. A column's numbers all get the same decimals."""
    is_large_column = [any(map(_is_large, column)) for column in zip(*rows, strict=True)]
    return [list(map(cell_text, row, is_large_column, strict=True)) for row in rows]


def _display_width(text: str) -> int:
    """The columns of a terminal that a text takes."""
    if text.isascii():
        return len(text)
    visible = [character for character in text if unicodedata.category(character) not in ZERO_WIDTH_CATEGORIES]
    wide = [character for character in visible if unicodedata.east_asian_width(character) in DOUBLE_WIDTH_CLASSES]
    return len(visible) + len(wide)


def text_table(rows: Sequence[Sequence[Any]], header: Sequence[str] = ()) -> str:
    """Rows as lines of text, with numbers to the right of their columns."""
    lines = _cell_texts([header, *rows] if header else rows)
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


def html_table(rows: Sequence[Sequence[Any]], header: Sequence[str] = ()) -> str:
    """Rows as HTML, in which every value is escaped."""
    head = _html_row(header, "th") if header else ""
    body = "".join(_html_row(texts, "td") for texts in _cell_texts(rows))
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

    def _header(self) -> list[str]:
        if not self:
            return []
        fields = getattr(self[0], "_fields", ())
        return [name.replace("_", " ") for name in fields]

    def __repr__(self) -> str:
        return text_table(self, self._header()) if self else "(none)"

    def _repr_html_(self) -> str:
        return html_table(self, self._header())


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


def to_jsonable(value: Any) -> Any:
    """A result as the lists, dicts and numbers of JSON. NaN and infinity become null."""
    if hasattr(value, "_asdict"):  # a named tuple
        value = value._asdict()
    elif hasattr(value, "__dataclass_fields__"):
        value = {name: getattr(value, name) for name in value.__dataclass_fields__ if not name.startswith("_")}
    elif hasattr(value, "tolist"):  # an array or a number of NumPy's
        value = value.tolist()

    if isinstance(value, dict):
        return {key: to_jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_jsonable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def to_json(result: Any) -> str:
    """A result as JSON in which letters are themselves, and control characters are escaped."""
    text = json.dumps(to_jsonable(result), ensure_ascii=False)  # which escapes only the C0 controls
    if text.isprintable():
        return text
    return re.sub(OTHER_CONTROLS, lambda match: f"\\u{ord(match[0]):04x}", text)
