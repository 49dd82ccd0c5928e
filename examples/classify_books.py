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


def main(corpus, sources):
    with xopen(corpus, encoding="utf-8") as file:
        lines = list(file)
    with open(sources, encoding="utf-8", newline="") as file:
        books = list(csv.reader(file, delimiter="\t"))[1:]
    passages = [(line, title) for first, last, title, *_ in books for line in lines[int(first) - 1 : int(last)]]
    texts, titles = np.array(passages, object)[np.random.default_rng(0).permutation(len(passages))].T
    test, rest = slice(0, len(texts) // 5), slice(len(texts) // 5, None)
    space = ri.build(texts[rest], ri.SVD(dim=min(300, len(texts) // 50)))  # needs no labels

    print(f"{len(books)} books. Accuracy by the number of labelled passages:")
    for labelled in (200, 2000):
        for name, features in [
            ("tf-idf", TfidfVectorizer(sublinear_tf=True)),
            ("ri", ri.Vectorizer(space=space)),
        ]:
            model = make_pipeline(features, LinearSVC()).fit(texts[rest][:labelled], titles[rest][:labelled])
            print(f"{labelled:6} {name:7} {model.score(texts[test], titles[test]):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
