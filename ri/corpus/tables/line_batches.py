"""A text file as lists of lines, so that the work on each line is done in C."""

from collections.abc import Iterator
from typing import IO

from ri.corpus.plain_text import encoding_error, utf8_chunks, whole_lines
from ri.corpus.tables.blocks import ROWS_PER_BLOCK


def line_batches(file: IO[bytes], name: str, encoding: str) -> Iterator[list[str]]:
    """The lines with their ends. No list is empty."""
    first_line = 1
    for chunk in whole_lines(utf8_chunks(file, name, encoding)):
        lines = chunk.splitlines(keepends=True)
        for start in range(0, len(lines), ROWS_PER_BLOCK):
            try:
                batch = list(map(bytes.decode, lines[start : start + ROWS_PER_BLOCK]))
            except UnicodeDecodeError as error:
                raise encoding_error(name, first_line + lines.index(error.object), error, "UTF-8") from None
            yield batch
        first_line += len(lines)
