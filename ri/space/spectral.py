"""The leading singular vectors of a matrix that is known only by what it does to a block."""

from collections.abc import Callable

import numpy as np

from ri._support.memory import require_room
from ri._support.work import Work
from ri.space.storage import Storage

Product = Callable[[np.ndarray], np.ndarray]

ROUNDS = 6
OVERSAMPLING = 10
SLAB_ROWS = 1 << 14


def _gram(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and eigenvectors of block.T @ block, largest first."""
    parts = (block[at : at + SLAB_ROWS] for at in range(0, len(block), SLAB_ROWS))
    values, vectors = np.linalg.eigh(np.sum([part.T @ part for part in parts], axis=0, dtype=np.float64))
    return values[::-1], vectors[:, ::-1]


def _conditioned(block: np.ndarray) -> np.ndarray:
    """The same columns' span, nearly orthonormal. What float32 cannot resolve is damped, not blown up."""
    values, vectors = _gram(block)
    return block @ (vectors / np.sqrt(np.maximum(values, 1e-7 * values[0] + 1e-30))).astype(np.float32)


def leading(
    times: Product, transposed_times: Product, shape: tuple[int, int], rank: int, seed: int, work: Work
) -> tuple[np.ndarray, np.ndarray]:
    """(U S, S) by randomised subspace iteration (Halko, Martinsson and Tropp 2011).

    U S is worked out as A V, so a zero row stays zero and equal rows stay equal.
    """
    from threadpoolctl import threadpool_limits

    width = min(-(-(rank + OVERSAMPLING) // 32) * 32, *shape)
    block = np.random.default_rng(seed).random((shape[0], width), np.float32) - np.float32(0.5)
    # A threaded BLAS sums in an order that depends on the thread count, and its idle workers spin.
    with threadpool_limits(1, "blas"), work.bar("factorising", ROUNDS + 1) as advance:
        for _ in range(ROUNDS):
            block = times(_conditioned(transposed_times(block)))
            advance(1)
        block = times(_conditioned(_conditioned(transposed_times(block))))
        values, vectors = _gram(block)
        return block @ vectors[:, :rank].astype(np.float32), np.sqrt(np.maximum(values[:rank], 0))


def principal(matrix: Storage, rank: int, seed: int, work: Work) -> tuple[np.ndarray, np.ndarray]:
    """(U S, S) of a storage."""
    require_room(12 * max(matrix.shape) * (rank + 42), f"an SVD of rank {rank:,}", "lower dim or raise min_count")
    flipped = matrix.transposed()
    return leading(
        lambda block: matrix.times(block, work), lambda block: flipped(block, work), matrix.shape, rank, seed, work
    )
