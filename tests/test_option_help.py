"""Each option's one description reaches the docstrings and the command's help, with each method's own default."""

import subprocess
import sys
from dataclasses import fields

import click
import pytest
from helpers import ROOT
from numpydoc.docscrape import NumpyDocString

import ri
from ri.cli import main
from ri.counts.options import COUNTING, PMI_WEIGHTINGS
from ri.methods.registry import METHODS

each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def parameters_of(method):
    """The entries under Parameters in a class's docstring, by name."""
    return {entry.name: entry for entry in NumpyDocString(method.__doc__)["Parameters"]}


def help_of(command):
    """The help of each option that a command shows, by name."""
    options = main.get_command(click.Context(main), command).params
    return {option.name: option.help for option in options if isinstance(option, click.Option) and not option.hidden}


def description_of(spec):
    return " ".join(spec.metadata["help"].split())


@each_method
def test_a_docstring_describes_every_option(method):
    parameters = parameters_of(method)
    assert list(parameters) == [spec.name for spec in fields(method)]
    for spec in fields(method):
        assert description_of(spec).endswith(".")
        assert " ".join(parameters[spec.name].desc).startswith(description_of(spec))


@each_method
def test_the_help_of_build_has_the_same_descriptions(method):
    shown = help_of("build")
    for spec in fields(method):
        if spec.name == "back_off_reads_tags":
            assert spec.name not in shown
        else:
            assert shown[spec.name].startswith(description_of(spec))


@pytest.mark.parametrize("method", [ri.RandomIndexing, ri.Counts, ri.SVD])
def test_the_help_of_rebuild_has_those_that_need_no_text(method):
    shown = help_of("rebuild")
    for spec in fields(method):
        if spec.name in (*COUNTING, "back_off_reads_tags"):
            assert spec.name not in shown
        else:
            assert shown[spec.name].startswith(description_of(spec))


@each_method
def test_a_docstring_gives_the_defaults_in_force(method):
    parameters = parameters_of(method)
    for name, value in method().settings().items():
        entry = parameters[name]
        if entry.type.endswith(", optional"):
            assert entry.desc[-1].startswith("Default: ")
            assert (value if isinstance(value, str) else f"{value:g}") in entry.desc[-1]
        else:
            assert entry.type.endswith(f", default {value!r}")


@pytest.mark.parametrize("weighting", PMI_WEIGHTINGS)
@pytest.mark.parametrize("name", ["smoothing", "shift"])
def test_a_docstring_gives_the_defaults_of_each_weighting(name, weighting):
    value = getattr(ri.Counts(weighting=weighting), name)
    assert f" {value:g} for {weighting}" in parameters_of(ri.Counts)[name].desc[-1]


@pytest.mark.parametrize(
    ("command", "name", "defaults"),
    [
        ("build", "min_count", "5"),
        ("build", "dim", "32768 (ri); 300 (svd); 100 (skipgram, cbow, glove)"),
        ("build", "context", "mixed, or window if a window is given (ri, svd); window (counts)"),
        ("build", "window", "15 for the mixed context, else 5 (ri, counts, svd); 5 (skipgram, cbow); 10 (glove)"),
        ("build", "narrow_weight", "1.0 (ri, counts); 1.5 (svd)"),
        ("build", "ngrams", "3,6 (ri, counts, svd)"),
        ("rebuild", "min_count", "the model's"),
        ("rebuild", "weighting", "the model's, or else soft-ppmi (ri, counts); ppmi (svd)"),
        ("rebuild", "back_off", "0"),
    ],
)
def test_the_help_gives_each_methods_default(command, name, defaults):
    assert help_of(command)[name].endswith(f"[default: {defaults}]")


def test_the_help_works_without_docstrings():
    command = [sys.executable, "-OO", "-m", "ri", "build", "--help"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "The number of dimensions of the space." in " ".join(shown.split())
