"""The mixed context is two plain ones side by side, with counts that can be checked against the text."""

import numpy as np
import pytest
from helpers import random_documents

import ri
from ri.counts.options import WEIGHTINGS


def columns(space):
    matrix, names = space.to_sparse()
    return dict(zip(names, matrix.toarray().T, strict=True))


@pytest.mark.parametrize("decay", ["flat", "linear", "harmonic"])
@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_each_part_is_weighted_as_if_it_were_alone(weighting, decay):
    text = random_documents(np.random.default_rng(0), 200, 1500, 60)
    shared = {"weighting": weighting, "decay": decay, "min_count": 4, "stop_contexts": 2, "stop_words": ["w5"]}
    mixed = ri.build(text, ri.Counts(context="mixed", window=(7, 4), narrow_window=3, narrow_weight=1.5, **shared))
    wide = ri.build(text, ri.Counts(window=(7, 4), **shared))
    narrow = ri.build(text, ri.Counts(context="direction", window=3, **shared))
    expected = columns(wide) | {name: 1.5 * weights for name, weights in columns(narrow).items()}
    found = columns(mixed)
    assert found.keys() == expected.keys() and np.count_nonzero(list(found.values())) > 1000
    np.testing.assert_allclose([found[name] for name in expected], list(expected.values()), rtol=1e-5, atol=1e-5)


def test_its_vectors_are_the_sum_of_the_parts(planted):
    methods = ri.RandomIndexing(), ri.RandomIndexing(window=15), ri.RandomIndexing(context="direction", window=2)
    mixed, wide, narrow = (ri.build(planted, method).vectors() for method in methods)
    np.testing.assert_allclose(mixed, wide + narrow, atol=1e-4)


def test_counts_can_be_checked_against_the_text():
    text = ["fresh bread and butter", "fresh white bread", "fresh milk and butter", "stale news of old wars"] * 6
    space = ri.build(text, ri.RandomIndexing(weighting="count", narrow_weight=3))
    counts = {found.context: found.count for found in space.contexts("bread", 20)}
    assert counts["before:fresh"] == 6 * 1 + 6 * 0.5
    assert counts["fresh"] == pytest.approx(6 * 15 / 15 + 6 * 14 / 15)
    assert "after:fresh" not in counts
    assert {found.context for found in space.contexts("bread", relation="wide")} == {"fresh", "white", "and", "butter"}
    shares = {share.context: share for share in space.explain("bread", "milk", 20).contexts}
    assert shares["before:fresh"][2:] == (9, 6) and shares["after:butter"][2:] == (3, 3)
    assert {found.context for found in space.contexts("bread", relation="after")} == {"after:and", "after:butter"}


def test_flat_counts_are_the_lines_of_the_concordance(run, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(("bread " + "and " * 9 + "butter\n") * 5 + "bread " + "and " * 15 + "butter\n")
    counts = {
        found.context: found.count
        for found in ri.build(path, ri.RandomIndexing(decay="flat", weighting="count")).contexts("bread")
    }
    lines = run("lines", path, "bread", "--near", "butter", "--window", 15).stdout.splitlines()[1:]
    assert counts["butter"] == len(lines) == 5
