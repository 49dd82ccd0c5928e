"""What all readers of vector files share: taking a file a chunk at a time, and checking and joining its rows."""

import codecs
import warnings
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import IO, NamedTuple

import numpy as np

from ri._support.cells import SAVE_AS_UTF8, decoded
from ri.corpus.plain_text import CHUNK, whole_lines
from ri.io.tables import lacks_words
from ri.space.storage import MAX_DIM

FEWEST_HEAD_LINES = 4  # a header, two rows, and the one that the head cuts short
LONGEST_HEAD = 64 * MAX_DIM  # bytes that are read in search of those
MOST_GARBLED_SHARE = 0.01  # of the words, beyond which the file is taken to be in another encoding


class Rows(NamedTuple):
    """All the words of a file in UTF-8, and a float32 vector for each."""

    words: list[bytes]
    vectors: np.ndarray


class Block(NamedTuple):
    """The words and vectors of one chunk of a file."""

    words: list[bytes]
    vectors: np.ndarray
    places: np.ndarray  # of each word in the file, as a line number or an entry number from 1


class _OddWord(NamedTuple):
    """A word that is blank or is not UTF-8."""

    place: int
    word: bytes
    is_garbled: bool  # and not just blank or cut inside its last character, as word2vec cuts long words


def read_head(file: IO[bytes]) -> bytes:
    """A file's first chunk without a byte order mark, and more if its lines are so long that a chunk holds too few."""
    head = file.read(CHUNK).removeprefix(codecs.BOM_UTF8)
    while len(head.splitlines()) < FEWEST_HEAD_LINES and len(head) < LONGEST_HEAD:
        more = file.read(4 * CHUNK)
        if not more:
            break
        head += more
    return head


def chunks_from(first_chunk: bytes, file: IO[bytes]) -> Iterator[bytes]:
    """What has been read of a file already, and then the rest of it."""
    yield first_chunk
    while chunk := file.read(CHUNK):
        yield chunk


def lines_of(first_chunk: bytes, file: IO[bytes]) -> Iterator[bytes]:
    """The same, as lines without their ends."""
    for text in whole_lines(chunks_from(first_chunk, file)):
        yield from text.splitlines()


def join_blocks(blocks: Iterable[Block], name: str, unit: str, stated_count: int | None = None) -> Rows:
    """Check the blocks and join them. `unit` is what their places count, and `stated_count` is the header's."""
    words: list[bytes] = []
    vector_blocks = []
    odd_words: list[_OddWord] = []
    last_place = 1
    for block in blocks:
        if block.words:
            _check_finite(block, name, unit)
            rows, odd_in_block = _without_odd_words(block)
            words += rows.words
            vector_blocks.append(rows.vectors)
            odd_words += odd_in_block
            last_place = block.places[-1]

    row_count = len(words) + len(odd_words)
    if stated_count is not None and stated_count != row_count:
        raise ValueError(
            f"{name}, line 1: the header promises {stated_count:,} vectors, but there are {row_count:,}, "
            f"ending at {unit} {last_place}; the file is cut short, or its header is wrong"
        )
    if odd_words:
        _report_odd_words(odd_words, row_count, name, unit)
    if not words:
        raise ValueError(f"{name} holds no word with a vector")
    return Rows(words, np.concatenate(vector_blocks))


def check_has_words(rows: Rows, name: str) -> None:
    """Refuse a matrix of numbers alone, whose first column was read as its words."""
    if lacks_words(map(decoded, rows.words)):
        raise ValueError(
            f"{name} holds numbers but no words; put the words in a first column headed 'word' or, "
            "for the projector's NAME.tsv, in NAME.metadata.tsv beside it"
        )


def _check_finite(block: Block, name: str, unit: str) -> None:
    is_finite = np.isfinite(block.vectors)
    if not is_finite.all():
        place = block.places[is_finite.all(axis=1).argmin()]
        raise ValueError(
            f"{name}, {unit} {place}: this vector holds NaN, infinity or too large a number; "
            "remove it, and lower the number of words if the first line gives one"
        )


def _without_odd_words(block: Block) -> tuple[Rows, list[_OddWord]]:
    """The rows whose words can be used, and the other words."""
    odd_words = []
    is_usable = np.ones(len(block.words), bool)
    for index, word in enumerate(block.words):
        is_garbled = False
        try:
            if word.decode():
                continue
        except UnicodeDecodeError as error:
            is_garbled = error.reason != "unexpected end of data"
        is_usable[index] = False
        odd_words.append(_OddWord(block.places[index], word, is_garbled))
    if not odd_words:
        return Rows(block.words, block.vectors), []
    return Rows(list(compress(block.words, is_usable)), block.vectors[is_usable]), odd_words


def _report_odd_words(odd_words: list[_OddWord], row_count: int, name: str, unit: str) -> None:
    """A few are a warning, as published files have them. Many garbled ones are an error."""
    garbled = [odd for odd in odd_words if odd.is_garbled]
    if len(garbled) > max(1, MOST_GARBLED_SHARE * row_count):
        advice = SAVE_AS_UTF8 if unit == "line" else "have the program that made it write UTF-8"
        raise ValueError(f"{name}, {unit} {garbled[0].place}: this word is not UTF-8, nor are later ones; {advice}")

    first = odd_words[0]
    message = (
        f"{name}: left out {len(odd_words):,} of {row_count:,} words as blank or not UTF-8, "
        f"first {first.word.decode(errors='replace')!r:.40} at {unit} {first.place}"
    )
    if unit == "line" and any(odd.word for odd in odd_words):
        message += "; if the whole file is in another encoding, save it as UTF-8"
    warnings.warn(message, stacklevel=2)
