"""A vector for each text: the weighted mean of its words' unit vectors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ri import _native
from ri._support.checks import one_of
from ri._support.memory import require_room
from ri._support.work import Work
from ri.corpus.corpus import Corpus, as_corpus
from ri.corpus.encoder import BREAK, Encoder
from ri.counts.matrices import Weights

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


def _terms(space: Space, corpus: Corpus, amounts: np.ndarray, work: Work) -> Weights:
    """A row for each document and a cell for each of its known tokens."""
    encoder, rows = Encoder(corpus.tokenizer, work.threads), np.empty(0, np.int32)
    usable, parts, ends, size = np.append(amounts > 0, False), [rows], [np.zeros(1, np.int64)], 0
    for run in encoder.runs(corpus.pieces(Counter())):
        new = np.array([*map(space.lexicon.find, encoder.words(len(rows)).tolist())], np.int32)
        rows = np.concatenate([rows, np.where(usable[new], new, np.int32(-1))])
        found = np.append(rows, np.int32(-1)).take(run.ids, mode="clip")
        known = np.flatnonzero(found >= 0)
        parts.append(found[known])
        ends.append(size + np.searchsorted(known, np.flatnonzero(run.ids == BREAK)))
        size += len(known)
    words = np.concatenate(parts)
    return Weights.of(np.concatenate(ends), words, amounts[words], len(space))


def embed(space: Space, texts: Any, weighting: str, tokenizer: Any, work: Work) -> np.ndarray:
    if isinstance(texts, str):
        raise ValueError("embed takes a list of texts; for one, use embed([text])[0]")
    if not isinstance(texts, Corpus):
        items = texts if hasattr(texts, "columns") else _filled(texts, tokenizer, space)
        texts = Corpus(items, tokenizer=tokenizer or "words")
        texts = texts.read_as(tokenizer=space.origin.tokenizer) if tokenizer else texts
    plain = one_of("weighting", weighting, ("frequency", "none")) == "none"
    weights = np.ones(len(space)) if plain else space.word_weights()
    amounts = (weights * np.nan_to_num(space.storage.scales)).astype(np.float32)
    terms = _terms(space, as_corpus(texts, space.origin.tokenizer), amounts, work)
    require_room(4 * len(terms) * space.dim, f"{len(terms):,} document vectors", "embed fewer at a time")
    sizes = np.diff(terms.starts)
    terms.cells["weight"] /= np.repeat(sizes.astype(np.float32), sizes)

    kernels, out = _native.cosines, np.zeros((len(terms), space.dim), np.float32)
    threads = min(work.threads, len(terms) // kernels.QUERIES_PER_PANEL + 1)
    summer = kernels.Summer(space.storage.matrix(), threads)
    for start, stop in work.paced("embedding", len(terms), threads * kernels.QUERIES_PER_PANEL):
        summer.run(terms.starts[start : stop + 1], terms.cells.view(np.uint8), out[start:stop])
    return out
