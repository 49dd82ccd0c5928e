"""The scores of the default count models."""

from typing import NamedTuple

import ri
from bench import peers
from bench.targets import lead


class Default(NamedTuple):
    method: object
    with_back_off: object  # the best method that uses spelling, which the default has to beat without it
    least_list_score: float  # on school.txt
    least_similarity: float


DEFAULTS = [
    Default(ri.RandomIndexing(), ri.RandomIndexing(window=5, back_off=0.8, dim=10_000), 0.18, 0.52),
    Default(ri.SVD(), ri.SVD(window=5, back_off=0.8), 0.17, 0.555),
]


def scores_on(inputs, corpus_name):
    corpus = getattr(inputs, corpus_name)
    gensim = peers.gensim_skipgram(inputs, corpus).space
    gensim_lists = inputs.list_scores(gensim).score
    gensim_similarity = inputs.similarity_score(gensim)
    for default in DEFAULTS:
        title = f"{type(default.method).__name__} on {corpus_name}"
        space = ri.build(corpus, default.method)
        lists = inputs.list_scores(space)
        similarity = inputs.similarity_score(space)
        back_off_lists = inputs.list_scores(ri.build(corpus, default.with_back_off)).score

        yield lead(f"{title}, list score against gensim's skip-gram", lists.score, gensim_lists, at_least=0)
        yield lead(f"{title}, list score against window=5 with back-off", lists.score, back_off_lists, at_least=0)
        yield lead(f"{title}, similarity score against gensim's", similarity, gensim_similarity, at_least=0)
        if corpus_name == "school":
            yield lead(f"{title}, list score against its floor", lists.score, default.least_list_score, at_least=0)
            yield lead(f"{title}, similarity score against its floor", similarity, default.least_similarity, at_least=0)
            yield lead(f"{title}, look-alikes against 1", lists.look_alikes, 1, at_most=0)


def quality(inputs):
    yield from scores_on(inputs, "school")
    yield from scores_on(inputs, "sotu")


def quality_general(inputs):
    yield from scores_on(inputs, "general")


GROUPS = [quality, quality_general]
