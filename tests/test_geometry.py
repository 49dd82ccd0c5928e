import numpy as np
import pytest
from helpers import all_cosines, random_documents, topic_of

import ri
from ri import geometry


def brute_angles(vectors):
    return np.degrees(np.arccos(np.clip(all_cosines(vectors), -1, 1)))


def sphere(dimension, n=3000, ambient=1000):
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(ambient, dimension + 1)))[0]
    return geometry.homogeneous(n, dimension + 1) @ rotation.T


@pytest.mark.parametrize("kind", ["dense", "projected", "unprojected"])
def test_pair_counts_equal_brute_force(simd, kind):
    rng = np.random.default_rng(0)
    method = ri.Counts(min_count=1) if kind == "unprojected" else ri.RandomIndexing(dim=2000, min_count=1)
    space = rng.normal(size=(501, 4)) if kind == "dense" else ri.build(random_documents(rng, 150, 600), method)
    square = brute_angles(space)
    np.fill_diagonal(square, np.nan)
    exact = square[np.triu_indices(len(square), 1)]
    exact, angles = exact[~np.isnan(exact)], geometry.angles(space, threads=3)
    assert angles.pairs == len(exact) == angles.within(180) == angles.histogram()[0].sum()
    for radius in np.arange(1, 180, 3.7).round(1):
        assert np.sum(exact <= radius - 2e-3) <= angles.within(radius) <= np.sum(exact <= radius + 2e-3)
    assert angles.median == pytest.approx(np.median(exact), abs=0.01)
    counts = geometry.neighbor_counts(space, 70).filled(0)
    assert np.all((np.sum(square < 69.999, 1) <= counts) & (counts <= np.sum(square < 70.001, 1)))


@pytest.mark.parametrize("dim", [3, 10, 1000])
def test_uniform_points_follow_the_theory(dim):
    angles = geometry.angles(geometry.homogeneous(2000, dim))
    counts, edges = angles.histogram(0.5)
    expected = geometry.density((edges[1:] + edges[:-1]) / 2, dim) * 0.5
    assert expected.sum() == pytest.approx(1, abs=1e-3)
    assert np.abs(np.cumsum(counts / angles.pairs - expected)).max() < 0.003
    assert angles.global_dimension == pytest.approx(dim, rel=0.05)


def test_a_sample_of_pairs_agrees():
    points = geometry.lumpy(1500, 20)
    every, some = geometry.angles(points), geometry.angles(points, pairs=200_000)
    assert some.pairs == 200_000 and some.duplicates == 0
    assert some.within(40) / some.pairs == pytest.approx(every.within(40) / every.pairs, rel=0.05)
    step = some.curve([12, 15])[0]
    assert step.low < every.dimension(12, 15) < step.high


@pytest.mark.parametrize("dimension", [2, 5, 9])
def test_spheres_are_recovered(dimension):
    points = sphere(dimension)
    angles = geometry.angles(points)
    assert angles.dimension(40, 70, curvature=True) == pytest.approx(dimension, rel=0.03)
    assert angles.dimension(40, 70) < 0.95 * dimension
    assert geometry.twonn(points).dimension == pytest.approx(dimension, rel=0.15)
    assert np.ma.median(geometry.word_dimensions(points)) == pytest.approx(dimension, rel=0.2)
    assert geometry.word_dimension(points, 7) == pytest.approx(geometry.word_dimensions(points)[7])


def test_the_interval_has_the_width_of_the_real_spread():
    steps = [geometry.angles(geometry.lumpy(400, 6, lumps=1, seed=seed)).curve([6, 9])[0] for seed in range(60)]
    claimed = np.mean([step.high - step.low for step in steps]) / 3.92
    assert 0.75 < claimed / np.std([step.dimension for step in steps]) < 1.6
    assert geometry.angles(geometry.homogeneous(400, 6)).curve([1, 2])[0].dimension is None


def test_estimators_equal_their_formulas_even_at_tiny_angles():
    turn = np.random.default_rng(0).random(1000) * 0.1
    for points in (sphere(5, 1000, 20), np.column_stack([np.cos(turn), np.sin(turn)])):
        units = points.astype(np.float32).astype(float)
        units /= np.linalg.norm(units, axis=1, keepdims=True)
        near = np.sort(np.linalg.norm(units[:, None] - units, axis=2))[:, 1:21]
        assert geometry.mle(points).dimension == pytest.approx(1 / np.log(near[:, -1:] / near[:, :-1]).mean(), rel=0.03)


def test_estimators_agree_with_scikit_dimension():
    skdim, points = pytest.importorskip("skdim", reason="needs the bench extra"), sphere(7, 1500, 30)
    assert geometry.twonn(points).dimension == pytest.approx(skdim.id.TwoNN().fit(points).dimension_, rel=0.005)
    assert geometry.mle(points).dimension == pytest.approx(skdim.id.MLE().fit(points).dimension_, rel=0.005)


def test_duplicates_and_zeros_are_set_aside_and_reported():
    clean = sphere(5, 1000, 50)
    near = clean[100:200] + 1e-6 * np.random.default_rng(0).normal(size=(100, 50))
    dirty = np.vstack([clean, 3 * clean[:100], near, np.tile(clean[0], (40, 1)), np.zeros((7, 50))])
    for estimator in (geometry.twonn, geometry.mle):
        found = estimator(dirty)
        assert (found.duplicates, found.zero_vectors) == (240, 7)
        assert found.dimension == pytest.approx(estimator(clean).dimension)
    dimensions = geometry.word_dimensions(dirty)
    assert dimensions.mask.sum() == 7 and dimensions[1000] == dimensions[0]
    assert geometry.angles(dirty).zero_vectors == 7 and geometry.angles(dirty).duplicates > 200


@pytest.mark.parametrize("kind", ["homogeneous", "lumpy", "filamentary"])
@pytest.mark.parametrize("dim", [3, 10, 100, 1000])
def test_planted_structures_are_told_apart(kind, dim):
    for seed, n in enumerate([500, 800, 1200, 2000]):
        assert geometry.structure(getattr(geometry, kind)(n, dim, seed=seed)).kind == kind


def test_a_shared_direction_is_not_structure():
    assert geometry.structure(geometry.homogeneous(1000, 100) + 0.05).kind == "homogeneous"


@pytest.mark.parametrize("exact_size", [1500, 10])
@pytest.mark.parametrize("dim", [40, 2000])
def test_spectrum_equals_pca(planted, monkeypatch, exact_size, dim):
    monkeypatch.setattr(geometry.pca, "EXACT_SIZE", exact_size)
    space = ri.build(planted, ri.RandomIndexing(dim=dim))
    vectors = space.vectors()[space._storage.nonzero()].astype(float)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    shares = np.linalg.svd(units - units.mean(0), compute_uv=False) ** 2
    shares, found = shares / shares.sum(), geometry.spectrum(space)
    np.testing.assert_allclose(found.shares[:5], shares[:5], rtol=1e-3)
    assert found.participation_ratio == pytest.approx(1 / np.sum(shares**2), rel=2e-3)


def test_filaments_follow_their_definition_and_part_two_uses(planted):
    text = [[{"sea0": "bank", "law0": "bank"}.get(word, word) for word in document] for document in planted]
    space = ri.build(text)
    tree = geometry.filaments(space, "bank", 22)
    assert all(len({*map(topic_of, branch)}) == 1 for branch in tree.branches) and len(tree.branches) >= 2
    ahead = ["bank"]
    for node in tree.nodes:
        assert node.parent == max(ahead, key=lambda other: space.similarity(node.word, other))
        ahead.append(node.word)
    assert ahead[1:] == [word for word, _ in space.neighbors("bank", 22)] and repr(tree).count("─") == 22


def test_uses_are_not_hidden_by_a_form_that_shares_them(planted, run, tmp_path):
    names = {"sea0": "bank", "law0": "bank", "sea1": "banks", "law1": "banks"}
    space = ri.build(
        [[names.get(word, word) for word in document] for document in planted], ri.SVD(window=5, back_off=0.8, dim=20)
    )
    assert "banks" in [node.word for node in geometry.filaments(space, "bank", 21).nodes]
    found = geometry.uses(space, "bank", 21)
    assert sum(use.size for use in found) == 20 and all(len({*map(topic_of, use.words)}) == 1 for use in found)
    assert {topic_of(use.words[0]) for use in found} == {"sea", "law"}
    ri.save(space, tmp_path / "a.ri")
    assert run("filaments", tmp_path / "a.ri", "bank", "--uses", "-k", 21).stdout == f"{found!r}\n"


def test_uses_on_real_text(shared):
    space = ri.build(shared / "data/corpora/school.txt.xz")
    for word, one, other in [("bond", "covalent", "investor"), ("plant", "seeds", "hydroelectric")]:
        found = [use.words for use in geometry.uses(space, word)]
        assert [one in words for words in found].index(True) < [other in words for words in found].index(True)


def test_a_chain_follows_a_thread():
    turn = np.linspace(0, 3, 300)
    points = np.column_stack([np.cos(turn), np.sin(turn)])
    rows = [link.word for link in geometry.chain(points, 0, 299, k=4)]
    assert rows == sorted(rows) and (rows[0], rows[-1]) == (0, 299) and max(np.diff(rows)) <= 4
    with pytest.raises(ValueError, match="no chain"):
        geometry.chain(np.delete(points, range(100, 200), 0), 0, 199, k=4)


def test_clear_errors():
    angles = geometry.angles(geometry.homogeneous(50, 100))
    for call, message in [
        (lambda: geometry.angles([[1, np.nan], [1, 2]]), "NaN"),
        (lambda: geometry.angles([[1, 2], [0, 0]]), "at least 2 non-zero"),
        (lambda: geometry.twonn(np.ones((30, 3))), "distinct"),
        (lambda: geometry.mle(np.eye(30)), "equally far"),
        (lambda: angles.dimension(70, 60), "rising order"),
        (lambda: angles.dimension(10, 20), "no pair lies within 10"),
        (lambda: geometry.local_dimension(0, 5, 10, 20), "above 0"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert geometry.angles(np.eye(9)).global_dimension is None and "undefined" in repr(geometry.angles(np.eye(9)))


def test_real_text_has_more_close_pairs_than_shuffled(planted):
    space = ri.build(planted, ri.RandomIndexing.paper(stop_contexts=0, weighting="ppmi"))
    found = geometry.baseline(space, planted)
    assert found.real.within(30) > 300 and found.shuffled.within(30) == 0 and found.excess(30) is None
    assert found.excess(180) == 1
    with pytest.raises(ValueError, match="not the corpus"):
        geometry.baseline(space, planted[:500])


def test_the_paper_on_real_text(shared):
    path = shared / "data/corpora/school.txt.xz"
    angles = geometry.angles(ri.build(path, ri.RandomIndexing.paper()))
    assert 88 < angles.median < 91 and 5000 < angles.global_dimension < 12000 and angles.dimension(30, 60) < 10
    assert geometry.baseline(ri.build(path), path).excess(80) >= 20


def test_a_notebook_shows_a_surveys_baseline_and_notes(planted):
    page = geometry.survey(ri.build(planted, ri.SVD(dim=10)), planted, sample=50)._repr_html_()
    assert "<th>shuffled</th>" in page and "random sample of 50" in page
