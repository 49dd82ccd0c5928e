"""Places in the plane for words, by PCA or t-SNE."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ri._support.checks import check_choice, import_optional
from ri._support.resources import Resources
from ri._support.table import Table
from ri.geometry.pca import centred_gram
from ri.space.space import Space

MAX_WORDS = 1000
PROJECTIONS = ("tsne", "pca")
FEWEST_FOR_TSNE = 8
SMALLEST_SPREAD = 1e-6  # of a plane; with less, all its points are one
MAX_PERPLEXITY = 30  # scikit-learn's default
WORDS_PER_PERPLEXITY = 4  # a small map needs a lower one
TSNE_START_SPREAD = 1e-4  # as scikit-learn scales a PCA start of its own


class Place(NamedTuple):
    word: str
    x: float
    y: float


def principal_plane(cosines: np.ndarray) -> np.ndarray:
    """The first two principal components of unit vectors, from their cosines."""
    eigenvalues, eigenvectors = np.linalg.eigh(centred_gram(cosines))  # smallest first
    components = eigenvectors * np.sqrt(np.maximum(eigenvalues, 0))
    plane = components[:, [-1, -2]]
    for axis in plane.T:  # the sign of an eigenvector is arbitrary, so make the farthest point positive
        if axis[np.abs(axis).argmax()] < 0:
            axis *= -1
    return np.ascontiguousarray(plane)


def _tsne_plane(cosines: np.ndarray, pca_plane: np.ndarray, seed: int) -> np.ndarray:
    manifold = import_optional("sklearn.manifold", "scikit-learn")
    tsne = manifold.TSNE(
        metric="precomputed",
        init=pca_plane / pca_plane[:, 0].std() * TSNE_START_SPREAD,
        perplexity=min(MAX_PERPLEXITY, (len(cosines) - 1) / WORDS_PER_PERPLEXITY),
        random_state=seed,
    )
    distances = np.sqrt(2 - 2 * cosines)
    return tsne.fit_transform(distances)


def _rows_to_map(space: Space, words: Sequence[str] | str, k: int) -> np.ndarray:
    """The rows of some words without repeats, or of one word and its k neighbours."""
    words = [words] if isinstance(words, str) else list(words)
    if len(words) == 1 and k < MAX_WORDS:
        words += [neighbor.word for neighbor in space.neighbors(words[0], k)]
    rows = [space._nonzero_row(word) for word in words[: MAX_WORDS + 1]]
    distinct_rows = list(dict.fromkeys(rows))
    if not 2 <= len(distinct_rows) <= MAX_WORDS:
        raise ValueError(f"a map takes 2 to {MAX_WORDS:,} words")
    return np.array(distinct_rows)


def project(space: Space, words: Sequence[str] | str, k: int = 40, method: str = "tsne", seed: int = 0) -> Table[Place]:
    """Coordinates for a list of words, or for one word and its k neighbours.

    With under 8 words t-SNE has nothing to go on, and PCA is used.
    """
    rows = _rows_to_map(space, words, k)
    check_choice("method", method, PROJECTIONS)
    cosines = space._storage.cosine_matrix(rows, Resources.resolve(threads=1))
    plane = principal_plane(cosines)
    if method == "tsne" and len(rows) >= FEWEST_FOR_TSNE and plane.std() > SMALLEST_SPREAD:
        plane = _tsne_plane(cosines, plane, seed)
    return Table(Place(space.words[row], x, y) for row, (x, y) in zip(rows, plane.tolist(), strict=True))
