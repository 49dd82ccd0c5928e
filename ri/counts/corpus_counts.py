"""Everything that a count model knows about its corpus, from which it can be rebuilt."""

from dataclasses import dataclass, field

import numpy as np

from ri._support.string_array import StringArray
from ri.corpus.token_stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.matrices import PackedCounts

RELATION_BITS = 20  # the low bits of an arc's key; part of the file format


@dataclass(frozen=True, eq=False)
class CorpusCounts:
    """Unfiltered counts, with a row for every word that was seen.

    What a column is depends on the kind of context:

    - With windows, column `word * slots + slot` is a word in one slot of the window.
    - With documents, column i is the document with `digests[i]`.
    - With arcs, column i is the word and the relation in `arc_keys[i]`.
    - With a given matrix, column i is the context named `relations[i]`.
    - With n-grams there are no columns.
    """

    words: StringArray
    frequency: np.ndarray  # of each word
    counts: PackedCounts
    digests: np.ndarray  # of every document, in rising order
    totals: Totals
    tokenizer: Tokenizer
    arc_keys: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # in rising order
    arc_counts: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # how often each key occurs
    relations: tuple[str, ...] = ()  # the name of each relation in the keys, or of each given context


def join_arc_keys(words: np.ndarray, relations: np.ndarray) -> np.ndarray:
    """One int64 for each word and relation."""
    keys = words.astype(np.int64) << RELATION_BITS
    keys |= relations
    return keys


def split_arc_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The word and the relation of each key."""
    return np.divmod(keys, 1 << RELATION_BITS)


def copy_numbers(digests: np.ndarray) -> np.ndarray:
    """Each document's number among identical ones, from sorted digests."""
    first_copy = np.searchsorted(digests, digests)
    return np.arange(len(digests)) - first_copy
