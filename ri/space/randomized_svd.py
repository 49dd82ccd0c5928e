"""The leading singular vectors of a matrix that is known only by what it does to a block."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from ri._support.memory import require_memory
from ri._support.resources import Resources
from ri.space.storage import Storage

Product = Callable[[np.ndarray], np.ndarray]

ROUNDS = 6
OVERSAMPLING = 10
SLAB_ROWS = 1 << 14
GENTLE = 1e-4  # the least ratio of a Gram matrix's eigenvalues that float32 resolves well
NOISE = 1e-6  # of the largest singular value; float32 holds nothing but rounding below it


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
        from threadpoolctl import threadpool_limits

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


def _gram(block: np.ndarray, steep: bool) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and eigenvectors of block.T @ block, largest first. A steep spectrum needs float64."""
    gram = np.zeros((block.shape[1], block.shape[1]))
    for at in range(0, len(block), SLAB_ROWS):
        part: np.ndarray = block[at : at + SLAB_ROWS].astype(np.float64 if steep else np.float32, copy=False)
        gram += part.T @ part
    values, vectors = np.linalg.eigh(gram)
    return values[::-1], vectors[:, ::-1]


def _conditioned(block: np.ndarray, steep: bool) -> np.ndarray:
    """The same columns' span, nearly orthonormal. What cannot be resolved is damped, not blown up."""
    values, vectors = _gram(block, steep)
    floor = (1e-14 if steep else 1e-7) * values[0] + 1e-30
    return block @ (vectors / np.sqrt(np.maximum(values, floor))).astype(np.float32)


def _scaled(product: Product, scale: np.float32) -> Product:
    def scaled_product(block: np.ndarray) -> np.ndarray:
        result = product(block)
        result *= scale
        return result

    return scaled_product


def randomized_svd(
    times: Product, transposed_times: Product, shape: tuple[int, int], rank: int, seed: int, resources: Resources
) -> tuple[np.ndarray, np.ndarray]:
    """(U S, S) by randomised subspace iteration (Halko, Martinsson and Tropp 2011).

    U S is worked out as A V, so a zero row stays zero and equal rows stay equal.
    """
    width = min(-(-(rank + OVERSAMPLING) // 32) * 32, *shape)
    start = np.random.default_rng(seed).random((shape[0], width), np.float32) - np.float32(0.5)
    with _one_blas_thread.held(), resources.progress_bar("factorising", ROUNDS + 1) as advance:
        right = transposed_times(start)
        del start
        # A power of two changes no digit, and keeps the squares of any matrix within float32.
        scale = np.float32(2.0 ** -max(math.frexp(max(right.max(), -right.min()))[1], -120))
        right *= scale
        times, transposed_times = _scaled(times, scale), _scaled(transposed_times, scale)
        values = _gram(right, False)[0]
        steep = bool(values[-1] < GENTLE * values[0])  # as with raw counts
        for _ in range(ROUNDS):
            left = times(_conditioned(right, steep))
            del right
            right = transposed_times(_conditioned(left, steep) if steep else left)
            advance(1)
        left = times(_conditioned(_conditioned(right, steep), steep))
        values, vectors = _gram(left, steep)
        singular = np.sqrt(np.maximum(values[:rank], 0)) / scale
        return left @ (vectors[:, :rank] / scale).astype(np.float32), singular


def truncated_svd(matrix: Storage, rank: int, seed: int, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
    """(U S, S) of a storage."""
    require_memory(12 * max(matrix.shape) * (rank + 42), f"an SVD of rank {rank:,}", "lower dim or raise min_count")
    flipped = matrix.transposed()
    return randomized_svd(
        lambda block: matrix.matmul(block, resources),
        lambda block: flipped(block, resources),
        matrix.shape,
        rank,
        seed,
        resources,
    )
