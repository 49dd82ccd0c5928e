"""A vector for each text: the weighted mean of its words' unit vectors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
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

FILLER = "q7zx0w9k4v2j"  # a word that no space has, which keeps an empty text from being dropped


def _filled(texts: Iterable[Any], function: Callable[[str], Iterable[str]] | None, space: Space) -> Iterator[Any]:
    for text in texts:
        if isinstance(text, str) and function is None:
            yield f"{FILLER} {text}"
        elif isinstance(text, str) and function:
            yield [FILLER, *function(space.origin.tokenizer.fold(text))]
        else:
            yield [FILLER, *text] if isinstance(text, list | tuple) else text


def _counts(space: Space, corpus: Corpus, usable: np.ndarray, work: Work) -> tuple[Packed, np.ndarray]:
    """How often each document has each of the usable words, and how many of them in all."""
    encoder, rows = Encoder(corpus.tokenizer, work.threads), np.empty(0, np.int32)
    usable, parts, ends, size = np.append(usable, False), [rows], [np.zeros(1, np.int64)], 0
    for run in encoder.runs(corpus.pieces(Counter())):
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
    if not isinstance(texts, Corpus):
        items = texts if hasattr(texts, "columns") else _filled(texts, tokenizer, space)
        texts = Corpus(items, tokenizer=tokenizer or "words")
        texts = texts.read_as(tokenizer=space.origin.tokenizer) if tokenizer else texts
    plain = one_of("weighting", weighting, ("frequency", "none")) == "none"
    weights = np.ones(len(space)) if plain else space.word_weights()
    scales = space.storage.scales
    counts, sizes = _counts(space, as_corpus(texts, space.origin.tokenizer), np.isfinite(scales), work)
    require_room(4 * len(counts) * space.dim, f"{len(counts):,} document vectors", "embed fewer at a time")
    view = View(counts, np.arange(len(counts)), np.arange(len(space)), 1, work)
    terms = view.weigh([Terms(Form.PRODUCT, 1 / np.maximum(sizes, 1), weights)])
    terms.cells["weight"] *= scales[terms.cells["context"]]  # only now, as weighing drops what is tiny
    return space.storage.sums(terms, work)
