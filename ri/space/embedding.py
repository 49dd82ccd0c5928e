"""A vector for each text: the weighted mean of its words' unit vectors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ri._native.counting import PairCounter
from ri._native.weights import Form
from ri._support.checks import one_of
from ri._support.memory import require_room
from ri._support.work import Work
from ri.corpus.corpus import Corpus, as_corpus
from ri.corpus.encoder import BREAK, Encoder
from ri.counts.matrices import Packed, write_rows
from ri.counts.view import View
from ri.counts.weighting import Terms

if TYPE_CHECKING:
    from ri.space.space import Space


def _corpus_of(space: Space, texts: Any, function: Callable[[str], Iterable[str]] | None) -> Corpus:
    """The texts, with the space's tokenizer."""
    tokenizer = space.origin.tokenizer
    if isinstance(texts, Corpus):
        corpus = as_corpus(texts, tokenizer)
    else:
        corpus = Corpus(texts)
        corpus.reader = replace(corpus.reader, refuses_names=False)
        if function is None:
            corpus = as_corpus(corpus, tokenizer)
        else:
            corpus = corpus.read_as(tokenizer=replace(tokenizer, kind="callable", function=function))
    if space.origin.totals is None and space.lexicon.has_capitals:  # imported, so look words up as they stand first
        return corpus.read_as(tokenizer=replace(corpus.tokenizer, lowercase=False))
    return corpus


def _counts(space: Space, corpus: Corpus, usable: np.ndarray, work: Work) -> tuple[Packed, np.ndarray]:
    """How often each document has each of the usable words, and how many of them in all."""
    encoder, rows = Encoder(corpus.tokenizer, work.threads, keep_empty=True), np.empty(0, np.int32)
    usable, parts, ends, size = np.append(usable, False), [rows], [np.zeros(1, np.int64)], 0
    for run in encoder.runs(corpus.pieces(Counter(), work.threads)):
        new = np.array([*map(space.lexicon.find, encoder.words(len(rows)).tolist())], np.int32)
        rows = np.concatenate([rows, np.where(usable[new], new, np.int32(-1))])
        found = np.append(rows, np.int32(-1)).take(run.ids, mode="clip")
        known = np.flatnonzero(found >= 0)
        parts.append(found[known])
        ends.append(size + np.searchsorted(known, np.flatnonzero(run.ids == BREAK)))
        size += len(known)
    starts = np.concatenate(ends)
    counter = PairCounter(starts, np.concatenate(parts).view(np.uint32), None, len(space), work.threads)
    sizes = np.diff(starts)
    return Packed(*write_rows(counter, sizes, 4, "counting", work), len(space)), sizes


def embed(space: Space, texts: Any, weighting: str, tokenizer: Any, work: Work) -> np.ndarray:
    if isinstance(texts, str):
        raise ValueError("embed takes a list of texts; for one, use embed([text])[0]")
    plain = one_of("weighting", weighting, ("frequency", "none")) == "none"
    weights = np.ones(len(space)) if plain else space.word_weights()
    scales = space.storage.scales
    counts, sizes = _counts(space, _corpus_of(space, texts, tokenizer), np.isfinite(scales), work)
    require_room(4 * len(counts) * space.dim, f"{len(counts):,} document vectors", "embed fewer at a time")
    view = View(counts, np.arange(len(counts)), np.arange(len(space)), 1)
    terms = view.weigh([Terms(Form.PRODUCT, 1 / np.maximum(sizes, 1), weights)], work)
    terms.cells["weight"] *= scales[terms.cells["context"]]  # only now, as weighing drops what is tiny
    return space.storage.sums(terms, work)
