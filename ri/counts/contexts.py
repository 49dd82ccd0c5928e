"""The kinds of context: how each is counted, which of its columns are kept, and what they are called."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ri._core import index_positions
from ri._native.counts.counting import PairCounter, WindowCounter
from ri._native.counts.row_writer import RowWriter
from ri._native.text import token_ids
from ri._native.text.strings import StringTable
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import Tokenizer
from ri.counts.corpus_counts import RELATION_BITS, CorpusCounts
from ri.counts.matrices import Addend, PackedCounts, add_counts, write_rows
from ri.counts.options import WINDOWED, CountOptions, Window, windows_of

MAX_SHARD = 1 << 30
WIDE = "wide"  # the relation of the mixed context's bare words
HARMONIC_SCALE = 1 << 16


@dataclass(frozen=True, eq=False)
class Selection:
    """The part of the counts that the filters keep, in an order that no history of updates changes."""

    counts: PackedCounts
    rows: np.ndarray  # in `counts`, for each word
    columns: np.ndarray  # in `counts`, for each context
    names: Callable[[], StringArray]  # of the contexts, or of the words that fill the slots of a window
    frequency: np.ndarray | None = None  # of each context's word
    parts: np.ndarray | None = None  # of each context: 0, or 1 for the narrow part of the mixed context


def _in_shards(
    stream: TokenStream,
    size: int,
    counter: Callable[[int, int], tuple[RowWriter, np.ndarray]],
    columns: int,
    resources: Resources,
) -> PackedCounts:
    """Count `size` items in shards that fit in memory, and add the shards up."""
    shard, every_row = min(resources.array_budget // 4, MAX_SHARD), np.arange(len(stream.words))
    shards = -(-size // shard) or 1
    share = replace(resources, memory=resources.memory // shards)
    runs = []
    for i in range(shards):
        writer, costs = counter(size * i // shards, size * (i + 1) // shards)
        runs.append(Addend(PackedCounts(*write_rows(writer, costs, 4, "counting", share), columns), every_row))
        del writer
        release_pages(stream.ids)
    return runs[0].counts if shards == 1 else add_counts(runs, columns, resources)


def _pairs(
    rows: np.ndarray, listed: np.ndarray, shape: tuple[int, int], resources: Resources
) -> tuple[RowWriter, np.ndarray]:
    starts, listed = token_ids.group_by_key(rows, listed, shape[0], resources.threads)
    return PairCounter(starts, listed, None, shape[1], resources.threads), np.diff(starts)


class Contexts:
    scale = 1  # the stored count that stands for one occurrence
    namespace = b""  # keeps index vectors apart; 0xFF is in no word
    slots = 0  # columns for each word, if the columns are words
    symmetric = False  # whether the counts equal their transpose

    def __init__(self, options: CountOptions) -> None:
        self.options = options

    def count(self, stream: TokenStream, tokenizer: Tokenizer, resources: Resources) -> CorpusCounts:
        digests, ends = stream.documents(resources)
        nothing = PackedCounts(np.zeros(len(stream.words) + 1, np.int64), np.empty(0, np.uint8), 0)
        corpus_counts = CorpusCounts(
            stream.words, stream.frequency, nothing, np.sort(digests), stream.totals, tokenizer
        )
        return self.fill(corpus_counts, stream, digests, ends, resources)

    def fill(
        self,
        corpus_counts: CorpusCounts,
        stream: TokenStream,
        digests: np.ndarray,
        ends: np.ndarray,
        resources: Resources,
    ) -> CorpusCounts:
        return corpus_counts

    def width(self, corpus_counts: CorpusCounts) -> int:
        """The columns that a tally's counts must have."""
        return len(corpus_counts.words) * self.slots

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        raise NotImplementedError

    def labels(self, names: StringArray, contexts: np.ndarray) -> list[str]:
        return names.take(contexts).tolist()

    def relations(self, corpus_counts: CorpusCounts) -> list[str]:
        """What may stand before the colon in a label."""
        return sorted(corpus_counts.relations)

    def in_relation(self, relation: str, names: StringArray, contexts: np.ndarray) -> np.ndarray:
        """Whether each context is of one of the `relations`."""
        return np.array([label.startswith(f"{relation}:") for label in self.labels(names, contexts)], bool)

    def index(self, names: StringArray, dim: int, nonzeros: int, seed: int) -> np.ndarray:
        """The positions of each context's index vector."""
        names = names.prefixed(self.namespace) if self.namespace else names
        return index_positions(names.data, names.offsets, seed, dim, nonzeros)


def _fading(decay: str, width: int, scale: int) -> np.ndarray:
    """What a word counts at each distance from 1 to `width`, times `scale`."""
    distance = np.arange(1, width + 1)
    if decay == "linear":
        return (width - distance + 1) * scale // max(width, 1)
    if decay == "harmonic":
        return np.rint(scale / distance).astype(np.int64)
    return np.full(width, scale)


def _shifts(window: Window) -> np.ndarray:
    """How far a context's index vector is rotated at each place: left side outwards, then right side."""
    position = np.concatenate([-np.arange(1, window.left + 1), np.arange(1, window.right + 1)])
    return {"window": 0 * position, "direction": np.sign(position), "position": position}[window.context]


class Windows(Contexts):
    """Neighbouring words: as a bag, by side, by exact position, or mixed: a wide bag and narrow sides.

    A word has one column, or slot, for each distinct shift. So the parts of the mixed context lie
    interleaved in one matrix, and whatever adds, spills or saves counts need not know of them.
    """

    def __init__(self, options: CountOptions) -> None:
        super().__init__(options)
        windows = windows_of(options)
        widths = [width for window in windows for width in (window.left, window.right)]
        if options.decay == "linear":
            self.scale = math.lcm(*filter(None, widths))
        elif options.decay == "harmonic":
            self.scale = HARMONIC_SCALE
        self.widths = np.array(widths)
        self.amounts = np.concatenate([_fading(options.decay, width, self.scale) for width in widths])

        shifts = np.concatenate([_shifts(window) for window in windows])
        self.shifts = np.array(sorted(set(shifts.tolist())))
        self.slot_of = np.searchsorted(self.shifts, shifts).astype(np.uint32)
        self.slots = len(self.shifts)
        self.slot_names = [self._slot_name(shift) for shift in self.shifts.tolist()]
        self.slot_parts = np.zeros(self.slots, np.uint8)
        if options.context == "mixed":
            self.slot_parts[self.shifts != 0] = 1
        self.symmetric = options.context == "window" and windows[0].left == windows[0].right

    def _slot_name(self, shift: int) -> str:
        if shift == 0:
            return ""
        if self.options.context == "position":
            return f"{shift:+}"
        return "before" if shift < 0 else "after"

    def fill(
        self,
        corpus_counts: CorpusCounts,
        stream: TokenStream,
        digests: np.ndarray,
        ends: np.ndarray,
        resources: Resources,
    ) -> CorpusCounts:
        return replace(corpus_counts, counts=self.counts(stream, resources))

    def counts(self, stream: TokenStream, resources: Resources) -> PackedCounts:
        def counter(start: int, stop: int) -> tuple[RowWriter, np.ndarray]:
            starts, positions = token_ids.group_by_key(
                stream.ids[start:stop], None, len(stream.words), resources.threads
            )
            shape = self.widths, self.amounts, self.slot_of, self.slots
            writer = WindowCounter(stream.ids, start, starts, positions, *shape, resources.threads)
            return writer, np.diff(starts) * len(self.amounts)

        return _in_shards(stream, len(stream.ids), counter, len(stream.words) * self.slots, resources)

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        words = kept[self.options.stop_contexts :]
        columns = (words[:, None] * self.slots + np.arange(self.slots)).ravel()
        frequency = np.repeat(corpus_counts.frequency[words], self.slots)
        parts = np.tile(self.slot_parts, len(words))
        return Selection(corpus_counts.counts, kept, columns, lambda: corpus_counts.words.take(words), frequency, parts)

    def labels(self, names: StringArray, contexts: np.ndarray) -> list[str]:
        words = names.take(contexts // self.slots).tolist()
        relations = (self.slot_names[slot] for slot in (contexts % self.slots).tolist())
        return [f"{relation}:{word}" if relation else word for relation, word in zip(relations, words, strict=True)]

    def relations(self, corpus_counts: CorpusCounts) -> list[str]:
        return [name or WIDE for name in self.slot_names if name or self.options.context == "mixed"]

    def in_relation(self, relation: str, names: StringArray, contexts: np.ndarray) -> np.ndarray:
        return contexts % self.slots == self.slot_names.index("" if relation == WIDE else relation)

    def index(self, names: StringArray, dim: int, nonzeros: int, seed: int) -> np.ndarray:
        """A word's index vector, rotated by its position (Sahlgren, Holst and Kanerva 2008)."""
        positions = super().index(names, dim, nonzeros, seed)
        if self.options.context == "window":
            return positions
        turns = (self.shifts % dim).astype(np.uint32)
        return ((positions[:, None] + turns[:, None]) % np.uint32(dim)).reshape(-1, nonzeros)


def copy_numbers(digests: np.ndarray) -> np.ndarray:
    """Each document's number among identical ones, from sorted digests."""
    return np.arange(len(digests)) - np.searchsorted(digests, digests)


class Documents(Contexts):
    """The documents, or sentences, that a word is in."""

    namespace = b"\xffd"

    def fill(
        self,
        corpus_counts: CorpusCounts,
        stream: TokenStream,
        digests: np.ndarray,
        ends: np.ndarray,
        resources: Resources,
    ) -> CorpusCounts:
        column = np.empty(len(digests), np.uint32)
        column[np.argsort(digests, kind="stable")] = np.arange(len(digests))

        def counter(start: int, stop: int) -> tuple[RowWriter, np.ndarray]:
            listed = np.repeat(column, np.diff(np.clip(ends + 1, start, stop), prepend=start))
            return _pairs(stream.ids[start:stop], listed, (len(stream.words), len(digests)), resources)

        return replace(corpus_counts, counts=_in_shards(stream, len(stream.ids), counter, len(digests), resources))

    def width(self, corpus_counts: CorpusCounts) -> int:
        return len(corpus_counts.digests)

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        def names() -> StringArray:
            pairs = np.column_stack([corpus_counts.digests, copy_numbers(corpus_counts.digests).astype(np.uint64)])
            return StringArray(pairs.astype(">u8").view(np.uint8).ravel(), 16 * np.arange(len(pairs) + 1))

        return Selection(corpus_counts.counts, kept, np.arange(len(corpus_counts.digests)), names)

    def labels(self, names: StringArray, contexts: np.ndarray) -> list[str]:
        pairs = names.data.view(">u8").reshape(-1, 2)[contexts].tolist()
        return [f"{self.options.context[:-1]}:{digest:016x}.{copy}" for digest, copy in pairs]


def ngram_counts(
    words: StringArray, sizes: tuple[int, int], times: np.ndarray | None, resources: Resources
) -> tuple[PackedCounts, StringArray]:
    """How often each character n-gram is in each word, and the n-grams."""
    table = StringTable()
    starts, grams = table.add_ngrams(words.data, words.offsets, *sizes)
    writer = PairCounter(starts, grams, times, len(table), resources.threads)
    return PackedCounts(*write_rows(writer, np.diff(starts), 8, "spelling", resources), len(table)), StringArray(
        *table.to_arrays()
    )


class Ngrams(Contexts):
    """A word's own character n-grams, which follow from the vocabulary and need no counts."""

    namespace = b"\xffn"

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        counts, grams = ngram_counts(
            corpus_counts.words.take(kept), self.options.ngrams, corpus_counts.frequency[kept], resources
        )
        return Selection(counts, np.arange(len(kept)), np.arange(len(grams)), lambda: grams)


class Arcs(Contexts):
    """Syntactic links: "bread" has the context obj-of:eat, and "eat" has obj:bread."""

    namespace = b"\xffa"

    def fill(
        self,
        corpus_counts: CorpusCounts,
        stream: TokenStream,
        digests: np.ndarray,
        ends: np.ndarray,
        resources: Resources,
    ) -> CorpusCounts:
        arcs = stream.arcs
        if 2 * len(stream.relations) >> RELATION_BITS:
            raise ValueError("the treebank has over 500,000 distinct relations; check its DEPREL field")
        rows = np.concatenate([arcs["head"], arcs["dependent"]])
        keys = np.concatenate([arcs["dependent"], arcs["head"]]).astype(np.int64) << RELATION_BITS
        keys |= np.concatenate([2 * arcs["relation"], 2 * arcs["relation"] + 1])
        table = StringTable()
        seen = StringArray(keys.view(np.uint8), 8 * np.arange(len(keys) + 1)).ids_in(
            table
        )  # quicker than sorting them all
        keys, column = np.unique(table.to_arrays()[0].view(np.int64), return_inverse=True)
        listed = column.astype(np.uint32)[seen]

        def counter(start: int, stop: int) -> tuple[RowWriter, np.ndarray]:
            return _pairs(rows[start:stop], listed[start:stop], (len(stream.words), len(keys)), resources)

        return replace(
            corpus_counts,
            counts=_in_shards(stream, len(rows), counter, len(keys), resources),
            arc_keys=keys,
            arc_counts=np.bincount(listed, minlength=len(keys)),
            relations=tuple(name + ending for name in stream.relations for ending in ("", "-of")),
        )

    def width(self, corpus_counts: CorpusCounts) -> int:
        return len(corpus_counts.arc_keys)

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        rank = np.full(len(corpus_counts.words), -1)
        rank[kept] = np.arange(len(kept))
        word, relation = np.divmod(corpus_counts.arc_keys, 1 << RELATION_BITS)
        alphabetical = np.argsort(np.argsort(np.array(corpus_counts.relations, object)))
        columns = np.flatnonzero(rank[word] >= self.options.stop_contexts)
        columns = columns[np.lexsort([alphabetical[relation[columns]], rank[word[columns]]])]

        def names() -> StringArray:
            pairs = zip(relation[columns].tolist(), corpus_counts.words.take(word[columns]).tolist(), strict=True)
            return StringArray.from_strings(f"{corpus_counts.relations[number]}:{text}" for number, text in pairs)

        return Selection(corpus_counts.counts, kept, columns, names, corpus_counts.frequency[word[columns]])


def contexts_of(options: CountOptions) -> Contexts:
    kinds = {"documents": Documents, "sentences": Documents, "ngrams": Ngrams, "arcs": Arcs}
    return Windows(options) if options.context in WINDOWED else kinds[options.context](options)
