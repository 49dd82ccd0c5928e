"""Targets for word2vec and GloVe."""

import ri
from bench import peers
from bench.measure import Result, timed
from ri import _native


def _beside_gensim(inputs, path, method, label, target=None):
    theirs, vectors = peers.word2vec(inputs.tokenized(path), method.name == "skipgram", method.dim)
    (ours, space), peer = timed(ri.build, path, method), peers.as_space(vectors)
    yield Result(f"{label}, against gensim", ours, theirs, ">=", target)
    yield Result("The same, similarity score", inputs.score(space), inputs.score(peer), ">=", -0.01, "score")
    accuracy = (ri.evaluate(each, inputs.questions).score for each in (space, peer))
    yield Result("The same, analogies", *accuracy, ">=", -0.02, "score")


def word2vec(inputs):
    yield from _beside_gensim(inputs, inputs.school, ri.SkipGram(), "Skip-gram", 12)
    yield from _beside_gensim(inputs, inputs.school, ri.CBOW(), "CBOW", 5)
    if "avx2" in _native.variants():
        before = _native.variant
        _native.use("avx2")
        yield from _beside_gensim(inputs, inputs.school, ri.SkipGram(), "Skip-gram with AVX2")
        _native.use(before)


def glove(inputs):
    theirs, (ours, space) = (
        peers.word2vec(inputs.tokenized(inputs.school), True, 100)[0],
        timed(ri.build, inputs.school, ri.GloVe()),
    )
    yield Result("GloVe, against gensim's skip-gram", ours, theirs, ">=", 4)
    yield Result("The same, score against Stanford GloVe's 0.388", inputs.score(space), 0.388, ">=", 0, "score")


def word2vec_wide(inputs):
    return _beside_gensim(inputs, inputs.school, ri.SkipGram(dim=300), "Skip-gram in 300 dimensions")


def word2vec_general(inputs):
    return _beside_gensim(inputs, inputs.general, ri.SkipGram(), "Skip-gram on general.txt")


GROUPS = [word2vec, glove, word2vec_wide, word2vec_general]
