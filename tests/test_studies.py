"""Comparing two corpora, and resampling one."""

import numpy as np
from helpers import planted_documents, topic_of, treebank

import ri


def topics_of(contexts):
    """The topics of contexts such as "sea3" and "before:sea3"."""
    return {topic_of(context.rpartition(":")[2]) for context in contexts}


def mean_survival(rows):
    return np.mean([row.survival for row in rows])


def test_compare_finds_nothing_between_two_samples_of_one_source(planted):
    assert ri.compare(ri.build(planted), ri.build(planted_documents(seed=1))) == []


def test_compare_finds_a_planted_change_and_nothing_else(planted):
    swap = {"law3": "sea3", "sea3": "law3"}
    swapped = [[swap.get(word, word) for word in document] for document in planted_documents(seed=1)]
    changes = ri.compare(ri.build(planted), ri.build(swapped))
    assert {change.word for change in changes} == {"law3", "sea3"}

    first = changes[0]
    assert topics_of(first.more_in_a) == {topic_of(first.word)}
    assert topics_of(first.more_in_b) != {topic_of(first.word)}


def test_compare_on_real_text(shared):
    lines = list(ri.Corpus(shared / "data/corpora/school.txt.xz").tokens())
    one_subject = ri.build(lines[:2154])
    another_subject = ri.build(lines[15424:16698])
    assert "bonds" in [change.word for change in ri.compare(one_subject, another_subject)]

    even_lines = ri.build(lines[::2])
    odd_lines = ri.build(lines[1::2])
    assert len(ri.compare(even_lines, odd_lines, k=1000)) < 100


def test_stability_tells_firm_neighbours_from_chance_ones(planted):
    """A topic has 11 other words. They are always the nearest, but their order is luck."""
    whole_topic = ri.stability(planted, "sea1", k=11, resamples=5)
    assert [row.survival for row in whole_topic] == [1] * 11
    assert mean_survival(ri.stability(planted, ["sea1"], k=3, resamples=5)) < 0.8


def test_stability_resamples_a_treebank_with_its_arcs(planted, tmp_path):
    parsed = treebank(tmp_path / "a.conllu", planted)
    assert mean_survival(ri.stability(parsed, "sea1", ri.Counts(context="arcs"), k=11, resamples=3)) > 0.8


def test_commands(run, model, text_file):
    assert run("compare", model, model).stdout == "(none)\n"
    assert "survival" in run("stability", text_file, "-w", "sea1", "--resamples", 2).stdout
