"""The chance level, against text in which nothing is there."""

import numpy as np
import pytest
from helpers import random_documents, topic_of, treebank

import ri
from ri.geometry import chance_level


def above_chance(space):
    rows = space._storage.nonzero()
    levels = np.array([chance_level(space, row) for row in rows.tolist()])
    return space.neighbor_graph(1)[1][rows, 0] > levels


@pytest.mark.parametrize(
    "method",
    [
        ri.RandomIndexing(),
        ri.RandomIndexing.paper(stop_contexts=10),
        ri.SVD(dim=50),
        ri.Counts(context="documents"),
        ri.Counts(context="arcs"),
        ri.GloVe(dim=20, epochs=5),
    ],
    ids=["default", "paper", "svd", "documents", "arcs", "glove"],
)
def test_few_words_of_shuffled_text_have_a_neighbour_above_it(method, tmp_path):
    text = random_documents(np.random.default_rng(0), 600, 2000, 150)
    corpus = ri.Corpus(treebank(tmp_path / "a.conllu", text) if getattr(method, "context", "") == "arcs" else text)
    assert 0 < above_chance(ri.build(corpus.shuffled(1), method)).mean() <= 0.1


@pytest.mark.parametrize("lengths", [[2], [4], [1, 1, 1, 30], [3, 5, 12]])
def test_it_holds_for_short_documents(lengths):
    rng = np.random.default_rng(0)
    words = iter([word for document in random_documents(rng, 800, 3000, 150) for word in document])
    text = [[next(words) for _ in range(length)] for length in rng.choice(lengths, int(50_000 / np.mean(lengths)))]
    assert above_chance(ri.build(text)).mean() <= 0.1


def test_it_holds_at_every_frequency_of_real_words(shared):
    corpus = ri.Corpus(shared / "data/corpora/sotu.csv.xz", column="text")
    shuffled = ri.build(corpus.shuffled(1))
    above = above_chance(shuffled)
    for low, high in [(5, 10), (10, 100), (100, 10**9)]:
        assert above[(low <= shuffled.frequency) & (shuffled.frequency < high)].mean() <= 0.1
    real = ri.build(corpus)
    assert chance_level(real, real.words[-1]) > chance_level(real, "freedom")
    assert real.similarity("freedom", "liberty") > chance_level(real, "freedom")


def test_a_planted_topic_is_above_it_and_the_others_are_below(space):
    level = chance_level(space, "sea1")
    above = {found.word for found in space.neighbors("sea1", 70) if found.cosine > level}
    assert {*map(topic_of, above)} == {"sea"} and len(above) == 11


def test_imported_vectors_are_set_against_random_directions():
    vectors = np.random.default_rng(0).normal(size=(1000, 50))
    assert 0 < above_chance(ri.Space.from_vectors(map(str, range(1000)), vectors)).mean() <= 0.1
