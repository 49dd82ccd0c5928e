"""Converting a space to gensim's KeyedVectors, and back."""

from __future__ import annotations  # so that the signatures can be inspected without gensim

from typing import TYPE_CHECKING

import numpy as np

from ri._support.checks import import_optional
from ri.space.space import Space

if TYPE_CHECKING:
    from gensim.models import KeyedVectors, Word2Vec


def to_gensim(space: Space) -> KeyedVectors:
    """Copy a space into gensim's ``KeyedVectors``.

    The vectors become dense, so for a wide space pass ``space.reduced(300)``.

    Parameters
    ----------
    space : Space
        Any space.

    Returns
    -------
    gensim.models.KeyedVectors
        The same words in the same order, with their vectors and, if the space has them, their counts.

    Raises
    ------
    ModuleNotFoundError
        If gensim is not installed.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["cat", "dog", "bus"], [[1, 0], [4, 3], [0, 1]], counts=[30, 20, 10])
    >>> vectors = ri.to_gensim(space)
    >>> vectors.most_similar("cat")[0][0], int(vectors.get_vecattr("cat", "count"))
    ('dog', 30)
    """
    gensim_models = import_optional("gensim.models", "gensim", installer="bench/install_gensim.sh, in ri's source")
    keyed_vectors = gensim_models.KeyedVectors(space.dim)
    keyed_vectors.vectors = space.vectors()
    keyed_vectors.index_to_key = list(space.words)
    keyed_vectors.key_to_index = dict(space._lexicon.rows)
    keyed_vectors.next_index = len(space)
    if space.frequency is not None:
        keyed_vectors.expandos["count"] = np.array(space.frequency)
    return keyed_vectors


def from_gensim(vectors: KeyedVectors | Word2Vec) -> Space:
    """Copy gensim's ``KeyedVectors`` into a space.

    Parameters
    ----------
    vectors : gensim.models.KeyedVectors or a gensim model
        The vectors, or a model that has them as ``wv``, such as ``Word2Vec``.

    Returns
    -------
    Space
        A dense space of the same words in the same order. It has their counts if gensim has a true one for each.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> vectors = KeyedVectors(2)
    >>> vectors.add_vectors(["cat", "dog", "bus"], [[1, 0], [4, 3], [0, 1]])
    >>> ri.from_gensim(vectors).neighbors("cat", 1)
    word  cosine
    dog    0.800
    """
    keyed_vectors = getattr(vectors, "wv", vectors)
    if not hasattr(keyed_vectors, "index_to_key"):
        raise ValueError(f"expected gensim's KeyedVectors or a trained model, not {keyed_vectors!r:.60}")
    keys = keyed_vectors.index_to_key
    rows = [row for row, key in enumerate(keys) if key is not None]  # gensim pads with None after repeated words
    words = [str(keys[row]) for row in rows]
    return Space.from_vectors(words, keyed_vectors.vectors[rows], counts=_true_counts(keyed_vectors, rows))


def _true_counts(keyed_vectors: KeyedVectors, rows: list[int]) -> np.ndarray | None:
    """The counts of the words in some rows, or None unless gensim has a true one for each."""
    key_count = len(keyed_vectors.index_to_key)
    all_counts = keyed_vectors.expandos.get("count", ())
    if len(all_counts) < key_count:  # the words that `add_vectors` adds have none
        return None
    counts = all_counts[rows]
    made_up_counts = key_count - np.array(rows)  # what gensim gives the words of a vector file
    if np.array_equal(counts, made_up_counts):
        return None
    return counts
