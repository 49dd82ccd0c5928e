"""Cutting plain text into pieces: a stream of chunks, a string, or many small files."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from ri.corpus.document_modes import RAW_SAMPLE_BYTES, choose_mode, mark_documents
from ri.corpus.pieces import Text
from ri.corpus.plain_text import CHUNK, WHITESPACE, check_is_text, chunks_of, unix_lines

NEWLINE = ord("\n")
SPACE = ord(" ")
TAIL_BYTES = 4096  # at the end of a chunk, where a place to cut is looked for
MAX_UNSPACED_BYTES = 4 * CHUNK  # that are held back in the hope of white space
PUNCTUATION = '。，、！？;!?()"'  # that is never part of a word


def _last_whitespace(data: bytes) -> int:
    """The position of the last white space, or -1."""
    # The tail comes first, since a kind of white space that the text lacks costs a search through all of it.
    tail_start = max(len(data) - TAIL_BYTES, 0)
    last = max(data.rfind(byte, tail_start) for byte in WHITESPACE)
    if last < 0:
        last = max(data.rfind(byte) for byte in WHITESPACE)
    return last


def _is_continuation(byte: int) -> bool:
    """Whether a byte of UTF-8 is not the first of its character."""
    return byte & 0b1100_0000 == 0b1000_0000


def _cut_without_whitespace(data: bytes) -> int:
    """The position of a late punctuation mark or, failing that, of a character near the end."""
    cut = max(data.rfind(mark.encode()) for mark in PUNCTUATION)
    if cut > 0:
        return cut
    cut = len(data) - 2 * TAIL_BYTES
    earliest = cut - TAIL_BYTES
    while _is_continuation(data[cut]) and cut > earliest:
        cut -= 1
    return cut


def _safe_cut(data: bytes) -> int:
    """A position near the end that splits no word and no stretch of white space, or 0 to wait for more text."""
    cut = _last_whitespace(data)
    while cut > 0 and data[cut - 1] in WHITESPACE:
        cut -= 1
    if cut > 0:
        return cut
    if len(data) < MAX_UNSPACED_BYTES:
        return 0
    return _cut_without_whitespace(data)


def _count_newlines(data: bytes) -> int:
    """NumPy does this faster than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == NEWLINE))


def _last_piece(data: bytes, mode: str, name: str, line: int, one_line: bool = False) -> Text:
    """The piece that ends a file or a string, from text whose line ends are "\\n"."""
    data = mark_documents(data, mode)
    if not data.endswith(b"\n"):
        data += b"\n"
    paragraphs = mode == "paragraph"
    return Text(data, name, line, one_line, paragraphs)


def read_chunks(chunks: Iterable[bytes], name: str, documents: str, modes: Counter[str]) -> Iterator[Text]:
    """The pieces of one UTF-8 file, whose mode is counted in `modes`."""
    mode = ""
    line = 1
    held_back = b""
    for chunk in chunks:
        data = held_back + chunk
        if not mode:
            mode = choose_mode(unix_lines(data[:RAW_SAMPLE_BYTES]), documents, modes)
        cut = _safe_cut(data)
        held_back = data[cut:]
        data = unix_lines(data[:cut])
        yield Text(mark_documents(data, mode), name, line, paragraphs=mode == "paragraph")
        line += _count_newlines(data)
    yield _last_piece(unix_lines(held_back), mode, name, line)


def read_string(text: str, name: str, documents: str, line: int, one_line: bool) -> Iterable[Text]:
    """The pieces of a string, which is one document unless `documents` asks for its lines or paragraphs.

    The string starts at `line` of its file. With `one_line`, all of it counts as that line.
    """
    data = text.encode(errors="replace")  # half of a surrogate pair is no part of a word
    mode = "file" if documents == "auto" else documents
    if len(data) <= CHUNK:
        return (_last_piece(unix_lines(data), mode, name, line, one_line),)
    return _read_long_string(data, name, mode, line, one_line)


def _read_long_string(data: bytes, name: str, mode: str, line: int, one_line: bool) -> Iterator[Text]:
    for piece in read_chunks(chunks_of(io.BytesIO(data)), name, mode, Counter()):
        if one_line:
            yield piece._replace(line=line, one_line=True)
        else:
            yield piece._replace(line=line + piece.line - 1)


def _are_simple_lines(contents: list[bytes]) -> bool:
    """Whether some files have no control character but "\\n", and no blank or indented line after the first.

    Such a file is text, has Unix line ends, and is not hard-wrapped.
    """
    joined = np.frombuffer(b".".join([*contents, b""]), np.uint8)  # with a visible byte after each file
    controls = np.flatnonzero(joined < SPACE)
    is_newline = joined[controls] == NEWLINE
    is_before_visible = joined[controls + 1] > SPACE
    return bool(np.all(is_newline & is_before_visible))


def read_small_files(names: list[str], contents: list[bytes], documents: str, modes: Counter[str]) -> Iterator[Text]:
    """A piece for each whole UTF-8 file. Folders hold many thousands, so one look at all rules out the rare cases."""
    files = zip(names, contents, strict=True)
    if documents in ("auto", "line") and _are_simple_lines(contents):
        modes["line"] += len(names)
        for name, data in files:
            yield _last_piece(data, "line", name, line=1)
        return
    for name, data in files:
        check_is_text(data, name)
        data = unix_lines(data)
        yield _last_piece(data, choose_mode(data, documents, modes), name, line=1)
