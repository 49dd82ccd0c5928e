"""Targets for vector files and for embedding texts."""

from pathlib import Path

import ri
from bench import peers
from bench.measure import Result, best


def files(inputs):
    vectors = peers.keyed_vectors(inputs.dense.words, inputs.matrix)
    text, binary = str(inputs.folder / "vectors.vec"), str(inputs.folder / "vectors.bin")
    times = best(ri.export, inputs.dense, text), best(vectors.save_word2vec_format, text)
    yield Result("Saving text vectors, against gensim", *times, ">=", 3)
    yield Result("Loading them", best(ri.load, text), best(vectors.load_word2vec_format, text), ">=", 3)
    vectors.save_word2vec_format(binary, binary=True)
    times = best(ri.load, binary), best(vectors.load_word2vec_format, binary, binary=True)
    yield Result("Loading binary vectors", *times, ">=", 3)


def embed(inputs):
    texts, build = Path(inputs.school).read_text("utf-8").split("\n"), best(ri.build, inputs.school)
    for name, method in [("300 dense", ri.SVD()), ("32,768 factored", ri.RandomIndexing())]:
        seconds = best(ri.build(inputs.school, method).embed, texts)
        yield Result(f"Embedding every line in {name} dimensions, against a default build", seconds, build, "<=", 2)


GROUPS = [files, embed]
