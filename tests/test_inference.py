"""Vectors for new words."""

import numpy as np
import pytest
from helpers import topic_of

import ri
from ri.counts.options import WEIGHTINGS


@pytest.mark.parametrize("context", ["direction", "mixed"])
@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_all_of_a_words_text_gives_its_own_vector_and_a_fading_part(planted, context, weighting):
    text = [*planted[:300], [f"rare{i}" for i in range(5000)]]
    space = ri.build(text, ri.Counts(context=context, weighting=weighting, stop_contexts=2))
    own = space["sea3"]
    surroundings = ri.infer(space, "sea3", text) - own
    expected_length = np.linalg.norm(own) / np.sqrt(space.count("sea3"))
    assert np.linalg.norm(surroundings) == pytest.approx(expected_length, rel=1e-4)


def test_the_surroundings_are_taken_less_the_common_direction():
    counts = [2, 1, 1]
    space = ri.Space.from_vectors(["a", "b", "c"], [[2, 0, 0], [0, 1, 0], [0, 0, 1]], counts=counts)
    weights = space.word_weights()
    common = weights * counts / np.sum(weights * counts)
    decays = [14 / 15, 1, 0]  # "a" is two places away in a window of 15, "b" is one, and "c" is absent
    amounts = weights * decays
    np.testing.assert_allclose(ri.infer(space, "new", "a b new"), amounts - amounts.sum() * common, rtol=1e-5)


@pytest.mark.parametrize("method", [ri.RandomIndexing(), ri.SVD()], ids=["ri", "svd"])
def test_jarlsberg_is_a_cheese(shared, school, method):
    paper = (shared / "papers/filaments-of-meaning.txt").read_text("utf-8").splitlines()
    sentences = [line for line in paper if "Jarlsberg" in line and line.endswith("...")]
    assert len(sentences) == 4
    space = ri.rebuild(school, method)
    nearest = {word for word, _ in space.neighbors(ri.infer(space, "Jarlsberg", sentences), 5)}
    assert len(nearest & {"cheese", "cheeses", "cheddar", "emmental", "feta", "parmesan", "pecorino"}) >= 3


@pytest.mark.parametrize("kind", ["default", "imported", "svd"])
def test_a_new_word_lands_among_its_kind(space, kind):
    if kind == "imported":
        space = ri.Space.from_vectors(space.words, space.vectors())
    elif kind == "svd":
        space = ri.rebuild(space, ri.SVD(dim=10))
    vector = ri.infer(space, "Jarlsberg", ["The farm1 farm2 jarlsberg of farm3.", "farm4 Jarlsberg farm7"])
    assert {topic_of(word) for word, _ in space.neighbors(vector, 5)} == {"farm"}
    with pytest.raises(ValueError, match="not a word in these sentences"):
        ri.infer(space, "gouda", "farm1 farm2")
    with pytest.raises(ValueError, match="no telling context"):
        ri.infer(space, "gouda", "some gouda here")


def test_inferred_vectors_approach_the_built_one(space, planted):
    stages = ri.saturation(space, planted, "sea1", k=11)
    assert [stage.occurrences for stage in stages] == [1, 2, 4, 8, 16, 32, 64, 128]
    assert stages[0].cosine < stages[3].cosine < stages[-1].cosine
    assert stages[-1].overlap == 1
