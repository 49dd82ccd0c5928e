"""Spelling back-off: which words borrow, and how much."""

import numpy as np
import pytest
from helpers import treebank

import ri


def renamed(documents, new_names):
    return [[new_names.get(word, word) for word in document] for document in documents]


def test_back_off_needs_both_spelling_and_use(planted):
    new_names = {"law0": "judge", "law1": "judges", "law2": "court", "sea0": "judgement", "law3": "kludge"}
    text = renamed(planted, new_names)
    plain = ri.build(text, ri.RandomIndexing(window=5, back_off=0))
    backed_off = ri.build(text, ri.RandomIndexing(window=5, back_off=0.8))
    changed = {word for word in plain if not np.array_equal(plain[word], backed_off[word])}
    assert changed == {"judge", "judges"}

    own = plain["judge"]
    donor = plain["judges"]
    frequency = plain.count("judge")
    share = 0.8 * (1 + frequency / plain.count("judges")) ** -0.5 * (1 + frequency / 100) ** -0.2
    expected = own + share * donor * np.linalg.norm(own) / np.linalg.norm(donor)
    np.testing.assert_allclose(backed_off["judge"], expected, atol=0.02 * abs(donor).max())

    assert backed_off.explain("judge", "judges").back_off > 0.1
    assert abs(plain.explain("judge", "judges").back_off) < 0.1
    assert "(back-off)" in repr(backed_off.explain("judge", "court"))


def test_a_rare_form_is_judged_by_pairs_that_end_alike():
    """Two words with no telling context in common. Only "-s" is an ending that relatives here have."""
    regular = []
    for letter in "bfhmprswlgz":
        stem = f"{letter}ound"
        contexts = [f"{stem}a1", f"{stem}b2"]
        regular += [[stem, *contexts], [f"{stem}s", *contexts]]
    rare = [["mole", "p1"], ["moles", "q1"], ["tape", "r1"], ["taper", "s1"]]
    space = ri.build(regular * 40 + rare * 5, ri.Counts(back_off=0.5))
    assert space.similarity("mole", "moles") > 0.2
    assert space.similarity("tape", "taper") == 0


def test_back_off_ignores_tags(planted, tmp_path):
    path = treebank(tmp_path / "a.conllu", renamed(planted, {"law0": "dog", "law1": "dogs"}))
    plain = ri.build(ri.Corpus(path, pos=False), ri.Counts(back_off=0.8))
    tagged = ri.build(ri.Corpus(path, pos=True), ri.Counts(back_off=0.8))
    assert tagged.explain("dog_X", "dogs_X").back_off > 0.05
    assert tagged.similarity("dog_X", "dogs_X") == pytest.approx(plain.similarity("dog", "dogs"))
