"""The mixed context is two plain ones side by side, with counts that can be checked against the text."""

import numpy as np
import pytest
from helpers import random_documents

import ri
from ri.counts.options import WEIGHTINGS


def weights_by_context(space):
    matrix, labels = space.to_sparse()
    return dict(zip(labels, matrix.toarray().T, strict=True))


def context_labels(space, word, relation):
    return {row.context for row in space.contexts(word, relation=relation)}


@pytest.mark.parametrize("decay", ["flat", "linear", "harmonic"])
@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_each_part_is_weighted_as_if_it_were_alone(weighting, decay):
    text = random_documents(np.random.default_rng(0), 200, 1500, 60)
    options = {"weighting": weighting, "decay": decay, "min_count": 4, "stop_contexts": 2, "stop_words": ["w5"]}
    mixed = ri.build(text, ri.Counts(context="mixed", window=(7, 4), narrow_window=3, narrow_weight=1.5, **options))
    wide = ri.build(text, ri.Counts(window=(7, 4), **options))
    narrow = ri.build(text, ri.Counts(context="direction", window=3, **options))

    expected = weights_by_context(wide)
    for label, weights in weights_by_context(narrow).items():
        expected[label] = 1.5 * weights
    found = weights_by_context(mixed)
    assert found.keys() == expected.keys()
    assert np.count_nonzero(list(found.values())) > 1000
    np.testing.assert_allclose([found[label] for label in expected], list(expected.values()), rtol=1e-5, atol=1e-5)


def test_its_vectors_are_the_sum_of_the_parts(planted):
    mixed = ri.build(planted, ri.RandomIndexing())
    wide = ri.build(planted, ri.RandomIndexing(window=15))
    narrow = ri.build(planted, ri.RandomIndexing(context="direction", window=2))
    np.testing.assert_allclose(mixed.vectors(), wide.vectors() + narrow.vectors(), atol=1e-4)


def test_counts_can_be_checked_against_the_text():
    text = ["fresh bread and butter", "fresh white bread", "fresh milk and butter", "stale news of old wars"] * 6
    space = ri.build(text, ri.RandomIndexing(weighting="count", narrow_weight=3))
    counts = {row.context: row.count for row in space.contexts("bread", 20)}
    assert counts["before:fresh"] == 6 * 1 + 6 * 0.5
    assert counts["fresh"] == pytest.approx(6 * 15 / 15 + 6 * 14 / 15)
    assert "after:fresh" not in counts

    assert context_labels(space, "bread", relation="wide") == {"fresh", "white", "and", "butter"}
    assert context_labels(space, "bread", relation="after") == {"after:and", "after:butter"}

    counts_of_both = {row.context: row[2:] for row in space.explain("bread", "milk", 20).contexts}
    assert counts_of_both["before:fresh"] == (9, 6)
    assert counts_of_both["after:butter"] == (3, 3)


def test_flat_counts_are_the_lines_of_the_concordance(run, tmp_path):
    within_window = "bread " + "and " * 9 + "butter\n"
    beyond_window = "bread " + "and " * 15 + "butter\n"
    path = tmp_path / "a.txt"
    path.write_text(within_window * 5 + beyond_window)

    space = ri.build(path, ri.RandomIndexing(decay="flat", weighting="count"))
    counts = {row.context: row.count for row in space.contexts("bread")}
    lines = run("lines", path, "bread", "--near", "butter", "--window", 15).stdout.splitlines()[1:]
    assert counts["butter"] == len(lines) == 5
