"""Another weighting or reduction from kept counts, by `ri.rebuild` and by the command."""

import json

import pytest
from helpers import assert_same, treebank

import ri


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ri.RandomIndexing(), ri.SVD(dim=8)),
        (ri.SVD(dim=3, min_count=300), ri.RandomIndexing(min_count=1, weighting="log", narrow_weight=2)),
        (ri.Counts(stop_words=["the"], back_off=0.5), ri.RandomIndexing(window=5, stop_contexts=2)),
        (ri.Counts(context="documents"), ri.SVD(context="documents", window=9, weighting="tf-idf", dim=6)),
        (ri.Counts(context="ngrams"), ri.Counts(context="ngrams", ngrams=2)),
        (ri.Counts(context="arcs"), ri.RandomIndexing(context="arcs", min_count=250)),
    ],
)
def test_a_rebuild_equals_a_build(planted, tmp_path, first, second):
    text = treebank(tmp_path / "a.conllu", planted) if first.context == "arcs" else planted
    ri.save(ri.build(text, first), tmp_path / "a.ri")
    rebuilt = ri.rebuild(ri.load(tmp_path / "a.ri"), second)
    assert rebuilt.method == second
    assert_same(rebuilt, ri.build(text, second))
    assert_same(ri.update(rebuilt, text), ri.merge([rebuilt, rebuilt]))


def test_other_contexts_need_the_text(run, planted, model, tmp_path):
    refusal = run("rebuild", model, "-o", tmp_path / "a.ri", "--context", "window", status=1)
    assert "need the text" in refusal.stderr
    with pytest.raises(ValueError, match=r"counted with context='window', window=5, decay='linear'.*from the text"):
        ri.rebuild(ri.build(planted, ri.Counts()), ri.RandomIndexing())


def test_the_method_and_the_space_must_have_counts(space):
    with pytest.raises(ValueError, match="counts can be rebuilt by"):
        ri.rebuild(space, ri.SkipGram())
    with pytest.raises(ValueError, match="holds only vectors"):
        ri.rebuild(space.reduced(5), ri.RandomIndexing())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], ri.RandomIndexing(window=3, min_count=9, dim=500, shift=1)),
        (["--back-off", 0.5], ri.RandomIndexing(window=3, min_count=9, dim=500, shift=1, back_off=0.5)),
        (["--weighting", "log"], ri.RandomIndexing(window=3, min_count=9, dim=500, weighting="log")),
        (["--method", "svd", "--dim", 8], ri.SVD(window=3, min_count=9, dim=8)),
    ],
)
def test_the_command_keeps_what_is_not_named_but_back_off(run, planted, tmp_path, arguments, expected):
    original = tmp_path / "a.ri"
    method = ri.RandomIndexing(window=3, min_count=9, dim=500, shift=1, back_off=0.8)
    ri.save(ri.build(planted, method), original)

    result = run("rebuild", original, "-o", tmp_path / "b.ri", *arguments)
    assert "back_off=" in result.stderr
    rebuilt = ri.load(tmp_path / "b.ri")
    assert rebuilt.method == expected
    assert_same(rebuilt, ri.build(planted, expected))

    in_place = run("rebuild", original, "-o", original, "--json")
    assert json.loads(in_place.stdout)["words"] == 76
