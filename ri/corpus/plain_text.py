"""Reading a file as UTF-8, in chunks or in lines, with a clear error for one that is not text."""

import codecs
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO
lazy import csv
lazy import io

from ri.corpus.exclusion import or_leave_out

CHUNK = 1 << 20  # bytes that are read at a time
WHITESPACE = b" \t\n\r\v\f"
ESCAPE = b"\x1b"  # starts the colour codes in a terminal's log
TEXT_BYTES = bytes(range(ord(" "), 256)) + WHITESPACE + ESCAPE  # all but the control characters

# A file is binary if, among its first bytes, more than one in so many is a control character.
BINARY_SAMPLE_BYTES = 512
BYTES_PER_CONTROL = 25

SAMPLED_ROWS = 20  # by which a table is told from prose
SAMPLED_TABLE_BYTES = 1 << 16


def encoding_error(name: str, line: int, error: UnicodeError, encoding: str) -> ValueError:
    """The error to raise for a line that is not in the expected encoding."""
    found = ""
    if isinstance(error, UnicodeDecodeError):
        found = f" (byte 0x{error.object[error.start]:02x})"
    return ValueError(
        f"{name}, line {line}: this is not {encoding} text{found}; save this file as UTF-8 or, if all the files "
        "have one other encoding, state it, as in encoding='cp1252' or --encoding cp1252"
    )


def is_table(head: str, delimiter: str) -> bool:
    """Whether the first rows of a text all have the same number of delimiters, and not just to indent them."""
    is_from_r = head.startswith('"')  # which escapes quotation marks, and gives the row names no heading
    reader = csv.reader(io.StringIO(head, newline=None), delimiter=delimiter, escapechar="\\" if is_from_r else None)
    rows = list(islice(filter(None, reader), SAMPLED_ROWS))
    if len(rows) > 2:
        rows.pop()  # which `head` may have cut short
    if len(rows) < 2:
        return False
    header, *body = rows
    if is_from_r and len(body[0]) == len(header) + 1:
        header = ["row names", *header]
    if delimiter in ",;" and all(cell.startswith(" ") for row in body for cell in row[1:]):
        return False  # as in prose
    has_columns = any(sum(map(bool, row)) > 1 for row in (header, body[0]))
    return has_columns and set(map(len, body)) == {len(header)}


def _utf16_error(head: bytes, name: str) -> ValueError:
    if is_table(head[:SAMPLED_TABLE_BYTES].decode("utf-16", errors="replace"), "\t"):  # Excel's "Unicode Text"
        return ValueError(
            f"{name}, line 1: this is UTF-16, and a table with tabs; save it as CSV in UTF-8 or, if all the files "
            "are like it, pass encoding='utf-16', format='tsv' or --encoding utf-16 --format tsv"
        )
    return ValueError(
        f"{name}, line 1: this is UTF-16; save it as UTF-8 or, if all the files are like it, "
        "pass encoding='utf-16' or --encoding utf-16"
    )


def check_is_text(head: bytes, name: str) -> None:
    """Refuse what would be read as single letters between control characters."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise _utf16_error(head, name)
    sample = head[:BINARY_SAMPLE_BYTES]
    control_count = len(sample.translate(None, delete=TEXT_BYTES))
    if control_count > 1 and control_count * BYTES_PER_CONTROL > len(sample):
        raise ValueError(
            f"{name}, line 1: this is a binary file or UTF-16, not plain text; "
            f"save it as UTF-8 text{or_leave_out(name)}"
        )


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def unless_garbled(chunks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """The same chunks, unless they are UTF-8 beyond ASCII. An 8-bit `encoding` would misread that without an error."""
    for chunk in chunks:
        if not chunk.isascii():
            with suppress(UnicodeDecodeError):
                text, _ = codecs.utf_8_decode(chunk)  # up to its last whole character
                if not text.isascii():
                    raise ValueError(
                        f"{name} is UTF-8, which {encoding} would garble; save the other files as UTF-8 too, "
                        f"and state no encoding{or_leave_out(name)}"
                    )
            yield chunk
            break
        yield chunk
    yield from chunks


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    """The rest of a file, CHUNK bytes at a time."""
    while chunk := file.read(CHUNK):
        yield chunk


def utf8_chunks(file: IO[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """A file as UTF-8 without its byte order mark. Whether a UTF-8 file is valid is not checked here."""
    return as_utf8(chunks_of(file), name, encoding)


def as_utf8(chunks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """As `utf8_chunks`, for the chunks of a file."""
    if not is_utf8(encoding):
        chunks = _transcode(chunks, name, encoding)
    first = next(chunks, b"")
    check_is_text(first, name)
    yield first.removeprefix(codecs.BOM_UTF8)
    yield from chunks


def _transcode(chunks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """Chunks in some encoding, as UTF-8."""
    line = 1
    try:
        for text in codecs.iterdecode(chunks, encoding):
            line += text.count("\n")
            yield text.encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        raise encoding_error(name, line, error, encoding) from None


def unix_lines(data: bytes) -> bytes:
    """The same text with "\\n" for every line end."""
    if b"\r" not in data:
        return data
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only at the ends of lines."""
    unfinished: list[bytes] = []
    for chunk in chunks:
        last_newline = chunk.rfind(b"\n")
        last_return = chunk.rfind(b"\r", 0, -1)  # one at the very end may be half of "\r\n"
        cut = max(last_newline, last_return) + 1
        if cut > 0:
            yield b"".join([*unfinished, chunk[:cut]])
            unfinished.clear()
        unfinished.append(chunk[cut:])
    if any(unfinished):
        yield b"".join(unfinished)


def decoded_lines(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    """Lines with their ends, as the csv module wants them."""
    line_number = 0
    for block in whole_lines(chunks):
        for line in block.splitlines(keepends=True):
            line_number += 1
            try:
                yield line.decode()
            except UnicodeDecodeError as error:
                raise encoding_error(name, line_number, error, "UTF-8") from None


def decoded_text(chunks: Iterable[bytes], name: str, encoding: str) -> str:
    """All of a file, with "\\n" for every line end."""
    data = unix_lines(b"".join(as_utf8(iter(chunks), name, encoding)))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise encoding_error(name, data.count(b"\n", 0, error.start) + 1, error, "UTF-8") from None


def starts_as_text(head: bytes, encoding: str) -> bool:
    """Whether the start of a file, which may end inside a character, can be read as plain text."""
    try:
        check_is_text(codecs.getincrementaldecoder(encoding)().decode(head).encode(), name="")
    except ValueError:
        return False
    return True
