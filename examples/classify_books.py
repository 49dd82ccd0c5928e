"""Tell which book a passage is from, with ri.Vectorizer beside tf-idf.

    python examples/classify_books.py CORPUS SOURCES.tsv

The corpus has a passage on each line. SOURCES.tsv has a header, and then each book's first line,
last line and title.
"""

import csv
import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from xopen import xopen

import ri

LABELLED_PASSAGES = (200, 2000)
LARGEST_DIM = 300
PASSAGES_PER_DIM = 50  # a small corpus gets fewer dimensions


def read_books(sources_path):
    """Each book's first line, last line and title. Lines count from 1."""
    with open(sources_path, encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file, delimiter="\t")
    return [(int(first), int(last), title) for first, last, title, *_ in rows]


def shuffled_passages(corpus_path, books):
    """The passages in random order, and the title of each one's book."""
    with xopen(corpus_path, encoding="utf-8") as file:
        lines = list(file)
    texts = []
    titles = []
    for first, last, title in books:
        for line in lines[first - 1 : last]:
            texts.append(line)
            titles.append(title)
    order = np.random.default_rng(0).permutation(len(texts))
    return np.array(texts, object)[order], np.array(titles, object)[order]


def main(corpus_path, sources_path):
    books = read_books(sources_path)
    texts, titles = shuffled_passages(corpus_path, books)
    test_size = len(texts) // 5
    test_texts, train_texts = np.split(texts, [test_size])
    test_titles, train_titles = np.split(titles, [test_size])

    # The space needs no labels, so it learns from every training passage.
    dim = min(LARGEST_DIM, len(texts) // PASSAGES_PER_DIM)
    space = ri.build(train_texts, ri.SVD(dim=dim))

    print(f"{len(books)} books. Accuracy by the number of labelled passages:")
    for labelled in LABELLED_PASSAGES:
        vectorizers = {"tf-idf": TfidfVectorizer(sublinear_tf=True), "ri": ri.Vectorizer(space=space)}
        for name, vectorizer in vectorizers.items():
            classifier = make_pipeline(vectorizer, LinearSVC())
            classifier.fit(train_texts[:labelled], train_titles[:labelled])
            accuracy = classifier.score(test_texts, test_titles)
            print(f"{labelled:6} {name:7} {accuracy:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
