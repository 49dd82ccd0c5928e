"""What every method promises."""

import pytest
from helpers import assert_same, topic_of

import ri
from ri.methods.registry import METHODS

SMALL_TEXT_OPTIONS = {"svd": {"dim": 10}, "skipgram": {"sample": 0}, "cbow": {"sample": 0}}
CASES = [method(**SMALL_TEXT_OPTIONS.get(name, {})) for name, method in METHODS.items()]
CASES += [ri.RandomIndexing(dim=64), ri.RandomIndexing.paper(stop_contexts=4)]


@pytest.fixture(scope="module", params=CASES, ids=lambda method: method.name)
def built(request, planted):
    return ri.build(planted, request.param, threads=1)


def test_planted_topics_are_recovered(built):
    for word in built:
        has_topic = word[-1].isdigit()
        if has_topic:
            assert {topic_of(neighbor.word) for neighbor in built.neighbors(word, 5)} == {topic_of(word)}


def test_words_come_by_falling_count(built, planted):
    assert built.words == sorted(built.words, key=lambda word: (-built.count(word), word))
    assert built.count("the") == sum(document.count("the") for document in planted)


def test_a_build_repeats_from_a_file_or_a_generator(built, planted, text_file):
    assert_same(built, ri.build(text_file, built.method, threads=1))
    assert_same(built, ri.build(iter(planted), built.method, threads=1))


def test_a_saved_model_is_whole(built, tmp_path):
    ri.save(built, tmp_path / "a.ri")
    loaded = ri.load(tmp_path / "a.ri")
    assert_same(loaded, built)
    assert loaded.neighbors("sea1") == built.neighbors("sea1")
    assert repr(loaded) == repr(built)
    assert loaded.method == built.method

    ri.save(loaded, tmp_path / "b.ri")
    assert (tmp_path / "a.ri").read_bytes() == (tmp_path / "b.ri").read_bytes()
