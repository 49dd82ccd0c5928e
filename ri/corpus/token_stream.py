"""A whole corpus as token ids, with its vocabulary."""

from __future__ import annotations

import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ri._native.text import token_ids
from ri._native.text.token_ids import BREAK
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.encoder import Encoder, Run

ARC = np.dtype([("dependent", np.uint32), ("head", np.uint32), ("relation", np.uint32), ("place", np.int64)])
SLAB = 1 << 22


@dataclass(frozen=True)
class Totals:
    """What was read."""

    documents: int = 0
    tokens: int = 0
    skipped: int = 0  # runs too long to be words
    files: dict[str, int] = field(default_factory=dict)  # by what a document is in them
    versions: dict[str, str] = field(default_factory=dict)  # of Unicode and ICU
    cut: str = "auto"  # the `documents` option of the first build, which later text follows

    def plus(self, other: Totals, sign: int = 1) -> Totals:
        files = Counter(self.files)
        files.update({mode: sign * count for mode, count in other.files.items()})
        return Totals(
            self.documents + sign * other.documents,
            self.tokens + sign * other.tokens,
            max(self.skipped + sign * other.skipped, 0),
            dict(+files),
            other.versions | self.versions,
            self.cut,
        )


def ranked(words: StringArray, frequency: np.ndarray, min_count: int) -> np.ndarray:
    """The ids of the words that reach `min_count`, by falling count and then by code point."""
    ids = np.flatnonzero(frequency >= min_count)
    ids = ids[words.take(ids).order()]
    return ids[np.argsort(-frequency[ids], kind="stable")]


@dataclass(frozen=True, eq=False)
class TokenStream:
    """`ids` starts with BREAK, and BREAK ends each document."""

    ids: np.ndarray
    words: StringArray
    frequency: np.ndarray
    totals: Totals
    arcs: np.ndarray
    relations: tuple[str, ...]

    def batches(self) -> Iterator[np.ndarray]:
        for start in range(1, len(self.ids), SLAB):
            yield self.ids[start : start + SLAB]
            release_pages(self.ids)

    def renumbered(self, first: np.ndarray, resources: Resources) -> TokenStream:
        """The stream with the ids in `first` turned into 0, 1, 2... The old one is used up."""
        rest = np.ones(len(self.words), bool)
        rest[first] = False
        order = np.concatenate([first, np.flatnonzero(rest)])
        new_id = np.empty(len(order), np.uint32)
        new_id[order] = np.arange(len(order))
        for slab in self.batches():
            token_ids.renumber(slab, new_id, resources.threads_for(len(slab)))
        for end in ("dependent", "head"):
            self.arcs[end] = new_id[self.arcs[end]]
        return replace(self, words=self.words.take(order), frequency=self.frequency[order])

    def documents(self, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
        """Each document's digest, and the place of the BREAK that ends it."""
        hashes, state, offset = self.words.hashes(), 0, 1
        digests, ends = [np.empty(0, np.uint64)], [np.empty(0, np.int64)]
        for slab in self.batches():
            breaks = np.flatnonzero(slab == BREAK)
            found, state = token_ids.document_digests(slab, breaks, hashes, state, resources.threads_for(len(slab)))
            digests.append(found)
            ends.append(breaks + offset)
            offset += len(slab)
        return np.concatenate(digests), np.concatenate(ends)

    def shuffled(self, seed: int) -> TokenStream:
        ids = np.array(self.ids)
        is_word = ids != BREAK
        ids[is_word] = np.random.default_rng(seed).permutation(ids[is_word])
        arcs = self.arcs.copy()
        for i, end in enumerate(("dependent", "head")):
            arcs[end] = np.random.default_rng([seed, i]).permutation(arcs[end])
        return replace(self, ids=ids, arcs=arcs)

    def resampled(self, rng: np.random.Generator) -> TokenStream:
        """As many documents, drawn with replacement."""
        ends = np.flatnonzero(self.ids == BREAK)
        times = np.bincount(rng.integers(len(ends) - 1, size=len(ends) - 1), minlength=len(ends) - 1)
        copies = [self.ids[1:][np.repeat(times > copy, np.diff(ends))] for copy in range(times.max())]
        ids, frequency = np.concatenate([self.ids[:1], *copies]), np.zeros_like(self.frequency)
        token_ids.add_frequencies(ids, frequency)
        arcs = np.repeat(self.arcs, times[np.searchsorted(ends, self.arcs["place"]) - 1])
        totals = replace(self.totals, tokens=int(frequency.sum()))
        return replace(self, ids=ids, frequency=frequency, arcs=arcs, totals=totals)


def _arcs_of(run: Run, relations: dict[str, int], offset: int) -> np.ndarray:
    assert run.parsed is not None
    numbers = [relations.setdefault(name, len(relations)) for name in run.parsed.relation_names]
    attached = np.flatnonzero(run.parsed.heads >= 0)
    arcs = np.empty(len(attached), ARC)
    arcs["dependent"], arcs["head"] = run.ids[attached], run.ids[run.parsed.heads[attached]]
    arcs["relation"] = np.array(numbers, np.uint32)[run.parsed.relations[attached]]
    arcs["place"] = offset + attached
    return arcs


def collect(
    runs: Iterable[Run], encoder: Encoder, modes: Counter[str], cut: str, size: int, resources: Resources
) -> TokenStream:
    """Read a corpus of about `size` bytes to its end."""
    ids, arcs = resources.spill_buffer(2 * size + 4096), resources.spill_buffer()
    ids.append(np.array([BREAK]))
    frequency = np.zeros(0, np.int64)
    relations: dict[str, int] = {}
    with resources.progress_bar("reading", None, " tokens") as advance:
        for run in runs:
            if len(frequency) < len(encoder.scanner.words):
                frequency = np.pad(frequency, (0, len(encoder.scanner.words)))
            token_ids.add_frequencies(run.ids, frequency)
            if run.parsed is not None:
                arcs.append(_arcs_of(run, relations, ids.size // 4))
            ids.append(run.ids)
            advance(len(run.ids))
    words, tokens = encoder.words(), int(frequency.sum())
    versions = {"unicode": unicodedata.unidata_version}
    if "icu4py" in sys.modules and words.data.max(initial=0) >= 0xE0:  # where the unspaced scripts start
        versions["icu"] = sys.modules["icu4py"].icu_version
    totals = Totals(ids.size // 4 - 1 - tokens, tokens, encoder.scanner.skipped, dict(modes), versions, cut)
    return TokenStream(ids.finish(np.uint32), words, frequency[: len(words)], totals, arcs.finish(ARC), (*relations,))
