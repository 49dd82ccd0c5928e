"""The concordance: where words occur, and what is shown around them."""

import json

import pytest
from helpers import treebank, write

import ri


def line_numbers(concordance):
    return [place.line for place in concordance]


def test_concordance_gives_file_line_and_text(tmp_path):
    short_lines = "---\nThe Bond, said the treasury.\n\nbond\ntreasury\n"
    line_longer_than_a_chunk = "x " * 900_000 + "a bond of treasury y\n"
    corpus = ri.Corpus(write(tmp_path / "a.txt", short_lines + line_longer_than_a_chunk))
    assert line_numbers(corpus.lines("bond")) == [2, 4, 6]

    near = corpus.lines("BOND", near="treasury")
    assert [place.text for place in near] == ["The Bond, said the treasury.", "x x x x x x a bond of treasury y"]
    assert near[0].file.endswith("a.txt")
    assert line_numbers(corpus.lines("bond", near="treasury", window=2)) == [6]


def test_concordance_counts_an_empty_token_list_as_a_line():
    assert ri.Corpus([["a"], [], ["b", "c"]]).lines("c") == [("the documents", 3, "b c")]


@pytest.mark.parametrize("options", [{}, {"lemmas": True}, {"pos": True}, {"lemmas": True, "pos": True}], ids=str)
def test_concordance_of_a_treebank(tmp_path, options):
    corpus = ri.Corpus(treebank(tmp_path / "a.conllu", [["cats", "purr"], ["dogs", "bark"]]), **options)
    tag = "_X" if "pos" in options else ""
    assert [place[1:] for place in corpus.lines(f"bark{tag}")] == [(5, f"dogs{tag} bark{tag}")]


def test_a_text_in_memory_or_in_json_has_one_line_number(tmp_path):
    texts = ["one\ntwo\nword", "filler\n" * 200_000 + "word", "x\n\nword"]
    path = write(tmp_path / "a.jsonl", "".join(json.dumps(text) + "\n" for text in texts))
    for corpus in (ri.Corpus(texts), ri.Corpus(texts, documents="line"), ri.Corpus(path)):
        assert line_numbers(corpus.lines("word")) == [1, 2, 3]
