"""Models that each format version wrote. Every later version must give the same answers: never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same, treebank

import ri

MODELS = Path(__file__).with_name("models")
ANSWERS = json.loads((MODELS / "answers.json").read_text("utf-8"))
ANSWERS |= json.loads((MODELS / "answers-v2.json").read_text("utf-8"))
UPDATED = json.loads((MODELS / "answers-after-update.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_gives_its_answers(name):
    space, expected = ri.load(MODELS / name), ANSWERS[name]
    word = expected["word"]
    assert space.words == expected["words"]
    settings = json.loads(json.dumps(space.method.settings() if space.method else {}))
    assert all(settings[name] == value for name, value in expected["method"].items() if value is not None)
    np.testing.assert_allclose(space.cosines(word), expected["cosines"], atol=1e-5)
    np.testing.assert_allclose(space[word][:20], expected["vector"], rtol=1e-5, atol=1e-6)
    if "contexts" in expected:
        found = space.contexts(word, 3)
        assert [context.context for context in found] == [context[0] for context in expected["contexts"]]
        np.testing.assert_allclose([c[1:] for c in found], [c[1:] for c in expected["contexts"]], rtol=1e-5)
        np.testing.assert_allclose(ri.merge([space]).cosines(word), expected["cosines"], atol=1e-3)


@pytest.mark.parametrize("name", ["v1-ri.ri", "v1-documents.ri"])
def test_a_stored_model_still_knows_its_documents(name):
    space = ri.load(MODELS / name)
    assert ri.forget(space, ["море sailing sailor the"]).count("море") == space.count("море") - 1


@pytest.mark.parametrize("name", UPDATED)
def test_a_stored_model_updates_as_it_did_even_when_saved_again(name, tmp_path):
    expected = UPDATED[name]
    more = treebank(tmp_path / "a.conllu", [["sailor", "sailing", "sailors", "the", "dog", "dogs", "law2"]] * 6)
    ri.save(ri.load(MODELS / name), tmp_path / "again.ri")
    for path in (MODELS / name, tmp_path / "again.ri"):
        space = ri.update(ri.load(path), more)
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
