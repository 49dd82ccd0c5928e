"""Parsing word2vec's two formats, and those of GloVe and fastText, which are variants of its text format.

A file may start with a header: a line with the number of words and of dimensions. In a text file each later line
is a word and its numbers. In a binary file each entry is a word, a space, its numbers as little-endian float32,
and perhaps a line feed.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np

from ri._support.memory import FLOAT32_BYTES
from ri.corpus.plain_text import TEXT_BYTES, whole_lines
from ri.io.tables import TABLE_SHAPE
from ri.io.vector_rows import Block, Rows, check_has_words, chunks_from, join_blocks
from ri.space.storage import MAX_DIM

HEADER_LINE = re.compile(rb"\s*(?P<word_count>\d{1,18})[ \t]+(?P<dim>\d{1,18})[ \t]*(?:\r\n|\n|\r)")
NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|[-+]?(?i:nan|inf|infinity)")

LONGEST_WORD = 10_000  # bytes; a binary file that goes on for longer without a space is damaged
SAMPLE_BYTES = 1024  # that tell text from binary
SAMPLE_LINES = 20  # that tell the dimension of a file without a header
QUOTED_BYTES = 40  # of a bad line, in a message


class Header(NamedTuple):
    """What a file's header states, and where it ends."""

    word_count: int
    dim: int
    line_count: int  # more than one if blank lines come first
    end: int  # in bytes


# Telling the formats apart. `head` is always the start of a file.


def _parse_header(head: bytes) -> Header | None:
    match = HEADER_LINE.match(head)
    if match is None:
        return None
    return Header(
        word_count=int(match["word_count"]),
        dim=int(match["dim"]),
        line_count=len(match[0].splitlines()),
        end=match.end(),
    )


def _count_trailing_numbers(line: bytes) -> int:
    """How many numbers a line ends in. Its first field is a word, even if it looks like a number."""
    fields = line.split()[1:]
    for count, field in enumerate(reversed(fields)):
        if not NUMBER.fullmatch(field):
            return count
    return len(fields)


def _has_binary_bytes(data: bytes) -> bool:
    """Whether there is any byte that no text has."""
    return bool(data.translate(None, delete=TEXT_BYTES))


def _is_text(body: bytes, dim: int) -> bool:
    """Whether what follows a header is text. Broken text is still text, so that its error can name a line."""
    lines = body.lstrip().splitlines()
    numbers_in_first_line = _count_trailing_numbers(lines[0]) if lines else 0
    sample = body[:SAMPLE_BYTES]
    if _has_binary_bytes(sample):
        return dim > 1 and numbers_in_first_line >= dim  # then they are taken for part of a word
    if numbers_in_first_line > 0:
        return True

    decoded = sample.decode(errors="replace")
    if len(body) > SAMPLE_BYTES:
        decoded = decoded[:-1]  # the sample may end inside a character
    return "\N{REPLACEMENT CHARACTER}" not in decoded


def has_header(head: bytes) -> bool:
    """Whether a file starts with its numbers of words and dimensions. "0 1" is how pandas heads two columns."""
    header = _parse_header(head)
    return header is not None and header.word_count > 0


def is_binary(head: bytes) -> bool:
    header = _parse_header(head)
    return header is not None and not _is_text(head[header.end :], header.dim)


def looks_like_vectors(head: bytes) -> bool:
    """Whether some first lines are those of a vector file, and not of a text or a table.

    It decides whether a file may be replaced, so it is stricter than the readers are.
    """
    head = head.removeprefix(codecs.BOM_UTF8)
    header = _parse_header(head)
    if header is None:
        return _looks_like_glove(head)

    body = head[header.end :]
    if _has_binary_bytes(body):
        return True
    if not body.strip() or header.dim == 0:
        return False
    return _count_trailing_numbers(body.splitlines()[0]) >= header.dim


def _looks_like_glove(head: bytes) -> bool:
    """Whether each of the first lines is a word and equally many numbers, at least two, without tabs."""
    lines = head.splitlines()[:SAMPLE_LINES]
    field_counts = {len(line.split()) for line in lines}
    if len(field_counts) != 1 or b"\t" in head:
        return False
    dim = field_counts.pop() - 1
    if dim < 2:
        return False
    is_all_numbers = all(NUMBER.fullmatch(line.split()[0]) for line in lines)
    return not is_all_numbers and all(_count_trailing_numbers(line) == dim for line in lines)


# The readers. Each takes a file's head, the open rest of that file, and its name for messages.


def read_binary(head: bytes, file: IO[bytes], name: str) -> Rows:
    """Read a binary file, which always has a header."""
    header, body = _split_header(head, name)
    blocks = _binary_blocks(chunks_from(body, file), header.dim, name)
    return join_blocks(blocks, name, unit="entry", stated_count=header.word_count)


def read_text(head: bytes, file: IO[bytes], name: str) -> Rows:
    """Read a text file that has a header."""
    header, body = _split_header(head, name)
    blocks = _text_blocks(chunks_from(body, file), header.dim, name, first_line=header.line_count + 1)
    return join_blocks(blocks, name, unit="line", stated_count=header.word_count)


def read_text_without_header(head: bytes, file: IO[bytes], name: str) -> Rows:
    """Read a text file whose dimension has to be told from its first lines."""
    dim = _commonest_dim(head)
    _check_dim(dim, name)
    blocks = _text_blocks(chunks_from(head, file), dim, name, first_line=1)
    rows = join_blocks(blocks, name, unit="line")
    check_has_words(rows, name)
    return rows


def _split_header(head: bytes, name: str) -> tuple[Header, bytes]:
    """The header that a file is known to have, and the rest of its head."""
    header = _parse_header(head)
    assert header is not None
    _check_dim(header.dim, name)
    return header, head[header.end :]


def _check_dim(dim: int, name: str) -> None:
    if not 0 < dim <= MAX_DIM:
        raise ValueError(
            f"{name}, line 1: this is neither a model nor word vectors, for which {TABLE_SHAPE}; "
            "to make a model from text, use ri build"
        )


def _commonest_dim(head: bytes) -> int:
    """How many numbers most of the first lines end in. One line could mislead, with a word like "route 66"."""
    lines = [line for line in head.splitlines() if line.strip()]
    if not lines:
        return 0
    votes = Counter(_count_trailing_numbers(line) for line in lines[:SAMPLE_LINES])
    dim, _ = votes.most_common(1)[0]
    return dim


# Text


def _text_blocks(chunks: Iterator[bytes], dim: int, name: str, first_line: int) -> Iterator[Block]:
    """The rows of a text file, a chunk at a time. `first_line` is the number of the line that the chunks start at."""
    for text in whole_lines(chunks):
        all_lines = text.splitlines()
        filled = [index for index, line in enumerate(all_lines) if line and not line.isspace()]
        line_numbers = first_line + np.array(filled, np.int64)
        first_line += len(all_lines)
        if not filled:
            continue

        lines = [all_lines[index] for index in filled]
        rows = _parse_lines_at_once(lines, dim)
        if rows is None:
            rows = _parse_lines_one_by_one(lines, line_numbers, dim, name)
        yield Block(rows.words, rows.vectors, line_numbers)


def _parse_lines_at_once(lines: list[bytes], dim: int) -> Rows | None:
    """The quick way, which gives None unless every line is one word without spaces and `dim` numbers."""
    split_lines = [line.split(maxsplit=1) for line in lines]
    try:
        words, number_texts = zip(*split_lines, strict=True)
        vectors = np.loadtxt(number_texts, np.float32, comments=None, ndmin=2, encoding="ascii")
    except ValueError:
        return None
    if vectors.shape != (len(lines), dim):
        return None
    return Rows(list(words), vectors)


def _parse_lines_one_by_one(lines: list[bytes], line_numbers: np.ndarray, dim: int, name: str) -> Rows:
    """The slow way, for words with spaces in them, and to say what is wrong with a line."""
    words = []
    vectors = []
    for line, line_number in zip(lines, line_numbers, strict=True):
        word, *fields = line.rsplit(maxsplit=dim)
        has_blank_word = line[:1].isspace() and len(fields) == dim - 1
        if has_blank_word:
            word = b""
            fields = line.split()
        has_its_numbers = len(fields) == dim and all(map(NUMBER.fullmatch, fields))
        if not has_its_numbers or _ends_in_stray_number(word, fields):
            quoted = line[:QUOTED_BYTES].decode(errors="replace")
            raise ValueError(
                f"{name}, line {line_number}: expected a word and {dim:,} numbers, but {quoted!r} has "
                f"{_count_trailing_numbers(line):,}; the file is cut short or damaged"
            )
        words.append(word.strip())
        vectors.append(list(map(float, fields)))
    with np.errstate(over="ignore"):  # too large a number becomes infinity, which `join_blocks` reports
        return Rows(words, np.array(vectors, np.float32))


def _ends_in_stray_number(word: bytes, fields: list[bytes]) -> bool:
    """Whether what was taken for a word with spaces really ends in one number too many.

    Plain digits may end a word, as in "route 66", if the numbers in `fields` stand out by having decimal points.
    """
    parts = word.split()
    if len(parts) < 2 or not NUMBER.fullmatch(parts[-1]):
        return False
    may_end_a_word = parts[-1].isdigit() and b"." in b"".join(fields)
    return not may_end_a_word


# Binary


def _binary_blocks(chunks: Iterator[bytes], dim: int, name: str) -> Iterator[Block]:
    """The entries of a binary file, a chunk at a time."""
    bytes_after_word = 1 + FLOAT32_BYTES * dim  # a space and a vector
    unparsed = b""
    entry_count = 0
    for chunk in chunks:
        rows, unparsed = _parse_whole_entries(unparsed + chunk, dim)
        entry_numbers = entry_count + 1 + np.arange(len(rows.words))
        yield Block(rows.words, rows.vectors, entry_numbers)
        entry_count += len(rows.words)
        if len(unparsed) > LONGEST_WORD + bytes_after_word:
            break
    if unparsed.strip():
        raise ValueError(f"{name}, entry {entry_count + 1}: the file is cut short or damaged here; get a whole copy")


def _parse_whole_entries(data: bytes, dim: int) -> tuple[Rows, bytes]:
    """The entries that are complete in some bytes, and the bytes that are left over."""
    bytes_after_word = 1 + FLOAT32_BYTES * dim
    last_word_end = len(data) - bytes_after_word  # beyond it, a word's vector would not be complete
    words = []
    raw_vectors = []
    position = 0
    while True:
        word_end = data.find(b" ", position)
        if not 0 <= word_end <= last_word_end:
            break
        words.append(data[position:word_end].lstrip(b"\n"))  # the entry before may end in a line feed
        position = word_end + bytes_after_word
        raw_vectors.append(data[word_end + 1 : position])
    vectors = np.frombuffer(b"".join(raw_vectors), "<f4").reshape(-1, dim)
    return Rows(words, vectors), data[position:]
