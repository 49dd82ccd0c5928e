import re
import unicodedata

import numpy as np
import pytest

import ri
from ri.corpus import plain_text


def tokens(text, **options):
    return [word for document in ri.Corpus([text], **options).tokens() for word in document]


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
def test_words(simd, text, expected):
    assert tokens(text) == expected.split()


def test_reference_cases(shared):
    rows = [line.split("\t") for line in (shared / "tokens.tsv").read_text().splitlines()[2:]]
    assert len(rows) > 10
    for case, *fields in rows:
        text, expected = (re.sub(r"\\u(\w{4})", lambda m: chr(int(m[1], 16)), field) for field in fields)
        assert tokens(text) == expected.split(" "), case


def test_real_text_loses_no_letter(shared):
    def letters(text):
        return sum(unicodedata.category(c) in ("Ll", "Lu", "Lo") for c in unicodedata.normalize("NFKC", text))

    paths = list((shared / "data/multilingual").glob("*.txt"))
    assert len(paths) > 10
    for path in paths:
        words = [word for document in ri.Corpus(path).tokens() for word in document]
        assert letters("".join(words)) == pytest.approx(letters(path.read_text()), rel=1e-3), path
        assert 1.3 < np.mean([len(word) for word in words]) < 8, path


@pytest.mark.parametrize("seed", range(4))
def test_scanner_equals_a_regular_expression(simd, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(plain_text, "CHUNK", [50_000, 1 << 20][seed % 2])
    rng = np.random.default_rng(seed)
    text = "".join(rng.choice(list("abcABé19'-.,  \n_Я"), 200_000))
    pattern = re.compile(r"[^\W_]+(?:(?:['-]|(?<=\d)[.,](?=\d))[^\W_]+)*")
    expected = [found for line in text.lower().split("\n") if (found := pattern.findall(line))]
    (tmp_path / "a.txt").write_text(text)
    assert list(ri.Corpus(tmp_path / "a.txt", documents="line").tokens()) == expected


def test_options():
    assert tokens("IŞIK İyi", language="tr") == ["ışık", "iyi"]
    assert tokens("The É", lowercase=False) == ["The", "É"]
    assert tokens("A,b\u00a0c. E\u0301!", tokenizer="whitespace") == ["a,b", "c.", "é!"]
    assert tokens("A b|c\nd", tokenizer=lambda text: text.split("|")) == ["a b", "c\nd"]
    assert list(ri.Corpus([["New York", "A."]]).tokens()) == [["New York", "A."]]


def test_overlong_runs_are_skipped_and_counted():
    text = "a b " + "x" * 1001 + " e" + "\u0301\u0323" * 200_000 + " " + "y" * 1000
    assert tokens(text) == ["a", "b", "y" * 1000]
    assert ri.build([text], ri.Counts(min_count=1, weighting="count")).origin.totals.skipped == 2


def test_long_unspaced_text_is_segmented():
    assert set(tokens("我们喜欢语言" * 200)) == {"我们", "喜欢", "语言"}
