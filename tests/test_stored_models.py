"""Models that each format version wrote. Every later version must give the same answers: never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same, treebank

import ri

MODELS = Path(__file__).with_name("models")


def read_answers(name):
    """What some of the models answered when they were written, by their file names."""
    return json.loads((MODELS / name).read_text("utf-8"))


ANSWERS = read_answers("answers.json") | read_answers("answers-v2.json")
ANSWERS_AFTER_UPDATE = read_answers("answers-after-update.json")


def settings_as_in_json(space):
    """The options of a space's method, with lists in place of tuples."""
    if space.method is None:
        return {}
    return json.loads(json.dumps(space.method.settings()))


def assert_same_contexts(found, expected):
    """Each row is a context's name, its weight and its count."""
    assert [name for name, *_ in found] == [name for name, *_ in expected]
    np.testing.assert_allclose([numbers for _, *numbers in found], [numbers for _, *numbers in expected], rtol=1e-5)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_gives_its_answers(name):
    space = ri.load(MODELS / name)
    expected = ANSWERS[name]
    assert space.words == expected["words"]

    settings = settings_as_in_json(space)
    for option, value in expected["method"].items():
        if value is not None:
            assert settings[option] == value

    word = expected["word"]
    np.testing.assert_allclose(space.cosines(word), expected["cosines"], atol=1e-5)
    np.testing.assert_allclose(space[word][:20], expected["vector"], rtol=1e-5, atol=1e-6)
    if "contexts" in expected:
        assert_same_contexts(space.contexts(word, 3), expected["contexts"])
        weighed_again = ri.merge([space])
        np.testing.assert_allclose(weighed_again.cosines(word), expected["cosines"], atol=1e-3)


@pytest.mark.parametrize("name", ["v1-ri.ri", "v1-documents.ri"])
def test_a_stored_model_still_knows_its_documents(name):
    space = ri.load(MODELS / name)
    smaller = ri.forget(space, ["море sailing sailor the"])
    assert smaller.count("море") == space.count("море") - 1


@pytest.mark.parametrize("name", ANSWERS_AFTER_UPDATE)
def test_a_stored_model_updates_as_it_did_even_when_saved_again(name, tmp_path):
    expected = ANSWERS_AFTER_UPDATE[name]
    more_text = treebank(tmp_path / "a.conllu", [["sailor", "sailing", "sailors", "the", "dog", "dogs", "law2"]] * 6)
    ri.save(ri.load(MODELS / name), tmp_path / "again.ri")
    for path in (MODELS / name, tmp_path / "again.ri"):
        space = ri.update(ri.load(path), more_text)
        assert space.words == expected["words"]
        np.testing.assert_allclose(space.cosines(expected["word"]), expected["cosines"], atol=1e-3)


def test_the_back_off_of_format_1_is_shown_and_a_rebuild_drops_it(run, tmp_path):
    old = ri.load(MODELS / "v1-ri.ri")
    assert "back_off=0.8" in run("info", MODELS / "v1-ri.ri").stdout
    assert old.explain("sailing", "sailings").back_off > 0.001
    run("rebuild", MODELS / "v1-ri.ri", "-o", tmp_path / "a.ri")
    new = ri.load(tmp_path / "a.ri")
    assert new.explain("sailing", "sailings").back_off == pytest.approx(0, abs=1e-9)
    assert_same(new, ri.rebuild(old, ri.RandomIndexing(window=5, dim=10_000)))
