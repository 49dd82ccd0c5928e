"""Reading another program's vector file: choosing a reader by the file's content, and making a space of its rows.

To add a format, write a function that recognises it and one that reads it, and list them in `READERS`. If `export`
writes it too, see that `holds_vectors` in file_types.py knows it, so that one export may replace another.
Formats that are zip archives are told apart in load.py.
"""

import codecs
import warnings
from collections.abc import Callable
from typing import IO, NamedTuple

import numpy as np

from ri._support.cells import SAVE_AS_UTF8
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.io.file_types import ZIP_SIGNATURE
from ri.io.vector_rows import Rows, read_head
from ri.io.vector_tables import is_table, read_table
from ri.io.word2vec_files import has_header, is_binary, read_binary, read_text, read_text_without_header
from ri.space.dense import dense_storage
from ri.space.origin import Origin
from ri.space.space import Space


class Reader(NamedTuple):
    """How to recognise and read one format. `head` is the file's first chunk, without a byte order mark."""

    recognizes: Callable[[bytes], bool]  # takes the head
    read: Callable[[bytes, IO[bytes], str], Rows]  # takes the head, the rest of the file, and its name for messages


# The first that recognises a file reads it.
READERS = [
    Reader(recognizes=is_binary, read=read_binary),  # word2vec's binary format
    Reader(recognizes=has_header, read=read_text),  # word2vec's text format, and fastText's .vec
    Reader(recognizes=is_table, read=read_table),  # of R, pandas or a spreadsheet
    Reader(recognizes=lambda head: True, read=read_text_without_header),  # GloVe, which has no mark and so comes last
]

# Files that are easily taken for vector files, by their first bytes: what each is, and what to do about it.
UNREADABLE_FILES = {
    b"\xba\x16\x4f\x2f": "a whole fastText model; load the .vec file that comes with it",
    b"\x93NUMPY": "a matrix without words; use ri.Space.from_vectors(words, numpy.load(path))",
    ZIP_SIGNATURE: "a compressed archive or model; unpack it first",
    b"\x80": "a pickle, as gensim saves; open it with gensim, and use ri.from_gensim",
    codecs.BOM_UTF16_LE: f"UTF-16; {SAVE_AS_UTF8}",
    codecs.BOM_UTF16_BE: f"UTF-16; {SAVE_AS_UTF8}",
}


def read_vectors(file: IO[bytes], name: str) -> Space:
    """The space in an open vector file that is already decompressed. `name` is for messages."""
    head = read_head(file)
    for signature, description in UNREADABLE_FILES.items():
        if head.startswith(signature):
            raise ValueError(f"{name} is {description}")
    reader = next(reader for reader in READERS if reader.recognizes(head))
    words, vectors = reader.read(head, file, name)
    return space_from_rows(words, vectors, name)


def space_from_rows(words: list[bytes], vectors: np.ndarray, name: str) -> Space:
    """A space of words in UTF-8 and their vectors. Of a repeated word the first vector is kept, as in gensim."""
    repeats = len(words) - len(set(words))
    if repeats:
        rows = _first_occurrences(words)
        words = [words[row] for row in rows]
        vectors = vectors[rows]
        warnings.warn(f"{name} repeats words {repeats:,} times; the first vector of each is kept", stacklevel=4)
    strings = StringArray.from_strings(words)
    storage = dense_storage(vectors, Resources.resolve(), copy=False)
    return Space(strings, storage, frequency=None, origin=Origin())


def _first_occurrences(words: list[bytes]) -> list[int]:
    """The row at which each distinct word first occurs, in rising order."""
    rows_backwards = reversed(range(len(words)))  # so that earlier rows overwrite later ones
    first_rows = dict(zip(reversed(words), rows_backwards, strict=True))
    return sorted(first_rows.values())
