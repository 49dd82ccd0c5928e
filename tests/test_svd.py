"""The SVD against LAPACK's, however steep its spectrum and whatever its scale."""

import numpy as np
import pytest
from helpers import random_documents

import ri
from ri.counts.options import WEIGHTINGS


@pytest.fixture(scope="module")
def counted():
    """Zipf's law, and a refrain that dwarfs it as "of the" does in a large corpus."""
    documents = random_documents(np.random.default_rng(0), 400, 300, 300)
    refrain = ["w1", "w2"] * 300_000
    return ri.build([*documents, refrain], ri.Counts(window=2))


def orthonormal_columns(rng, rows, columns):
    return np.linalg.qr(rng.normal(size=(rows, columns)))[0]


def column_lengths(matrix):
    return np.linalg.norm(matrix, axis=0)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_every_weighting_equals_an_exact_decomposition(counted, weighting):
    """With power=1 the vectors are U S, whose columns are as long as the singular values."""
    dim = 40
    space = ri.rebuild(counted, ri.SVD(window=2, weighting=weighting, dim=dim, power=1))
    found = column_lengths(space.vectors().astype(float))

    weights = space.to_sparse()[0].toarray().astype(float)
    exact = np.linalg.svd(weights, compute_uv=False)[:dim]
    above_noise = exact > 2e-6 * exact[0]
    assert above_noise.sum() > 2
    np.testing.assert_allclose(found[above_noise], exact[above_noise], rtol=0.03)


@pytest.mark.parametrize("scale", [1e-10, 1, 1e10, 1e25])
@pytest.mark.parametrize("decades", [1, 5])
def test_reduced_finds_known_components_at_any_scale(scale, decades):
    word_count = 300
    rank = 20
    rng = np.random.default_rng(0)
    left = orthonormal_columns(rng, word_count, rank)
    right = orthonormal_columns(rng, 100, rank)
    expected = left * np.logspace(0, -decades, rank) * scale
    space = ri.Space.from_vectors(map(str, range(word_count)), expected @ right.T)

    found = space.reduced(rank).vectors().astype(float)
    found *= np.sign(np.sum(found * expected, axis=0))  # the sign of a component is arbitrary
    assert np.all(column_lengths(found - expected) < 0.02 * column_lengths(expected))
