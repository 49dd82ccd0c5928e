"""Vector files, and the vectors of texts."""

from functools import partial
from pathlib import Path

import ri
from bench import peers
from bench.targets import cost, speedup
from bench.timing import best_times


def vector_files(inputs):
    space = inputs.dense_space
    vectors = peers.gensim_vectors(space)

    text = str(inputs.folder / "vectors.vec")
    times = best_times(partial(ri.export, space, text), partial(vectors.save_word2vec_format, text))
    yield speedup("Saving text vectors, against gensim", *times, at_least=3)
    times = best_times(partial(ri.load, text), partial(vectors.load_word2vec_format, text))
    yield speedup("Loading them", *times, at_least=3)

    binary = str(inputs.folder / "vectors.bin")
    vectors.save_word2vec_format(binary, binary=True)
    times = best_times(partial(ri.load, binary), partial(vectors.load_word2vec_format, binary, binary=True))
    yield speedup("Loading binary vectors", *times, at_least=3)


def embed(inputs):
    texts = Path(inputs.school).read_text("utf-8").split("\n")
    for storage, method in [("dense", ri.SVD()), ("factored", ri.RandomIndexing())]:
        space = ri.build(inputs.school, method)
        times = best_times(partial(space.embed, texts), partial(ri.build, inputs.school))
        name = f"Embedding every line in {method.dim:,} {storage} dimensions, against a default build"
        yield cost(name, *times, at_most=2)


GROUPS = [vector_files, embed]
