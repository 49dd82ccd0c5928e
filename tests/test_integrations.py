import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, assert_same, random_documents, topic_of
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import ri
from ri.space.dense import DenseStorage


def label(document):
    return next((topic_of(word) for word in document if word[-1].isdigit()), "sea")


@pytest.mark.parametrize("method", [ri.RandomIndexing(dim=999), ri.Counts(), ri.SVD(dim=9)], ids=lambda m: m.name)
def test_embed_is_the_weighted_mean_of_unit_vectors(simd, planted, method):
    space, documents = ri.build(planted, method), [[], *planted[:150], ["unknown"], []]
    weights = 1e-3 / (1e-3 + space.frequency / space.frequency.sum())
    units = {w: a * space[w] / np.linalg.norm(space[w]) for w, a in zip(space, weights, strict=True) if space[w].any()}
    expected = [np.mean([units[w] for w in d if w in units] or [np.zeros(space.dim)], axis=0) for d in documents]
    for texts in (documents, ("\n".join(d).upper() for d in documents)):
        np.testing.assert_allclose(space.embed(texts), expected, atol=1e-7)
    assert space.embed([]).shape == (0, space.dim)


@pytest.mark.parametrize("method", [ri.RandomIndexing(dim=10_013, back_off=0), ri.Counts()])
def test_many_texts_embed_as_few_do(simd, method):
    """Many are summed by columns, and few by rows."""
    documents = random_documents(np.random.default_rng(0), 1500, 2000, 200)
    space = ri.build(documents, method)
    assert not isinstance(space._storage, DenseStorage)
    whole = space.embed(documents, threads=3)
    np.testing.assert_allclose(whole[-3:], space.embed(documents[-3:]), atol=1e-7)
    assert np.array_equal(whole, space.embed(documents, threads=1))


@pytest.mark.parametrize("length", [1e-20, 1, 1e20])
def test_embed_does_not_depend_on_the_lengths_of_vectors(length):
    space = ri.Space.from_vectors(["a", "b"], [[length, 0], [0, 1]])
    np.testing.assert_allclose(space.embed(["a b"], weighting="none"), [[0.5, 0.5]], rtol=1e-6)


def test_embed_needs_a_tokenizer_function_again(planted):
    space = ri.build(ri.Corpus(map("|".join, planted), tokenizer=lambda text: text.split("|")))
    with pytest.raises(ValueError, match="pass it again"):
        space.embed(["sea1|sea2"])
    assert space.embed(["SEA1|sea2", ""], tokenizer=lambda text: text.split("|")).any(axis=1).tolist() == [True, False]


def test_the_vectorizer_in_a_parallel_grid_search(planted, model):
    texts, labels = list(map(" ".join, planted[:400])), list(map(label, planted[:400]))
    grid = [{"vectorizer__method": [ri.SVD(dim=1), ri.SVD(dim=10)]}, {"vectorizer__space": [ri.load(model)]}]
    search = GridSearchCV(
        make_pipeline(ri.Vectorizer(), LogisticRegression()), grid, cv=2, n_jobs=2, error_score="raise"
    )
    scores = search.fit(texts, labels).cv_results_["mean_test_score"]
    assert scores[0] < 0.5 and min(scores[1:]) > 0.98
    assert ri.Vectorizer(ri.SVD(dim=5)).fit_transform(iter(texts)).shape == (400, 5)


def test_the_example_runs(planted, tmp_path):
    documents = sorted(planted, key=label)
    labels = list(map(label, documents))
    (tmp_path / "a.txt").write_text("\n".join(map(" ".join, documents)))
    books = [f"{labels.index(t) + 1}\t{labels.index(t) + labels.count(t)}\t{t}\n" for t in set(labels)]
    (tmp_path / "a.tsv").write_text("first\tlast\ttitle\n" + "".join(books))
    command = [sys.executable, ROOT / "examples/classify_books.py", tmp_path / "a.txt", tmp_path / "a.tsv"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(lines) == 5 and all(float(line.split()[-1]) > 0.9 for line in lines[1:])


def test_to_gensim_and_back(space):
    pytest.importorskip("gensim", reason="needs the bench extra")
    vectors = ri.to_gensim(space)
    assert vectors.most_similar("sea1")[0][0] == space.neighbors("sea1")[0].word
    assert vectors.get_vecattr("the", "count") == space.count("the")
    assert_same(ri.from_gensim(vectors), space)


def test_gensim_vectors_that_were_added_to(space):
    pytest.importorskip("gensim", reason="needs the bench extra")
    vectors = ri.to_gensim(space.reduced(3))
    vectors.add_vectors(["new"], [[1, 2, 3]])
    larger = ri.from_gensim(vectors)
    assert larger.words == [*space.words, "new"] and larger["new"].tolist() == [1, 2, 3]
