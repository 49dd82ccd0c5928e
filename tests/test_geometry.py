"""Dimension, structure and spectrum, on points for which the answer is known."""

import pkgutil

import numpy as np
import pytest

import ri
from ri import geometry
from ri.geometry import pca


def sphere(dimension, n=3000, ambient=1000):
    """Points on a sphere of this intrinsic dimension, turned at random in a space of more."""
    rotation, _ = np.linalg.qr(np.random.default_rng(1).normal(size=(ambient, dimension + 1)))
    return geometry.homogeneous(n, dimension + 1) @ rotation.T


def tiny_arc():
    """Points so close that float32 cosines cannot put their neighbours in order."""
    radians = np.random.default_rng(0).random(1000) * 0.1
    return np.column_stack([np.cos(radians), np.sin(radians)])


def unit_vectors(vectors):
    """In float64, of the float32 values that ri holds."""
    vectors = vectors.astype(np.float32).astype(float)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def brute_force_mle(points, k=20):
    units = unit_vectors(points)
    distances = np.linalg.norm(units[:, np.newaxis] - units, axis=2)
    nearest = np.sort(distances)[:, 1 : k + 1]
    return 1 / np.log(nearest[:, -1:] / nearest[:, :-1]).mean()


@pytest.mark.parametrize("dimension", [2, 5, 9])
def test_spheres_are_recovered(dimension):
    points = sphere(dimension)
    angles = geometry.angles(points)
    assert angles.dimension(40, 70, curvature=True) == pytest.approx(dimension, rel=0.03)
    assert angles.dimension(40, 70) < 0.95 * dimension
    assert geometry.twonn(points).dimension == pytest.approx(dimension, rel=0.15)
    by_word = geometry.word_dimensions(points)
    assert np.ma.median(by_word) == pytest.approx(dimension, rel=0.2)
    assert geometry.word_dimension(points, 7) == pytest.approx(by_word[7])


def test_mle_equals_its_formula_even_at_tiny_angles():
    for points in (sphere(5, n=1000, ambient=20), tiny_arc()):
        assert geometry.mle(points).dimension == pytest.approx(brute_force_mle(points), rel=0.03)


def test_estimators_agree_with_scikit_dimension():
    skdim = pytest.importorskip("skdim", reason="needs the bench extra")
    points = sphere(7, n=1500, ambient=30)
    assert geometry.twonn(points).dimension == pytest.approx(skdim.id.TwoNN().fit(points).dimension_, rel=0.005)
    assert geometry.mle(points).dimension == pytest.approx(skdim.id.MLE().fit(points).dimension_, rel=0.005)


def test_duplicates_and_zeros_are_set_aside_and_reported():
    clean = sphere(5, n=1000, ambient=50)
    scaled_copies = 3 * clean[:100]
    near_copies = clean[100:200] + 1e-6 * np.random.default_rng(0).normal(size=(100, 50))
    copies_of_one = np.tile(clean[0], (40, 1))
    dirty = np.vstack([clean, scaled_copies, near_copies, copies_of_one, np.zeros((7, 50))])

    for estimator in (geometry.twonn, geometry.mle):
        estimate = estimator(dirty)
        assert estimate.duplicates == 240
        assert estimate.zero_vectors == 7
        assert estimate.dimension == pytest.approx(estimator(clean).dimension)

    by_word = geometry.word_dimensions(dirty)
    assert by_word.mask.sum() == 7
    assert by_word[len(clean)] == by_word[0]

    angles = geometry.angles(dirty)
    assert angles.zero_vectors == 7
    assert angles.duplicates > 200


def test_estimators_refuse_points_that_have_no_dimension():
    with pytest.raises(ValueError, match="distinct"):
        geometry.twonn(np.ones((30, 3)))
    with pytest.raises(ValueError, match="equally far"):
        geometry.mle(np.eye(30))


@pytest.mark.parametrize("kind", ["homogeneous", "lumpy", "filamentary"])
@pytest.mark.parametrize("dim", [3, 10, 100, 1000])
def test_planted_structures_are_told_apart(kind, dim):
    generate = getattr(geometry, kind)
    for seed, n in enumerate([500, 800, 1200, 2000]):
        assert geometry.structure(generate(n, dim, seed=seed)).kind == kind


def test_a_shared_direction_is_not_structure():
    assert geometry.structure(geometry.homogeneous(1000, 100) + 0.05).kind == "homogeneous"


@pytest.mark.parametrize("exact_size", [1500, 10], ids=["exact", "randomised"])
@pytest.mark.parametrize("dim", [40, 2000])
def test_spectrum_equals_pca(planted, monkeypatch, exact_size, dim):
    monkeypatch.setattr(pca, "EXACT_SIZE", exact_size)
    space = ri.build(planted, ri.RandomIndexing(dim=dim))
    units = unit_vectors(space.vectors()[space._storage.nonzero()])
    variances = np.linalg.svd(units - units.mean(axis=0), compute_uv=False) ** 2
    shares = variances / variances.sum()

    spectrum = geometry.spectrum(space)
    np.testing.assert_allclose(spectrum.shares[:5], shares[:5], rtol=1e-3)
    assert spectrum.participation_ratio == pytest.approx(1 / np.sum(shares**2), rel=2e-3)


def test_a_notebook_shows_a_surveys_baseline_and_notes(planted):
    space = ri.build(planted, ri.SVD(dim=10))
    page = geometry.survey(space, planted, sample=50)._repr_html_()
    assert "<th>shuffled</th>" in page
    assert "random sample of 50" in page


@pytest.mark.parametrize("name", ["geometry", "plot"])
def test_no_module_hides_a_public_name(name):
    package = getattr(ri, name)
    modules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    assert modules.isdisjoint(package.__all__)
