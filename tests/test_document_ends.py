"""Where documents end in prose without blank lines, and that shards and neighbours change nothing."""

import gzip
from dataclasses import replace
from functools import reduce

import pytest
from helpers import write

import ri
from ri._support.resources import Resources
from ri.corpus import plain_text, shards
from ri.corpus.token_stream import Totals

PARAGRAPH = """The miller kept a careful book of all the grain that far-
mers brought to him, and of the flour that they took away.
Nobody else could read it. His daughter tried for a win-
ter, and gave up.
"""
FULL_PARAGRAPH = PARAGRAPH.replace("gave up.", "gave up when the river rose over the wheel.")


def texts_of(corpus):
    return [" ".join(document) for document in corpus.tokens()]


def totals_of(corpus, shard_size):
    totals = [shard.encode(Resources.resolve(threads=1)).totals for shard in shards.shards_of(corpus, shard_size)]
    return reduce(Totals.plus, totals)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("paragraph", [PARAGRAPH, "  " + FULL_PARAGRAPH], ids=["short last lines", "indents"])
def test_wrapped_prose_needs_no_blank_lines(tmp_path, monkeypatch, paragraph, line_end):
    expected = texts_of(ri.Corpus([paragraph] * 40))
    assert "farmers" in expected[0]
    content = (paragraph * 40).replace("\n", line_end).encode()
    small = ri.Corpus(write(tmp_path / "a.txt", content))
    assert texts_of(small) == expected
    assert [line.line for line in small.lines("nobody")][:2] == [3, 7]
    assert len(texts_of(small._read_as(tokenizer=replace(small._tokenizer, rules=1)))) == 160

    assert len(list(shards.shards_of(small, 700))) > 5
    assert totals_of(small, 700) == totals_of(small, 10**6)
    monkeypatch.setattr(plain_text, "CHUNK", 701)
    assert texts_of(ri.Corpus(write(tmp_path / "a.txt.gz", gzip.compress(content)))) == expected


@pytest.mark.parametrize(
    "line",
    [
        "council votes on new bridge over the river",
        "The miller kept a book. Nobody read it.",
        "And still the wheel goes round. The water falls,",
        "@miller nice flour. Will buy again #bread",
        "cut after ten words. So each line is one sample",
        "ok so the mill is shut. no bread today lol",
    ],
)
def test_lines_of_one_width_are_not_enough(tmp_path, line):
    assert len(texts_of(ri.Corpus(write(tmp_path / "a.txt", f"{line}\n" * 30)))) == 30


@pytest.mark.parametrize("travels", [False, True])
@pytest.mark.parametrize(("words", "empty"), [("bees fly\n", 1), ("* * *\n", 2)])
def test_a_record_in_several_shards_is_empty_only_as_a_whole(tmp_path, monkeypatch, travels, words, empty):
    monkeypatch.setattr(plain_text, "CHUNK", 64)
    blank = "--\n\n" * 100
    paths = [
        write(tmp_path / name, text)
        for name, text in [("a.md", "ants dig"), ("b.text", blank + words * 50 + blank), ("c.text", blank)]
    ]
    corpus = ri.Corpus(*paths)
    if travels:
        corpus = corpus.where(line=1)
    assert totals_of(corpus, 100).empty_records == empty


def test_blank_lines_at_the_end_do_not_merge_paragraphs(tmp_path):
    assert len(texts_of(ri.Corpus(write(tmp_path / "a.txt", PARAGRAPH * 3 + "\n \n")))) == 3


def test_a_comment_left_open_does_not_reach_the_next_document():
    assert texts_of(ri.Corpus(["one <!-- two", "<!--> hidden --> three"])) == ["one two", "three"]
