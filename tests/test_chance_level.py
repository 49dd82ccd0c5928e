"""The chance level, against text in which nothing is there."""

from itertools import chain, islice

import numpy as np
import pytest
from helpers import random_documents, topic_of, treebank

import ri
from ri.geometry import chance_level

PROMISED_SHARE = 0.1  # of the words of shuffled text, at most, have a neighbour above their level


def has_neighbor_above_chance(space):
    """For each word whose vector is not zero."""
    rows = space._storage.nonzero()
    levels = np.array([chance_level(space, row) for row in rows.tolist()])
    _, cosines = space.neighbor_graph(1)
    return cosines[rows, 0] > levels


@pytest.mark.parametrize(
    "method",
    [
        pytest.param(ri.RandomIndexing(), id="default"),
        pytest.param(ri.RandomIndexing.paper(stop_contexts=10), id="paper"),
        pytest.param(ri.SVD(dim=50), id="svd"),
        pytest.param(ri.Counts(context="documents"), id="documents"),
        pytest.param(ri.Counts(context="arcs"), id="arcs"),
        pytest.param(ri.GloVe(dim=20, epochs=5), id="glove"),
    ],
)
def test_few_words_of_shuffled_text_have_a_neighbour_above_it(method, tmp_path):
    source = random_documents(np.random.default_rng(0), 600, 2000, 150)
    if getattr(method, "context", None) == "arcs":
        source = treebank(tmp_path / "a.conllu", source)
    space = ri.build(ri.Corpus(source).shuffled(1), method)
    assert 0 < has_neighbor_above_chance(space).mean() <= PROMISED_SHARE


@pytest.mark.parametrize("lengths", [[2], [4], [1, 1, 1, 30], [3, 5, 12]])
def test_it_holds_for_short_documents(lengths):
    rng = np.random.default_rng(0)
    words = chain.from_iterable(random_documents(rng, 800, 3000, 150))
    document_count = int(50_000 / np.mean(lengths))
    text = [list(islice(words, length)) for length in rng.choice(lengths, document_count)]
    assert has_neighbor_above_chance(ri.build(text)).mean() <= PROMISED_SHARE


def test_it_holds_at_every_frequency_of_real_words(shared):
    corpus = ri.Corpus(shared / "data/corpora/sotu.csv.xz", column="text")
    shuffled = ri.build(corpus.shuffled(1))
    is_above = has_neighbor_above_chance(shuffled)
    for low, high in [(5, 10), (10, 100), (100, 10**9)]:
        in_band = (low <= shuffled.frequency) & (shuffled.frequency < high)
        assert is_above[in_band].mean() <= PROMISED_SHARE

    real = ri.build(corpus)
    rarest_word = real.words[-1]
    assert chance_level(real, rarest_word) > chance_level(real, "freedom")
    assert real.similarity("freedom", "liberty") > chance_level(real, "freedom")


def test_a_planted_topic_is_above_it_and_the_others_are_below(space):
    level = chance_level(space, "sea1")
    above = {neighbor.word for neighbor in space.neighbors("sea1", 70) if neighbor.cosine > level}
    assert {topic_of(word) for word in above} == {"sea"}
    assert len(above) == 11


def test_imported_vectors_are_set_against_random_directions():
    vectors = np.random.default_rng(0).normal(size=(1000, 50))
    space = ri.Space.from_vectors(map(str, range(1000)), vectors)
    assert 0 < has_neighbor_above_chance(space).mean() <= PROMISED_SHARE
