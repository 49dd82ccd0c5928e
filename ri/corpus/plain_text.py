"""Plain text: decoding it, telling its documents apart, and cutting it into pieces."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import IO

import numpy as np

from ri.corpus.pieces import Text

CHUNK = 1 << 20
SPACE = b" \t\n\r\v\f"
TEXT_BYTES = bytes(range(32, 256)) + SPACE + b"\x1b"
SOFT_BREAK = re.compile(rb"\n(?![ \t\f]*\n)")
BLANK_LINE = re.compile(rb"\n[ \t]*\n")


def not_in_encoding(name: str, line: int, error: UnicodeError, encoding: str) -> ValueError:
    found = f" (byte 0x{error.object[error.start]:02x})" if isinstance(error, UnicodeDecodeError) else ""
    return ValueError(
        f"{name}, line {line}: this is not {encoding} text{found}; state the file's encoding, as in "
        "encoding='cp1252' or --encoding cp1252, or save it as UTF-8"
    )


def check_is_text(head: bytes, name: str) -> None:
    """Refuse what would be read as single letters between control characters."""
    controls = len(head[:512].translate(None, TEXT_BYTES))
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError(f"{name}, line 1: this is UTF-16; pass encoding='utf-16' or --encoding utf-16")
    if controls > 1 and controls * 25 > min(len(head), 512):
        raise ValueError(
            f"{name}, line 1: this is a binary file or UTF-16, not plain text; leave it out, save it as "
            "UTF-8 text, or state its encoding, as in encoding='utf-16-le' or --encoding utf-16-le"
        )


def utf8_chunks(file: IO[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """A file as UTF-8 without its byte order mark. A UTF-8 file is not checked here."""
    chunks: Iterator[bytes] = iter(lambda: file.read(CHUNK), b"")
    if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
        chunks = _recoded(chunks, name, encoding)
    first = next(chunks, b"")
    check_is_text(first, name)
    yield first.removeprefix(codecs.BOM_UTF8)
    yield from chunks


def _recoded(chunks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    line = 1
    try:
        for text in codecs.iterdecode(chunks, encoding):
            line += text.count("\n")
            yield text.encode()
    except UnicodeError as error:
        before = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
        raise not_in_encoding(name, line + before, error, encoding) from None


def unix_lines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only at the ends of lines."""
    held: list[bytes] = []
    for chunk in chunks:
        cut = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
        if cut:
            yield b"".join([*held, chunk[:cut]])
            held.clear()
        held.append(chunk[cut:])
    if any(held):
        yield b"".join(held)


def decoded_lines(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    """Lines with their ends, as the csv module wants them."""
    number = 0
    for block in whole_lines(chunks):
        for line in block.splitlines(keepends=True):
            number += 1
            try:
                yield line.decode()
            except UnicodeDecodeError as error:
                raise not_in_encoding(name, number, error, "UTF-8") from None


def is_hard_wrapped(head: bytes) -> bool:
    """Whether text is paragraphs of short lines of near-equal width that end in mid-sentence."""
    if not BLANK_LINE.search(head, 0, 1 << 16):
        return False
    lines = [line.rstrip() for line in head[: 1 << 16].decode(errors="replace").split("\n")]
    inner = [line for line, following in pairwise(lines) if line and following]
    if len(inner) < 4 or len(inner) > 30 * lines.count(""):
        return False
    width = sorted(map(len, inner))[len(inner) * 3 // 4]
    full = [line for line in inner if 0.8 * width - 2 <= len(line) <= 1.1 * width]
    finished = sum(line.rstrip("\"'”’)").endswith((".", "!", "?", "。")) for line in full)
    return 30 <= width <= 132 and len(full) >= 0.6 * len(inner) and finished < 0.5 * len(full)


def _safe_cut(data: bytes) -> int:
    """A place near the end that splits no word and no run of white space."""
    tail = data[-4096:]
    last = max(map(tail.rfind, SPACE))
    if last < 0:
        last = max(map(data.rfind, SPACE)) - len(data) + len(tail)
    cut = len(data) - len(tail) + last
    while cut > 0 and data[cut - 1] in SPACE:
        cut -= 1
    if cut > 0 or len(data) < 4 * CHUNK:
        return max(cut, 0)
    # Megabytes without a space: cut after punctuation or, failing that, between two characters.
    cut = max(data.rfind(mark.encode()) for mark in '。，、！？;!?()"')
    if cut <= 0:
        cut = len(data) - 2 * 4096
        while data[cut] & 0xC0 == 0x80 and cut > len(data) - 3 * 4096:
            cut -= 1
    return cut


def documents_in(data: bytes, documents: str) -> bytes:
    """Text whose line ends are "\\n", with those that end no document turned to "\\r"."""
    if documents == "line":
        return data
    return SOFT_BREAK.sub(b"\r", data) if documents == "paragraph" else data.replace(b"\n", b"\r")


def text_of(data: bytes, documents: str, name: str, line: int, one_line: bool = False) -> Text:
    """The piece that ends a file or a string, from text whose line ends are "\\n"."""
    data = documents_in(data, documents)
    return Text(data if data.endswith(b"\n") else data + b"\n", name, line, one_line, documents == "paragraph")


def mode_of(head: bytes, documents: str, modes: Counter[str]) -> str:
    if documents == "auto":
        documents = "paragraph" if is_hard_wrapped(head) else "line"
    modes[documents] += 1
    return documents


def read_small(names: list[str], contents: list[bytes], documents: str, modes: Counter[str]) -> Iterator[Text]:
    """Whole UTF-8 files. Folders hold many thousands, so one look at them all rules out the rare cases."""
    joined = np.frombuffer(b".".join([*contents, b""]), np.uint8)
    controls = np.flatnonzero(joined < 32)
    if documents in ("auto", "line") and np.all((joined[controls] == 10) & (joined[controls + 1] > 32)):
        modes["line"] += len(names)
        yield from (text_of(data, "line", name, 1) for name, data in zip(names, contents, strict=True))
        return
    for name, data in zip(names, contents, strict=True):
        check_is_text(data, name)
        data = unix_lines(data)
        yield text_of(data, mode_of(data, documents, modes), name, 1)


def read_plain(chunks: Iterable[bytes], name: str, documents: str, modes: Counter[str]) -> Iterator[Text]:
    rest, line, mode = b"", 1, ""
    for chunk in chunks:
        data = rest + chunk
        mode = mode or mode_of(unix_lines(data[: 1 << 17]), documents, modes)
        cut = _safe_cut(data)
        data, rest = unix_lines(data[:cut]), data[cut:]
        yield Text(documents_in(data, mode), name, line, paragraphs=mode == "paragraph")
        line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == 10))
    yield text_of(unix_lines(rest), mode, name, line)
