"""word2vec and GloVe, from text to a space. Each side is run once."""

import ri
from bench import peers
from bench.processors import instruction_set
from bench.targets import lead, speedup
from bench.timing import timed
from ri import _native

STANFORD_GLOVE_SCORE = 0.388  # the similarity score of Stanford's program on school.txt


def beside_gensim(inputs, corpus, method, title, at_least=None):
    skipgram = isinstance(method, ri.SkipGram)
    gensim = peers.gensim_word2vec(inputs.tokenized(corpus), skipgram=skipgram, dim=method.dim)
    seconds, space = timed(ri.build, corpus, method)
    yield speedup(f"{title}, against gensim", seconds, gensim.seconds, at_least=at_least)

    similarity_scores = inputs.similarity_score(space), inputs.similarity_score(gensim.space)
    yield lead("The same, similarity score", *similarity_scores, at_least=-0.01)
    analogy_scores = inputs.analogy_score(space), inputs.analogy_score(gensim.space)
    yield lead("The same, analogies", *analogy_scores, at_least=-0.02)


def word2vec(inputs):
    yield from beside_gensim(inputs, inputs.school, ri.SkipGram(), "Skip-gram", at_least=12)
    yield from beside_gensim(inputs, inputs.school, ri.CBOW(), "CBOW", at_least=5)
    if _native.variant == "avx512":
        with instruction_set("avx2"):
            yield from beside_gensim(inputs, inputs.school, ri.SkipGram(), "Skip-gram with AVX2")


def glove(inputs):
    gensim = peers.gensim_skipgram(inputs, inputs.school)
    seconds, space = timed(ri.build, inputs.school, ri.GloVe())
    yield speedup("GloVe, against gensim's skip-gram", seconds, gensim.seconds, at_least=4)
    score = inputs.similarity_score(space)
    yield lead("The same, similarity score against Stanford GloVe's", score, STANFORD_GLOVE_SCORE, at_least=0)


def word2vec_wide(inputs):
    yield from beside_gensim(inputs, inputs.school, ri.SkipGram(dim=300), "Skip-gram in 300 dimensions")


def word2vec_general(inputs):
    yield from beside_gensim(inputs, inputs.general, ri.SkipGram(), "Skip-gram on general.txt")


GROUPS = [word2vec, glove, word2vec_wide, word2vec_general]
