"""A table with a row for each file of a corpus, matched by the file's name."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ri._support.files import suffixes
from ri.corpus.fields import as_text, tidied
from ri.corpus.reader import EXTENSIONS_OF_TABLE_FORMAT, Reader
from ri.corpus.sources import Source
from ri.corpus.tables import columns_of_file, columns_of_frame

ABSOLUTE_PATH = re.compile(r"(~|[A-Za-z]:)?/")
NAMES_OF_FILE_COLUMNS = ("file", "filename", "file name", "file_name", "path", "doc_id")

Matches = list[list[int]]  # for each file, the rows that name it


class Metadata:
    """The fields that a table gives some files."""

    def __init__(self, table: Any, files: list[str]) -> None:
        """`table` is a path or a data frame. Each file must have one row, and other rows are ignored."""
        is_path = isinstance(table, str | os.PathLike)
        name = os.fspath(table) if is_path else "the metadata"
        columns = read_columns(name) if is_path else columns_of_frame(table)
        self._columns = {heading: list(map(as_text, values)) for heading, values in columns.items()}
        self._row_of_file = dict(zip(files, _row_of_each(files, self._columns, name), strict=True))

    def fields_of(self, files: list[str]) -> dict[str, list[str]]:
        """The text of each field for each file."""
        rows = [self._row_of_file[file] for file in files]
        return {heading: [texts[row] for row in rows] for heading, texts in self._columns.items()}


def read_columns(path: str) -> dict[str, list[Any]]:
    """All of a small table, by heading."""
    file_format = Reader().format_of(path)
    if file_format not in EXTENSIONS_OF_TABLE_FORMAT:
        file_format = "csv"  # whose reader finds the delimiter
    with Source(os.path.expanduser(path)).open() as file:
        return columns_of_file(file, path, file_format)


def _plain(name: str) -> str:
    """A name as any system may have written it: macOS decomposes accents, and Windows has backslashes."""
    return tidied(name).replace("\\", "/").removeprefix("./")


def _names_of(file: str) -> list[str]:
    """The ways to name a file, from the most exact: with fewer and fewer folders, and with or without its extension."""
    path = _plain(os.path.abspath(file))
    unpacked = os.path.splitext(path)[0] if suffixes(path).compression else path
    endings = dict.fromkeys([path, unpacked, os.path.splitext(unpacked)[0]])
    return [ending.split("/", depth)[-1] for depth in range(path.count("/") + 1) for ending in endings]


def _matches_in(texts: Sequence[str], names_of_files: list[list[str]]) -> Matches:
    rows_of_name = defaultdict(list)
    for row, text in enumerate(texts):
        path = _plain(text)
        depths = range(path.count("/") + 1) if ABSOLUTE_PATH.match(path) else [0]  # it may be another machine's
        for name in {path.split("/", depth)[-1] for depth in depths}:
            rows_of_name[name].append(row)
    return [next((rows_of_name[name] for name in names if name in rows_of_name), []) for names in names_of_files]


def _file_column(
    columns: Mapping[str, Sequence[str]], matches: Mapping[str, Matches], files: list[str], table: str
) -> str:
    """The column that names the files. Row numbers fit 1.txt and 2.txt too, so the most matches do not decide alone."""

    def evidence(heading: str) -> tuple[bool, bool, int]:
        matched = [
            (file, columns[heading][rows[0]]) for file, rows in zip(files, matches[heading], strict=True) if rows
        ]
        has_extensions = any(_has_extension_of(file, text) for file, text in matched)
        return heading.strip().lower() in NAMES_OF_FILE_COLUMNS, has_extensions, len(matched)

    evidences = {heading: evidence(heading) for heading in columns if any(matches[heading])}
    best = max(evidences, key=evidences.__getitem__)
    for other in evidences:
        is_rival = evidences[other][:2] == evidences[best][:2] and 2 * evidences[other][2] >= evidences[best][2]
        disagrees = any(rows and its and rows != its for rows, its in zip(matches[best], matches[other], strict=True))
        if is_rival and disagrees:
            raise ValueError(
                f"both {best!r} and {other!r} in {table} could name the files; call only the right one 'file'"
            )
    return best


def _has_extension_of(file: str, name: str) -> bool:
    extension = suffixes(os.path.basename(file)).extension
    return extension.startswith(".") and extension in name.lower()


def _row_of_each(files: list[str], columns: Mapping[str, Sequence[str]], table: str) -> list[int]:
    names_of_files = [_names_of(file) for file in files]
    matches = {heading: _matches_in(texts, names_of_files) for heading, texts in columns.items()}
    if not any(map(any, matches.values())):
        example = os.path.basename(files[0])
        raise ValueError(f"no column of {table} names the files; add a column 'file' with names such as {example!r}")
    heading = _file_column(columns, matches, files, table)

    without_row = [file for file, rows in zip(files, matches[heading], strict=True) if not rows]
    if without_row:
        others = f" (nor for {len(without_row) - 1:,} more)" if len(without_row) > 1 else ""
        raise ValueError(
            f"{table} has no row for {without_row[0]}{others} in its column {heading!r}; add one, "
            f"or leave the file out with exclude= or --exclude"
        )
    file_of_row: dict[int, str] = {}
    for file, (row, *more_rows) in zip(files, matches[heading], strict=True):
        name = columns[heading][row]
        if more_rows:
            raise ValueError(f"{table} has {len(more_rows) + 1} rows for {name!r}; keep one for each file")
        if file_of_row.setdefault(row, file) != file:
            raise ValueError(
                f"the row for {name!r} in {table} fits both {file_of_row[row]} and {file}; "
                f"give each a row, with its folder and extension"
            )
    return [row for [row] in matches[heading]]
