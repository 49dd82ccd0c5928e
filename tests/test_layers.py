"""Imports point one way only: between the layers, and between the files inside them."""

import graphlib

import pytest
from import_graph import import_graph, imports_of_cython, imports_of_python

LAYERS = [
    "_native",
    "_core",
    "_support",
    "corpus",
    "counts",
    "space",
    "methods",
    "io",
    "geometry",
    "evaluation",
    "studies",
    "integrations",
    "plot",
    "explorer",
    "cli",
    "__main__",
]


@pytest.fixture(scope="module")
def graph():
    """All imports but one: pickle asks a Space for its content, and that is a model file."""
    graph = import_graph()
    graph["ri.space.space"].remove("ri.io.pickling")
    return graph


def depth(module):
    return LAYERS.index(module.split(".")[1])


def test_no_layer_imports_a_later_one(graph):
    upward = [(module, other) for module in graph for other in graph[module] if depth(other) > depth(module)]
    assert upward == []


def test_no_files_import_each_other_in_a_circle(graph):
    order = list(graphlib.TopologicalSorter(graph).static_order())  # a CycleError names the circle
    assert order.index("ri._native.text.token_ids") < order.index("ri.space.space") < order.index("ri.cli.query")


@pytest.mark.parametrize(
    "source",
    [
        "import ri.io.load",
        "import ri.io.load as loader",
        "from ri.io import load",
        "from ri.io.load import load",
        "from ..io import load",
        "from ri import load",
        "lazy from ri.io.load import load",
        "import ri\nri.load('model.ri')",
        "def later():\n    from ri.io.load import load",
        "if TYPE_CHECKING:\n    from ri.io.load import load",
        "import_module('ri.io.load')",
    ],
)
def test_every_form_of_python_import_is_seen(source):
    assert "ri.io.load" in imports_of_python(source, package="ri.space")


@pytest.mark.parametrize(
    "source",
    [
        "cimport ri._native.text.strings",
        "from ri._native.text.strings cimport (\n    Key,\n)",
        "from ri._native.text cimport strings",
        "from ..text cimport strings",
        "def later():\n    from ri._native.text import strings",
        'include "../text/strings.pyx"',
    ],
)
def test_every_form_of_cython_import_is_seen(source):
    assert "ri._native.text.strings" in imports_of_cython(source, package="ri._native.counts")
