"""To and from gensim's KeyedVectors."""

from typing import Any

import numpy as np

from ri._support.checks import import_optional
from ri.space.space import Space


def to_gensim(space: Space) -> Any:
    """Dense KeyedVectors, with the counts. For a wide space, pass `space.reduced(300)`."""
    vectors = import_optional("gensim.models", "gensim").KeyedVectors(space.dim)
    vectors.vectors, vectors.index_to_key = space.vectors(), list(space.words)
    vectors.key_to_index, vectors.next_index = dict(space._lexicon.rows), len(space)
    if space.frequency is not None:
        vectors.expandos["count"] = np.array(space.frequency)
    return vectors


def _counts(vectors: Any, rows: list[int]) -> np.ndarray | None:
    """The words' counts, if gensim has a true one for each."""
    counts, size = vectors.expandos.get("count", ()), len(vectors.index_to_key)
    if len(counts) < size:  # add_vectors gives its words none
        return None
    if np.array_equal(counts[rows], size - np.array(rows)):  # the stand-in for those of a file
        return None
    return counts[rows]


def from_gensim(vectors: Any) -> Space:
    """A space from KeyedVectors, or from a model that has them."""
    vectors = getattr(vectors, "wv", vectors)
    if not hasattr(vectors, "index_to_key"):
        raise ValueError(f"expected gensim's KeyedVectors or a trained model, not {vectors!r:.60}")
    rows = [row for row, key in enumerate(vectors.index_to_key) if key is not None]  # None pads after duplicates
    words = [str(vectors.index_to_key[row]) for row in rows]
    return Space.from_vectors(words, vectors.vectors[rows], counts=_counts(vectors, rows))
