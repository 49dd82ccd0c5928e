"""Pieces: what the readers hand to the encoder. Each holds text of one or more records, and says which."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

DOCUMENT_END = -1  # in `Sentences.words`
NO_HEAD = -1  # in `Sentences.heads`
NEWLINE = ord("\n")
MAX_JOINED_BYTES = 1 << 24  # of a document that `with_whole_documents` puts together


class RecordBlock(NamedTuple):
    """The records that a piece holds text of. A record is a row of a table, an item of an iterable, or a file."""

    sources: Sequence[str]  # the name of the file that has them all, or a name for each
    lines: Sequence[int]  # on which each one's text in the piece starts
    mode: str = ""  # how the files were read, for the summary, such as "line" or "record"; nothing if in memory
    column: str | None = None  # of the table, that holds the texts
    fields: Mapping[str, Sequence[Any]] = frozendict()  # the other columns
    continued: bool = False  # it is one record, which began in an earlier piece

    def source_of(self, index: int) -> str:
        return self.sources[index if len(self.sources) > 1 else 0]

    def continued_on(self, line: int) -> RecordBlock:
        """The block of a later piece of this one record."""
        return RecordBlock(self.sources, [line], continued=True)

    def take(self, indices: Sequence[int]) -> RecordBlock:
        """The block of some of the records."""

        def taken[Value](values: Sequence[Value]) -> list[Value]:
            return [values[index] for index in indices]

        sources = taken(self.sources) if len(self.sources) > 1 else self.sources
        fields = {name: taken(values) for name, values in self.fields.items()}
        return self._replace(sources=sources, lines=taken(self.lines), fields=fields)


class Text(NamedTuple):
    """UTF-8 in which "\\n" ends a document and "\\r" is a line break inside one. Every record ends with "\\n".

    A piece of one record may stop in the middle of a document, but never of a word.
    """

    data: bytes
    records: RecordBlock
    starts: Sequence[int] | np.ndarray = (0,)  # of each record in `data`
    one_line: bool = False  # its line breaks are not lines of a file, as in a string or in JSON
    paragraphs: bool = False  # blank stretches lie between its documents, and are none themselves

    def record_at(self, position: int) -> int:
        """The index of the record that has the byte at `position`."""
        return int(np.searchsorted(self.starts, position, side="right")) - 1

    def line_at(self, position: int) -> int:
        """The line of its file on which the byte at `position` lies."""
        record = self.record_at(position)
        line = int(self.records.lines[record])
        if self.one_line:
            return line
        before = self.data[self.starts[record] : position]
        return line + count_newlines(before) + before.count(b"\r")


class TokenLists(NamedTuple):
    """Whole documents that are already cut into tokens. Each is a record."""

    documents: list[list[str]]
    records: RecordBlock


class Sentences(NamedTuple):
    """Whole sentences of a treebank. Each array has an entry for each token, and for each document's end."""

    new_words: list[str]  # to be added to the file's list of words
    words: np.ndarray  # indices in that list, or DOCUMENT_END
    heads: np.ndarray  # indices in these arrays, or NO_HEAD
    relation_names: list[str]
    relations: np.ndarray  # indices in `relation_names`
    lines: np.ndarray
    records: RecordBlock  # the file; unless it is continued, the list of words starts anew


Piece = Text | TokenLists | Sentences


def count_newlines(data: bytes) -> int:
    """NumPy does this faster than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == NEWLINE))


def with_whole_documents(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """The same text, cut only between documents, unless one is longer than MAX_JOINED_BYTES."""
    unfinished: Text | None = None
    for piece in pieces:
        if not isinstance(piece, Text):
            yield piece
            continue
        if unfinished is not None:
            piece = unfinished._replace(data=unfinished.data + piece.data)
            unfinished = None

        cut = piece.data.rfind(b"\n") + 1
        if piece.data.endswith(b"\n") or len(piece.data) - cut > MAX_JOINED_BYTES:
            yield piece
        elif cut == 0:
            unfinished = piece
        else:
            yield piece._replace(data=piece.data[:cut])
            unfinished = piece._replace(data=piece.data[cut:], records=piece.records.continued_on(piece.line_at(cut)))
