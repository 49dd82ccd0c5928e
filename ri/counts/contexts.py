"""The kinds of context: how each is counted, which of its columns are kept, and what they are called."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ri._core import index_positions
from ri._native import streams
from ri._native.counting import PairCounter, WindowCounter
from ri._native.rows import RowWriter
from ri._native.strings import StringTable
from ri._support.arena import Arena
from ri._support.memory import release
from ri._support.work import Work
from ri.corpus.stream import Stream
from ri.corpus.tokenizer import Tokenizer
from ri.counts.matrices import Addend, Packed, add_counts, write_rows
from ri.counts.scheme import WINDOWED, Scheme, Window
from ri.counts.tally import RELATION_BITS, Tally

MAX_SHARD = 1 << 30
WIDE = "wide"  # the relation of the mixed context's bare words
HARMONIC_SCALE = 1 << 16


@dataclass(frozen=True, eq=False)
class Selection:
    """The part of the counts that the filters keep, in an order that no history of updates changes."""

    counts: Packed
    rows: np.ndarray  # in `counts`, for each word
    columns: np.ndarray  # in `counts`, for each context
    names: Callable[[], Arena]  # of the contexts, or of the words that fill the slots of a window
    frequency: np.ndarray | None = None  # of each context's word
    parts: np.ndarray | None = None  # of each context: 0, or 1 for the narrow part of the mixed context


def _in_shards(
    stream: Stream, size: int, counter: Callable[[int, int], tuple[RowWriter, np.ndarray]], columns: int, work: Work
) -> Packed:
    """Count `size` items in shards that fit in memory, and add the shards up."""
    shard, every_row = min(work.allowance // 4, MAX_SHARD), np.arange(len(stream.words))
    shards = -(-size // shard) or 1
    share = replace(work, memory=work.memory // shards)
    runs = []
    for i in range(shards):
        writer, costs = counter(size * i // shards, size * (i + 1) // shards)
        runs.append(Addend(Packed(*write_rows(writer, costs, 4, "counting", share), columns), every_row))
        del writer
        release(stream.ids)
    return runs[0].counts if shards == 1 else add_counts(runs, columns, work)


def _pairs(rows: np.ndarray, listed: np.ndarray, shape: tuple[int, int], work: Work) -> tuple[RowWriter, np.ndarray]:
    starts, listed = streams.group(rows, listed, shape[0], work.threads)
    return PairCounter(starts, listed, None, shape[1], work.threads), np.diff(starts)


class Contexts:
    scale = 1  # the stored count that stands for one occurrence
    namespace = b""  # keeps index vectors apart; 0xFF is in no word
    slots = 0  # columns for each word, if the columns are words
    symmetric = False  # whether the counts equal their transpose

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme

    def count(self, stream: Stream, tokenizer: Tokenizer, work: Work) -> Tally:
        digests, ends = stream.documents(work)
        nothing = Packed(np.zeros(len(stream.words) + 1, np.int64), np.empty(0, np.uint8), 0)
        tally = Tally(stream.words, stream.frequency, nothing, np.sort(digests), stream.totals, tokenizer)
        return self.fill(tally, stream, digests, ends, work)

    def fill(self, tally: Tally, stream: Stream, digests: np.ndarray, ends: np.ndarray, work: Work) -> Tally:
        return tally

    def width(self, tally: Tally) -> int:
        """The columns that a tally's counts must have."""
        return len(tally.words) * self.slots

    def select(self, tally: Tally, kept: np.ndarray, work: Work) -> Selection:
        raise NotImplementedError

    def labels(self, names: Arena, contexts: np.ndarray) -> list[str]:
        return names.take(contexts).tolist()

    def relations(self, tally: Tally) -> list[str]:
        """What may stand before the colon in a label."""
        return sorted(tally.relations)

    def in_relation(self, relation: str, names: Arena, contexts: np.ndarray) -> np.ndarray:
        """Whether each context is of one of the `relations`."""
        return np.array([label.startswith(f"{relation}:") for label in self.labels(names, contexts)], bool)

    def index(self, names: Arena, dim: int, nonzeros: int, seed: int) -> np.ndarray:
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

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        windows = scheme.windows
        widths = [width for window in windows for width in (window.left, window.right)]
        if scheme.decay == "linear":
            self.scale = math.lcm(*filter(None, widths))
        elif scheme.decay == "harmonic":
            self.scale = HARMONIC_SCALE
        self.widths = np.array(widths)
        self.amounts = np.concatenate([_fading(scheme.decay, width, self.scale) for width in widths])

        shifts = np.concatenate([_shifts(window) for window in windows])
        self.shifts = np.array(sorted(set(shifts.tolist())))
        self.slot_of = np.searchsorted(self.shifts, shifts).astype(np.uint32)
        self.slots = len(self.shifts)
        self.slot_names = [self._slot_name(shift) for shift in self.shifts.tolist()]
        self.slot_parts = np.zeros(self.slots, np.uint8)
        if scheme.context == "mixed":
            self.slot_parts[self.shifts != 0] = 1
        self.symmetric = scheme.context == "window" and windows[0].left == windows[0].right

    def _slot_name(self, shift: int) -> str:
        if shift == 0:
            return ""
        if self.scheme.context == "position":
            return f"{shift:+}"
        return "before" if shift < 0 else "after"

    def fill(self, tally: Tally, stream: Stream, digests: np.ndarray, ends: np.ndarray, work: Work) -> Tally:
        return replace(tally, counts=self.counts(stream, work))

    def counts(self, stream: Stream, work: Work) -> Packed:
        def counter(start: int, stop: int) -> tuple[RowWriter, np.ndarray]:
            starts, positions = streams.group(stream.ids[start:stop], None, len(stream.words), work.threads)
            shape = self.widths, self.amounts, self.slot_of, self.slots
            writer = WindowCounter(stream.ids, start, starts, positions, *shape, work.threads)
            return writer, np.diff(starts) * len(self.amounts)

        return _in_shards(stream, len(stream.ids), counter, len(stream.words) * self.slots, work)

    def select(self, tally: Tally, kept: np.ndarray, work: Work) -> Selection:
        words = kept[self.scheme.stop_contexts :]
        columns = (words[:, None] * self.slots + np.arange(self.slots)).ravel()
        frequency = np.repeat(tally.frequency[words], self.slots)
        parts = np.tile(self.slot_parts, len(words))
        return Selection(tally.counts, kept, columns, lambda: tally.words.take(words), frequency, parts)

    def labels(self, names: Arena, contexts: np.ndarray) -> list[str]:
        words = names.take(contexts // self.slots).tolist()
        relations = (self.slot_names[slot] for slot in (contexts % self.slots).tolist())
        return [f"{relation}:{word}" if relation else word for relation, word in zip(relations, words, strict=True)]

    def relations(self, tally: Tally) -> list[str]:
        return [name or WIDE for name in self.slot_names if name or self.scheme.context == "mixed"]

    def in_relation(self, relation: str, names: Arena, contexts: np.ndarray) -> np.ndarray:
        return contexts % self.slots == self.slot_names.index("" if relation == WIDE else relation)

    def index(self, names: Arena, dim: int, nonzeros: int, seed: int) -> np.ndarray:
        """A word's index vector, rotated by its position (Sahlgren, Holst and Kanerva 2008)."""
        positions = super().index(names, dim, nonzeros, seed)
        if self.scheme.context == "window":
            return positions
        turns = (self.shifts % dim).astype(np.uint32)
        return ((positions[:, None] + turns[:, None]) % np.uint32(dim)).reshape(-1, nonzeros)


def copy_numbers(digests: np.ndarray) -> np.ndarray:
    """Each document's number among identical ones, from sorted digests."""
    return np.arange(len(digests)) - np.searchsorted(digests, digests)


class Documents(Contexts):
    """The documents, or sentences, that a word is in."""

    namespace = b"\xffd"

    def fill(self, tally: Tally, stream: Stream, digests: np.ndarray, ends: np.ndarray, work: Work) -> Tally:
        column = np.empty(len(digests), np.uint32)
        column[np.argsort(digests, kind="stable")] = np.arange(len(digests))

        def counter(start: int, stop: int) -> tuple[RowWriter, np.ndarray]:
            listed = np.repeat(column, np.diff(np.clip(ends + 1, start, stop), prepend=start))
            return _pairs(stream.ids[start:stop], listed, (len(stream.words), len(digests)), work)

        return replace(tally, counts=_in_shards(stream, len(stream.ids), counter, len(digests), work))

    def width(self, tally: Tally) -> int:
        return len(tally.digests)

    def select(self, tally: Tally, kept: np.ndarray, work: Work) -> Selection:
        def names() -> Arena:
            pairs = np.column_stack([tally.digests, copy_numbers(tally.digests).astype(np.uint64)])
            return Arena(pairs.astype(">u8").view(np.uint8).ravel(), 16 * np.arange(len(pairs) + 1))

        return Selection(tally.counts, kept, np.arange(len(tally.digests)), names)

    def labels(self, names: Arena, contexts: np.ndarray) -> list[str]:
        pairs = names.data.view(">u8").reshape(-1, 2)[contexts].tolist()
        return [f"{self.scheme.context[:-1]}:{digest:016x}.{copy}" for digest, copy in pairs]


def ngram_counts(words: Arena, sizes: tuple[int, int], times: np.ndarray | None, work: Work) -> tuple[Packed, Arena]:
    """How often each character n-gram is in each word, and the n-grams."""
    table = StringTable()
    starts, grams = table.add_ngrams(words.data, words.offsets, *sizes)
    writer = PairCounter(starts, grams, times, len(table), work.threads)
    return Packed(*write_rows(writer, np.diff(starts), 8, "spelling", work), len(table)), Arena(*table.arena())


class Ngrams(Contexts):
    """A word's own character n-grams, which follow from the vocabulary and need no counts."""

    namespace = b"\xffn"

    def select(self, tally: Tally, kept: np.ndarray, work: Work) -> Selection:
        counts, grams = ngram_counts(tally.words.take(kept), self.scheme.ngrams, tally.frequency[kept], work)
        return Selection(counts, np.arange(len(kept)), np.arange(len(grams)), lambda: grams)


class Arcs(Contexts):
    """Syntactic links: "bread" has the context obj-of:eat, and "eat" has obj:bread."""

    namespace = b"\xffa"

    def fill(self, tally: Tally, stream: Stream, digests: np.ndarray, ends: np.ndarray, work: Work) -> Tally:
        arcs = stream.arcs
        if 2 * len(stream.relations) >> RELATION_BITS:
            raise ValueError("the treebank has over 500,000 distinct relations; check its DEPREL field")
        rows = np.concatenate([arcs["head"], arcs["dependent"]])
        keys = np.concatenate([arcs["dependent"], arcs["head"]]).astype(np.int64) << RELATION_BITS
        keys |= np.concatenate([2 * arcs["relation"], 2 * arcs["relation"] + 1])
        table = StringTable()
        seen = Arena(keys.view(np.uint8), 8 * np.arange(len(keys) + 1)).ids_in(table)  # quicker than sorting them all
        keys, column = np.unique(table.arena()[0].view(np.int64), return_inverse=True)
        listed = column.astype(np.uint32)[seen]

        def counter(start: int, stop: int) -> tuple[RowWriter, np.ndarray]:
            return _pairs(rows[start:stop], listed[start:stop], (len(stream.words), len(keys)), work)

        return replace(
            tally,
            counts=_in_shards(stream, len(rows), counter, len(keys), work),
            arc_keys=keys,
            arc_counts=np.bincount(listed, minlength=len(keys)),
            relations=tuple(name + ending for name in stream.relations for ending in ("", "-of")),
        )

    def width(self, tally: Tally) -> int:
        return len(tally.arc_keys)

    def select(self, tally: Tally, kept: np.ndarray, work: Work) -> Selection:
        rank = np.full(len(tally.words), -1)
        rank[kept] = np.arange(len(kept))
        word, relation = np.divmod(tally.arc_keys, 1 << RELATION_BITS)
        alphabetical = np.argsort(np.argsort(np.array(tally.relations, object)))
        columns = np.flatnonzero(rank[word] >= self.scheme.stop_contexts)
        columns = columns[np.lexsort([alphabetical[relation[columns]], rank[word[columns]]])]

        def names() -> Arena:
            pairs = zip(relation[columns].tolist(), tally.words.take(word[columns]).tolist(), strict=True)
            return Arena.of(f"{tally.relations[number]}:{text}" for number, text in pairs)

        return Selection(tally.counts, kept, columns, names, tally.frequency[word[columns]])


def contexts_of(scheme: Scheme) -> Contexts:
    kinds = {"documents": Documents, "sentences": Documents, "ngrams": Ngrams, "arcs": Arcs}
    return Windows(scheme) if scheme.context in WINDOWED else kinds[scheme.context](scheme)
