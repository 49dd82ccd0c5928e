"""Passages: the paragraphs, pages or cues that a parser finds in a file, and the pieces that they make."""

from collections.abc import Iterator
from typing import NamedTuple

from ri.corpus.pieces import RecordBlock, Text
from ri.corpus.plain_text import CHUNK
from ri.corpus.text_pieces import cut_record


class Passage(NamedTuple):
    line: int  # of the file, on which it starts; in a format without lines, its own number or its page's
    text: str  # in which each "\n" is a line end of the file


class Passages(NamedTuple):
    """All the text of a file."""

    passages: list[Passage]
    unit: str  # what a passage is
    left_out: tuple[str, ...] = ()  # the parts of this file that were not read, for the summary


def mode_without(mode: str, left_out: tuple[str, ...]) -> str:
    """The summary's words for how a file was read, as in "paragraph without comments"."""
    return f"{mode} without {' or '.join(left_out)}" if left_out else mode


def pieces_of_passages(found: Passages, name: str, documents: str) -> Iterator[Text]:
    """The pieces of one file. Each passage is a document, unless `documents` is "file"."""
    is_one_document = documents == "file"
    mode = mode_without("file" if is_one_document else found.unit, found.left_out)
    record = RecordBlock([name], [1], mode)
    if is_one_document or not found.passages:
        return cut_record(_on_their_lines(found.passages), record, "file")
    return _documents(found.passages, record._replace(lines=[found.passages[0].line]))


def _on_their_lines(passages: list[Passage]) -> Iterator[bytes]:
    """The passages as plain text, in which each is on the line that it has in its file."""
    parts = []
    size = 0
    line = 1
    for passage in passages:
        gap = max(passage.line - line, 0)
        line += gap + passage.text.count("\n")
        parts += ["\n" * gap, passage.text, " "]
        size += len(passage.text)
        if size > CHUNK:
            yield "".join(parts).encode()
            parts.clear()
            size = 0
    yield "".join(parts).encode()


def _documents(passages: list[Passage], record: RecordBlock) -> Iterator[Text]:
    """A piece knows only its first line, so a passage that is not on the next line starts a new one."""
    data = bytearray()
    [next_line] = record.lines
    for passage in passages:
        if passage.line != next_line or len(data) > CHUNK:
            yield Text(bytes(data), record)
            data.clear()
            record = record.continued_on(passage.line)
        data += passage.text.replace("\n", "\r").encode() + b"\n"
        next_line = passage.line + passage.text.count("\n") + 1
    yield Text(bytes(data), record)
