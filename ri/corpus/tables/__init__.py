"""Tables: CSV, TSV, JSON, Parquet, workbooks and data frames.

Each format is read into `Block`s, which hold all the columns alike. `text_column` then tells the text from the fields.
"""

import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from ri.corpus.plain_text import utf8_chunks
from ri.corpus.rows import Rows
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import Parts, joined_columns
from ri.corpus.tables.csv_files import read_csv
from ri.corpus.tables.json_files import read_json, read_json_lines
from ri.corpus.tables.parquet import read_parquet
from ri.corpus.tables.text_column import rows_with_text
from ri.corpus.tables.workbooks import read_workbook
lazy from ri.corpus.tables.frames import blocks_of_frame

READER_OF_FORMAT: dict[str, Callable[[IO[bytes], str, TableOptions], Parts]] = {
    "csv": partial(read_csv, tabs=False),
    "tsv": partial(read_csv, tabs=True),
    "jsonl": read_json_lines,
    "json": read_json,
    "parquet": read_parquet,
    "xlsx": read_workbook,
}
BINARY_FORMATS = ("parquet", "xlsx")
OPTIONS_OF_A_SIDE_TABLE = TableOptions(header=True, can_be_set=False)


def _read_records(file_format: str, file: IO[bytes], name: str, options: TableOptions) -> Iterator[Rows]:
    yield from rows_with_text(READER_OF_FORMAT[file_format](file, name, options), options)


RECORD_FORMATS: dict[str, Callable[[IO[bytes], str, TableOptions], Iterator[Rows]]] = {
    file_format: partial(_read_records, file_format) for file_format in READER_OF_FORMAT
}


def read_frame(frame: Any, options: TableOptions) -> Iterator[Rows]:
    """The rows of a data frame."""
    return rows_with_text({"": blocks_of_frame(frame)}, options)


def columns_of_frame(frame: Any) -> dict[str, list[Any]]:
    """All the columns of a small data frame."""
    return joined_columns(blocks_of_frame(frame))


def columns_of_file(file: IO[bytes], name: str, file_format: str) -> dict[str, list[Any]]:
    """All the columns of a small table, which needs none of text. The options of the corpus do not reach it."""
    content = file.read()
    if file_format not in BINARY_FORMATS:
        try:
            b"".join(utf8_chunks(io.BytesIO(content), name, "utf-8")).decode()
        except ValueError as error:  # whose advice would be to pass encoding=
            line = error.object[: error.start].count(b"\n") + 1 if isinstance(error, UnicodeDecodeError) else 1
            raise ValueError(f"{name}, line {line}: this is not UTF-8 text; save the table as UTF-8") from None
    parts = READER_OF_FORMAT[file_format](io.BytesIO(content), name, OPTIONS_OF_A_SIDE_TABLE)
    blocks = [block for part in parts.values() for block in part]
    for block in blocks:
        if block.warning:
            warnings.warn(block.warning, stacklevel=1)
    return joined_columns(blocks)
