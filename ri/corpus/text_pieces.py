"""Cutting plain text into pieces: a stream of chunks, or many small files."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from ri._support.string_array import offsets_of
from ri.corpus.cuts import safe_cut
from ri.corpus.document_modes import MAX_LINE_BYTES, RAW_SAMPLE_BYTES, choose_mode, mark_documents, wrapped_width
from ri.corpus.pieces import NEWLINE, RecordBlock, Text, count_newlines
from ri.corpus.plain_text import check_is_text, unix_lines

SPACE = ord(" ")


def finished_text(data: bytes, mode: str, width: int = 0) -> bytes:
    """The end or the whole of a record, whose line ends are "\\n", as a piece holds it."""
    data = mark_documents(data, mode, width)
    return data if data.endswith(b"\n") else data + b"\n"


def join_records(texts: list[bytes], records: RecordBlock, mode: str, one_line: bool = False) -> Text:
    """One piece of the `finished_text` of several records."""
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    return Text(b"".join(texts), records, offsets_of(sizes)[:-1], one_line, paragraphs=mode == "paragraph")


def cut_record(
    chunks: Iterable[bytes], record: RecordBlock, mode: str, one_line: bool = False, width: int = 0
) -> Iterator[Text]:
    """The pieces of one record of any length. With `one_line`, all of it counts as the line where it starts."""
    paragraphs = mode == "paragraph"
    [line] = record.lines
    held_back = b""
    line_start = b""  # what earlier pieces have of the current line, if its length matters
    for chunk in chunks:
        data = held_back + chunk
        cut = safe_cut(data)
        held_back = data[cut:]
        data = unix_lines(data[:cut])
        marked = mark_documents(line_start + data, mode, width)[len(line_start) :]
        yield Text(marked, record, one_line=one_line, paragraphs=paragraphs)
        if width:
            line_start = (line_start + data)[-MAX_LINE_BYTES:].rpartition(b"\n")[2]
        if not one_line:
            line += count_newlines(data)
        record = record.continued_on(line)
    rest = finished_text(line_start + unix_lines(held_back), mode, width)[len(line_start) :]
    yield Text(rest, record, one_line=one_line, paragraphs=paragraphs)


def read_chunks(chunks: Iterator[bytes], name: str, documents: str, rules: int) -> Iterator[Text]:
    """The pieces of one UTF-8 file."""
    first = next(chunks, b"")
    mode, width = choose_mode(unix_lines(first[:RAW_SAMPLE_BYTES]), documents, rules)
    return cut_record(chain([first], chunks), RecordBlock([name], [1], mode), mode, width=width)


def _are_simple_lines(contents: list[bytes]) -> bool:
    """Whether some files have no control character but "\\n", and no blank or indented line after the first.

    Such a file is text and has Unix line ends, and only `wrapped_width` can find it hard-wrapped.
    """
    joined = np.frombuffer(b".".join([*contents, b""]), np.uint8)  # with a visible byte after each file
    controls = np.flatnonzero(joined < SPACE)
    is_newline = joined[controls] == NEWLINE
    is_before_visible = joined[controls + 1] > SPACE
    return bool(np.all(is_newline & is_before_visible))


def _piece_of_files(names: list[str], contents: list[bytes], mode: str, width: int = 0) -> Text:
    records = RecordBlock(names, [1] * len(names), mode)
    return join_records([finished_text(data, mode, width) for data in contents], records, mode)


def read_small_files(names: list[str], contents: list[bytes], documents: str, rules: int) -> Iterator[Text]:
    """The pieces of whole UTF-8 files. Folders hold many thousands, so one look at all rules out the rare cases."""
    may_be_wrapped = documents == "auto" and rules >= 2 and any(map(wrapped_width, contents))
    if documents in ("auto", "line") and not may_be_wrapped and _are_simple_lines(contents):
        yield _piece_of_files(names, contents, "line")
        return
    files = []
    for name, data in zip(names, contents, strict=True):
        check_is_text(data, name)
        data = unix_lines(data)
        files.append((choose_mode(data, documents, rules), name, data))
    for (mode, width), alike in groupby(files, key=itemgetter(0)):
        _, their_names, their_contents = zip(*alike, strict=True)
        yield _piece_of_files(list(their_names), list(their_contents), mode, width)
