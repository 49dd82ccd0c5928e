"""Finding the records in one JSON document, with the line on which each starts."""

import json
import re
from collections.abc import Generator, Iterator
from itertools import repeat
from typing import Any

from ri.corpus.delimited import SAMPLE_LINES
from ri.corpus.tables.blocks import MOST_NESTING, flat_block, unused_name
from ri.corpus.tables.prose import holds_prose, is_list_of_strings, is_text_name

SPACE = re.compile(r"[ \t\r\n]*")
SEPARATOR = re.compile(r"[ \t\r\n]*([,:\]}]?)[ \t\r\n]*")
DECODER = json.JSONDecoder()

type Record = tuple[int, Any]  # a line and a value
type Member = tuple[str, Any, int, int]  # a key, its value, and where the value starts and stops


def tables_in(text: str, name: str, column: str | None) -> dict[str, Iterator[Record]]:
    """The records of each array in a document, by its key. A document that is a table itself has the key ""."""
    document = _Document(text, name)
    start = document.skip_space(0)
    if text.startswith("[", start):
        return {"": document.top_arrays(start)}
    if start == len(text):
        return {}

    value, stop = document.value_at(start)
    if not isinstance(value, dict) or document.skip_space(stop) < len(text) or _is_one_record(value, column):
        return {"": document.top_values(start)}
    if (rows := _rows_of_columns(value)) is not None:
        return {"": enumerate(rows, 1)}

    spans = dict(document.arrays_in(start, MOST_NESTING))
    is_wrapper = 2 * sum(last - first for first, last in spans.values()) > stop - start or not _has_prose(value)
    if spans and is_wrapper:
        return {key: document.items(first) for key, (first, _) in spans.items()}
    if len(value) > 1 and _are_alike(list(value.values())):
        return {"": document.keyed_records(start)}
    return {"": document.top_values(start)}


def _has_prose(value: dict[str, Any]) -> bool:
    return any(holds_prose([inner]) for inner in value.values())


def _is_one_record(value: dict[str, Any], column: str | None) -> bool:
    """Whether an object has the text itself, as a post with a list of comments does."""
    if len(value) > SAMPLE_LINES:
        return False
    columns = flat_block("", [1], {key: [inner] for key, inner in value.items()}).columns
    if column is not None:
        return any(key.lower() == column.lower() and isinstance(inner, str) for key, [inner] in columns.items())
    # A wrapper may describe the data that it holds.
    names = [key for key in value if is_text_name(key) and key.lower() not in ("description", "message", "comment")]
    return any(isinstance(value[key], str) for key in names)


def _rows_of_columns(value: dict[str, Any]) -> Iterator[dict[str, Any]] | None:
    """The rows of a table that is stored by column, or as pandas does with orient="split"."""
    headings = value.get("columns")
    rows = value.get("data")
    if isinstance(headings, list) and isinstance(rows, list):
        is_table = all(isinstance(row, list) and len(row) == len(headings) for row in rows)
        return (dict(zip(map(str, headings), row, strict=True)) for row in rows) if is_table else None

    columns = list(value.values())
    if _are_alike(columns) and all(key.isdigit() for column in columns for key in column):
        numbers = dict.fromkeys(number for column in columns for number in column)
        return ({key: column.get(number) for key, column in value.items()} for number in numbers)
    if len(columns) > 1 and all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        are_texts = [holds_prose(column[:SAMPLE_LINES]) for column in columns]
        if any(are_texts):
            return map(dict, map(zip, repeat(value), zip(*columns, strict=True)))
    return None


def _are_alike(values: list[Any]) -> bool:
    """Whether all are objects that have a key in common."""
    return set(map(type, values)) == {dict} and bool(set(values[0]).intersection(*values))


def _holds_records(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return isinstance(value[0], dict) or holds_prose(value[:SAMPLE_LINES]) or is_list_of_strings(value[0])


class _Document:
    """JSON text, whose values are decoded one at a time so that their places are known."""

    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self._counted = (0, 1)  # a position and its line
        self._line_end = "\n" if "\n" in text else "\r"

    def skip_space(self, position: int) -> int:
        match = SPACE.match(self._text, position)
        assert match is not None
        return match.end()

    def _line_at(self, position: int) -> int:
        """Positions mostly come in order, so the count goes on from the last."""
        start, line = self._counted if self._counted[0] <= position else (0, 1)
        line += self._text.count(self._line_end, start, position)
        self._counted = (position, line)
        return line

    def _error(self, position: int, problem: object) -> ValueError:
        return ValueError(
            f"{self._name}, line {self._line_at(position)}: not JSON ({problem}); mend it or get a whole copy"
        )

    def value_at(self, start: int) -> tuple[Any, int]:
        """A value, and where it stops."""
        try:
            return DECODER.raw_decode(self._text, start)
        except (ValueError, RecursionError) as error:
            raise self._error(getattr(error, "pos", start), getattr(error, "msg", error)) from None

    def _separator_at(self, position: int) -> tuple[str, int]:
        """The punctuation that comes next, and where the value after it starts."""
        match = SEPARATOR.match(self._text, position)
        assert match is not None
        return match[1], match.end()

    def top_values(self, position: int) -> Iterator[Record]:
        """Values that follow each other, as jq prints them."""
        while position < len(self._text):
            value, stop = self.value_at(position)
            yield self._line_at(position), value
            position = self.skip_space(stop)

    def top_arrays(self, position: int) -> Iterator[Record]:
        """The items of the array that is the document, and of any that were appended to it."""
        while self._text.startswith("[", position):
            position = yield from self.items(position)
        if position < len(self._text):
            raise self._error(position, "Extra data")

    def items(self, start: int) -> Generator[Record, None, int]:
        """The items of an array. It returns the position of what follows."""
        position = self.skip_space(start + 1)
        if self._text.startswith("]", position):
            return self.skip_space(position + 1)
        while True:
            value, stop = self.value_at(position)
            yield self._line_at(position), value
            separator, position = self._separator_at(stop)
            if separator == "]":
                return position
            if separator != ",":
                raise self._error(stop, "Expecting ',' or ']'")

    def _members(self, start: int) -> Iterator[Member]:
        """The members of an object that is known to be valid."""
        position = self.skip_space(start + 1)
        separator = "," if self._text.startswith('"', position) else "}"
        while separator == ",":
            key, stop = self.value_at(position)
            _, position = self._separator_at(stop)
            value, stop = self.value_at(position)
            yield key, value, position, stop
            separator, position = self._separator_at(stop)

    def arrays_in(self, start: int, depth: int) -> Iterator[tuple[str, tuple[int, int]]]:
        """The name of each array of records in an object or in the objects in it, and where it starts and stops."""
        for key, value, first, last in self._members(start):
            if _holds_records(value):
                yield key, (first, last)
            elif isinstance(value, dict) and depth > 0:
                for inner_key, span in self.arrays_in(first, depth - 1):
                    yield f"{key}.{inner_key}", span

    def keyed_records(self, start: int) -> Iterator[Record]:
        """The values of an object that maps ids to records. The id becomes the field "key"."""
        for key, value, first, _ in self._members(start):
            yield self._line_at(first), {unused_name("key", value): key, **value}
