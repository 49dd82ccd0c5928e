"""Encoding all the pieces of a corpus, and collecting the ids in a TokenStream."""

import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ri._native.text import token_ids
from ri._native.text.token_ids import BREAK
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.encoder import Encoder
from ri.corpus.pieces import NO_HEAD, Piece, Sentences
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
    return arcs


def _library_versions(words: StringArray) -> dict[str, str]:
    """The versions of Unicode and, if it may have cut out any of the words, of ICU."""
    versions = {"unicode": unicodedata.unidata_version}
    if "icu4py" in sys.modules and words.data.max(initial=0) >= FIRST_UNSPACED_BYTE:
        versions["icu"] = sys.modules["icu4py"].icu_version
    return versions


def collect_tokens(
    pieces: Iterable[Piece],
    tokenizer: Tokenizer,
    resources: Resources,
    *,
    text_bytes: int,
    documents: str,
    modes: Counter[str],
) -> TokenStream:
    """Read the pieces of a text of about `text_bytes` to their end.

    `documents` and `modes` are for the totals: the option of the reader, and the counter that it fills as it goes.
    """
    encoder = Encoder(tokenizer, resources.threads)
    ids = resources.spill_buffer(expected=ID_BYTES * text_bytes // MIN_TOKEN_BYTES + SPARE_BYTES)
    ids.append(np.array([BREAK]))
    arcs = resources.spill_buffer()
    relation_ids: dict[str, int] = {}
    frequency = np.zeros(0, np.int64)

    with resources.progress_bar("reading", total=None, unit=" tokens") as advance:
        for batch in encoder.batches(pieces):
            if len(frequency) < encoder.word_count:
                frequency = np.pad(frequency, (0, encoder.word_count))  # which at least doubles it
            token_ids.add_frequencies(batch.ids, frequency)
            if batch.sentences is not None:
                arcs.append(_arcs_of(batch.sentences, batch.ids, ids.size // ID_BYTES, relation_ids))
            ids.append(batch.ids)
            advance(len(batch.ids))

    words = encoder.words()
    token_count = int(frequency.sum())
    break_count = ids.size // ID_BYTES - token_count
    totals = Totals(
        documents=break_count - 1,
        tokens=token_count,
        skipped=encoder.skipped,
        files=dict(modes),
        versions=_library_versions(words),
        cut=documents,
    )
    return TokenStream(
        ids=ids.finish(np.uint32),
        words=words,
        frequency=frequency[: len(words)],
        totals=totals,
        arcs=arcs.finish(ARC),
        relations=tuple(relation_ids),
    )
