"""Pieces: what the readers hand to the encoder. Each has the name of its file, for messages."""

from typing import NamedTuple

import numpy as np

DOCUMENT_END = -1  # in `Sentences.words`
NO_HEAD = -1  # in `Sentences.heads`


class Text(NamedTuple):
    """UTF-8 in which "\\n" ends a document and "\\r" is a line break inside one.

    It may stop in the middle of a document, but never of a word.
    """

    data: bytes
    name: str
    line: int  # of its first byte
    one_line: bool = False  # its line breaks are not lines of a file, as in a string or in JSON
    paragraphs: bool = False  # blank stretches lie between its documents, and are none themselves


class TokenLists(NamedTuple):
    """Whole documents that are already cut into tokens."""

    documents: list[list[str]]
    name: str
    line: int  # of the first document; each further one counts as a line


class Sentences(NamedTuple):
    """Whole sentences of a treebank. Each array has an entry for each token, and for each document's end."""

    new_words: list[str]  # to be added to the file's list of words
    words: np.ndarray  # indices in that list, or DOCUMENT_END
    heads: np.ndarray  # indices in these arrays, or NO_HEAD
    relation_names: list[str]
    relations: np.ndarray  # indices in `relation_names`
    lines: np.ndarray
    name: str
    starts_file: bool  # and so a new list of words


Piece = Text | TokenLists | Sentences
