"""Targets for geometry."""

import numpy as np

import ri
from bench import peers
from bench.measure import Result, best, peak
from ri import geometry


def _numpy_angles(units):
    counts = np.zeros(1801, np.int64)
    for start in range(0, len(units), 1024):
        cosines = units[start : start + 1024] @ units[start:].T
        own = len(cosines)
        for part in (cosines[:, :own][np.triu_indices(own, 1)], cosines[:, own:]):
            bins = (np.arccos(np.clip(part, -1, 1)) * np.float32(1800 / np.pi)).astype(np.intp)
            counts += np.bincount(bins.ravel(), minlength=1801)
    return counts


def angles(inputs):
    theirs = best(_numpy_angles, peers.unit_rows(inputs.paper.vectors()))
    yield Result("All angles, paper preset, against NumPy", best(geometry.angles, inputs.paper), theirs, ">=", 20)
    ri.save(inputs.paper, model := inputs.folder / "paper.ri")
    load = f"space = ri.load({str(model)!r})"
    extra = max(peak(f"{load}; ri.geometry.angles(space)")[1] - peak(load)[1], 0.1)
    yield Result("The same, memory beyond the model against 300 MB", extra, 300, "<=", 1, "MB")
    times = best(geometry.angles, inputs.matrix), best(_numpy_angles, inputs.matrix)
    yield Result("All angles, dense, against NumPy", *times, ">=", 6)


def dimension(inputs):
    import skdim

    for ours, theirs in [(geometry.twonn, skdim.id.TwoNN), (geometry.mle, skdim.id.MLE)]:
        times = best(ours, inputs.matrix), best(theirs().fit, inputs.matrix)
        yield Result(f"{theirs.__name__}, against scikit-dimension", *times, ">=", 8)


GROUPS = [angles, dimension]
