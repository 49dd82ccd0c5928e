"""The explorer's answers, without a network or a browser."""

from functools import partial

import numpy as np
from fastapi.testclient import TestClient

import ri
from bench.inputs import words_with_vectors
from bench.targets import cost
from bench.timing import seconds_of

WORD_PAGE_ROUTES = ["models", "word", "neighbors", "chance", "filaments", "contexts"]


def request(client, route, word):
    client.get(f"/api/{route}", params={"word": word, "chance": False}).raise_for_status()


def request_word_page(client, word):
    for route in WORD_PAGE_ROUTES:
        request(client, route, word)


def explorer(inputs):
    space = ri.build(inputs.school)
    words = words_with_vectors(space)
    ranks = np.geomspace(1, len(words) - 1, 20).astype(int)
    with TestClient(ri.explorer.create_app({"school": space}), base_url="http://127.0.0.1") as client:
        first_chance_level = seconds_of(partial(request, client, "chance", words[0]))
        slowest_page = max(seconds_of(partial(request_word_page, client, words[rank])) for rank in ranks)
    yield cost("All requests of a word's page in turn, slowest of 20, against 100 ms", slowest_page, 0.1, at_most=1)
    build = seconds_of(partial(ri.build, inputs.school))
    yield cost("A model's first chance level, against a build", first_chance_level, build)


GROUPS = [explorer]
