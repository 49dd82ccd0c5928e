import numpy as np
import pytest
from helpers import topic_of

import ri
from ri.counts.scheme import WEIGHTINGS


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_all_of_a_words_text_gives_its_own_vector(planted, weighting):
    text = [*planted[:300], [f"rare{i}" for i in range(5000)]]
    space = ri.build(text, ri.Counts(context="direction", weighting=weighting, stop_contexts=2))
    np.testing.assert_allclose(ri.infer(space, "sea3", text), space["sea3"], rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("imported", [False, True])
def test_a_new_word_lands_among_its_kind(space, imported):
    space = ri.Space.from_vectors(space.words, space.vectors()) if imported else space
    vector = ri.infer(space, "Jarlsberg", ["The farm1 farm2 jarlsberg of farm3.", "farm4 Jarlsberg farm7"])
    assert {topic_of(word) for word, _ in space.neighbors(vector, 5)} == {"farm"}
    with pytest.raises(ValueError, match="not a word in these sentences"):
        ri.infer(space, "gouda", "farm1 farm2")
    with pytest.raises(ValueError, match="no telling context"):
        ri.infer(space, "gouda", "some gouda here")


def test_neighbourhoods_settle(space, planted):
    stages = ri.saturation(space, planted, "sea1", k=11)
    assert [stage.occurrences for stage in stages] == [1, 2, 4, 8, 16, 32, 64, 128]
    assert stages[0].cosine < stages[3].cosine < stages[-1].cosine and stages[-1].overlap == 1
