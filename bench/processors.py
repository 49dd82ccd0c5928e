"""What threads and vector instructions are worth."""

from contextlib import contextmanager
from functools import partial

import ri
from bench.targets import cost
from bench.timing import best_times
from ri import _native, geometry


@contextmanager
def instruction_set(variant):
    before = _native.variant
    _native.use(variant)
    try:
        yield
    finally:
        _native.use(before)


def run_with(variant, call):
    with instruction_set(variant):
        call()


def processors(inputs):
    calls = {
        "A default build": partial(ri.build, inputs.school),
        "The dense neighbour graph": inputs.dense_space.neighbor_graph,
        "All angles of the paper preset": partial(geometry.angles, inputs.paper_space),
    }
    others = [variant for variant in _native.variants() if variant != _native.variant]
    for name, call in calls.items():
        with_others = [partial(run_with, variant, call) for variant in others]
        usual, one_thread, *other_times = best_times(call, partial(call, threads=1), *with_others)
        yield cost(f"{name} on one thread, against all", one_thread, usual)
        for variant, seconds in zip(others, other_times, strict=True):
            yield cost(f"The same with {variant}, against {_native.variant}", seconds, usual)


GROUPS = [processors]
