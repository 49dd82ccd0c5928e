"""Syntactic links as contexts: "bread" has the context obj-of:eat, and "eat" has obj:bread."""

from dataclasses import replace

import numpy as np

from ri._native.text.strings import StringTable
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.token_stream import TokenStream
from ri.counts.contexts.base import Contexts, Selection, StreamDocuments
from ri.counts.contexts.shards import ShardCounter, count_in_shards, pair_counter
from ri.counts.corpus_counts import RELATION_BITS, CorpusCounts, join_arc_keys, split_arc_keys


def _both_ends(arcs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The word at each end of each arc, and the key of the context that it gets: heads first, then dependents.

    Relation r of the treebank is 2 r as the head sees it, and 2 r + 1 as the dependent does.
    """
    words = np.concatenate([arcs["head"], arcs["dependent"]])
    other_words = np.concatenate([arcs["dependent"], arcs["head"]])
    relations = np.concatenate([2 * arcs["relation"], 2 * arcs["relation"] + 1])
    return words, join_arc_keys(other_words, relations)


def _distinct_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and each key's place among them. Hashing first is quicker than sorting them all."""
    table = StringTable()
    ids = StringArray.from_rows(keys).ids_in(table)
    table_bytes, _ = table.to_arrays()
    distinct, place_of_id = np.unique(table_bytes.view(keys.dtype), return_inverse=True)
    return distinct, place_of_id.astype(np.uint32)[ids]


class Arcs(Contexts):
    """A column is a word in a relation. Only those that occur have one, in the order of `CorpusCounts.arc_keys`."""

    namespace = b"\xffa"

    def with_counts(
        self, uncounted: CorpusCounts, stream: TokenStream, documents: StreamDocuments, resources: Resources
    ) -> CorpusCounts:
        if 2 * len(stream.relations) >= 1 << RELATION_BITS:
            raise ValueError("the treebank has over 500,000 distinct relations; check its DEPREL field")
        relations = []
        for name in stream.relations:
            relations += [name, f"{name}-of"]

        rows, keys = _both_ends(stream.arcs)
        keys, columns = _distinct_keys(keys)

        def counter_for(start: int, stop: int) -> ShardCounter:
            return pair_counter(rows[start:stop], columns[start:stop], len(stream.words), len(keys), resources)

        counts = count_in_shards(stream, counter_for, item_count=len(rows), column_count=len(keys), resources=resources)
        arc_counts = np.bincount(columns, minlength=len(keys))
        return replace(uncounted, counts=counts, arc_keys=keys, arc_counts=arc_counts, relations=tuple(relations))

    def width(self, corpus_counts: CorpusCounts) -> int:
        return len(corpus_counts.arc_keys)

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        """The contexts whose words are kept, by the rank of the word and then by the name of the relation."""
        word_rank = np.full(len(corpus_counts.words), -1)
        word_rank[kept] = np.arange(len(kept))
        alphabetical_order = np.argsort(np.array(corpus_counts.relations, object))
        relation_rank = np.argsort(alphabetical_order)

        word_of, relation_of = split_arc_keys(corpus_counts.arc_keys)
        columns = np.flatnonzero(word_rank[word_of] >= self.options.stop_contexts)
        order = np.lexsort([relation_rank[relation_of[columns]], word_rank[word_of[columns]]])
        columns = columns[order]

        def names() -> StringArray:
            relations = [corpus_counts.relations[relation] for relation in relation_of[columns].tolist()]
            words = corpus_counts.words.take(word_of[columns]).tolist()
            pairs = zip(relations, words, strict=True)
            return StringArray.from_strings(f"{relation}:{word}" for relation, word in pairs)

        return Selection(
            counts=corpus_counts.counts,
            rows=kept,
            columns=columns,
            names=names,
            frequency=corpus_counts.frequency[word_of[columns]],
        )
