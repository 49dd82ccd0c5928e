"""Results that are lists of rows, and print as tables in a terminal and in a notebook."""

import html
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

Row = TypeVar("Row", bound=tuple)

# Beyond those below the space: DEL and C1, the bidirectional controls, line separators, and half a surrogate pair.
CONTROLS = r"[\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\u2028\u2029\ud800-\udfff]"


def printable(text: str) -> str:
    """Text with control characters spelled out, so that a word cannot drive a terminal or reorder its line."""
    return text if text.isprintable() else re.sub(f"[\0-\x1f]|{CONTROLS}", lambda found: ascii(found[0])[1:-1], text)


def cell_text(value: Any, large: bool = False) -> str:
    if value is None or value != value:
        return "-"
    if isinstance(value, float):
        return f"{value:,.{1 if large or abs(value) >= 10 else 3}f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    if isinstance(value, tuple | list):
        return ", ".join(map(cell_text, value))
    return printable(str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)


def _texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    """A column's numbers all get the same decimals."""
    large = [any(isinstance(v, float) and abs(v) >= 10 for v in column) for column in zip(*rows, strict=True)]
    return [[*map(cell_text, row, large)] for row in rows]


def text_table(rows: Sequence[Sequence[Any]], header: Sequence[str] = ()) -> str:
    """Rows as lines of text, with numbers to the right of their columns."""
    lines = _texts([header, *rows] if header else rows)
    for i, column in enumerate(zip(*lines, strict=True)):
        numeric = all(isinstance(row[i], int | float | None) for row in rows)
        width = max(map(_width, column))
        for line in lines:
            padding = " " * (width - _width(line[i]))
            line[i] = padding + line[i] if numeric else line[i] + padding
    return "\n".join("  ".join(line).rstrip() for line in lines)


def html_table(rows: Sequence[Sequence[Any]], header: Sequence[str] = ()) -> str:
    def line(values: Sequence[Any], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell_text(v))}</{tag}>" for v in values) + "</tr>"

    return f"<table>{line(header, 'th') if header else ''}{''.join(line(r, 'td') for r in _texts(rows))}</table>"


class Table(list[Row]):
    """A list of named tuples."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)

    def _header(self) -> list[str]:
        return [name.replace("_", " ") for name in getattr(self[0], "_fields", ())] if self else []

    def __repr__(self) -> str:
        return text_table(self, self._header()) if self else "(none)"

    def _repr_html_(self) -> str:
        return html_table(self, self._header())


class Summary:
    """A result that prints as the names and values that `facts` gives."""

    def _summary_rows(self) -> list[tuple[str, Any]]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return text_table([(name, cell_text(value)) for name, value in self._summary_rows()])

    def _repr_html_(self) -> str:
        return html_table([(name, cell_text(value)) for name, value in self._summary_rows()])


def to_jsonable(value: Any) -> Any:
    """A result as the lists, dicts and numbers of JSON. What is not a number becomes null."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "__dataclass_fields__"):
        value = {name: getattr(value, name) for name in value.__dataclass_fields__ if name[0] != "_"}
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: to_jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_jsonable(item) for item in value]
    return None if isinstance(value, float) and value - value != 0 else value


def to_json(result: Any) -> str:
    """A result as JSON in which letters are themselves, and control characters are escaped."""
    text = json.dumps(to_jsonable(result), ensure_ascii=False)
    return text if text.isprintable() else re.sub(CONTROLS, lambda found: f"\\u{ord(found[0]):04x}", text)
