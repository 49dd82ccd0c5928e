"""Angles and intrinsic dimension."""

from functools import partial

from bench import peers
from bench.targets import cost, speedup
from bench.timing import best_times, usage_of
from ri import geometry


def angles(inputs):
    space = inputs.paper_space
    times = best_times(partial(geometry.angles, space), partial(peers.numpy_angles, peers.unit_vectors(space)))
    yield speedup("All angles, paper preset, against NumPy", *times, at_least=20)

    load = f"space = ri.load({inputs.saved('paper', space)!r})"
    extra = usage_of(f"{load}; ri.geometry.angles(space)").megabytes - usage_of(load).megabytes
    yield cost("The same, memory beyond the model against 300 MB", extra, 300, at_most=1, unit="MB")

    matrix = inputs.dense_matrix
    times = best_times(partial(geometry.angles, matrix), partial(peers.numpy_angles, matrix))
    yield speedup("All angles, dense, against NumPy", *times, at_least=6)


def dimension(inputs):
    matrix = inputs.dense_matrix
    for name, ours, theirs in [("TwoNN", geometry.twonn, peers.skdim_twonn), ("MLE", geometry.mle, peers.skdim_mle)]:
        times = best_times(partial(ours, matrix), partial(theirs, matrix))
        yield speedup(f"{name}, against scikit-dimension", *times, at_least=8)


GROUPS = [angles, dimension]
