"""Encoding all the pieces of a corpus, and collecting the ids in a TokenStream."""

import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ri._native.text import token_ids
from ri._native.text.token_ids import BREAK
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.encoder import Batch, Encoder
from ri.corpus.pieces import NO_HEAD, Piece, Sentences
from ri.corpus.records import RecordCollector
from ri.corpus.token_stream import ARC, TokenStream, Totals
from ri.corpus.tokenizer import Tokenizer
from ri.corpus.unicode_rules import FIRST_UNSPACED_BYTE

ID_BYTES = 4
MIN_TOKEN_BYTES = 2  # a letter and a space
SPARE_BYTES = 4096  # for ids, where the size of the text is not known


def _arcs_of(sentences: Sentences, ids: np.ndarray, start: int, relation_ids: dict[str, int]) -> np.ndarray:
    """The arcs of some sentences, whose `ids` lie at `start` in the stream. New relations get an id."""
    for name in sentences.relation_names:
        relation_ids.setdefault(name, len(relation_ids))
    id_of_relation = np.array([relation_ids[name] for name in sentences.relation_names], np.uint32)

    dependents = np.flatnonzero(sentences.heads != NO_HEAD)
    arcs = np.empty(len(dependents), ARC)
    arcs["dependent"] = ids[dependents]
    arcs["head"] = ids[sentences.heads[dependents]]
    arcs["relation"] = id_of_relation[sentences.relations[dependents]]
    arcs["place"] = start + dependents
    arcs["to_head"] = sentences.heads[dependents] - dependents
    return arcs


def _library_versions(words: StringArray) -> dict[str, str]:
    """The versions of Unicode and, if it may have cut out any of the words, of ICU."""
    versions = {"unicode": unicodedata.unidata_version}
    if "icu4py" in sys.modules and words.data.max(initial=0) >= FIRST_UNSPACED_BYTE:
        versions["icu"] = sys.modules["icu4py"].icu_version
    return versions


class TokenCollector:
    """Collects the batches of an encoder, from a text of about `text_bytes`."""

    def __init__(self, encoder: Encoder, resources: Resources, text_bytes: int) -> None:
        self._encoder = encoder
        self._ids = resources.spill_buffer(expected=ID_BYTES * text_bytes // MIN_TOKEN_BYTES + SPARE_BYTES)
        self._ids.append(np.array([BREAK]))
        self._arcs = resources.spill_buffer()
        self._relation_ids: dict[str, int] = {}
        self._frequency = np.zeros(0, np.int64)
        self._records = RecordCollector()

    def add(self, batch: Batch) -> None:
        word_count = self._encoder.word_count
        if len(self._frequency) < word_count:
            self._frequency = np.pad(self._frequency, (0, word_count))  # which at least doubles it
        token_ids.add_frequencies(batch.ids, self._frequency)
        if isinstance(batch.pieces[0], Sentences):
            self._arcs.append(_arcs_of(batch.pieces[0], batch.ids, self._ids.size // ID_BYTES, self._relation_ids))
        self._ids.append(batch.ids)
        self._records.add(batch)

    def finish(self, documents: str) -> TokenStream:
        """`documents` is the option of the reader, for the totals."""
        words = self._encoder.words()
        frequency = self._frequency[: len(words)]
        records = self._records.finish()
        totals = Totals(
            tokens=int(frequency.sum()),
            skipped=self._encoder.skipped,
            versions=_library_versions(words),
            cut=documents,
        )
        return TokenStream(
            ids=self._ids.finish(np.uint32),
            words=words,
            frequency=frequency,
            totals=totals.with_records(records),
            arcs=self._arcs.finish(ARC),
            relations=tuple(self._relation_ids),
            tokenizer=replace(self._encoder.tokenizer, phrases=()),
            records=records,
        )


def collect_tokens(
    pieces: Iterable[Piece],
    tokenizer: Tokenizer,
    resources: Resources,
    *,
    text_bytes: int,
    documents: str,
) -> TokenStream:
    """Read the pieces to their end. Phrases are not joined yet."""
    encoder = Encoder(tokenizer, resources.threads)
    collector = TokenCollector(encoder, resources, text_bytes)
    with resources.progress_bar("reading", total=None, unit=" tokens") as advance:
        for batch in encoder.batches(pieces):
            collector.add(batch)
            advance(len(batch.ids))
    return collector.finish(documents)
