"""What the readers hand to the encoder."""

from typing import NamedTuple

import numpy as np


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


class Parsed(NamedTuple):
    """Sentences of a treebank. Each array has an entry for each token, and for each document's end."""

    new_words: list[str]  # added to the file's list of words
    words: np.ndarray  # places in that list, or -1 at the end of a document
    heads: np.ndarray  # places in these arrays, or -1
    relation_names: list[str]
    relations: np.ndarray
    lines: np.ndarray
    name: str
    first: bool  # starts a file, and a new list of words


Piece = Text | TokenLists | Parsed
