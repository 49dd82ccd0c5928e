"""A whole corpus as token ids, with its vocabulary."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ri._native.text import token_ids
from ri._native.text.token_ids import BREAK
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.records import Records
from ri.corpus.tokenizer import Tokenizer

# An arc of a treebank: the ids of its two words and of its relation, the distance from the dependent to the head, and
# the place of the dependent in the stream.
ARC = np.dtype(
    [("dependent", np.uint32), ("head", np.uint32), ("relation", np.uint32), ("to_head", np.int32), ("place", np.int64)]
)
ARC_ENDS = ("dependent", "head")
IDS_PER_BATCH = 1 << 22


@dataclass(frozen=True)
class Totals:
    """How much text was read, and how.

    Attributes
    ----------
    documents : int
        The number of documents that have a word.
    tokens : int
        The number of tokens, including those of words that are too rare to get a vector.
    skipped : int
        The number of runs that were too long to be words. For a selection, it is that of its whole corpus.
    files : dict of str to int
        The number of files, by what a document is in them, such as ``"line"`` or ``"record"``.
    versions : dict of str to str
        The version of Unicode, and that of ICU if it may have segmented the text.
    cut : str
        The option ``documents`` of the first build, which later text follows.
    empty_records : int
        The number of rows, items and files that have no word.
    columns : tuple of str
        The names of the columns that the texts of tables were taken from.
    """

    documents: int = 0
    tokens: int = 0
    skipped: int = 0
    files: dict[str, int] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    cut: str = "auto"
    empty_records: int = 0
    columns: tuple[str, ...] = ()

    def with_records(self, records: Records) -> Totals:
        """These totals, with all that a table of records tells."""
        return replace(
            self,
            documents=int(np.count_nonzero(records.has_words)),
            files=records.files_by_mode(),
            empty_records=int(np.count_nonzero(records.document_counts == 0)),
            columns=records.columns_read(),
        )

    def plus(self, other: Totals, sign: int = 1) -> Totals:
        """The totals with another text added, or with `sign` -1 taken away."""
        files = Counter(self.files)
        for mode, count in other.files.items():
            files[mode] += sign * count
        return Totals(
            documents=self.documents + sign * other.documents,
            tokens=self.tokens + sign * other.tokens,
            skipped=max(self.skipped + sign * other.skipped, 0),
            files={mode: count for mode, count in files.items() if count > 0},
            versions=other.versions | self.versions,
            cut=self.cut,
            empty_records=max(self.empty_records + sign * other.empty_records, 0),
            columns=tuple(sorted({*self.columns, *other.columns})) if sign > 0 else self.columns,
        )


def ranked(words: StringArray, frequency: np.ndarray, min_count: int) -> np.ndarray:
    """The ids of the words that reach `min_count`, by falling count and then by code point."""
    ids = np.flatnonzero(frequency >= min_count)
    by_code_point = ids[words.take(ids).order()]
    return by_code_point[np.argsort(-frequency[by_code_point], kind="stable")]


@dataclass(frozen=True, eq=False)
class TokenStream:
    """The id of every token in a corpus, and what the ids stand for."""

    ids: np.ndarray  # starts with BREAK, and BREAK ends each document; it may be mapped from a file
    words: StringArray  # by id
    frequency: np.ndarray  # by id
    totals: Totals
    arcs: np.ndarray  # of type ARC; only a treebank has any
    relations: tuple[str, ...]  # the names of the arcs' relations
    tokenizer: Tokenizer  # that made the words
    records: Records | None = None  # that the documents belong to; a stream that was drawn at random has none

    def batches(self) -> Iterator[np.ndarray]:
        """Views of the ids after the first BREAK. A mapped stream gives its memory back after each."""
        for start in range(1, len(self.ids), IDS_PER_BATCH):
            yield self.ids[start : start + IDS_PER_BATCH]
            release_pages(self.ids)

    def places_where(self, test: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The places of the ids after the first BREAK that pass a test, which gets a batch at a time."""
        places = [np.empty(0, np.int64)]
        start = 1
        for batch in self.batches():
            places.append(start + np.flatnonzero(test(batch)))
            start += len(batch)
        return np.concatenate(places)

    def with_ids(self, ids: np.ndarray, words: StringArray, arcs: np.ndarray, resources: Resources) -> TokenStream:
        """The stream with new arrays, which it takes over. The words that do not occur in them are dropped."""
        frequency = np.zeros(len(words), np.int64)
        stream = replace(self, ids=ids, words=words, frequency=frequency, arcs=arcs)
        for batch in stream.batches():
            token_ids.add_frequencies(batch, frequency)
        used = np.flatnonzero(frequency)
        if len(used) < len(words):
            stream = stream.renumbered(used, resources)
        totals = replace(self.totals, tokens=int(frequency.sum()))
        return replace(stream, words=words.take(used), frequency=frequency[used], totals=totals)

    def copy(self, resources: Resources) -> TokenStream:
        """A stream that can be used up, while this one stays as it is."""
        ids = resources.spill_buffer(expected=self.ids.nbytes)
        ids.append(self.ids[:1])
        for batch in self.batches():
            ids.append(batch)
        return replace(self, ids=ids.finish(np.uint32), arcs=self.arcs.copy())

    def renumbered(self, first: np.ndarray, resources: Resources) -> TokenStream:
        """The stream with the ids in `first` turned into 0, 1, 2... The old one is used up."""
        is_rest = np.ones(len(self.words), bool)
        is_rest[first] = False
        old_ids = np.concatenate([first, np.flatnonzero(is_rest)])
        new_ids = np.empty(len(old_ids), np.uint32)
        new_ids[old_ids] = np.arange(len(old_ids))

        for batch in self.batches():
            token_ids.renumber(batch, new_ids, resources.threads_for(len(batch)))
        for end in ARC_ENDS:
            self.arcs[end] = new_ids[self.arcs[end]]
        return replace(self, words=self.words.take(old_ids), frequency=self.frequency[old_ids])

    def documents(self, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
        """Each document's digest, and the place of the BREAK that ends it."""
        word_hashes = self.words.hashes()
        digests = [np.empty(0, np.uint64)]
        ends = [np.empty(0, np.int64)]
        hash_state = 0  # of the document that goes on from one batch to the next
        batch_start = 1
        for batch in self.batches():
            breaks = np.flatnonzero(batch == BREAK)
            threads = resources.threads_for(len(batch))
            batch_digests, hash_state = token_ids.document_digests(batch, breaks, word_hashes, hash_state, threads)
            digests.append(batch_digests)
            ends.append(batch_start + breaks)
            batch_start += len(batch)
        return np.concatenate(digests), np.concatenate(ends)

    def shuffled(self, seed: int) -> TokenStream:
        """A copy in memory with the tokens in random order, and with each end of the arcs shuffled by itself."""
        ids = np.array(self.ids)
        is_word = ids != BREAK
        ids[is_word] = np.random.default_rng(seed).permutation(ids[is_word])
        arcs = self.arcs.copy()
        for number, end in enumerate(ARC_ENDS):
            arcs[end] = np.random.default_rng([seed, number]).permutation(arcs[end])
        return replace(self, ids=ids, arcs=arcs)

    def resampled(self, rng: np.random.Generator) -> TokenStream:
        """As many documents, drawn with replacement."""
        breaks = np.flatnonzero(self.ids == BREAK)
        lengths = np.diff(breaks)  # each with the BREAK that ends it
        document_count = len(lengths)
        drawn = rng.integers(document_count, size=document_count)
        times_drawn = np.bincount(drawn, minlength=document_count)

        # First come the documents that were drawn at least once, then those drawn at least twice, and so on.
        parts = [self.ids[:1]]
        for times in range(1, times_drawn.max() + 1):
            is_taken = np.repeat(times_drawn >= times, lengths)
            parts.append(self.ids[1:][is_taken])
        ids = np.concatenate(parts)

        frequency = np.zeros_like(self.frequency)
        token_ids.add_frequencies(ids, frequency)
        document_of_arc = np.searchsorted(breaks, self.arcs["place"]) - 1
        arcs = np.repeat(self.arcs, times_drawn[document_of_arc])
        totals = replace(self.totals, tokens=int(frequency.sum()))
        return replace(self, ids=ids, frequency=frequency, arcs=arcs, totals=totals, records=None)
