"""The PCA spectrum: the global measure of dimension that local structure escapes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.table import Summary
from ri.geometry.angle_distribution import Angles, angles
from ri.geometry.points import Points, points_of
from ri.space.randomized_svd import randomized_svd

EXACT_SIZE = 1500


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(Summary):
    """Of the centred unit vectors."""

    shares: np.ndarray  # of the variance, largest first
    participation_ratio: float  # 1 / sum(share ** 2) over all components, listed or not
    zero_vectors: int

    def _summary_rows(self) -> list[tuple[str, Any]]:
        return [
            ("participation ratio", self.participation_ratio),
            ("variance in the first component", float(self.shares[0])),
            (f"variance in the first {len(self.shares[:10])}", float(self.shares[:10].sum())),
            ("zero vectors left out", self.zero_vectors),
        ]


def _variances(points: Points, resources: Resources) -> np.ndarray:
    """All of them, from the smaller of the covariance and the Gram matrix."""
    storage, rows, dim = points.storage, points.rows, points.storage.shape[1]
    if dim > len(rows):
        gram = storage.cosine_matrix(rows, resources)
        matrix = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    else:
        matrix, total = np.zeros((dim, dim)), np.zeros(dim)
        for start, stop in resources.timed_batches("covariance", len(rows), 1024):
            units = storage.vectors(rows[start:stop], resources) / storage.lengths[rows[start:stop], None]
            matrix, total = matrix + units.T @ units, total + units.sum(axis=0)
        matrix -= np.outer(total, total) / len(rows)
    return np.maximum(np.linalg.eigvalsh(matrix)[::-1], 0) / len(rows)


def _estimated(points: Points, components: int, every: Angles, resources: Resources) -> tuple[np.ndarray, float, float]:
    """The leading variances, their total, and the sum of their squares, which the angles give."""
    storage, count = points.storage, len(points.rows)
    scales, flipped = np.nan_to_num(storage.scales)[:, None], storage.transposed()
    present = (scales > 0).astype(np.float32)

    def times(block: np.ndarray) -> np.ndarray:
        product = storage.matmul(block, resources) * scales
        return product - present * (product.sum(axis=0) / count)

    def transposed_times(block: np.ndarray) -> np.ndarray:
        return flipped((block - (block * present).sum(axis=0) / count) * scales, resources)

    mean = flipped(scales / count, resources)
    with_mean = (storage.matmul(mean, resources) * scales).astype(np.float64)
    square = float(np.square(mean, dtype=np.float64).sum())
    squares = (1 + (count - 1) * every.mean_square) / count - 2 * np.sum(with_mean**2) / count + square**2
    values = randomized_svd(times, transposed_times, storage.shape, 2 * components, 0, resources)[1][:components]
    return values**2 / count, 1 - square, float(squares)


def spectrum_from(points: Points, components: int, every: Angles | None, resources: Resources) -> Spectrum:
    if min(len(points.rows), points.storage.shape[1]) <= EXACT_SIZE:
        variances = _variances(points, resources)
        total, squares = float(variances.sum()), float(np.sum(variances**2))
    else:
        every = every or angles(points, threads=resources.threads, progress=resources.progress)
        variances, total, squares = _estimated(points, components, every, resources)
    if total < 1e-6 or squares <= 0:
        raise ValueError("all the vectors point the same way, so they have no spectrum")
    return Spectrum(variances / total, total**2 / squares, points.zeros)


def spectrum(space: Any, components: int = 50, *, threads: int | None = None, progress: bool = False) -> Spectrum:
    """Above 1,500 words and dimensions, only the leading `components` are listed, by randomised SVD."""
    resources = Resources.resolve(threads, progress)
    return spectrum_from(points_of(space, resources), check_int("components", components, 1, 750), None, resources)
