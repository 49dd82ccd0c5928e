"""Reading a file as UTF-8, in chunks or in lines, with a clear error for one that is not text."""

import codecs
from collections.abc import Iterable, Iterator
from typing import IO

CHUNK = 1 << 20  # bytes that are read at a time
WHITESPACE = b" \t\n\r\v\f"
ESCAPE = b"\x1b"  # starts the colour codes in a terminal's log
TEXT_BYTES = bytes(range(ord(" "), 256)) + WHITESPACE + ESCAPE  # all but the control characters

# A file is binary if, among its first bytes, more than one in so many is a control character.
BINARY_SAMPLE_BYTES = 512
BYTES_PER_CONTROL = 25


def encoding_error(name: str, line: int, error: UnicodeError, encoding: str) -> ValueError:
    """The error to raise for a line that is not in the expected encoding."""
    found = ""
    if isinstance(error, UnicodeDecodeError):
        found = f" (byte 0x{error.object[error.start]:02x})"
    return ValueError(
        f"{name}, line {line}: this is not {encoding} text{found}; state the file's encoding, as in "
        "encoding='cp1252' or --encoding cp1252, or save it as UTF-8"
    )


def check_is_text(head: bytes, name: str) -> None:
    """Refuse what would be read as single letters between control characters."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError(f"{name}, line 1: this is UTF-16; pass encoding='utf-16' or --encoding utf-16")
    sample = head[:BINARY_SAMPLE_BYTES]
    control_count = len(sample.translate(None, delete=TEXT_BYTES))
    if control_count > 1 and control_count * BYTES_PER_CONTROL > len(sample):
        raise ValueError(
            f"{name}, line 1: this is a binary file or UTF-16, not plain text; leave it out, save it as "
            "UTF-8 text, or state its encoding, as in encoding='utf-16-le' or --encoding utf-16-le"
        )


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    """The rest of a file, CHUNK bytes at a time."""
    while chunk := file.read(CHUNK):
        yield chunk


def utf8_chunks(file: IO[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """A file as UTF-8 without its byte order mark. Whether a UTF-8 file is valid is not checked here."""
    chunks = chunks_of(file)
    if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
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
