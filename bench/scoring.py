"""Targets for the quality of the count models, and for the speed of SVD and evaluation."""

import numpy as np

import ri
from bench import peers
from bench.measure import Result, best, timed
from ri._support.work import Work
from ri.counts.scheme import CONTEXTS, WEIGHTINGS


def _quality(inputs, name):
    path = getattr(inputs, name)
    gensim = inputs.score(peers.as_space(peers.word2vec(inputs.tokenized(path), True, 100)[1]))
    for method, target in [(ri.RandomIndexing(), 0.02), (ri.SVD(), 0.04)]:
        title = f"Score of {type(method).__name__} on {name}.txt, against gensim's skip-gram"
        yield Result(title, inputs.score(ri.build(path, method)), gensim, ">=", target, "score")


def quality(inputs):
    return _quality(inputs, "school")


def quality_general(inputs):
    return _quality(inputs, "general")


def svd(inputs):
    from sklearn.utils.extmath import randomized_svd

    space = ri.build(inputs.school, ri.SVD())
    seconds, (u, s, _) = timed(randomized_svd, space.to_sparse()[0], 300, n_iter=4, random_state=0)
    ours = best(space.method.reduce, space.profile, Work.of())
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
