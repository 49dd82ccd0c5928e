"""Spaces in scikit-learn's pipelines, and to and from gensim."""

import subprocess
import sys

import pytest
from helpers import ROOT, assert_same, topic_of
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import ri


def topic_of_document(document):
    """The topic of a planted document. One with only function words is given any."""
    for word in document:
        if word[-1].isdigit():
            return topic_of(word)
    return "sea"


def test_the_vectorizer_in_a_parallel_grid_search(planted, model):
    documents = planted[:400]
    texts = [" ".join(document) for document in documents]
    topics = [topic_of_document(document) for document in documents]
    pipeline = make_pipeline(ri.Vectorizer(), LogisticRegression())
    grid = [{"vectorizer__method": [ri.SVD(dim=1), ri.SVD(dim=10)]}, {"vectorizer__space": [ri.load(model)]}]
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(texts, topics)

    with_one_dim, with_ten_dims, with_saved_model = search.cv_results_["mean_test_score"]
    assert with_one_dim < 0.5
    assert with_ten_dims > 0.98
    assert with_saved_model > 0.98


def test_the_vectorizer_takes_an_iterator(planted):
    texts = (" ".join(document) for document in planted[:400])
    assert ri.Vectorizer(ri.SVD(dim=5)).fit_transform(texts).shape == (400, 5)


def test_the_vectorizer_keeps_a_pandas_index(space):
    pandas = pytest.importorskip("pandas", reason="needs the test extra")
    dim = 8
    texts = ["", "sea1 sea2", "...", "", "law1", ""]
    frame = pandas.DataFrame({"text": texts, "year": range(6)}, index=[9, 7, 5, 3, 2, 1])
    steps = [("words", ri.Vectorizer(space=space.reduced(dim)), "text"), ("year", "passthrough", ["year"])]
    result = ColumnTransformer(steps).set_output(transform="pandas").fit_transform(frame)
    assert result.index.equals(frame.index)
    assert result.loc[7].iloc[:dim].any()
    assert not result.loc[9].any()


def test_the_example_of_classifying_books_runs(planted, tmp_path):
    """Each topic is a book: a range of lines in one file."""
    documents = sorted(planted, key=topic_of_document)
    text_path = tmp_path / "a.txt"
    text_path.write_text("\n".join(map(" ".join, documents)))

    topics = [topic_of_document(document) for document in documents]
    books = ["first\tlast\ttitle\n"]
    for topic in set(topics):
        lines_before = topics.index(topic)
        books.append(f"{lines_before + 1}\t{lines_before + topics.count(topic)}\t{topic}\n")
    books_path = tmp_path / "a.tsv"
    books_path.write_text("".join(books))

    command = [sys.executable, ROOT / "examples/classify_books.py", text_path, books_path]
    _header, *rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    scores = [float(row.split()[-1]) for row in rows]
    assert len(scores) == 4
    assert all(score > 0.9 for score in scores)


def test_to_gensim_and_back(space):
    pytest.importorskip("gensim", reason="needs gensim, from bench/install_gensim.sh")
    vectors = ri.to_gensim(space)
    nearest_in_gensim, _ = vectors.most_similar("sea1")[0]
    assert nearest_in_gensim == space.neighbors("sea1")[0].word
    assert vectors.get_vecattr("the", "count") == space.count("the")
    assert_same(ri.from_gensim(vectors), space)


def test_gensim_vectors_that_were_added_to(space):
    pytest.importorskip("gensim", reason="needs gensim, from bench/install_gensim.sh")
    vectors = ri.to_gensim(space.reduced(3))
    vectors.add_vectors(["new"], [[1, 2, 3]])
    larger = ri.from_gensim(vectors)
    assert larger.words == [*space.words, "new"]
    assert larger["new"].tolist() == [1, 2, 3]
