"""A text file as lists of lines, so that the work on each line is done in C."""

from typing import IO

from ri.corpus.plain_text import encoding_error, utf8_chunks, whole_lines

BYTES_PER_BATCH = 1 << 16  # about `blocks.ROWS_PER_BLOCK` short lines


class LineBatches:
    """An iterator over lists of lines with their ends. No list is empty. Lines can be taken as bytes instead."""

    def __init__(self, file: IO[bytes], name: str, encoding: str) -> None:
        self._name = name
        self._chunks = whole_lines(utf8_chunks(file, name, encoding))
        self._chunk = b""
        self._position = 0  # in the chunk, of the next line
        self._line = 1  # its number

    def __iter__(self) -> LineBatches:
        return self

    def __next__(self) -> list[str]:
        if not self.peek():
            raise StopIteration
        stop = self._chunk.find(b"\n", self._position + BYTES_PER_BATCH) + 1 or len(self._chunk)
        lines = self._chunk[self._position : stop].splitlines(keepends=True)
        try:
            batch = list(map(bytes.decode, lines))
        except UnicodeDecodeError as error:
            raise encoding_error(self._name, self._line + lines.index(error.object), error, "UTF-8") from None
        self.skip(stop - self._position, len(lines))
        return batch

    def peek(self) -> memoryview:
        """The bytes of some of the next lines. There are none only at the end of the file."""
        if self._position == len(self._chunk):
            self._chunk = next(self._chunks, b"")
            self._position = 0
        return memoryview(self._chunk)[self._position :]

    def put_back(self, lines: list[str]) -> None:
        """Undo the reading of the last lines of the last batch."""
        self.skip(-len("".join(lines).encode()), -len(lines))

    def skip(self, size: int, line_count: int) -> None:
        """Go past some whole lines, which have `size` bytes."""
        self._position += size
        self._line += line_count
