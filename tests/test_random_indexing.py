"""Random indexing equals its token-by-token definition, and its index vectors never change."""

import multiprocessing

import numpy as np
import pytest
from helpers import assert_same, naive_random_indexing, random_documents

import ri


@pytest.mark.parametrize("seed", range(18))
def test_vectors_equal_token_by_token_indexing(simd, seed):
    """The seeds go twice through every context with every decay. The other options are random."""
    rng = np.random.default_rng(seed)
    documents = random_documents(rng)
    method = ri.RandomIndexing.paper(
        dim=int(rng.choice([12, 100, 3000])),
        nonzeros=int(rng.choice([2, 6, 10])),
        context=("window", "direction", "position")[seed % 3],
        window=(int(rng.integers(0, 5)), int(rng.integers(1, 5))),
        decay=("flat", "linear", "harmonic")[seed // 3 % 3],
        min_count=int(rng.integers(1, 6)),
        stop_contexts=int(rng.integers(0, 4)),
        stop_words=["w2", "w5"][: seed % 3],
        seed=seed,
    )
    words, expected = naive_random_indexing(documents, method)
    space = ri.build(map(" ".join, documents), method, threads=1 + seed % 4)
    assert space.words == words
    np.testing.assert_allclose(space.vectors(), expected, rtol=1e-5, atol=1e-4)


def test_threads_change_nothing():
    documents = random_documents(np.random.default_rng(1), documents=300, vocabulary=3000, longest=2000)
    text = [" ".join(document) for document in documents]
    method = ri.RandomIndexing(dim=2000)
    expected = ri.build(text, method, threads=1)
    for threads in (2, 5):
        assert_same(expected, ri.build(text, method, threads=threads))


def test_large_counts_and_wide_gaps_survive_packing():
    rare = [[f"r{i}"] for i in range(70_000)]
    large_count = ["a", "b"] * 70_000
    wide_gap = ["a", "r9999"]  # the last word in order, and so the last column
    space = ri.build([*rare, large_count, wide_gap], ri.Counts(weighting="count", window=1, min_count=1))
    assert [(found.context, found.count) for found in space.contexts("a")] == [("b", 139_999), ("r9999", 1)]


@pytest.mark.parametrize(
    ("word", "options", "plus", "minus"),
    [
        ("the", {}, [2657, 5243, 9115, 9190, 9772], [1142, 2650, 3777, 4829, 9762]),
        ("слово", {}, [570, 1823, 5294, 5373, 9180], [655, 1300, 2656, 6193, 7339]),
        ("语言", {"dim": 300, "nonzeros": 4, "seed": 7}, [1, 244], [26, 269]),
    ],
)
def test_index_vectors_are_pinned(word, options, plus, minus):
    """They are part of the file format, and must never change."""
    vector = ri.index_vector(word, **options)
    assert np.flatnonzero(vector == 1).tolist() == plus
    assert np.flatnonzero(vector == -1).tolist() == minus


def test_index_vectors_are_ternary_and_nearly_orthogonal():
    vectors = np.array([ri.index_vector(f"w{i}", dim=1000) for i in range(500)])
    assert np.all((vectors == 1).sum(axis=1) == 5)
    assert np.all((vectors == -1).sum(axis=1) == 5)
    cosines = vectors @ vectors.T / 10
    distinct_pairs = np.triu_indices(500, 1)
    assert np.var(cosines[distinct_pairs]) == pytest.approx(1 / 1000, rel=0.1)


@pytest.mark.parametrize(
    "options",
    [
        {"dim": 0},
        {"dim": 1.5},
        {"dim": 10**9},
        {"nonzeros": 3},
        {"window": (0, 0)},
        {"window": 10**6},
        {"decay": "fast"},
        {"stop_words": "the"},
        {"min_count": True},
        {"shift": float("nan")},
    ],
)
def test_bad_options_are_named(options):
    (name,) = options
    with pytest.raises(ValueError, match=name):
        ri.RandomIndexing(**options)


def vocabulary_size_of(text):
    return len(ri.build(text, threads=2))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_build(planted):
    text = [" ".join(document) for document in planted] * 10
    expected = vocabulary_size_of(text)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(vocabulary_size_of, [text]).get(timeout=60) == expected
