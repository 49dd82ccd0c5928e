"""To and from gensim's KeyedVectors."""

from typing import Any

import numpy as np

from ri._support.checks import optional
from ri.space.space import Space


def to_gensim(space: Space) -> Any:
    """Dense KeyedVectors, with the counts. For a wide space, pass `space.reduced(300)`."""
    vectors = optional("gensim.models", "gensim").KeyedVectors(space.dim)
    vectors.vectors, vectors.index_to_key = space.vectors(), list(space.words)
    vectors.key_to_index, vectors.next_index = dict(space.lexicon.rows), len(space)
    if space.frequency is not None:
        vectors.expandos["count"] = np.array(space.frequency)
    return vectors


def from_gensim(vectors: Any) -> Space:
    """A space from KeyedVectors, or from a model that has them."""
    vectors = getattr(vectors, "wv", vectors)
    if not hasattr(vectors, "index_to_key"):
        raise ValueError(f"expected gensim's KeyedVectors or a trained model, not {vectors!r:.60}")
    rows = [row for row, key in enumerate(vectors.index_to_key) if key is not None]  # None pads after duplicates
    counts: Any = vectors.expandos["count"][rows] if "count" in vectors.expandos else None
    if np.array_equal(counts, len(vectors.index_to_key) - np.array(rows)):  # gensim's stand-in for a file's
        counts = None
    return Space.from_vectors([str(vectors.index_to_key[row]) for row in rows], vectors.vectors[rows], counts=counts)
