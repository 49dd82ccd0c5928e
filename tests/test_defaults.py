"""What the default spaces promise: similarity from use alone, and good lists."""

import numpy as np
import pytest

import ri


@pytest.mark.parametrize(
    ("method", "context", "window"),
    [
        (ri.RandomIndexing(), "mixed", 15),
        (ri.SVD(weighting="count", dim=5, decay="flat"), "mixed", 15),
        (ri.RandomIndexing(context="mixed", window=7), "mixed", 7),
        (ri.RandomIndexing(window=15), "window", 15),
        (ri.SVD(context="window"), "window", 5),
        (ri.SVD(context="direction"), "direction", 5),
        (ri.RandomIndexing.paper(), "window", 2),
        (ri.Counts(), "window", 5),
    ],
)
def test_only_context_and_window_choose_the_context(method, context, window):
    assert (method.context, method.window, method.back_off) == (context, window, 0)
    assert "None" not in repr(method) and eval(f"ri.{method!r}") == method


def test_the_narrow_options_need_the_mixed_context():
    with pytest.raises(ValueError, match="belong to context='mixed'"):
        ri.RandomIndexing(window=5, narrow_weight=2)


@pytest.mark.parametrize("method", [ri.Counts(context="mixed"), ri.RandomIndexing(), ri.SVD(dim=8)], ids=repr)
def test_spelling_plays_no_part(planted, method):
    """Only the projection, which hashes each name, may differ when two words are spelled alike."""
    unlike, alike = ({"law0": "judge", "law1": other} for other in ("wizard", "judges"))
    first, second = (ri.build([[n.get(w, w) for w in d] for d in planted], method) for n in (unlike, alike))
    noise = 0.03 if method.name == "ri" else 1e-5
    assert first.similarity("judge", "wizard") == pytest.approx(second.similarity("judge", "judges"), abs=noise)


@pytest.mark.parametrize(
    ("method", "list_score", "similarity"), [(ri.RandomIndexing(), 0.18, 0.52), (ri.SVD(), 0.17, 0.555)], ids=repr
)
def test_quality_on_real_text(shared, school, method, list_score, similarity):
    space = ri.rebuild(school, method)
    rated = "men/MEN_dataset_natural_form_full simlex999/SimLex-999.txt wordsim353/combined.tab rarewords"
    scores = ri.evaluate(space, [shared / "data/eval" / name for name in rated.split()])
    assert np.mean([found.score for found in scores]) > similarity
    lists = ri.evaluate(space, shared / "data/thesaurus/wordnet.txt")
    assert lists.score > list_score and lists.parts[0].look_alikes <= 1
    for word, related, look_alike in [
        ("war", "battles", "ware"),
        ("paris", "montmartre", "parish"),
        ("judge", "jury", "kludge"),
    ]:
        near = [found.word for found in space.neighbors(word, 20)]
        assert related in near and look_alike not in near


def test_function_words_get_function_words(school):
    assert {"its", "a", "their"} < {found.word for found in school.neighbors("the")}
