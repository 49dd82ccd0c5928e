"""Targets for queries."""

import ri
from bench import peers
from bench.measure import Result, best, command


def query(inputs):
    for name, space, target in [("10,000", inputs.paper, 10), ("100", inputs.dense, 1)]:
        vectors, word = peers.keyed_vectors(space.words, space.vectors()), space.words[len(space) // 50]
        times = best(space.neighbors, word), best(vectors.most_similar, word)
        yield Result(f"One query in {name} dimensions, against gensim", *times, ">=", target)
    space, model = ri.build(inputs.school), inputs.folder / "school.ri"
    ri.save(space, model)
    numpy, word = command("-c", "import numpy"), space.words[len(space) // 2]
    yield Result(
        "`ri neighbors`, against importing NumPy", command("-m", "ri", "neighbors", model, word), numpy, "<=", 3
    )
    yield Result("`import ri` and `ri.build`, against the same", command("-c", "import ri; ri.build"), numpy, "<=", 1.5)


def graph(inputs):
    theirs = best(peers.numpy_neighbors, peers.unit_rows(inputs.paper.vectors()))
    yield Result("Neighbour graph, paper preset, against NumPy", best(inputs.paper.neighbor_graph), theirs, ">=", 10)
    theirs = min(best(peer, inputs.matrix) for peer in (peers.faiss_neighbors, peers.sklearn_neighbors))
    name = "Neighbour graph, dense, against the faster of faiss and scikit-learn"
    yield Result(name, best(inputs.dense.neighbor_graph), theirs, ">=", 5)


GROUPS = [query, graph]
