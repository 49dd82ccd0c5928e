"""The PCA spectrum: the global measure of dimension that local structure escapes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.results import ManyRows, table_of_records
from ri._support.table import Summary, Table
from ri.geometry.angle_distribution import Angles, all_angles
from ri.geometry.points import Points, points_of
from ri.space.randomized_svd import randomized_svd

EXACT_SIZE = 1500  # the side of the largest matrix whose eigenvalues are all worked out
DEFAULT_COMPONENTS = 50
RANK_PER_COMPONENT = 2  # the last values of a randomised SVD are its least accurate, so it finds more than are kept
MAX_COMPONENTS = EXACT_SIZE // RANK_PER_COMPONENT
SUMMARY_COMPONENTS = 10
SMALLEST_TOTAL_VARIANCE = 1e-6  # less is the rounding of float32
COVARIANCE_BATCH_ROWS = 1024


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(Summary, ManyRows):
    """The PCA spectrum of the centred unit vectors, as `spectrum` returns it.

    ``pandas.DataFrame(spectrum)`` has a row for each ``component``, counted from 1, with its ``share``.

    Attributes
    ----------
    shares : numpy.ndarray
        Each principal component's share of the variance, largest first.
    participation_ratio : float
        The effective number of components: ``1 / sum(share ** 2)`` over all of them, listed or not.
    zero_vectors : int
        The words that were left out because their vectors are zero.
    """

    shares: np.ndarray
    participation_ratio: float
    zero_vectors: int

    def _table(self) -> Table[Any]:
        numbered_shares = enumerate(self.shares.tolist(), start=1)
        return table_of_records([{"component": number, "share": share} for number, share in numbered_shares])

    def _summary_rows(self) -> list[tuple[str, Any]]:
        leading = self.shares[:SUMMARY_COMPONENTS]
        return [
            ("participation ratio", self.participation_ratio),
            ("variance in the first component", float(leading[0])),
            (f"variance in the first {len(leading)}", float(leading.sum())),
            ("zero vectors left out", self.zero_vectors),
        ]


class Variances(NamedTuple):
    """The variances along the principal components. The two sums cover those that are not listed too."""

    leading: np.ndarray
    total: float
    sum_of_squares: float


def centred_gram(gram: np.ndarray) -> np.ndarray:
    """From the dot products of some vectors, those of the same vectors less their mean."""
    return gram - gram.mean(axis=0) - gram.mean(axis=1, keepdims=True) + gram.mean()


def _scatter_matrix(points: Points, resources: Resources) -> np.ndarray:
    """The covariance of the unit vectors, times their number."""
    storage = points.storage
    products = np.zeros((points.dim, points.dim))
    total = np.zeros(points.dim)
    for start, stop in resources.timed_batches("covariance", len(points), step=COVARIANCE_BATCH_ROWS):
        rows = points.rows[start:stop]
        units = storage.vectors(rows, resources) / storage.lengths[rows, np.newaxis]
        products += units.T @ units
        total += units.sum(axis=0)
    return products - np.outer(total, total) / len(points)


def _exact_variances(points: Points, resources: Resources) -> Variances:
    """All the variances, from the smaller of two matrices that have the same non-zero eigenvalues."""
    if points.dim > len(points):
        matrix = centred_gram(points.storage.cosine_matrix(points.rows, resources))
    else:
        matrix = _scatter_matrix(points, resources)
    eigenvalues = np.linalg.eigvalsh(matrix)[::-1]
    variances = np.maximum(eigenvalues, 0) / len(points)
    return Variances(variances, total=float(variances.sum()), sum_of_squares=float(np.sum(variances**2)))


def _estimated_variances(points: Points, components: int, angles: Angles, resources: Resources) -> Variances:
    """The leading variances by randomised SVD. The centred unit vectors are never formed, as they would be dense."""
    storage = points.storage
    count = len(points)
    scales = np.nan_to_num(storage.scales)[:, np.newaxis]  # 1 / length, and 0 for a zero vector
    is_nonzero = (scales > 0).astype(np.float32)
    transposed_matmul = storage.transposed()

    def centred_matmul(block: np.ndarray) -> np.ndarray:
        product = storage.matmul(block, resources) * scales
        column_means = product.sum(axis=0) / count
        return product - is_nonzero * column_means

    def centred_transposed_matmul(block: np.ndarray) -> np.ndarray:
        column_means = (block * is_nonzero).sum(axis=0) / count
        return transposed_matmul((block - column_means) * scales, resources)

    # The total is the trace of the covariance matrix, and the sum of squares is its squared Frobenius norm.
    # With unit vectors u and v and their mean m, these are 1 - |m|^2 and mean((u.v)^2) - 2 mean((u.m)^2) + |m|^4.
    mean = transposed_matmul(scales / count, resources)
    dots_with_mean = (storage.matmul(mean, resources) * scales).astype(np.float64)
    mean_length_squared = float(np.square(mean, dtype=np.float64).sum())
    mean_square_cosine = (1 + (count - 1) * angles.mean_square) / count  # with each vector's own cosine of 1
    sum_of_squares = mean_square_cosine - 2 * np.sum(dots_with_mean**2) / count + mean_length_squared**2

    rank = RANK_PER_COMPONENT * components
    seed = 0
    _, singular_values = randomized_svd(centred_matmul, centred_transposed_matmul, storage.shape, rank, seed, resources)
    variances = singular_values[:components] ** 2 / count
    return Variances(variances, total=1 - mean_length_squared, sum_of_squares=float(sum_of_squares))


def spectrum_from(points: Points, components: int, resources: Resources, angles: Angles | None = None) -> Spectrum:
    """The spectrum of some points. A large one needs their `angles`, which are measured here unless given."""
    if min(len(points), points.dim) <= EXACT_SIZE:
        variances = _exact_variances(points, resources)
    else:
        if angles is None:
            angles = all_angles(points, resources)
        variances = _estimated_variances(points, components, angles, resources)
    if variances.total < SMALLEST_TOTAL_VARIANCE or variances.sum_of_squares <= 0:
        raise ValueError("all the vectors point the same way, so they have no spectrum")
    return Spectrum(
        shares=variances.leading / variances.total,
        participation_ratio=variances.total**2 / variances.sum_of_squares,
        zero_vectors=points.zero_vectors,
    )


def spectrum(
    space: Any, components: int = DEFAULT_COMPONENTS, *, threads: int | None = None, progress: bool = False
) -> Spectrum:
    """Find how the variance of the unit vectors is shared among their principal components.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    components : int, default 50
        If there are over 1,500 words and over 1,500 dimensions, only this many leading components are
        listed, by randomised SVD. It is at most 750. A smaller space has all its components listed.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Spectrum
        The shares of the variance, and the participation ratio.

    Examples
    --------
    >>> spectrum = ri.geometry.spectrum([[1, 0], [-1, 0]] * 3 + [[0, 1], [0, -1]])
    >>> spectrum.shares.round(2), round(spectrum.participation_ratio, 2)
    (array([0.75, 0.25]), 1.6)
    """
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources)
    return spectrum_from(points, check_int("components", components, 1, MAX_COMPONENTS), resources)
