"""A vector for each text: the weighted mean of its words' unit vectors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ri._native.counts.counting import PairCounter
from ri._native.counts.weighting import Form
from ri._native.text.token_ids import BREAK
from ri._support.checks import check_choice
from ri._support.memory import require_memory
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus, as_corpus
from ri.corpus.encoder import Encoder
from ri.counts.count_slice import CountSlice
from ri.counts.matrices import PackedCounts, write_rows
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
        corpus._reader = replace(corpus._reader, refuses_names=False)
        if function is None:
            corpus = as_corpus(corpus, tokenizer)
        else:
            corpus = corpus._read_as(tokenizer=replace(tokenizer, kind="callable", function=function))
    if space.origin.totals is None and space._lexicon.has_capitals:  # imported, so look words up as they stand first
        return corpus._read_as(tokenizer=replace(corpus._tokenizer, lowercase=False))
    return corpus


def _counts(space: Space, corpus: Corpus, usable: np.ndarray, resources: Resources) -> tuple[PackedCounts, np.ndarray]:
    """How often each document has each of the usable words, and how many of them in all."""
    encoder, rows = Encoder(corpus._tokenizer, resources.threads, keep_empty=True), np.empty(0, np.int32)
    usable, parts, ends, size = np.append(usable, False), [rows], [np.zeros(1, np.int64)], 0
    for run in encoder.runs(corpus._pieces(Counter(), resources.threads)):
        new = np.array([*map(space._lexicon.find, encoder.words(len(rows)).tolist())], np.int32)
        rows = np.concatenate([rows, np.where(usable[new], new, np.int32(-1))])
        found = np.append(rows, np.int32(-1)).take(run.ids, mode="clip")
        known = np.flatnonzero(found >= 0)
        parts.append(found[known])
        ends.append(size + np.searchsorted(known, np.flatnonzero(run.ids == BREAK)))
        size += len(known)
    starts = np.concatenate(ends)
    counter = PairCounter(starts, np.concatenate(parts).view(np.uint32), None, len(space), resources.threads)
    sizes = np.diff(starts)
    return PackedCounts(*write_rows(counter, sizes, 4, "counting", resources), len(space)), sizes


def embed(space: Space, texts: Any, weighting: str, tokenizer: Any, resources: Resources) -> np.ndarray:
    if isinstance(texts, str):
        raise ValueError("embed takes a list of texts; for one, use embed([text])[0]")
    plain = check_choice("weighting", weighting, ("frequency", "none")) == "none"
    weights = np.ones(len(space)) if plain else space.word_weights()
    scales = space._storage.scales
    counts, sizes = _counts(space, _corpus_of(space, texts, tokenizer), np.isfinite(scales), resources)
    require_memory(4 * len(counts) * space.dim, f"{len(counts):,} document vectors", "embed fewer at a time")
    view = CountSlice(counts, np.arange(len(counts)), np.arange(len(space)), 1)
    terms = view.weigh([Terms(Form.PRODUCT, 1 / np.maximum(sizes, 1), weights)], resources)
    terms.cells["weight"] *= scales[terms.cells["context"]]  # only now, as weighing drops what is tiny
    return space._storage.sums(terms, resources)
