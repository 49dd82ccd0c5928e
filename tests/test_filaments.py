"""Trees of neighbours, the uses that they show, and chains between words."""

import numpy as np
import pytest
from helpers import topic_of

import ri
from ri import geometry


def with_words_replaced(documents, replacements):
    return [[replacements.get(word, word) for word in document] for document in documents]


def topics_of(words):
    return {topic_of(word) for word in words}


def rank_of_use_with(word, uses):
    return [word in use.words for use in uses].index(True)


def test_filaments_follow_their_definition_and_part_two_uses(planted):
    space = ri.build(with_words_replaced(planted, {"sea0": "bank", "law0": "bank"}))
    tree = geometry.filaments(space, "bank", k=22)
    assert len(tree.branches) >= 2
    assert all(len(topics_of(branch)) == 1 for branch in tree.branches)

    ahead = ["bank"]
    for node in tree.nodes:
        assert node.parent == max(ahead, key=lambda other: space.similarity(node.word, other))
        ahead.append(node.word)
    assert ahead[1:] == [neighbor.word for neighbor in space.neighbors("bank", 22)]
    assert repr(tree).count("─") == 22


def test_uses_are_not_hidden_by_a_form_that_shares_them(planted, run, tmp_path):
    text = with_words_replaced(planted, {"sea0": "bank", "law0": "bank", "sea1": "banks", "law1": "banks"})
    space = ri.build(text, ri.SVD(window=5, back_off=0.8, dim=20))
    assert "banks" in [node.word for node in geometry.filaments(space, "bank", k=21).nodes]

    uses = geometry.uses(space, "bank", k=21)
    assert sum(use.size for use in uses) == 20
    assert all(len(topics_of(use.words)) == 1 for use in uses)
    assert topics_of(use.words[0] for use in uses) == {"sea", "law"}

    ri.save(space, tmp_path / "a.ri")
    assert run("filaments", tmp_path / "a.ri", "bank", "--uses", "-k", 21).stdout == f"{uses!r}\n"


def test_a_lesser_use_comes_after_the_main_one_in_real_text(shared):
    space = ri.build(shared / "data/corpora/school.txt.xz")
    for word, main, lesser in [("bond", "covalent", "investor"), ("plant", "seeds", "hydroelectric")]:
        uses = geometry.uses(space, word)
        assert rank_of_use_with(main, uses) < rank_of_use_with(lesser, uses)


def test_a_chain_follows_a_thread():
    radians = np.linspace(0, 3, 300)
    thread = np.column_stack([np.cos(radians), np.sin(radians)])
    rows = [link.word for link in geometry.chain(thread, 0, 299, k=4)]
    assert rows == sorted(rows)
    assert (rows[0], rows[-1]) == (0, 299)
    assert max(np.diff(rows)) <= 4

    broken_thread = np.delete(thread, range(100, 200), axis=0)
    with pytest.raises(ValueError, match="no chain"):
        geometry.chain(broken_thread, 0, 199, k=4)
