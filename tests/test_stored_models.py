"""Models that format version 1 wrote. Every later version must give the same answers: never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest

import ri

MODELS = Path(__file__).with_name("models")
ANSWERS = json.loads((MODELS / "answers.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_gives_its_answers(name):
    space, expected = ri.load(MODELS / name), ANSWERS[name]
    word = expected["word"]
    assert space.words == expected["words"]
    assert expected["method"].items() <= json.loads(json.dumps(space.method.settings() if space.method else {})).items()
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
