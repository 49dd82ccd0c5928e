"""The distribution of angles, against brute force, theory and shuffled text."""

import numpy as np
import pytest
from helpers import all_cosines, random_documents

import ri
from ri import geometry


def brute_force_angles(vectors):
    """A square matrix of degrees, with NaN on the diagonal and for zero vectors."""
    degrees = np.degrees(np.arccos(np.clip(all_cosines(vectors), -1, 1)))
    np.fill_diagonal(degrees, np.nan)
    return degrees


def random_space(kind):
    rng = np.random.default_rng(0)
    if kind == "dense":
        return rng.normal(size=(501, 4))
    method = ri.Counts(min_count=1) if kind == "unprojected" else ri.RandomIndexing(dim=2000, min_count=1)
    return ri.build(random_documents(rng, 150, 600), method)


@pytest.mark.parametrize("kind", ["dense", "projected", "unprojected"])
def test_pair_counts_equal_brute_force(simd, kind):
    space = random_space(kind)
    matrix = brute_force_angles(space)
    exact = matrix[np.triu_indices(len(matrix), 1)]
    exact = exact[~np.isnan(exact)]

    angles = geometry.angles(space, threads=3)
    bin_counts, _ = angles.histogram()
    assert angles.pairs == len(exact) == angles.within(180) == bin_counts.sum()
    for radius in np.arange(1, 180, 3.7).round(1):
        assert np.sum(exact <= radius - 2e-3) <= angles.within(radius) <= np.sum(exact <= radius + 2e-3)
    assert angles.median == pytest.approx(np.median(exact), abs=0.01)

    counts = geometry.neighbor_counts(space, 70).filled(0)
    assert np.all(counts >= np.sum(matrix < 69.999, axis=1))
    assert np.all(counts <= np.sum(matrix < 70.001, axis=1))


@pytest.mark.parametrize("dim", [3, 10, 1000])
def test_uniform_points_follow_the_theory(dim):
    angles = geometry.angles(geometry.homogeneous(2000, dim))
    width = 0.5
    counts, edges = angles.histogram(width)
    middles = (edges[1:] + edges[:-1]) / 2
    expected_shares = geometry.density(middles, dim) * width
    assert expected_shares.sum() == pytest.approx(1, abs=1e-3)
    assert np.abs(np.cumsum(counts / angles.pairs - expected_shares)).max() < 0.003
    assert angles.global_dimension == pytest.approx(dim, rel=0.05)


def test_orthogonal_vectors_have_no_global_dimension():
    angles = geometry.angles(np.eye(9))
    assert angles.global_dimension is None
    assert "undefined" in repr(angles)


def test_a_sample_of_pairs_agrees_with_all_pairs():
    points = geometry.lumpy(1500, 20)
    exact = geometry.angles(points)
    sampled = geometry.angles(points, pairs=200_000)
    assert sampled.pairs == 200_000
    assert sampled.duplicates == 0
    assert sampled.within(40) / sampled.pairs == pytest.approx(exact.within(40) / exact.pairs, rel=0.05)
    (step,) = sampled.curve([12, 15])
    assert step.low < exact.dimension(12, 15) < step.high


def test_the_interval_has_the_width_of_the_real_spread():
    steps = []
    for seed in range(60):
        points = geometry.lumpy(400, 6, lumps=1, seed=seed)
        steps += geometry.angles(points).curve([6, 9])
    claimed_deviation = np.mean([step.high - step.low for step in steps]) / (2 * 1.96)
    real_deviation = np.std([step.dimension for step in steps])
    assert 0.75 < claimed_deviation / real_deviation < 1.6


def test_a_step_with_too_few_pairs_has_no_dimension():
    (step,) = geometry.angles(geometry.homogeneous(400, 6)).curve([1, 2])
    assert step.dimension is None


def test_unusable_vectors_are_refused():
    with pytest.raises(ValueError, match="NaN"):
        geometry.angles([[1, np.nan], [1, 2]])
    with pytest.raises(ValueError, match="at least 2 non-zero"):
        geometry.angles([[1, 2], [0, 0]])


def test_unusable_radii_and_counts_are_refused():
    angles = geometry.angles(geometry.homogeneous(50, 100))
    with pytest.raises(ValueError, match="rising order"):
        angles.dimension(70, 60)
    with pytest.raises(ValueError, match="no pair lies within 10"):
        angles.dimension(10, 20)
    with pytest.raises(ValueError, match="above 0"):
        geometry.local_dimension(n1=0, n2=5, r1=10, r2=20)


def test_real_text_has_more_close_pairs_than_shuffled(planted):
    space = ri.build(planted, ri.RandomIndexing.paper(stop_contexts=0, weighting="ppmi"))
    baseline = geometry.baseline(space, planted)
    assert baseline.real.within(30) > 300
    assert baseline.shuffled.within(30) == 0
    assert baseline.excess(30) is None
    assert baseline.excess(180) == 1
    with pytest.raises(ValueError, match="not the corpus"):
        geometry.baseline(space, planted[:500])


def test_the_papers_findings_hold_on_real_text(shared):
    path = shared / "data/corpora/school.txt.xz"
    angles = geometry.angles(ri.build(path, ri.RandomIndexing.paper()))
    assert 88 < angles.median < 91
    assert 5000 < angles.global_dimension < 12000
    assert angles.dimension(30, 60) < 10
    assert geometry.baseline(ri.build(path), path).excess(80) >= 20
