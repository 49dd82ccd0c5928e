"""The SVD against LAPACK's, however steep its spectrum and whatever its scale."""

import numpy as np
import pytest
from helpers import random_documents

import ri
from ri.counts.options import WEIGHTINGS


@pytest.fixture(scope="module")
def counted():
    """Zipf's law, and a refrain that dwarfs it as "of the" does in a large corpus."""
    text = random_documents(np.random.default_rng(0), 400, 300, 300)
    return ri.build([*text, ["w1", "w2"] * 300_000], ri.Counts(window=2))


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_every_weighting_equals_an_exact_decomposition(counted, weighting):
    space = ri.rebuild(counted, ri.SVD(window=2, weighting=weighting, dim=40, power=1))
    matrix = space.to_sparse()[0].toarray().astype(float)
    exact = np.linalg.svd(matrix, compute_uv=False)[:40]
    real = exact > 2e-6 * exact[0]
    assert real.sum() > 2
    np.testing.assert_allclose(np.linalg.norm(space.vectors().astype(float), axis=0)[real], exact[real], rtol=0.03)


@pytest.mark.parametrize("scale", [1e-10, 1, 1e10, 1e25])
@pytest.mark.parametrize("steepness", [1, 5])
def test_reduced_at_any_scale(scale, steepness):
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(size, 20)))[0] for size in (300, 100))
    scaled = left * np.logspace(0, -steepness, 20) * scale
    found = ri.Space.from_vectors(map(str, range(300)), scaled @ right.T).reduced(20).vectors().astype(float)
    found *= np.sign(np.sum(found * scaled, axis=0))
    assert np.all(np.linalg.norm(found - scaled, axis=0) < 0.02 * np.linalg.norm(scaled, axis=0))
