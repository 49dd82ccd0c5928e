import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import all_cosines, assert_same, random_documents

import ri
from ri._support.resources import Resources


def some_space(kind, seed):
    rng = np.random.default_rng(seed)
    if kind == "dense":
        matrix = rng.normal(size=(int(rng.integers(40, 700)), int(rng.choice([1, 3, 100, 531]))))
        matrix[5], matrix[7] = 0, matrix[3]
        return ri.Space.from_vectors([f"w{i}" for i in range(len(matrix))], matrix)
    method = ri.RandomIndexing(dim=2000, min_count=1) if kind == "projected" else ri.Counts(min_count=1)
    return ri.build([*random_documents(rng, 200, 700, 60), ["alone"]], method)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["dense", "projected", "unprojected"])
def test_search_equals_brute_force(simd, kind, seed):
    space = some_space(kind, seed)
    cosines = all_cosines(space.vectors())
    np.fill_diagonal(cosines, np.nan)
    best = -np.sort(-cosines)[:, :7]
    indices, found = space.neighbor_graph(7, threads=1)
    np.testing.assert_allclose(found, best, atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(cosines, indices, 1), best, atol=1e-5)
    assert np.array_equal(indices < 0, np.isnan(best)) and np.isnan(best).any()
    assert np.array_equal(space.neighbor_graph(7, threads=3)[0], indices)
    for row in np.flatnonzero(best[:, 0] > -2)[::37]:
        word = space.words[row]
        neighbors = space.neighbors(word, 7)
        np.testing.assert_allclose([cosine for _, cosine in neighbors], best[row], atol=1e-5)
        np.testing.assert_allclose([space.similarity(word, other) for other, _ in neighbors], best[row], atol=1e-5)
        assert space.neighbors(space[word], 1)[0].cosine == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("dim", "shared"), [(16, 0), (37, 0), (130, 0), (64, 300)])
def test_a_large_graph_equals_brute_force(simd, dim, shared):
    """At this size cosines are screened in bytes first, unless a shared direction crowds them together."""
    rng = np.random.default_rng(dim)
    matrix = rng.normal(size=(200, dim))[rng.integers(200, size=3301)] + 0.3 * rng.standard_t(3, (3301, dim))
    matrix[:, 0] += shared
    matrix[5], matrix[7], matrix[3300] = 0, matrix[3], np.eye(dim)[1]
    matrix *= 10.0 ** rng.integers(-6, 6, (3301, 1))
    space = ri.Space.from_vectors([f"w{i}" for i in range(len(matrix))], matrix)
    assert (space._storage._screened(7, Resources.resolve()) is not None) == (simd == "avx512" and not shared)
    cosines = all_cosines(space.vectors())
    np.fill_diagonal(cosines, np.nan)
    indices, found = space.neighbor_graph(7, threads=1)
    np.testing.assert_allclose(found, -np.sort(-cosines)[:, :7], atol=2e-6)
    np.testing.assert_allclose(np.take_along_axis(cosines, indices, 1), found, atol=2e-6)
    assert np.array_equal(space.neighbor_graph(7, threads=3)[0], indices)


@pytest.fixture
def toy():
    matrix = [[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [0, 0, 0], [2, 0, 0], [3, 0, 0]]
    return ri.Space.from_vectors(["man", "king", "woman", "queen", "void", "Guy", "chap"], matrix)


def test_small_questions(toy):
    assert toy.angle("man", "king") == pytest.approx(45)
    assert [word for word, _ in toy.neighbors("man", 99)] == ["Guy", "chap", "king", "woman", "queen"]
    assert toy.neighbors("man", 1, where=[w != "Guy" for w in toy])[0].word == "chap"
    for rule in ("add", "mul"):
        assert toy.analogy("man", "king", "woman", 1, rule=rule)[0].word == "queen"
    assert "KING" in toy and "Guy" in toy and "guy" not in toy and 3 not in toy
    assert toy["king"].dtype == np.float32 and np.asarray(toy).shape == (7, 3)
    assert repr(toy.neighbors("woman", 1)) == "word   cosine\nqueen   0.707"


def test_clear_errors(toy):
    with pytest.raises(KeyError, match=r"'quen' is not in this space; did you mean 'queen'\?"):
        toy.neighbors("quen")
    for call, message in [
        (lambda: toy.neighbors("void"), "zero vector"),
        (lambda: toy.neighbors([1, 2]), "vector of 3 numbers"),
        (lambda: toy.neighbors([np.nan, 0, 0]), "NaN"),
        (lambda: toy.neighbors("man", 0), "k must be"),
        (lambda: toy.contexts("man"), "needs counts"),
        (lambda: ri.Space.from_vectors("ab", [[1], [np.nan]]), "row 1 holds NaN"),
        (lambda: ri.Space.from_vectors("aa", [[1], [2]]), "'a' is listed more than once"),
        (lambda: ri.Space.from_vectors("a", [[1], [2]]), "1 words but 2 vectors"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_words_stay_text_when_printed():
    found = ri.Space.from_vectors(["a", "<b>\x1b[2J"], [[1, 0], [1, 1]]).neighbors("a")
    assert "<b>" not in found._repr_html_() and "\x1b" not in repr(found)


def test_many_threads_query_one_space(model):
    space = ri.load(model)
    words = [word for word in space if word[-1].isdigit()]
    expected = [ri.load(model).neighbors(word) for word in words]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(space.neighbors, words * 10)) == expected * 10
        assert len({repr(found) for found in pool.map(space.explain, ["sea1"] * 16, ["sea2"] * 16)}) == 1


def test_pickling(model, space):
    copy = pickle.loads(pickle.dumps(ri.load(model)))
    assert_same(copy, space)
    assert copy.contexts("sea1") == space.contexts("sea1")


def test_nothing_that_a_space_hands_out_changes_it(planted):
    space = ri.build(planted, ri.Counts())
    before = space.neighbors("sea1"), space.count("sea1"), space.contexts("sea1")
    for change in (space.words.sort, space.words.reverse, lambda: space.words.__setitem__(0, "x")):
        with pytest.raises(TypeError, match="cannot be changed"):
            change()
    with pytest.raises(ValueError, match="read-only"):
        space.frequency[:] = 0
    for array in (space["sea1"], space.vectors(), space.cosines("sea1"), space.to_sparse()[0].data):
        array[:] = 0
    space.words.copy().sort()
    assert (space.neighbors("sea1"), space.count("sea1"), space.contexts("sea1")) == before


@pytest.mark.parametrize("dim", [5, 100])
def test_the_graph_gives_a_tie_to_the_earlier_word(simd, dim):
    vectors = np.random.default_rng(0).normal(size=(4000, dim))
    vectors[3900:] = vectors[:100]
    graph = ri.Space.from_vectors(map(str, range(4000)), vectors).neighbor_graph(5)[0][100:3900]
    rows, places = np.nonzero(graph >= 3900)
    assert len(rows) > 100 and places.min() > 0
    assert np.array_equal(graph[rows, places - 1], graph[rows, places] - 3900)
