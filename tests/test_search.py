"""Neighbours and the neighbour graph are those that comparing every pair gives."""

import numpy as np
import pytest
from helpers import all_cosines, random_documents

import ri
from ri._support.resources import Resources

K = 7


def space_of(matrix):
    return ri.Space.from_vectors([f"w{row}" for row in range(len(matrix))], matrix)


def random_space(kind, seed):
    """A space of one kind of storage, in which some word has a zero vector."""
    rng = np.random.default_rng(seed)
    if kind == "dense":
        word_count = int(rng.integers(40, 700))
        dim = int(rng.choice([1, 3, 100, 531]))
        matrix = rng.normal(size=(word_count, dim))
        matrix[5] = 0
        matrix[7] = matrix[3]
        return space_of(matrix)

    documents = random_documents(rng, documents=200, vocabulary=700, longest=60)
    documents.append(["alone"])
    method = ri.RandomIndexing(dim=2000, min_count=1) if kind == "projected" else ri.Counts(min_count=1)
    return ri.build(documents, method)


def cosines_with_others(space):
    """The cosine of every pair of words, with NaN for a word and itself."""
    cosines = all_cosines(space.vectors())
    np.fill_diagonal(cosines, np.nan)
    return cosines


def highest_in_each_row(cosines):
    """The K highest, in falling order. NaN sorts last."""
    return -np.sort(-cosines)[:, :K]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["dense", "projected", "unprojected"])
def test_search_equals_brute_force(simd, kind, seed):
    space = random_space(kind, seed)
    cosines = cosines_with_others(space)
    expected = highest_in_each_row(cosines)

    indices, found = space.neighbor_graph(K, threads=1)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(cosines, indices, axis=1), expected, atol=1e-5)
    assert np.isnan(expected).any()
    assert np.array_equal(indices < 0, np.isnan(expected))
    threaded_indices, _ = space.neighbor_graph(K, threads=3)
    assert np.array_equal(threaded_indices, indices)

    nonzero_rows = np.flatnonzero(~np.isnan(expected[:, 0]))
    for row in nonzero_rows[::37]:
        word = space.words[row]
        neighbors = space.neighbors(word, K)
        np.testing.assert_allclose([cosine for _, cosine in neighbors], expected[row], atol=1e-5)
        np.testing.assert_allclose([space.similarity(word, other) for other, _ in neighbors], expected[row], atol=1e-5)
        assert space.neighbors(space[word], 1)[0].cosine == pytest.approx(1, abs=1e-5)


def clustered_vectors(dim, common_offset):
    """Heavy-tailed clusters at all scales, with a zero vector, two of one direction, and one along an axis."""
    word_count = 3301
    rng = np.random.default_rng(dim)
    centres = rng.normal(size=(200, dim))
    matrix = centres[rng.integers(len(centres), size=word_count)]
    matrix += 0.3 * rng.standard_t(3, (word_count, dim))
    matrix[:, 0] += common_offset
    matrix[5] = 0
    matrix[7] = matrix[3]
    matrix[-1] = np.eye(dim)[1]
    matrix *= 10.0 ** rng.integers(-6, 6, (word_count, 1))
    return matrix


@pytest.mark.parametrize(("dim", "common_offset"), [(16, 0), (37, 0), (130, 0), (64, 300)])
def test_a_large_graph_equals_brute_force(simd, dim, common_offset):
    """At this size cosines are screened in bytes first, unless a shared direction crowds them together."""
    space = space_of(clustered_vectors(dim, common_offset))
    is_screened = space._storage._screened(K, Resources.resolve()) is not None
    assert is_screened == (simd == "avx512" and common_offset == 0)

    cosines = cosines_with_others(space)
    indices, found = space.neighbor_graph(K, threads=1)
    np.testing.assert_allclose(found, highest_in_each_row(cosines), atol=2e-6)
    np.testing.assert_allclose(np.take_along_axis(cosines, indices, axis=1), found, atol=2e-6)
    threaded_indices, _ = space.neighbor_graph(K, threads=3)
    assert np.array_equal(threaded_indices, indices)


@pytest.mark.parametrize("dim", [5, 100])
def test_the_graph_gives_a_tie_to_the_earlier_word(simd, dim):
    copy_count = 100
    first_copy = 3900
    vectors = np.random.default_rng(0).normal(size=(first_copy + copy_count, dim))
    vectors[first_copy:] = vectors[:copy_count]
    indices, _ = space_of(vectors).neighbor_graph(5)

    # Wherever a copy is the neighbour of a word between the two, its original comes just before it.
    neighbors = indices[copy_count:first_copy]
    rows, ranks = np.nonzero(neighbors >= first_copy)
    assert len(rows) > 100
    assert ranks.min() > 0
    assert np.array_equal(neighbors[rows, ranks - 1], neighbors[rows, ranks] - first_copy)
