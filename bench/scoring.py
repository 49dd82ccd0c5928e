"""Targets for the quality of the count models, and for the speed of SVD and evaluation."""

import numpy as np

import ri
from bench import peers
from bench.measure import Result, best, timed
from ri.counts.options import CONTEXTS, WEIGHTINGS

# The least list score and similarity score on school.txt, and the default of format 1 that each method replaced.
DEFAULTS = [
    (ri.RandomIndexing(), 0.18, 0.52, ri.RandomIndexing(window=5, back_off=0.8, dim=10_000)),
    (ri.SVD(), 0.17, 0.555, ri.SVD(window=5, back_off=0.8)),
]


def _quality(inputs, name):
    path = getattr(inputs, name)
    gensim = peers.as_space(peers.word2vec(inputs.tokenized(path), True, 100)[1])
    for method, least_list, least_similarity, with_back_off in DEFAULTS:
        space, title = ri.build(path, method), f"{type(method).__name__} on {name}"
        lists, similarity = inputs.lists(space), inputs.score(space)
        others = {"gensim's skip-gram": gensim, "window=5 with back-off": ri.build(path, with_back_off)}
        for other, theirs in others.items():
            yield Result(
                f"{title}, list score against {other}", lists.score, inputs.lists(theirs).score, ">=", 0, "score"
            )
        yield Result(f"{title}, similarity score against gensim's", similarity, inputs.score(gensim), ">=", 0, "score")
        if name == "school":
            yield Result(f"{title}, list score against {least_list}", lists.score, least_list, ">=", 0, "score")
            yield Result(
                f"{title}, similarity against {least_similarity}", similarity, least_similarity, ">=", 0, "score"
            )
            yield Result(f"{title}, look-alikes against 1", lists.look_alikes, 1, "<=", 0, "score")


def quality(inputs):
    yield from _quality(inputs, "school")
    yield from _quality(inputs, "sotu")


def quality_general(inputs):
    return _quality(inputs, "general")


def svd(inputs):
    from sklearn.utils.extmath import randomized_svd

    space = ri.build(inputs.school, ri.SVD())
    seconds, (u, s, _) = timed(randomized_svd, space.to_sparse()[0], 300, n_iter=4, random_state=0)
    ours = best(ri.rebuild, space, space.method)
    yield Result("Weighting and rank-300 SVD, against scikit-learn's SVD alone", ours, seconds, ">=", 5)
    theirs = inputs.score(ri.Space.from_vectors(space.words, u * s**0.25))
    yield Result("The same, score", inputs.score(space), theirs, ">=", -0.003, "score")


def analogies(inputs):
    space = ri.build(inputs.school, ri.SVD(dim=100))
    vectors = peers.keyed_vectors(space.words, np.asarray(space))
    times = (best(ri.evaluate, space, inputs.questions), best(vectors.evaluate_word_analogies, inputs.questions))
    yield Result("Google analogies, against gensim", *times, ">=", 10)


def options(inputs):
    default = best(ri.build, inputs.school)
    choices = [{"context": name} for name in CONTEXTS[1:-1]] + [{"weighting": name} for name in WEIGHTINGS]
    times = {str(*choice.values()): best(ri.build, inputs.school, ri.RandomIndexing(**choice)) for choice in choices}
    slowest = max(times, key=times.get)
    yield Result(f"The slowest context or weighting ({slowest}), against the default", times[slowest], default, "<=", 3)
    tokens = [word for document in ri.Corpus(inputs.school).tokens() for word in document][:3_000_000]
    lines = (
        f"{i % 20 + 1}\t{w}\t_\tX\t_\t_\t{i % 20}\tr{i % 7}\t_\t_\n" + "\n" * (i % 20 == 19)
        for i, w in enumerate(tokens)
    )
    path = inputs.write("parsed.conllu", "".join(lines).encode())
    times = best(ri.build, path, ri.RandomIndexing(context="arcs")), best(ri.build, path)
    yield Result("Arcs, against the default on the same treebank", *times, "<=", 3)


GROUPS = [quality, quality_general, svd, analogies, options]
