"""What the default spaces promise: similarity from use alone, and good lists."""

import numpy as np
import pytest

import ri

RATED_PAIRS = [
    "men/MEN_dataset_natural_form_full",
    "simlex999/SimLex-999.txt",
    "wordsim353/combined.tab",
    "rarewords",
]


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
    assert method.context == context
    assert method.window == window
    assert method.back_off == 0
    assert "None" not in repr(method)
    assert eval(f"ri.{method!r}") == method


def test_the_narrow_options_need_the_mixed_context():
    with pytest.raises(ValueError, match="belong to context='mixed'"):
        ri.RandomIndexing(window=5, narrow_weight=2)


def respelled(documents, spellings):
    return [[spellings.get(word, word) for word in document] for document in documents]


@pytest.mark.parametrize("method", [ri.Counts(context="mixed"), ri.RandomIndexing(), ri.SVD(dim=8)], ids=repr)
def test_spelling_plays_no_part(planted, method):
    """Only the projection, which hashes each name, may differ when two words are spelled alike."""
    unlike = ri.build(respelled(planted, {"law0": "judge", "law1": "wizard"}), method)
    alike = ri.build(respelled(planted, {"law0": "judge", "law1": "judges"}), method)
    noise = 0.03 if method.name == "ri" else 1e-5
    assert unlike.similarity("judge", "wizard") == pytest.approx(alike.similarity("judge", "judges"), abs=noise)


@pytest.mark.parametrize(
    ("method", "least_thesaurus_score", "least_correlation"),
    [(ri.RandomIndexing(), 0.18, 0.52), (ri.SVD(), 0.17, 0.555)],
    ids=repr,
)
def test_quality_on_real_text(shared, school, method, least_thesaurus_score, least_correlation):
    space = ri.rebuild(school, method)
    evaluations = ri.evaluate(space, [shared / "data/eval" / name for name in RATED_PAIRS])
    assert np.mean([evaluation.score for evaluation in evaluations]) > least_correlation

    thesaurus = ri.evaluate(space, shared / "data/thesaurus/wordnet.txt")
    assert thesaurus.score > least_thesaurus_score
    assert thesaurus.parts[0].look_alikes <= 1

    for word, related, look_alike in [
        ("war", "battles", "ware"),
        ("paris", "montmartre", "parish"),
        ("judge", "jury", "kludge"),
    ]:
        nearest = [neighbor.word for neighbor in space.neighbors(word, 20)]
        assert related in nearest
        assert look_alike not in nearest


def test_function_words_get_function_words(school):
    nearest = {neighbor.word for neighbor in school.neighbors("the")}
    assert {"its", "a", "their"} < nearest
