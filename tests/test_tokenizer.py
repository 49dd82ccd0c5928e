"""What a word is: the rules of the tokenizer, and the scanner that applies them."""

import re
import unicodedata

import numpy as np
import pytest

import ri
from ri.corpus import plain_text


def all_tokens(corpus):
    return [word for document in corpus.tokens() for word in document]


def tokenize(text, **options):
    return all_tokens(ri.Corpus([text], **options))


def unescape(field):
    """Text with the characters that its four-digit Unicode escapes stand for."""
    return re.sub(r"\\u(\w{4})", lambda match: chr(int(match[1], 16)), field)


def count_letters(text):
    characters = unicodedata.normalize("NFKC", text)
    return sum(unicodedata.category(character) in ("Ll", "Lu", "Lo") for character in characters)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Cat's well-fed, isn’t it?", "the cat's well-fed isn't it"),
        ("'quoted' -a- b--c d-'e f.g", "quoted a b c d e f g"),
        ("2.5 1,200,000. a,1 1,b ٣.٥ é.é", "2.5 1,200,000 a 1 1 b ٣.٥ é é"),
        ("Gru\u0308ße STRASSE ΣΟΦΟΣ", "grüße strasse σοφος"),
        ("hy\u00adphen a\u200bb “x”—y", "hyphen a b x y"),
        ("ﬂow ＸＹ x²", "flow xy x²"),
        ("ภาษาไทย", "ภาษา ไทย"),
        ("我们学习Python语言，2020年", "我们 学习 python 语言 2020 年"),
        ("😀 a😀b ❤️", "a b"),
    ],
)
def test_text_is_cut_into_words(simd, text, expected):
    assert tokenize(text) == expected.split()


def test_reference_cases_are_cut_as_listed(shared):
    lines = (shared / "tokens.tsv").read_text().splitlines()[2:]
    assert len(lines) > 10
    for line in lines:
        case, text, expected = line.split("\t")
        assert tokenize(unescape(text)) == unescape(expected).split(" "), case


def test_real_text_loses_no_letter(shared):
    paths = list((shared / "data/multilingual").glob("*.txt"))
    assert len(paths) > 10
    for path in paths:
        words = all_tokens(ri.Corpus(path))
        assert count_letters("".join(words)) == pytest.approx(count_letters(path.read_text()), rel=1e-3), path
        mean_length = np.mean([len(word) for word in words])
        assert 1.3 < mean_length < 8, path


@pytest.mark.parametrize(("seed", "chunk"), [(0, 50_000), (1, 1 << 20), (2, 50_000), (3, 1 << 20)])
def test_scanner_equals_a_regular_expression(simd, seed, chunk, tmp_path, monkeypatch):
    monkeypatch.setattr(plain_text, "CHUNK", chunk)
    rng = np.random.default_rng(seed)
    text = "".join(rng.choice(list("abcABé19'-.,  \n_Я"), 200_000))
    (tmp_path / "a.txt").write_text(text)

    alphanumerics = r"[^\W_]+"
    joiner = r"(?:['_-]|(?<=\d)[.,](?=\d))"
    word = re.compile(f"{alphanumerics}(?:{joiner}{alphanumerics})*")
    words_by_line = [word.findall(line) for line in text.lower().split("\n")]
    expected = [words for words in words_by_line if words]
    assert list(ri.Corpus(tmp_path / "a.txt", documents="line").tokens()) == expected


def test_options_change_the_case_and_the_cutting():
    assert tokenize("IŞIK İyi", language="tr") == ["ışık", "iyi"]
    assert tokenize("The É", lowercase=False) == ["The", "É"]
    assert tokenize("A,b\u00a0c. E\u0301!", tokenizer="whitespace") == ["a,b", "c.", "é!"]
    assert tokenize("A b|c\nd", tokenizer=lambda text: text.split("|")) == ["a b", "c\nd"]


def test_token_lists_are_taken_as_they_stand():
    assert list(ri.Corpus([["New York", "A."]]).tokens()) == [["New York", "A."]]


def test_a_tokenizer_function_gets_long_runs_as_they_are():
    texts = ["acgt" * 2000, "语言" * 5000, "-" * 3000 + "é"]
    received = []

    def record(text):
        received.append(text)
        return ["word"]

    list(ri.Corpus(texts, tokenizer=record).tokens())
    assert received == texts


def test_overlong_runs_are_skipped_and_counted():
    longest_word = "y" * 1000
    one_byte_too_long = "x" * 1001
    letter_with_endless_marks = "e" + "\u0301\u0323" * 200_000
    text = f"a b {one_byte_too_long} {letter_with_endless_marks} {longest_word}"
    assert tokenize(text) == ["a", "b", longest_word]
    space = ri.build([text], ri.Counts(min_count=1, weighting="count"))
    assert space.origin.totals.skipped == 2


def test_long_unspaced_text_is_segmented():
    assert set(tokenize("我们喜欢语言" * 200)) == {"我们", "喜欢", "语言"}
