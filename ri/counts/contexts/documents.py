"""The documents, or sentences, that a word is in, as its contexts."""

from dataclasses import replace

import numpy as np

from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.token_stream import TokenStream
from ri.counts.contexts.base import Contexts, Selection, StreamDocuments
from ri.counts.contexts.shards import ShardCounter, count_in_shards, pair_counter
from ri.counts.corpus_counts import CorpusCounts, copy_numbers

# The bytes of a document's name, from which its index vector is drawn.
DOCUMENT_NAME = np.dtype([("digest", ">u8"), ("copy", ">u8")])


def _document_names(digests: np.ndarray) -> StringArray:
    names = np.empty(len(digests), DOCUMENT_NAME)
    names["digest"] = digests
    names["copy"] = copy_numbers(digests)
    return StringArray.from_rows(names)


class Documents(Contexts):
    """The columns are the documents in order of their digests, so the order of the text does not matter."""

    namespace = b"\xffd"

    def with_counts(
        self, uncounted: CorpusCounts, stream: TokenStream, documents: StreamDocuments, resources: Resources
    ) -> CorpusCounts:
        document_count = len(documents.digests)
        column_of = np.empty(document_count, np.uint32)
        column_of[np.argsort(documents.digests, kind="stable")] = np.arange(document_count)

        def counter_for(start: int, stop: int) -> ShardCounter:
            stops_in_shard = np.clip(documents.ends + 1, start, stop)
            sizes_in_shard = np.diff(stops_in_shard, prepend=start)
            token_columns = np.repeat(column_of, sizes_in_shard)
            return pair_counter(stream.ids[start:stop], token_columns, len(stream.words), document_count, resources)

        counts = count_in_shards(
            stream, counter_for, item_count=len(stream.ids), column_count=document_count, resources=resources
        )
        return replace(uncounted, counts=counts)

    def width(self, corpus_counts: CorpusCounts) -> int:
        return len(corpus_counts.digests)

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        return Selection(
            counts=corpus_counts.counts,
            rows=kept,
            columns=np.arange(len(corpus_counts.digests)),
            names=lambda: _document_names(corpus_counts.digests),
        )

    def labels(self, names: StringArray, contexts: np.ndarray) -> list[str]:
        unit = self.options.context.removesuffix("s")  # "document" or "sentence"
        chosen = names.data.view(DOCUMENT_NAME)[contexts].tolist()
        return [f"{unit}:{digest:016x}.{copy}" for digest, copy in chosen]
