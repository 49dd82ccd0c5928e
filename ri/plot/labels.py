"""Places for the labels of points, such that they cover neither each other nor any point.

All lengths are pixels. A position is an (x, y), and a size is a (width, height).
"""

from collections.abc import Iterator

import numpy as np

SIDES = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])  # right, left, above and below, in order of preference
GAP = 0.25  # between a point and a label beside it, in heights of the label
GOLDEN_ANGLE = 2.4  # radians; a spiral that turns by this at each step covers the plane evenly
SPIRAL_SCALE = 0.7  # heights of a label
SPIRAL_STEPS = 1500
INNER_SPIRAL_STEPS = 100  # which are tried first, as most labels find room there
LABEL_CLASH = 3  # covering a label is as bad as covering this many points
POINT_RADIUS = 1


def _spiral() -> np.ndarray:
    """Offsets that cover a disc, from its centre outwards."""
    steps = np.arange(SPIRAL_STEPS)
    directions = np.column_stack([np.cos(GOLDEN_ANGLE * steps), np.sin(GOLDEN_ANGLE * steps)])
    return np.sqrt(steps)[:, np.newaxis] * directions


def _offsets_to_try(size: np.ndarray, spiral: np.ndarray) -> Iterator[np.ndarray]:
    """Batches of offsets from a point to the centre of its label, best first."""
    height = size[1]
    yield (size / 2 + GAP * height) * SIDES
    yield spiral[:INNER_SPIRAL_STEPS] * SPIRAL_SCALE * height
    yield spiral[INNER_SPIRAL_STEPS:] * SPIRAL_SCALE * height


def _count_overlaps(centres: np.ndarray, others: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """For each centre, how many of the others are nearer than `reach` along both axes."""
    separations = np.abs(centres[:, np.newaxis] - others)
    return (separations < reach).all(axis=2).sum(axis=1)


def label_centres(points: np.ndarray, sizes: np.ndarray, canvas_size: np.ndarray) -> np.ndarray:
    """For each label in turn, the free place nearest to its point. If none is free, one that covers little."""
    spiral = _spiral()
    centres = np.empty((len(points), 2))
    for i, (point, size) in enumerate(zip(points, sizes, strict=True)):
        for offsets in _offsets_to_try(size, spiral):
            candidates = np.clip(point + offsets, size / 2, canvas_size - size / 2)
            labels_covered = _count_overlaps(candidates, centres[:i], reach=(size + sizes[:i]) / 2)
            points_covered = _count_overlaps(candidates, points, reach=size / 2 + POINT_RADIUS)
            clashes = LABEL_CLASH * labels_covered + points_covered
            if clashes.min() == 0:
                break
        centres[i] = candidates[clashes.argmin()]
    return centres
