"""What a space answers and refuses, and that nothing changes it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ri


@pytest.fixture
def toy():
    vectors = {
        "man": [1, 0, 0],
        "king": [1, 1, 0],
        "woman": [0, 0, 1],
        "queen": [0, 1, 1],
        "void": [0, 0, 0],
        "Guy": [2, 0, 0],
        "chap": [3, 0, 0],
    }
    return ri.Space.from_vectors(vectors.keys(), list(vectors.values()))


def test_an_angle_is_in_degrees(toy):
    assert toy.angle("man", "king") == pytest.approx(45)


def test_neighbors_leave_out_the_word_itself_and_zero_vectors(toy):
    assert [word for word, _ in toy.neighbors("man", 99)] == ["Guy", "chap", "king", "woman", "queen"]


def test_where_limits_a_search(toy):
    all_but_guy = [word != "Guy" for word in toy]
    assert toy.neighbors("man", 1, where=all_but_guy)[0].word == "chap"


@pytest.mark.parametrize("rule", ["add", "mul"])
def test_an_analogy_is_solved(toy, rule):
    assert toy.analogy("man", "king", "woman", 1, rule=rule)[0].word == "queen"


def test_a_word_is_found_as_it_stands_or_in_lower_case(toy):
    assert "KING" in toy
    assert "Guy" in toy
    assert "guy" not in toy
    assert 3 not in toy


def test_vectors_are_float32_arrays(toy):
    assert toy["king"].dtype == np.float32
    assert np.asarray(toy).shape == (7, 3)


def test_neighbors_print_as_a_table(toy):
    assert repr(toy.neighbors("woman", 1)) == "word   cosine\nqueen   0.707"


def test_words_stay_text_when_printed():
    space = ri.Space.from_vectors(["a", "<b>\x1b[2J"], [[1, 0], [1, 1]])
    neighbors = space.neighbors("a")
    assert "<b>" not in neighbors._repr_html_()
    assert "\x1b" not in repr(neighbors)


def test_an_unknown_word_gets_a_suggestion(toy):
    with pytest.raises(KeyError, match=r"'quen' is not in this space; did you mean 'queen'\?"):
        toy.neighbors("quen")


@pytest.mark.parametrize(
    ("query", "k", "message"),
    [
        ("void", 10, "zero vector"),
        ([1, 2], 10, "vector of 3 numbers"),
        ([np.nan, 0, 0], 10, "NaN"),
        ("man", 0, "k must be"),
    ],
)
def test_a_bad_query_is_refused(toy, query, k, message):
    with pytest.raises(ValueError, match=message):
        toy.neighbors(query, k)


def test_imported_vectors_have_no_contexts(toy):
    with pytest.raises(ValueError, match="needs counts"):
        toy.contexts("man")


@pytest.mark.parametrize(
    ("words", "matrix", "message"),
    [
        (["a", "b"], [[1], [np.nan]], "row 1 holds NaN"),
        (["a", "a"], [[1], [2]], "'a' is listed more than once"),
        (["a"], [[1], [2]], "1 words but 2 vectors"),
    ],
)
def test_bad_vectors_are_refused(words, matrix, message):
    with pytest.raises(ValueError, match=message):
        ri.Space.from_vectors(words, matrix)


def test_many_threads_query_one_space(model):
    space = ri.load(model)
    topic_words = [word for word in space if word[-1].isdigit()]
    expected = [ri.load(model).neighbors(word) for word in topic_words]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(space.neighbors, topic_words * 10)) == expected * 10
        explanations = pool.map(space.explain, ["sea1"] * 16, ["sea2"] * 16)
        assert len({repr(explanation) for explanation in explanations}) == 1


def test_combine_takes_a_single_vector_as_it_takes_a_single_word(space):
    vector = space["sea1"]
    assert space.combine(vector) == space.combine([vector])


def test_nothing_that_a_space_hands_out_changes_it(planted):
    space = ri.build(planted, ri.Counts())

    def answers():
        return space.neighbors("sea1"), space.count("sea1"), space.contexts("sea1")

    before = answers()
    with pytest.raises(TypeError, match="cannot be changed"):
        space.words.sort()
    with pytest.raises(TypeError, match="cannot be changed"):
        space.words.reverse()
    with pytest.raises(TypeError, match="cannot be changed"):
        space.words[0] = "x"
    with pytest.raises(ValueError, match="read-only"):
        space.frequency[:] = 0

    weights, _ = space.to_sparse()
    for array in (space["sea1"], space.vectors(), space.cosines("sea1"), weights.data):
        array[:] = 0
    space.words.copy().sort()
    assert answers() == before
