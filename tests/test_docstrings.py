"""Every public name has a numpydoc docstring that fits its signature, with an example that runs."""

import doctest
import inspect
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import ROOT
from numpydoc.docscrape import NumpyDocString
from public_api import fields_of, function_of, public_names

import ri

NAMES = public_names()
RESULTS = [each for each in NAMES if each.is_result]
CALLABLES = [each for each in NAMES if not each.is_result]
NEEDS_GENSIM = ("ri.to_gensim", "ri.from_gensim")


def each_of(names):
    return pytest.mark.parametrize("public", names, ids=lambda public: public.name)


def docstring_of(value):
    """A class's own docstring: one that it inherits does not describe it."""
    text = vars(value).get("__doc__") if inspect.isclass(value) else value.__doc__
    assert text, "it has no docstring"
    return inspect.cleandoc(text)


def names_in(section):
    """The names that a section describes. An entry may have several, as in "a, b : str"."""
    for entry in section:
        assert entry.type, f"{entry.name} has no type"
        assert entry.desc, f"{entry.name} has no description"
    return [name.strip().lstrip("\\*") for entry in section for name in entry.name.split(",")]


def parameters_of(value):
    names = inspect.signature(value if inspect.isclass(value) else function_of(value)).parameters
    return [name for name in names if name not in ("self", "cls") and not name.startswith("_")]


def test_the_walk_finds_methods_and_results():
    names = {each.name.rpartition(".")[2] for each in NAMES}
    assert {"build", "neighbors", "Neighbor", "Explanation", "Share", "paper", "word_map", "serve"} <= names


def test_the_api_reference_lists_every_function_and_class():
    listed = [f"ri.{name}" for name in re.findall(r"~(\S+)", (ROOT / "docs/api.rst").read_text("utf-8"))]
    class_names = {each.name for each in NAMES if inspect.isclass(each.value)}
    not_members = [each.name for each in NAMES if each.name.rpartition(".")[0] not in class_names]
    assert sorted(listed) == sorted(not_members)


@each_of(NAMES)
def test_summary_is_one_sentence_on_one_line(public):
    summary = NumpyDocString(docstring_of(public.value))["Summary"]
    assert len(summary) == 1
    assert summary[0].endswith(".")


@each_of(CALLABLES)
def test_parameters_are_described(public):
    described = names_in(NumpyDocString(docstring_of(public.value))["Parameters"])
    assert sorted(described) == sorted(parameters_of(public.value))


@each_of([each for each in CALLABLES if inspect.isfunction(getattr(each.value, "__func__", each.value))])
def test_what_is_returned_is_described(public):
    sections = NumpyDocString(docstring_of(public.value))
    entries = sections["Returns"] + sections["Yields"]
    returns_nothing = function_of(public.value).__annotations__["return"] in (None, "None")
    assert bool(entries) != returns_nothing
    assert all(entry.desc for entry in entries)


@each_of(RESULTS)
def test_fields_of_a_result_are_described(public):
    described = names_in(NumpyDocString(docstring_of(public.value))["Attributes"])
    assert set(fields_of(public.value)) <= set(described)


@each_of([*CALLABLES, *(each for each in RESULTS if ">>>" in (each.value.__doc__ or ""))])
def test_example_runs(public, tmp_path, monkeypatch):
    """An example may use `ri` and `np` without importing them, and runs in an empty folder."""
    if public.name in NEEDS_GENSIM:
        pytest.importorskip("gensim", reason="needs gensim, from bench/install_gensim.sh")
    run_examples(docstring_of(public.value), public.name, tmp_path, monkeypatch)


def test_example_of_the_package_runs(tmp_path, monkeypatch):
    run_examples(ri.__doc__, "ri", tmp_path, monkeypatch)


def run_examples(docstring, name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    examples = doctest.DocTestParser().get_doctest(docstring, {"ri": ri, "np": np}, name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS).run(examples)
    plt.close("all")
    assert outcome.attempted, "it has no example"
    assert not outcome.failed
