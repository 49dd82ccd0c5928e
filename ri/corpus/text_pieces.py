"""Cutting plain text into pieces: a stream of chunks, or many small files."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from ri._support.string_array import offsets_of
from ri.corpus.cuts import safe_cut
from ri.corpus.document_modes import RAW_SAMPLE_BYTES, choose_mode, mark_documents
from ri.corpus.pieces import NEWLINE, RecordBlock, Text, count_newlines
from ri.corpus.plain_text import check_is_text, unix_lines

SPACE = ord(" ")


def finished_text(data: bytes, mode: str) -> bytes:
    """The end or the whole of a record, whose line ends are "\\n", as a piece holds it."""
    data = mark_documents(data, mode)
    return data if data.endswith(b"\n") else data + b"\n"


def join_records(texts: list[bytes], records: RecordBlock, mode: str, one_line: bool = False) -> Text:
    """One piece of the `finished_text` of several records."""
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    return Text(b"".join(texts), records, offsets_of(sizes)[:-1], one_line, paragraphs=mode == "paragraph")


def cut_record(chunks: Iterable[bytes], record: RecordBlock, mode: str, one_line: bool = False) -> Iterator[Text]:
    """The pieces of one record of any length. With `one_line`, all of it counts as the line where it starts."""
    paragraphs = mode == "paragraph"
    [line] = record.lines
    held_back = b""
    for chunk in chunks:
        data = held_back + chunk
        cut = safe_cut(data)
        held_back = data[cut:]
        data = unix_lines(data[:cut])
        yield Text(mark_documents(data, mode), record, one_line=one_line, paragraphs=paragraphs)
        if not one_line:
            line += count_newlines(data)
        record = record.continued_on(line)
    yield Text(finished_text(unix_lines(held_back), mode), record, one_line=one_line, paragraphs=paragraphs)


def read_chunks(chunks: Iterator[bytes], name: str, documents: str) -> Iterator[Text]:
    """The pieces of one UTF-8 file."""
    first = next(chunks, b"")
    mode = choose_mode(unix_lines(first[:RAW_SAMPLE_BYTES]), documents)
    return cut_record(chain([first], chunks), RecordBlock([name], [1], mode), mode)


def _are_simple_lines(contents: list[bytes]) -> bool:
    """Whether some files have no control character but "\\n", and no blank or indented line after the first.

    Such a file is text, has Unix line ends, and is not hard-wrapped.
    """
    joined = np.frombuffer(b".".join([*contents, b""]), np.uint8)  # with a visible byte after each file
    controls = np.flatnonzero(joined < SPACE)
    is_newline = joined[controls] == NEWLINE
    is_before_visible = joined[controls + 1] > SPACE
    return bool(np.all(is_newline & is_before_visible))


def _piece_of_files(names: list[str], contents: list[bytes], mode: str) -> Text:
    records = RecordBlock(names, [1] * len(names), mode)
    return join_records([finished_text(data, mode) for data in contents], records, mode)


def read_small_files(names: list[str], contents: list[bytes], documents: str) -> Iterator[Text]:
    """The pieces of whole UTF-8 files. Folders hold many thousands, so one look at all rules out the rare cases."""
    if documents in ("auto", "line") and _are_simple_lines(contents):
        yield _piece_of_files(names, contents, "line")
        return
    files = []
    for name, data in zip(names, contents, strict=True):
        check_is_text(data, name)
        data = unix_lines(data)
        files.append((choose_mode(data, documents), name, data))
    for mode, alike in groupby(files, key=itemgetter(0)):
        _, their_names, their_contents = zip(*alike, strict=True)
        yield _piece_of_files(list(their_names), list(their_contents), mode)
