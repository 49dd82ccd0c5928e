"""Unit vectors with each of the three structures of the paper's Figure 3."""

import numpy as np

from ri._support.checks import check_float, check_int


def _unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def _directions(rng: np.random.Generator, n: int, dim: int) -> np.ndarray:
    return _unit(rng.normal(size=(check_int("n", n, 1), check_int("dim", dim, 2))))


def _blurred(rng: np.random.Generator, points: np.ndarray, degrees: float) -> np.ndarray:
    return _unit(points + rng.normal(size=points.shape) * np.tan(np.radians(degrees)) / np.sqrt(points.shape[1]))


def homogeneous(n: int, dim: int, *, seed: int = 0) -> np.ndarray:
    """Uniform on the sphere."""
    return _directions(np.random.default_rng(seed), n, dim)


def lumpy(n: int, dim: int, *, lumps: int = 20, radius: float = 10, seed: int = 0) -> np.ndarray:
    """Round clusters, whose points lie about `radius` degrees from their centre."""
    rng = np.random.default_rng(seed)
    centres = _directions(rng, check_int("lumps", lumps, 1), dim)
    return _blurred(rng, centres[rng.integers(lumps, size=check_int("n", n, 1))], check_float("radius", radius, 0, 89))


def filamentary(n: int, dim: int, *, filaments: int = 12, thickness: float = 0.3, seed: int = 0) -> np.ndarray:
    """Bent threads, `thickness` degrees thick: Bezier curves through random directions."""
    rng = np.random.default_rng(seed)
    start, bend, turn = _directions(rng, 3 * check_int("filaments", filaments, 1), dim).reshape(3, filaments, dim)
    which, t = rng.integers(filaments, size=check_int("n", n, 1)), rng.random((n, 1))
    points = start[which] + 1.4 * t * (1 - t) * bend[which] + 0.9 * (2 * t - 1) * turn[which]
    return _blurred(rng, _unit(points), check_float("thickness", thickness, 0, 89))
