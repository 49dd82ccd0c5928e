"""`Space.embed` gives each text its own row, which is the weighted mean of its words' unit vectors."""

import json

import numpy as np
import pytest
from helpers import random_documents, treebank

import ri
from ri.space.dense import DenseStorage

TEXTS = ["", "sea1 sea2", "...", "", "law1", ""]


@pytest.fixture(scope="module")
def narrow_space(space):
    return space.reduced(8)


def naive_embedding(space, documents):
    shares = space.frequency / space.frequency.sum()
    weights = 1e-3 / (1e-3 + shares)
    weighted_units = {}
    for word, weight in zip(space, weights, strict=True):
        vector = space[word]
        if vector.any():
            weighted_units[word] = weight * vector / np.linalg.norm(vector)

    rows = np.zeros((len(documents), space.dim))
    for row, document in enumerate(documents):
        vectors = [weighted_units[word] for word in document if word in weighted_units]
        if vectors:
            rows[row] = np.mean(vectors, axis=0)
    return rows


@pytest.mark.parametrize(
    "method", [ri.RandomIndexing(dim=999), ri.Counts(), ri.SVD(dim=9)], ids=lambda method: method.name
)
def test_embed_is_the_weighted_mean_of_unit_vectors(simd, planted, method):
    space = ri.build(planted, method)
    documents = [[], *planted[:150], ["unknown"], []]
    expected = naive_embedding(space, documents)
    np.testing.assert_allclose(space.embed(documents), expected, atol=1e-7)
    upper_case_texts = ("\n".join(document).upper() for document in documents)
    np.testing.assert_allclose(space.embed(upper_case_texts), expected, atol=1e-7)
    assert space.embed([]).shape == (0, space.dim)


@pytest.mark.parametrize("method", [ri.RandomIndexing(dim=10_013, back_off=0), ri.Counts()])
def test_many_texts_embed_as_few_do(simd, method):
    """Many are summed by columns, and few by rows."""
    documents = random_documents(np.random.default_rng(0), documents=1500, vocabulary=2000, longest=200)
    space = ri.build(documents, method)
    assert not isinstance(space._storage, DenseStorage)
    all_rows = space.embed(documents, threads=3)
    np.testing.assert_allclose(all_rows[-3:], space.embed(documents[-3:]), atol=1e-7)
    assert np.array_equal(all_rows, space.embed(documents, threads=1))


@pytest.mark.parametrize("length", [1e-20, 1, 1e20])
def test_embed_does_not_depend_on_the_lengths_of_vectors(length):
    space = ri.Space.from_vectors(["a", "b"], [[length, 0], [0, 1]])
    np.testing.assert_allclose(space.embed(["a b"], weighting="none"), [[0.5, 0.5]], rtol=1e-6)


def test_word_weights_are_shares_of_the_whole_corpus(planted):
    space = ri.build(planted, ri.RandomIndexing(stop_words=["the", "of", "and", "a"]))
    token_count = sum(map(len, planted))
    share = space.count("sea1") / token_count
    for each in (space, space.reduced(5)):
        assert each.word_weights()[each.index("sea1")] == pytest.approx(0.001 / (0.001 + share))


@pytest.mark.parametrize(
    ("name", "column", "lines", "line_end"),
    [
        ("a.csv", "text", ["id,text", *(f"{number},{text}" for number, text in enumerate(TEXTS))], "\n"),
        ("a.csv", "text", ["text", *TEXTS], "\n"),
        ("a.jsonl", "text", [json.dumps({"text": text}) for text in [None, *TEXTS[1:]]], "\n"),
        ("a.txt", None, TEXTS, "\n"),
        ("a.text", None, TEXTS, "\r\n"),
    ],
)
def test_empty_records_and_lines_keep_their_rows(narrow_space, tmp_path, name, column, lines, line_end):
    path = tmp_path / name
    path.write_bytes("".join(line + line_end for line in lines).encode())
    corpus = ri.Corpus(path, column=column)
    assert np.array_equal(narrow_space.embed(corpus), narrow_space.embed(TEXTS))


def test_empty_items_and_files_keep_their_rows(narrow_space, tmp_path):
    expected = narrow_space.embed(TEXTS)
    assert expected.any(axis=1).tolist() == [False, True, False, False, True, False]

    token_arrays = [np.array(text.split()) for text in TEXTS]
    assert np.array_equal(narrow_space.embed(token_arrays), expected)
    assert np.array_equal(narrow_space.embed(ri.Corpus(TEXTS)), expected)
    assert np.array_equal(narrow_space.embed(TEXTS, tokenizer=str.split), expected)

    for number, text in enumerate(TEXTS):
        (tmp_path / f"{number}.txt").write_text(text)
    assert np.array_equal(narrow_space.embed(ri.Corpus(tmp_path, documents="file")), expected)
    chosen = [1, 4, 1]
    paths = [tmp_path / f"{number}.txt" for number in chosen]
    assert np.array_equal(narrow_space.embed(paths), expected[chosen])


def test_blank_lines_between_paragraphs_are_no_texts(narrow_space, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("\n\nsea1\nsea2\n\n\n\nlaw1\n\n")
    found = narrow_space.embed(ri.Corpus(path, documents="paragraph"))
    assert np.array_equal(found, narrow_space.embed(["sea1 sea2", "law1"]))


def test_imported_words_are_looked_up_as_they_stand_and_then_in_lower_case():
    vectors = np.eye(4)
    space = ri.Space.from_vectors(["Paris", "Bush", "bush", "the"], vectors)
    assert np.array_equal(space.embed(["Paris!", "Bush", "bush", "The"], weighting="none"), vectors)
    assert np.array_equal(space.embed(["Paris"], weighting="none", tokenizer=str.split), vectors[:1])


def test_embed_needs_a_tokenizer_function_again(planted):
    def split_at_bars(text):
        return text.split("|")

    space = ri.build(ri.Corpus(map("|".join, planted), tokenizer=split_at_bars))
    with pytest.raises(ValueError, match="pass it again"):
        space.embed(["sea1|sea2"])
    rows = space.embed(["SEA1|sea2", ""], tokenizer=split_at_bars)
    assert rows.any(axis=1).tolist() == [True, False]


def test_a_tagged_model_refuses_plain_words(planted, tmp_path):
    space = ri.build(ri.Corpus(treebank(tmp_path / "a.conllu", planted), pos=True))
    assert space.embed([["sea1_X", "."]]).any()
    assert space.embed(["sea1_X"], tokenizer=str.split).any()
    assert ri.infer(space, "new", [["sea1_X", "new", "sea2_X"]]).any()

    with pytest.raises(ValueError, match="'sea2' has none"):
        ri.update(space, [["sea1_X", "sea2"]])
    for texts in (["sea1 sea2"], [["sea1", "sea2"]]):
        with pytest.raises(ValueError, match="words have tags"):
            space.embed(texts)
        with pytest.raises(ValueError, match="words have tags"):
            ri.update(space, texts)
