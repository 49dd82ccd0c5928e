"""Text in one field of a table: CSV, TSV and JSON Lines. Each record is one document."""

import csv
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

SAMPLE_ROWS = 200
DELIMITERS = (",", ";", "\t", "|")

Record = tuple[int, str]  # a line number and a text


def _is_prose(value: Any) -> bool:
    """Several words, or one long run of a script that has no spaces."""
    if not isinstance(value, str):
        return False
    words = [word for word in value[:500].split() if any(map(str.isalpha, word))]
    return len(words) > 1 or (bool(words) and not value.isascii() and len(value) >= 10)


def _text_column(samples: dict[str, list[Any]], column: str | None, name: str) -> str:
    listed = ", ".join(map(repr, samples))
    if column is not None:
        matches = [key for key in samples if key.strip().lower() == column.strip().lower()]
        if column not in samples and len(matches) != 1:
            raise ValueError(f"{name} has no column {column!r}; its columns are {listed}")
        return column if column in samples else matches[0]
    texts = [key for key, values in samples.items() if 5 * sum(map(_is_prose, values)) > sum(map(bool, values))]
    if len(texts) == 1 or len(samples) == 1:
        return (texts or list(samples))[0]
    problem = f"several columns hold text: {', '.join(map(repr, texts))}" if texts else ""
    raise ValueError(
        f"{name}: {problem or f'no column clearly holds text among {listed}'}; choose with column= or --column"
    )


def _rows(lines: Iterator[str] | Sequence[str], delimiter: str, quoted: bool) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=quoted)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _layout(head: list[str], delimiter: str, quoted: bool, column: str | None) -> tuple[float, int, list]:
    """How well a dialect fits, the lines above the header, and the rows from the header on."""
    reader, rows, start = _rows(head, delimiter, quoted), [], 0
    try:
        for row in reader:
            if _filled(row):
                rows.append((start, row))
            start = reader.line_num
    except csv.Error:
        if reader.line_num < len(head):  # and not just the sample ending inside a quoted field
            return -1, 0, []
    if not rows:
        return -1, 0, []
    width = max(Counter(len(row) for _, row in rows).items(), key=lambda item: item[::-1])[0]
    wanted = (column or "").strip().lower()
    named = [i for i, (_, row) in enumerate(rows[:20]) if wanted and wanted in (c.strip().lower() for c in row)]
    fullest = max(_filled(row) for _, row in rows if len(row) == width)
    # A title is a row with one filled cell, or with too few. A header may leave an index column unnamed.
    full = [i for i, (_, row) in enumerate(rows) if len(row) == width and _filled(row) >= max(fullest - 1, 1)]
    full = [i for i in full if _filled(rows[i][1]) > 1 or fullest == 1 or not rows[i][1][0].strip()] or [0]
    first = next((i for i in named if i in full), (named or full)[0])
    body = [row for _, row in rows[first:]]
    regular = sum(len(row) == len(body[0]) for row in body) / len(rows)
    labels = all(len(cell.split()) <= 8 for cell in body[0])
    return regular + 0.3 * (len(body[0]) > 1) * labels + bool(named), rows[first][0], body


def read_table(lines: Iterator[str], name: str, column: str | None, tabs: bool) -> Iterator[Record]:
    csv.field_size_limit(2**31 - 1)
    head = list(islice(lines, SAMPLE_ROWS))
    if not any(line.strip() for line in head):
        return
    # Tab-separated files often use no quoting, and then a text may start with a quotation mark.
    dialects = [("\t", True), ("\t", False)] if tabs else []
    dialects += [(delimiter, True) for delimiter in DELIMITERS]
    fits = [(_layout(head, *dialect, column), dialect) for dialect in dialects]
    (_, skipped, sample), dialect = max(fits, key=lambda fit: fit[0][0])
    reader = _rows(chain(head[skipped:], lines), *dialect)
    line = skipped + 1
    try:
        header = next(reader)
        if column is None and any(len(cell.split()) > 8 for cell in header):
            raise ValueError(f"{name}, line {line}: this is text, not a header; add a line that names the columns")
        values = {key: [row[i] for row in sample[1:] if i < len(row)] for i, key in enumerate(header)}
        key = _text_column(values, column, name)
        if header.count(key) > 1:
            raise ValueError(f"{name}, line {line}: two columns are named {key!r}; rename one")
        index, width, line = header.index(key), len(header), skipped + reader.line_num + 1
        for row in reader:
            if width == 1 and not row:  # how a spreadsheet saves an empty cell of its only column
                yield line, ""
            elif len(row) > index and (len(row) <= width or not _filled(row[width:])):
                if row != header:  # repeated where exports were joined
                    yield line, row[index]
            elif _filled(row):
                raise ValueError(
                    f"{name}, line {line}: {len(row)} fields, but the header has {width}; "
                    f"put quotation marks around text that contains {dialect[0]!r} or line breaks"
                )
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"{name}, line {line}: {error}; check the quotation marks of this record") from None


def _objects(lines: Iterator[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", error)
            raise ValueError(f"{name}, line {number}: not JSON ({problem}); put one object on each line") from None
        if not isinstance(value, dict | str):
            raise ValueError(f"{name}, line {number}: expected an object or a string, not {line.strip():.40}")
        yield number, value if isinstance(value, dict) else {"text": value}


def read_json_lines(lines: Iterator[str], name: str, column: str | None) -> Iterator[Record]:
    objects = _objects(lines, name)
    head = list(islice(objects, SAMPLE_ROWS))
    if not head:
        return
    samples: dict[str, list[Any]] = {}
    for _, record in head:
        for key, value in record.items():
            samples.setdefault(key, []).append(value)
    key = _text_column(samples, column, name)
    for number, record in chain(head, objects):
        text = record.get(key)
        if isinstance(text, str | None):
            yield number, text or ""
        else:
            raise ValueError(f"{name}, line {number}: {key!r} is {text!r:.40}, not text; choose another column")
