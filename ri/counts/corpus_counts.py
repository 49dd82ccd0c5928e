"""Everything that a count model knows about its corpus, from which it can be rebuilt."""

from dataclasses import dataclass, field

import numpy as np

from ri._support.string_array import StringArray
from ri.corpus.token_stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.matrices import PackedCounts

RELATION_BITS = 20


@dataclass(frozen=True, eq=False)
class CorpusCounts:
    """Unfiltered counts, with a row for every word that was seen.

    Column `word * slots + slot` is a word in a window, column i a document with `digests[i]`, or
    column i an arc with `arc_keys[i]`, which is `word << RELATION_BITS | relation`.
    """

    words: StringArray
    frequency: np.ndarray
    counts: PackedCounts
    digests: np.ndarray  # in rising order
    totals: Totals
    tokenizer: Tokenizer
    arc_keys: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # in rising order
    arc_counts: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    relations: tuple[str, ...] = ()
