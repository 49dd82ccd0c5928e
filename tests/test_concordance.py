"""The concordance: where words occur, and what is shown around them."""

import json

import pytest
from helpers import treebank, write

import ri
from ri.corpus import plain_text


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


@pytest.mark.parametrize("query", ["civil rights", "Civil_Rights", " civil,  rights "])
@pytest.mark.parametrize("phrases", [None, ["civil rights act"]])
def test_any_sequence_of_words_is_found_within_a_document(query, phrases):
    texts = ["The Civil\nRights Act", "civil", "rights", "civil and rights", ["civil", "rights"], "(civil_rights)"]
    found = ri.Corpus(texts, phrases=phrases).lines(query)
    assert [place[1:] for place in found] == [(1, "The Civil Rights Act"), (5, "civil rights"), (6, "(civil_rights)")]


def test_the_partner_may_be_a_sequence():
    corpus = ri.Corpus(["new york has civil rights", "civil rights are in new york", "new york"])
    assert line_numbers(corpus.lines("civil rights", near="new york", window=2)) == [1]
    assert line_numbers(corpus.lines("civil rights", near="new york", window=3)) == [1, 2]
    assert corpus.lines("new york", near="york") == []


def test_seven_words_are_shown_on_each_side():
    words = [f"w{i}" for i in range(20)]
    [place] = ri.Corpus([" ".join([*words, "“Bond,”", *words])]).lines("bond")
    assert place.text.split() == [*words[-7:], "“Bond,”", *words[:7]]


@pytest.mark.parametrize("chunk", [13, 100, 1 << 20])
def test_a_sequence_is_found_wherever_the_text_is_cut(tmp_path, chunk, monkeypatch):
    monkeypatch.setattr(plain_text, "CHUNK", chunk)
    path = write(tmp_path / "a.txt", "".join(f"{'x ' * (i % 9)}civil\nrights\n\n" for i in range(50)))
    found = ri.Corpus(path, documents="paragraph").lines("civil rights", limit=None)
    assert line_numbers(found) == list(range(1, 150, 3))


def test_a_word_is_shown_in_its_place_in_a_script_without_spaces():
    [place] = ri.Corpus(["我们学习语言。" * 100 + "北京大学" + "，他们喜欢音乐" * 100]).lines("北京")
    assert "语言。北京大学，他们" in place.text
    assert len(place.text) < 200


def test_the_text_behind_the_tokens_of_a_function_is_shown(tmp_path):
    path = write(tmp_path / "a.txt", "\n\nFirst of all\n" + "so " * 20 + "\nthe Dogs barked.\n")
    corpus = ri.Corpus(path, documents="paragraph", tokenizer=lambda text: [word[:3] for word in text.split()])
    assert [place[1:] for place in corpus.lines("dogs barking")] == [(5, "so so so so so so the Dogs barked.")]
