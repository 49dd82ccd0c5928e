"""Reading the vector files of word2vec, GloVe and fastText, which are told apart by their content."""

import codecs
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO, NamedTuple

import numpy as np

from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.plain_text import CHUNK, TEXT_BYTES, whole_lines
from ri.space.dense import dense_storage
from ri.space.origin import Origin
from ri.space.space import Space
from ri.space.storage import MAX_DIM

HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t]*(?:\r\n|\n|\r)")
NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|[-+]?(?i:nan|inf|infinity)")
LONGEST_WORD = 10_000
SAMPLE_LINES = 20
OTHER_FILES = {
    b"\xba\x16\x4f\x2f": "a whole fastText model; load the .vec file that comes with it",
    b"\x93NUMPY": "a matrix without words; use ri.Space.from_vectors(words, numpy.load(path))",
    b"PK\x03\x04": "a compressed archive or model; unpack it first",
    b"\x80": "a pickle, as gensim saves; open it with gensim, and use ri.from_gensim",
    codecs.BOM_UTF16_LE: "UTF-16; save it as UTF-8",
    codecs.BOM_UTF16_BE: "UTF-16; save it as UTF-8",
}


class Block(NamedTuple):
    words: list[bytes]
    values: np.ndarray
    places: np.ndarray  # of each in the file, by line or by entry


def _trailing_numbers(line: bytes) -> int:
    """How many fields after the first, counted from the end, are numbers."""
    fields = line.split()[1:]
    return next((i for i, field in enumerate(reversed(fields)) if not NUMBER.fullmatch(field)), len(fields))


def _is_text(body: bytes, dim: int) -> bool:
    """Broken text is still text: only bytes that no text has make a file binary."""
    sample, numbers = body[:1024], _trailing_numbers((body.lstrip().splitlines() or [b""])[0])
    if sample.translate(None, TEXT_BYTES):
        return numbers >= dim > 1
    return numbers > 0 or "\ufffd" not in sample.decode(errors="replace")[: -1 if len(body) > 1024 else None]


def _split(line: bytes, dim: int, where: str) -> tuple[bytes, list[float]]:
    """The slow way, for a word with spaces in it, and to say what is wrong with a line."""
    word, *fields = line.rsplit(None, dim)
    extra = word.split()[1:][-1:]
    stray = extra and NUMBER.fullmatch(extra[0]) and (not extra[0].isdigit() or b"." not in b"".join(fields))
    if len(fields) < dim or stray or not all(map(NUMBER.fullmatch, fields)):
        raise ValueError(
            f"{where}: expected a word and {dim:,} numbers, but {line[:40].decode(errors='replace')!r} has "
            f"{_trailing_numbers(line):,}; the file is cut short or damaged"
        )
    return word.strip(), [*map(float, fields)]


def _text_blocks(chunks: Iterator[bytes], dim: int, name: str, first_line: int) -> Iterator[Block]:
    for block in whole_lines(chunks):
        lines = block.splitlines()
        filled = [i for i, line in enumerate(lines) if line and not line.isspace()]
        places, first_line = np.array(filled, np.int64) + first_line, first_line + len(lines)
        if not filled:
            continue
        try:
            words, numbers = zip(*[lines[i].split(None, 1) for i in filled], strict=True)
            values = np.loadtxt(numbers, np.float32, comments=None, ndmin=2, encoding="ascii")
        except ValueError:
            values = np.empty(0, np.float32)
        if values.shape != (len(filled), dim):
            rows = [_split(lines[i], dim, f"{name}, line {at}") for i, at in zip(filled, places, strict=True)]
            with np.errstate(over="ignore"):
                words, values = (tuple(word for word, _ in rows), np.array([row for _, row in rows], np.float32))
        yield Block(list(words), values, places)


def _binary_blocks(chunks: Iterator[bytes], dim: int, name: str) -> Iterator[Block]:
    data, done, size = b"", 0, 4 * dim + 1
    for chunk in chunks:
        data += chunk
        words, vectors, at, last = [], [], 0, len(data) - size
        while 0 <= (space := data.find(b" ", at)) <= last:
            words.append(data[at:space].lstrip(b"\n"))
            at = space + size
            vectors.append(data[space + 1 : at])
        data = data[at:]
        yield Block(words, np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dim), done + 1 + np.arange(len(words)))
        done += len(words)
        if len(data) > LONGEST_WORD + size:
            break
    if data.strip():
        raise ValueError(f"{name}, entry {done + 1}: the file is cut short or damaged here; get a whole copy")


def _checked(block: Block, where: str) -> Block:
    if not np.isfinite(block.values).all():
        place = block.places[np.isfinite(block.values).all(axis=1).argmin()]
        raise ValueError(f"{where} {place}: this vector holds NaN, infinity or too large a number; remove it")
    joined = b"\n".join(block.words)
    try:
        joined.decode()
    except UnicodeDecodeError as error:
        place = block.places[min(joined.count(b"\n", 0, error.start), len(block.words) - 1)]
        raise ValueError(
            f"{where} {place}: this word is not UTF-8; the file is damaged or in another encoding"
        ) from None
    return block


def space_of(words: list[bytes], values: np.ndarray, name: str) -> Space:
    """Of a word that is listed twice, the first vector is kept, as in gensim."""
    if repeats := len(words) - len(set(words)):
        first = dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
        rows = sorted(first.values())
        words, values = [words[row] for row in rows], values[rows]
        warnings.warn(f"{name} repeats words {repeats:,} times; the first vector of each is kept", stacklevel=4)
    return Space(
        StringArray.from_strings(words), dense_storage(values, Resources.resolve(), copy=False), None, Origin()
    )


def looks_like_vectors(sample: bytes) -> bool:
    """Whether some first lines are those of a vector file, and not of a text or a table."""
    sample = sample.removeprefix(codecs.BOM_UTF8)
    if header := HEADER.match(sample):
        dim, body = int(header[2]), sample[header.end() :]
        is_binary = bool(body.translate(None, TEXT_BYTES))
        return is_binary or (bool(body.strip()) and _trailing_numbers(body.splitlines()[0]) >= dim > 0)
    lines = sample.splitlines()[:SAMPLE_LINES]
    widths = {len(line.split()) for line in lines}
    if len(widths) != 1 or min(widths) < 3 or b"\t" in sample:
        return False
    starts_with_word = any(not NUMBER.fullmatch(line.split()[0]) for line in lines)
    return starts_with_word and {*map(_trailing_numbers, lines)} == {min(widths) - 1}


def read_vectors(file: IO[bytes], name: str) -> Space:
    head = file.read(CHUNK).removeprefix(codecs.BOM_UTF8)
    for start, kind in OTHER_FILES.items():
        if head.startswith(start):
            raise ValueError(f"{name} is {kind}")
    if header := HEADER.match(head):
        stated, dim, head = int(header[1]), int(header[2]), head[header.end() :]
    else:
        while len(head.splitlines()) < 2 and len(head) < 32 * MAX_DIM and (more := file.read(4 * CHUNK)):
            head += more
        widths = Counter(map(_trailing_numbers, [line for line in head.splitlines() if line.strip()][:SAMPLE_LINES]))
        stated, dim = None, max(widths, key=widths.__getitem__, default=0)
    if not 0 < dim <= MAX_DIM:
        raise ValueError(f"{name}, line 1: this is neither a model nor word vectors; to make a model, use ri build")
    chunks = chain([head], iter(lambda: file.read(CHUNK), b""))
    if header and not _is_text(head, dim):
        unit, blocks = "entry", _binary_blocks(chunks, dim, name)
    else:
        unit, blocks = ("line", _text_blocks(chunks, dim, name, len(header[0].splitlines()) + 1 if header else 1))
    found = [_checked(block, f"{name}, {unit}") for block in blocks if block.words]
    words = [word for block in found for word in block.words]
    if not words or stated not in (None, len(words)):
        raise ValueError(
            f"{name}, line 1: the header promises {stated or 0:,} vectors, but there are {len(words):,}, ending at "
            f"{unit} {found[-1].places[-1] if found else 1}; the file is cut short, or its header is wrong"
        )
    return space_of(words, np.concatenate([block.values for block in found]), name)
