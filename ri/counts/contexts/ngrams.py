"""A word's own character n-grams, as its contexts."""

import numpy as np

from ri._native.counts.counting import PairCounter
from ri._native.text.strings import StringTable
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.counts.contexts.base import Contexts, Selection
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.matrices import PACKED_CELL_BYTES, PackedCounts, write_rows

NGRAM_CELL_BYTES = 2 * PACKED_CELL_BYTES  # a row has few cells among many columns, so its gaps can be large


class Ngrams(Contexts):
    """Nothing is counted in the text, since the counts follow from the words and their frequencies."""

    namespace = b"\xffn"

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        words = corpus_counts.words.take(kept)
        shortest, longest = self.options.ngrams
        table = StringTable()
        starts, ngram_ids = table.add_ngrams(words.data, words.offsets, shortest, longest)
        writer = PairCounter(
            starts, ngram_ids, amounts=corpus_counts.frequency[kept], columns=len(table), threads=resources.threads
        )
        offsets, data = write_rows(writer, np.diff(starts), NGRAM_CELL_BYTES, "spelling", resources)
        ngrams = StringArray(*table.to_arrays())
        return Selection(
            counts=PackedCounts(offsets, data, len(ngrams)),
            rows=np.arange(len(kept)),
            columns=np.arange(len(ngrams)),
            names=lambda: ngrams,
        )
