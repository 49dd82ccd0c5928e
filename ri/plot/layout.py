"""Places in the plane for words and for their labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ri._support.checks import check_choice, import_optional
from ri._support.resources import Resources
from ri._support.table import Table
from ri.space.space import Space

MAX_WORDS = 1000
PROJECTIONS = ("tsne", "pca")
FEWEST_FOR_TSNE = 8


class Place(NamedTuple):
    word: str
    x: float
    y: float


def principal_plane(cosines: np.ndarray) -> np.ndarray:
    """The first two principal components of unit vectors, from their cosines."""
    values, vectors = np.linalg.eigh(cosines - cosines.mean(0) - cosines.mean(1)[:, None] + cosines.mean())
    plane = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :2]
    return plane * np.where(plane[np.abs(plane).argmax(axis=0), [0, 1]] < 0, -1, 1)


def project(space: Space, words: Sequence[str] | str, k: int = 40, method: str = "tsne", seed: int = 0) -> Table[Place]:
    """Coordinates for a list of words, or for one word and its k neighbours.

    With under 8 words t-SNE has nothing to go on, and PCA is used.
    """
    words = [words] if isinstance(words, str) else list(words)
    if len(words) == 1 and k < MAX_WORDS:
        words += [word for word, _ in space.neighbors(words[0], k)]
    rows = np.array(list(dict.fromkeys(map(space._nonzero_row, words[: MAX_WORDS + 1]))))
    if not 2 <= len(rows) <= MAX_WORDS:
        raise ValueError(f"a map takes 2 to {MAX_WORDS:,} words")
    cosines = space._storage.cosine_matrix(rows, Resources.resolve(1))
    plane = principal_plane(cosines)
    if check_choice("method", method, PROJECTIONS) == "tsne" and len(rows) >= FEWEST_FOR_TSNE and plane.std() > 1e-6:
        tsne = import_optional("sklearn.manifold", "scikit-learn").TSNE
        settings: dict[str, Any] = {"perplexity": min(30, (len(rows) - 1) / 4), "random_state": seed}
        start = plane / plane[:, 0].std() * 1e-4
        plane = tsne(metric="precomputed", init=start, **settings).fit_transform(np.sqrt(2 - 2 * cosines))
    return Table(Place(space.words[row], x, y) for row, (x, y) in zip(rows, plane.tolist(), strict=True))


def label_centres(points: np.ndarray, sizes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each label in turn, the free place nearest to its point. All in one unit of length."""
    turns = np.arange(1500)
    spiral = np.sqrt(turns)[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    boxes = np.empty((0, 4))
    for point, size in zip(points, sizes, strict=True):
        beside = (size / 2 + size[1] / 4) * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
        for tries in (beside, spiral[:100] * 0.7 * size[1], spiral[100:] * 0.7 * size[1]):
            centres = np.clip(point + tries, size / 2, bounds - size / 2)[:, None]
            on_label = (np.abs(centres - boxes[:, :2]) < (size + boxes[:, 2:]) / 2).all(axis=2).sum(axis=1)
            clashes = 3 * on_label + (np.abs(centres - points) < size / 2 + 1).all(axis=2).sum(axis=1)
            if not clashes.min():
                break
        boxes = np.vstack([boxes, [*centres[clashes.argmin(), 0], *size]])
    return boxes[:, :2]
