"""From the rows of a table, or the items of an iterable, to pieces."""

import io
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ri.corpus.pieces import NEWLINE, Piece, RecordBlock, Text, TokenLists
from ri.corpus.plain_text import CHUNK, chunks_of, unix_lines
from ri.corpus.text_pieces import cut_record, finished_text, join_records

IN_MEMORY = "the documents"  # stands where a file's name would


class Rows(NamedTuple):
    """One or more records that follow each other, by column. About CHUNK characters of text make a good block."""

    source: str
    lines: Sequence[int]  # on which each text starts; where there are no lines, the number of its row from 1
    texts: Sequence[Any]  # each a string, or a list of tokens; an empty record has ""
    fields: Mapping[str, Sequence[Any]] = frozendict()  # a string, number, date or None for each record
    column: str | None = None  # the name of the texts' column
    one_line: bool = True  # whether a text is on one line of its file, whatever line breaks it holds


def pieces_of_rows(rows: Rows, documents: str) -> Iterator[Piece]:
    """The pieces of some records. A string is one document, unless `documents` asks for its lines or paragraphs."""
    mode = "file" if documents == "auto" else documents
    block = RecordBlock(
        [rows.source], rows.lines, "" if rows.source == IN_MEMORY else "record", rows.column, rows.fields
    )
    types = set(map(type, rows.texts))
    if types == {list}:
        yield TokenLists(list(rows.texts), block)
        return
    if types == {str} and max(map(len, rows.texts)) <= CHUNK:
        yield _piece_of_strings(rows.texts, block, mode, rows.one_line)
        return

    for kind, alike in groupby(range(len(rows.texts)), key=lambda index: _kind_of(rows.texts[index])):
        indices = list(alike)
        texts = [rows.texts[index] for index in indices]
        if kind == "tokens":
            yield TokenLists(texts, block.take(indices))
        elif kind == "short":
            yield _piece_of_strings(texts, block.take(indices), mode, rows.one_line)
        else:
            for index, text in zip(indices, texts, strict=True):
                yield from cut_record(chunks_of(io.BytesIO(_encoded(text))), block.take([index]), mode, rows.one_line)


def _kind_of(text: str | list[str]) -> str:
    if not isinstance(text, str):
        return "tokens"
    return "short" if len(text) <= CHUNK else "long"


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # half of a surrogate pair is no part of a word


def _piece_of_strings(texts: Sequence[str], block: RecordBlock, mode: str, one_line: bool) -> Text:
    """Most texts have no line break, and then they are joined as they stand."""
    data = _encoded("\n".join([*texts, ""]))
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == NEWLINE)
    if len(ends) == len(texts) and b"\r" not in data:
        starts = np.concatenate([[0], ends[:-1] + 1])
        return Text(data, block, starts, one_line, paragraphs=mode == "paragraph")
    finished = [finished_text(unix_lines(_encoded(text)), mode) for text in texts]
    return join_records(finished, block, mode, one_line)
