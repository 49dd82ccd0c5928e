"""The leading singular vectors of a matrix that is known only by what it does to a block."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
lazy from threadpoolctl import threadpool_limits

from ri._support.memory import require_memory
from ri._support.resources import Resources
from ri.space.storage import Storage

Product = Callable[[np.ndarray], np.ndarray]  # gives a matrix times a block, as a new float32 array

ROUNDS = 6  # of subspace iteration; with four, the vectors score a little lower on test sets
OVERSAMPLING = 10  # the least number of columns beyond the rank, so that the last components converge too
PANEL_COLUMNS = 32  # the kernels multiply this many columns at once, so a part of them costs as much as all
GRAM_BATCH_ROWS = 1 << 14
BYTES_PER_ENTRY = 3 * 4  # about three float32 blocks are alive at once

NOISE = 1e-6  # of the largest singular value; float32 holds nothing but rounding below it

# A spectrum is *steep* if the smallest eigenvalue of its Gram matrix is below this share of the largest,
# as with raw counts. float32 does not resolve that well, so its Gram matrices are summed in float64.
STEEP_RATIO = 1e-4

# The share of the largest eigenvalue below which a Gram matrix holds only rounding.
FLOAT32_FLOOR = 1e-7
FLOAT64_FLOOR = 1e-14
ZERO_FLOOR = 1e-30  # added to it, so that a block of zeros is not divided by zero

MAX_SCALE_EXPONENT = 120  # float32 ends at 2 ** 128


class _OneBlasThread:
    """Holds the whole process's BLAS to one thread while any SVD runs, and lets go after the last.

    A threaded BLAS sums in an order that depends on the thread count, and its idle workers spin.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.close()


_one_blas_thread = _OneBlasThread()


def _gram_eigenpairs(block: np.ndarray, *, steep: bool) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and eigenvectors of block.T @ block, largest first."""
    dtype = np.float64 if steep else np.float32
    columns = block.shape[1]
    gram = np.zeros((columns, columns))
    for start in range(0, len(block), GRAM_BATCH_ROWS):
        batch: np.ndarray = block[start : start + GRAM_BATCH_ROWS].astype(dtype, copy=False)
        gram += batch.T @ batch
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    return eigenvalues[::-1], eigenvectors[:, ::-1]


def _is_steep(block: np.ndarray) -> bool:
    eigenvalues, _ = _gram_eigenpairs(block, steep=False)
    return bool(eigenvalues[-1] < STEEP_RATIO * eigenvalues[0])


def _orthonormalized(block: np.ndarray, *, steep: bool) -> np.ndarray:
    """Nearly orthonormal columns with the same span. What cannot be resolved is damped, not blown up."""
    eigenvalues, eigenvectors = _gram_eigenpairs(block, steep=steep)
    relative_floor = FLOAT64_FLOOR if steep else FLOAT32_FLOOR
    floor = relative_floor * eigenvalues[0] + ZERO_FLOOR
    whitening = eigenvectors / np.sqrt(np.maximum(eigenvalues, floor))
    return block @ whitening.astype(np.float32)


def _unit_scale(block: np.ndarray) -> np.float32:
    """The power of two that brings a block's largest magnitude to just below 1, as far as float32 allows."""
    largest = max(block.max(), -block.min())
    _, exponent = math.frexp(largest)
    return np.float32(2.0 ** min(-exponent, MAX_SCALE_EXPONENT))


def _scaled(product: Product, scale: np.float32) -> Product:
    """The product with `scale` times the same matrix."""

    def scaled_product(block: np.ndarray) -> np.ndarray:
        result = product(block)
        result *= scale
        return result

    return scaled_product


def _block_columns(rank: int, shape: tuple[int, int]) -> int:
    """The columns to iterate on: the rank and some more, in whole panels, if the matrix has that many."""
    panels = math.ceil((rank + OVERSAMPLING) / PANEL_COLUMNS)
    return min(panels * PANEL_COLUMNS, *shape)


def randomized_svd(
    times: Product, transposed_times: Product, shape: tuple[int, int], rank: int, seed: int, resources: Resources
) -> tuple[np.ndarray, np.ndarray]:
    """(U S, S) of a matrix A, by randomised subspace iteration (Halko, Martinsson and Tropp 2011).

    `times` gives A @ block, and `transposed_times` gives A.T @ block. U S is worked out as A V, so a
    zero row stays zero and equal rows stay equal.
    """
    rng = np.random.default_rng(seed)
    random_block = rng.random((shape[0], _block_columns(rank, shape)), np.float32) - np.float32(0.5)

    # The columns of `left` and `right` come to span the leading left and right singular vectors.
    # These blocks are the SVD's main use of memory, hence each `del`.
    with _one_blas_thread.held(), resources.progress_bar("factorising", ROUNDS + 1) as advance:
        right = transposed_times(random_block)
        del random_block

        # A power of two changes no digit, and keeps the squares of any matrix within float32.
        scale = _unit_scale(right)
        right *= scale
        times = _scaled(times, scale)
        transposed_times = _scaled(transposed_times, scale)

        steep = _is_steep(right)
        for _ in range(ROUNDS):
            left = times(_orthonormalized(right, steep=steep))
            del right
            right = transposed_times(_orthonormalized(left, steep=steep) if steep else left)
            advance(1)

        # One pass leaves the columns only nearly orthonormal, which would bias the singular values.
        right = _orthonormalized(right, steep=steep)
        right = _orthonormalized(right, steep=steep)
        left = times(right)
        del right

        eigenvalues, eigenvectors = _gram_eigenpairs(left, steep=steep)
        singular_values = np.sqrt(np.maximum(eigenvalues[:rank], 0)) / scale
        rotation = (eigenvectors[:, :rank] / scale).astype(np.float32)
        return left @ rotation, singular_values


def truncated_svd(matrix: Storage, rank: int, seed: int, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
    """(U S, S) of a storage."""
    max_columns = rank + OVERSAMPLING + PANEL_COLUMNS
    require_memory(
        BYTES_PER_ENTRY * max(matrix.shape) * max_columns, f"an SVD of rank {rank:,}", "lower dim or raise min_count"
    )
    transposed_matmul = matrix.transposed()
    return randomized_svd(
        times=lambda block: matrix.matmul(block, resources),
        transposed_times=lambda block: transposed_matmul(block, resources),
        shape=matrix.shape,
        rank=rank,
        seed=seed,
        resources=resources,
    )
