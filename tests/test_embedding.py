"""Each text gets its own row, and each word its own vector."""

import numpy as np
import pytest
from helpers import treebank

import ri

TEXTS = ["", "sea1 sea2", "...", "", "law1", ""]


@pytest.fixture(scope="module")
def small(space):
    return space.reduced(8)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n" + "".join(f"{i},{text}\n" for i, text in enumerate(TEXTS))),
        ("a.csv", "text\n" + "".join(f"{text}\n" for text in TEXTS)),
        ("a.jsonl", "".join(f'{{"text": "{text}"}}\n' for text in TEXTS).replace('""', "null", 1)),
        ("a.txt", "".join(f"{text}\n" for text in TEXTS)),
        ("a.text", "".join(f"{text}\r\n" for text in TEXTS)),
    ],
)
def test_empty_records_and_lines_keep_their_rows(small, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    corpus = ri.Corpus(tmp_path / name, column="text" if "text" in content else None)
    assert np.array_equal(small.embed(corpus), small.embed(TEXTS))


def test_empty_items_and_files_keep_their_rows(small, tmp_path):
    expected = small.embed(TEXTS)
    assert expected.any(axis=1).tolist() == [False, True, False, False, True, False]
    for i, text in enumerate(TEXTS):
        (tmp_path / f"{i}.txt").write_text(text)
    for texts in (ri.Corpus(TEXTS), [np.array(text.split()) for text in TEXTS], ri.Corpus(tmp_path, documents="file")):
        assert np.array_equal(small.embed(texts), expected)
    assert np.array_equal(small.embed([tmp_path / f"{i}.txt" for i in (1, 4, 1)]), expected[[1, 4, 1]])
    assert np.array_equal(small.embed(TEXTS, tokenizer=str.split), expected)


def test_blank_lines_between_paragraphs_are_no_texts(small, tmp_path):
    (tmp_path / "a.txt").write_text("\n\nsea1\nsea2\n\n\n\nlaw1\n\n")
    found = small.embed(ri.Corpus(tmp_path / "a.txt", documents="paragraph"))
    assert np.array_equal(found, small.embed(["sea1 sea2", "law1"]))


def test_imported_words_are_looked_up_as_they_stand_and_then_in_lower_case():
    space = ri.Space.from_vectors(["Paris", "Bush", "bush", "the"], np.eye(4))
    found = space.embed(["Paris!", "Bush", "bush", "The"], weighting="none")
    assert np.array_equal(found, np.eye(4))
    assert np.array_equal(space.embed(["Paris"], weighting="none", tokenizer=str.split), np.eye(4)[:1])


def test_a_tagged_model_refuses_plain_words(planted, tmp_path):
    space = ri.build(ri.Corpus(treebank(tmp_path / "a.conllu", planted), pos=True))
    assert space.embed([["sea1_X", "."]]).any() and space.embed(["sea1_X"], tokenizer=str.split).any()
    assert ri.infer(space, "new", [["sea1_X", "new", "sea2_X"]]).any()
    with pytest.raises(ValueError, match="'sea2' has none"):
        ri.update(space, [["sea1_X", "sea2"]])
    for texts in (["sea1 sea2"], [["sea1", "sea2"]]):
        for call in (space.embed, lambda texts: ri.update(space, texts)):
            with pytest.raises(ValueError, match="words have tags"):
                call(texts)


def test_word_weights_are_shares_of_the_whole_corpus(planted):
    space = ri.build(planted, ri.RandomIndexing(stop_words=["the", "of", "and", "a"]))
    share = space.count("sea1") / sum(map(len, planted))
    for each in (space, space.reduced(5)):
        assert each.word_weights()[each.index("sea1")] == pytest.approx(0.001 / (0.001 + share))


def test_the_vectorizer_keeps_a_pandas_index(small):
    pandas = pytest.importorskip("pandas", reason="needs the test extra")
    from sklearn.compose import ColumnTransformer

    frame = pandas.DataFrame({"text": TEXTS, "year": range(6)}, index=[9, 7, 5, 3, 2, 1])
    steps = [("words", ri.Vectorizer(space=small), "text"), ("year", "passthrough", ["year"])]
    result = ColumnTransformer(steps).set_output(transform="pandas").fit_transform(frame)
    assert result.index.equals(frame.index) and result.loc[7].iloc[:8].any() and not result.loc[9].any()
