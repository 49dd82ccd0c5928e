"""Benchmarks of ri alone, to compare with a saved run. A plain `pytest` runs each once, small and untimed."""

import pytest

import ri
from bench.generated_text import generate_text
from bench.inputs import Inputs
from ri.methods.registry import METHODS


@pytest.fixture(scope="module")
def inputs(request, tmp_path_factory):
    return Inputs(tmp_path_factory.mktemp("bench"), small=not request.config.getoption("benchmark_enable"))


@pytest.fixture(scope="module")
def text(inputs):
    return generate_text(inputs.folder / "text.txt", 50_000 if inputs.small else 2_000_000)


@pytest.fixture(scope="module")
def spaces(inputs, text):
    return {"factored": ri.build(text), "dense": inputs.dense_space}


@pytest.mark.parametrize("method", METHODS)
def test_build(benchmark, text, method):
    assert len(benchmark(ri.build, text, METHODS[method]())) > 300


@pytest.mark.parametrize("storage", ["factored", "dense"])
def test_query(benchmark, spaces, storage):
    assert len(benchmark(spaces[storage].neighbors, spaces[storage].words[300])) == 10


@pytest.mark.parametrize("storage", ["factored", "dense"])
def test_neighbor_graph(benchmark, spaces, storage):
    assert benchmark(spaces[storage].neighbor_graph)[0].shape == (len(spaces[storage]), 10)


def test_save_and_load(benchmark, inputs, spaces):
    def both():
        ri.save(spaces["factored"], inputs.folder / "model.ri")
        return ri.load(inputs.folder / "model.ri")

    assert len(benchmark(both)) == len(spaces["factored"])
