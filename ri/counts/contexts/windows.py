"""Neighbouring words as contexts: as a bag, by side, by exact position, or mixed."""

import math
from dataclasses import replace

import numpy as np

from ri._native.counts.counting import WindowCounter
from ri._native.text import token_ids
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.token_stream import TokenStream
from ri.counts.contexts.base import Contexts, Selection, StreamDocuments
from ri.counts.contexts.shards import ShardCounter, count_in_shards
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.matrices import PackedCounts
from ri.counts.options import CountOptions, Window, windows_of

WIDE = "wide"  # the relation of the mixed context's bare words
NARROW_PART = 1  # of the mixed context; the wide one is part 0
HARMONIC_SCALE = 1 << 16  # 1 / distance is rounded to a multiple of its inverse


def _decay_scale(decay: str, widths: list[int]) -> int:
    """The stored count that stands for one occurrence, so that a decayed one is an integer too."""
    if decay == "linear":
        return math.lcm(*(width for width in widths if width > 0))
    if decay == "harmonic":
        return HARMONIC_SCALE
    return 1


def _decayed_amounts(decay: str, width: int, scale: int) -> np.ndarray:
    """What a word counts at each distance from 1 to `width`, times `scale`."""
    distance = np.arange(1, width + 1)
    if decay == "linear":
        return (width - distance + 1) * scale // max(width, 1)
    if decay == "harmonic":
        return np.rint(scale / distance).astype(np.int64)
    return np.full(width, scale)


def _shifts(window: Window) -> np.ndarray:
    """How far a context's index vector is rotated at each place: left side outwards, then right side."""
    left = -np.arange(1, window.left + 1)
    right = np.arange(1, window.right + 1)
    position = np.concatenate([left, right])
    if window.context == "position":
        return position
    if window.context == "direction":
        return np.sign(position)
    return np.zeros_like(position)


class Windows(Contexts):
    """The words in one window or, for the mixed context, in two: a wide bag and narrow sides.

    Each place in a window has a *shift*: 0 in a bag, -1 or 1 by side, or its signed distance. A word
    has one column, or *slot*, for each distinct shift. So the parts of the mixed context lie
    interleaved in one matrix, and whatever adds, spills or saves counts need not know of them.
    """

    def __init__(self, options: CountOptions) -> None:
        super().__init__(options)
        windows = windows_of(options)
        widths = []
        for window in windows:
            widths += [window.left, window.right]
        self.widths = np.array(widths)
        self.scale = _decay_scale(options.decay, widths)
        self.symmetric = options.context == "window" and windows[0].left == windows[0].right

        # These have an entry for each slot.
        place_shifts = np.concatenate([_shifts(window) for window in windows])
        self.slot_shifts = np.array(sorted(set(place_shifts.tolist())))
        self.slots = len(self.slot_shifts)
        self.slot_names = [self._slot_name(shift) for shift in self.slot_shifts.tolist()]
        self.slot_parts = np.zeros(self.slots, np.uint8)
        if options.context == "mixed":
            self.slot_parts[self.slot_shifts != 0] = NARROW_PART

        # These have an entry for each place: window by window, the left side outwards and then the right.
        self.place_amounts = np.concatenate([_decayed_amounts(options.decay, width, self.scale) for width in widths])
        self.place_slots = np.searchsorted(self.slot_shifts, place_shifts).astype(np.uint32)

    def _slot_name(self, shift: int) -> str:
        """What stands before the colon in a label. A word in a bag has nothing there."""
        if shift == 0:
            return ""
        if self.options.context == "position":
            return f"{shift:+}"
        return "before" if shift < 0 else "after"

    def with_counts(
        self, uncounted: CorpusCounts, stream: TokenStream, documents: StreamDocuments, resources: Resources
    ) -> CorpusCounts:
        return replace(uncounted, counts=self.counts(stream, resources))

    def counts(self, stream: TokenStream, resources: Resources) -> PackedCounts:
        """The matrix alone, for a caller that needs no `CorpusCounts`."""
        word_count = len(stream.words)

        def counter_for(start: int, stop: int) -> ShardCounter:
            starts, positions = token_ids.group_by_key(stream.ids[start:stop], None, word_count, resources.threads)
            writer = WindowCounter(
                ids=stream.ids,
                first=start,
                starts=starts,
                positions=positions,
                widths=self.widths,
                amounts=self.place_amounts,
                slots=self.place_slots,
                slot_count=self.slots,
                threads=resources.threads,
            )
            return ShardCounter(writer, costs=np.diff(starts) * len(self.place_amounts))

        return count_in_shards(
            stream, counter_for, item_count=len(stream.ids), column_count=word_count * self.slots, resources=resources
        )

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        context_words = kept[self.options.stop_contexts :]
        columns = context_words[:, None] * self.slots + np.arange(self.slots)
        return Selection(
            counts=corpus_counts.counts,
            rows=kept,
            columns=columns.ravel(),
            names=lambda: corpus_counts.words.take(context_words),
            frequency=np.repeat(corpus_counts.frequency[context_words], self.slots),
            parts=np.tile(self.slot_parts, len(context_words)),
        )

    def labels(self, names: StringArray, contexts: np.ndarray) -> list[str]:
        prefixes = [f"{name}:" if name else "" for name in self.slot_names]
        words = names.take(contexts // self.slots).tolist()
        slots = (contexts % self.slots).tolist()
        return [prefixes[slot] + word for slot, word in zip(slots, words, strict=True)]

    def relations(self, corpus_counts: CorpusCounts) -> list[str]:
        if self.options.context == "mixed":
            return [name if name else WIDE for name in self.slot_names]
        return [name for name in self.slot_names if name]

    def in_relation(self, relation: str, names: StringArray, contexts: np.ndarray) -> np.ndarray:
        slot_name = "" if relation == WIDE else relation
        return contexts % self.slots == self.slot_names.index(slot_name)

    def index(self, names: StringArray, dim: int, nonzeros: int, seed: int) -> np.ndarray:
        """A word's index vector, rotated by each slot's shift (Sahlgren, Holst and Kanerva 2008)."""
        positions = super().index(names, dim, nonzeros, seed)
        if self.options.context == "window":
            return positions
        rotations = (self.slot_shifts % dim).astype(np.uint32)
        rotated = (positions[:, None] + rotations[:, None]) % np.uint32(dim)  # by word, slot and non-zero
        return rotated.reshape(-1, nonzeros)
