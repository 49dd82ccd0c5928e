"""The target for the explorer."""

import numpy as np

import ri
from bench.measure import Result, best, timed


def explorer(inputs):
    from fastapi.testclient import TestClient

    from ri.explorer import create_app

    space = ri.build(inputs.school)
    with TestClient(create_app({"school": space}), base_url="http://127.0.0.1") as client:

        def page(row):
            for name in ("models", "word", "neighbors", "chance", "filaments", "contexts"):
                client.get(f"/api/{name}", params={"word": space.words[row], "chance": False}).raise_for_status()

        rows = space._storage.nonzero()
        first = timed(client.get, "/api/chance", params={"word": space.words[rows[0]]})[0]
        times = [timed(page, row)[0] for row in rows[np.geomspace(1, len(rows) - 1, 20).astype(int)]]
    yield Result("All requests of a word's page in turn, slowest of 20, against 100 ms", max(times), 0.1, "<=", 1)
    yield Result("A model's first chance level, against a build", first, best(ri.build, inputs.school), "<=")


GROUPS = [explorer]
