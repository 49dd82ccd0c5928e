"""Searching a space, and starting up to do so."""

from functools import partial

import ri
from bench import peers
from bench.targets import cost, speedup
from bench.timing import best_times, import_numpy, python, ri_command


def query(inputs):
    for space, at_least in [(inputs.paper_space, 10), (inputs.dense_space, 1)]:
        vectors = peers.gensim_vectors(space)
        word = space.words[len(space) // 50]
        times = best_times(partial(space.neighbors, word), partial(vectors.most_similar, word))
        yield speedup(f"One query in {space.dim:,} dimensions, against gensim", *times, at_least=at_least)


def start(inputs):
    space = ri.build(inputs.school)
    word = space.words[len(space) // 2]
    times = best_times(ri_command("neighbors", inputs.saved("school", space), word), import_numpy)
    yield cost("`ri neighbors`, against importing NumPy", *times, at_most=3)

    times = best_times(python("-c", "import ri; ri.build"), import_numpy)
    yield cost("`import ri` and `ri.build`, against the same", *times, at_most=1.5)


def graph(inputs):
    units = peers.unit_vectors(inputs.paper_space)
    times = best_times(inputs.paper_space.neighbor_graph, partial(peers.numpy_neighbors, units))
    yield speedup("Neighbour graph, paper preset, against NumPy", *times, at_least=10)

    ours, *theirs = best_times(
        inputs.dense_space.neighbor_graph,
        partial(peers.faiss_neighbors, inputs.dense_matrix),
        partial(peers.sklearn_neighbors, inputs.dense_matrix),
    )
    yield speedup("Neighbour graph, dense, against the faster of faiss and scikit-learn", ours, min(theirs), at_least=5)


def analogies(inputs):
    space = ri.build(inputs.school, ri.SVD(dim=100))
    vectors = peers.gensim_vectors(space)
    test = inputs.analogy_test
    times = best_times(partial(ri.evaluate, space, test), partial(vectors.evaluate_word_analogies, test))
    yield speedup("Google analogies, against gensim", *times, at_least=10)


GROUPS = [query, start, graph, analogies]
