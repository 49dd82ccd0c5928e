"""What every kind of context says: how it is counted, which of its columns are kept, and what they are called."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ri._core import index_positions
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import Tokenizer
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.matrices import PackedCounts
from ri.counts.options import CountOptions


@dataclass(frozen=True, eq=False)
class Selection:
    """The part of the counts that the filters keep, in an order that no history of updates changes."""

    counts: PackedCounts
    rows: np.ndarray  # in `counts`, for each word
    columns: np.ndarray  # in `counts`, for each context
    names: Callable[[], StringArray]  # of the contexts, or of the words that fill the slots of a window
    frequency: np.ndarray | None = None  # of each context's word
    parts: np.ndarray | None = None  # of each context: 0, or 1 for the narrow part of the mixed context


class StreamDocuments(NamedTuple):
    """The documents of a token stream, in the order of the text."""

    digests: np.ndarray
    ends: np.ndarray  # the place of the BREAK after each


class Contexts:
    """A kind of context. A subclass gives `select`, and `with_counts` if it has anything to count in the text."""

    scale = 1  # the stored count that stands for one occurrence
    namespace = b""  # goes before names, to keep the index vectors of kinds apart; the byte 0xFF is in no word
    slots = 0  # columns for each word, if the columns are words
    symmetric = False  # whether the counts equal their transpose

    def __init__(self, options: CountOptions) -> None:
        self.options = options

    def count(self, stream: TokenStream, tokenizer: Tokenizer, resources: Resources) -> CorpusCounts:
        """Count every word of a text with every context, however rare."""
        documents = StreamDocuments(*stream.documents(resources))
        empty_rows = PackedCounts(np.zeros(len(stream.words) + 1, np.int64), np.empty(0, np.uint8), columns=0)
        uncounted = CorpusCounts(
            words=stream.words,
            frequency=stream.frequency,
            counts=empty_rows,
            digests=np.sort(documents.digests),
            totals=stream.totals,
            tokenizer=tokenizer,
        )
        return self.with_counts(uncounted, stream, documents, resources)

    def with_counts(
        self, uncounted: CorpusCounts, stream: TokenStream, documents: StreamDocuments, resources: Resources
    ) -> CorpusCounts:
        """The step of `count` that differs between the kinds."""
        return uncounted

    def width(self, corpus_counts: CorpusCounts) -> int:
        """The number of columns that its counts must have."""
        return len(corpus_counts.words) * self.slots

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        """The rows and columns of a space whose words have the ids `kept`, in falling order of frequency."""
        raise NotImplementedError

    def labels(self, names: StringArray, contexts: np.ndarray) -> list[str]:
        """What a user sees of some contexts. Here and below, `names` are those of the `Selection`."""
        return names.take(contexts).tolist()

    def relations(self, corpus_counts: CorpusCounts) -> list[str]:
        """What may stand before the colon in a label."""
        return sorted(corpus_counts.relations)

    def in_relation(self, relation: str, names: StringArray, contexts: np.ndarray) -> np.ndarray:
        """Whether each context is in `relation`, which is one of the `relations`."""
        prefix = f"{relation}:"
        return np.array([label.startswith(prefix) for label in self.labels(names, contexts)], bool)

    def index(self, names: StringArray, dim: int, nonzeros: int, seed: int) -> np.ndarray:
        """The positions of the non-zeros in each context's index vector."""
        if self.namespace:
            names = names.prefixed(self.namespace)
        return index_positions(names.data, names.offsets, seed, dim, nonzeros)
