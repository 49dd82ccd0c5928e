"""Generated unit vectors that are homogeneous, lumpy or filamentary.

These are the three structures in Figure 3 of "Filaments of Meaning in Word Space".
"""

import numpy as np

from ri._support.checks import check_float, check_int

MAX_BLUR = 89  # degrees; the noise grows with the tangent, which has no value at 90
THREAD_BEND = 1.4  # the weights of two random directions in a thread, beside 1 for its anchor
THREAD_REACH = 0.9


def _normalised(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def _random_directions(rng: np.random.Generator, n: int, dim: int) -> np.ndarray:
    shape = (check_int("n", n, 1), check_int("dim", dim, 2))
    return _normalised(rng.normal(size=shape))


def _blurred(rng: np.random.Generator, units: np.ndarray, degrees: float) -> np.ndarray:
    """Unit vectors, each moved by about this angle in a random direction."""
    noise = rng.normal(size=units.shape) * np.tan(np.radians(degrees)) / np.sqrt(units.shape[1])
    return _normalised(units + noise)


def homogeneous(n: int, dim: int, *, seed: int = 0) -> np.ndarray:
    """Generate points that are uniform on the sphere.

    Parameters
    ----------
    n : int
        The number of points.
    dim : int
        The number of coordinates of each, at least 2.
    seed : int, default 0
        The same seed gives the same points.

    Returns
    -------
    numpy.ndarray
        Unit vectors of float32, of shape ``(n, dim)``.

    Examples
    --------
    >>> points = ri.geometry.homogeneous(500, 20)
    >>> points.shape, ri.geometry.structure(points).kind
    ((500, 20), 'homogeneous')
    """
    return _random_directions(np.random.default_rng(seed), n, dim)


def lumpy(n: int, dim: int, *, lumps: int = 20, radius: float = 10, seed: int = 0) -> np.ndarray:
    """Generate points in round clusters around random directions.

    Parameters
    ----------
    n : int
        The number of points.
    dim : int
        The number of coordinates of each, at least 2.
    lumps : int, default 20
        The number of clusters. Each point joins one at random.
    radius : float, default 10
        About how far a point lies from its centre, in degrees up to 89.
    seed : int, default 0
        The same seed gives the same points.

    Returns
    -------
    numpy.ndarray
        Unit vectors of float32, of shape ``(n, dim)``.

    Examples
    --------
    >>> points = ri.geometry.lumpy(500, 20, lumps=5)
    >>> points.shape, ri.geometry.structure(points).kind
    ((500, 20), 'lumpy')
    """
    rng = np.random.default_rng(seed)
    centres = _random_directions(rng, check_int("lumps", lumps, 1), dim)
    lump_of_point = rng.integers(lumps, size=check_int("n", n, 1))
    return _blurred(rng, centres[lump_of_point], check_float("radius", radius, 0, MAX_BLUR))


def filamentary(n: int, dim: int, *, filaments: int = 12, thickness: float = 0.3, seed: int = 0) -> np.ndarray:
    """Generate points along bent threads.

    Each thread is a quadratic Bezier curve made of three random directions, and projected onto the sphere.

    Parameters
    ----------
    n : int
        The number of points.
    dim : int
        The number of coordinates of each, at least 2.
    filaments : int, default 12
        The number of threads. Each point joins one at random.
    thickness : float, default 0.3
        About how far a point lies from its thread, in degrees up to 89.
    seed : int, default 0
        The same seed gives the same points.

    Returns
    -------
    numpy.ndarray
        Unit vectors of float32, of shape ``(n, dim)``.

    Examples
    --------
    >>> points = ri.geometry.filamentary(500, 20, filaments=5)
    >>> points.shape, ri.geometry.structure(points).kind
    ((500, 20), 'filamentary')
    """
    rng = np.random.default_rng(seed)
    directions = _random_directions(rng, 3 * check_int("filaments", filaments, 1), dim)
    anchors, bends, headings = directions.reshape(3, filaments, dim)
    thread = rng.integers(filaments, size=check_int("n", n, 1))
    position = rng.random((n, 1))  # along the thread, from 0 to 1
    sideways = THREAD_BEND * position * (1 - position)
    lengthways = THREAD_REACH * (2 * position - 1)
    on_thread = anchors[thread] + sideways * bends[thread] + lengthways * headings[thread]
    return _blurred(rng, _normalised(on_thread), check_float("thickness", thickness, 0, MAX_BLUR))
