"""`ri.from_counts` and `ri from-counts` make a space of a ready-made matrix."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import assert_same
from scipy import sparse

import ri
from ri.cli.from_counts import from_counts as command
from ri.counts.options import WEIGHTINGS

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = ["tea", "Earl Grey", "bus", "null"]
CONTEXTS = ["drink", "hot", "word", "1990"]
MATRIX = np.array([[4, 3, 0, 0], [30, 70_000, 0, 1], [0, 1, 2, 0], [0, 0, 256, 5]])
FRAME = pd.DataFrame(MATRIX, index=WORDS, columns=CONTEXTS)
RAW = ri.Counts(weighting="count")


def rows_of(space):
    return np.array([space[word] for word in WORDS])


@pytest.mark.parametrize(
    "convert",
    [np.array, np.ndarray.tolist, np.float32, sparse.csr_matrix, sparse.coo_array, sparse.dok_array, pd.DataFrame],
)
def test_raw_counts_are_the_vectors_and_no_row_is_lost(convert):
    space = ri.from_counts(WORDS, CONTEXTS, convert(MATRIX), RAW)
    assert np.array_equal(rows_of(space), MATRIX)
    assert space.count("bus") == 3
    assert space.to_sparse()[1] == CONTEXTS


def test_dice_and_ppmi_follow_their_formulas():
    of_words = MATRIX.sum(axis=1, keepdims=True)
    of_contexts = MATRIX.sum(axis=0)
    formulas = {
        "dice": 2 * MATRIX / (of_words + of_contexts),
        "ppmi": np.log2(np.maximum(MATRIX * MATRIX.sum() / (of_words * of_contexts), 1)),
    }
    for weighting, expected in formulas.items():
        space = ri.from_counts(WORDS, CONTEXTS, MATRIX, ri.Counts(weighting=weighting))
        assert rows_of(space) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("weighting", [name for name in WEIGHTINGS if name != "damped"])
def test_a_term_document_matrix_is_weighted_as_its_text_is(planted, weighting):
    method = ri.Counts(context="documents", weighting=weighting, min_count=1)
    built = ri.build(planted[:60], method)
    matrix, contexts = built.to_sparse(weighted=False)
    assert_same(ri.from_counts(built.words, contexts, matrix, method), built)


def test_window_counts_give_the_vectors_of_a_build(planted):
    method = ri.RandomIndexing(window=2, decay="flat", weighting="ppmi", dim=100)
    built = ri.build(planted, method)
    matrix, contexts = built.to_sparse(weighted=False)
    given = ri.from_counts(built.words, contexts, matrix, method)
    assert np.array_equal([given[word] for word in built.words], built.vectors())


def test_rows_are_left_out_only_on_request_or_with_a_warning():
    assert len(ri.from_counts(WORDS, CONTEXTS, MATRIX)) == 4
    with pytest.warns(UserWarning, match="1 of 4 words, which occur fewer than min_count=5 times: 'bus'"):
        assert "bus" not in ri.from_counts(WORDS, CONTEXTS, MATRIX, ri.Counts(min_count=5))
    with pytest.warns(UserWarning, match="which have no counts: 'b'"):
        assert ri.from_counts(["a", "b"], range(2), [[1, 0], [0, 0]], RAW).words == ["a"]
    stopped = ri.from_counts(WORDS, CONTEXTS, MATRIX, ri.Counts(stop_words=["tea", "hot"]))
    assert ("tea" in stopped, stopped.to_sparse()[1]) == (False, ["drink", "word", "1990"])


def test_it_saves_explains_and_rebuilds(run, tmp_path):
    path = tmp_path / "a.ri"
    ri.save(ri.from_counts(WORDS, CONTEXTS, MATRIX, ri.SVD(dim=2)), path)
    space = ri.load(path)
    with pytest.raises(ValueError, match="counted with context='given'"):
        ri.rebuild(space, RAW)
    raw = ri.rebuild(space, ri.Counts(context="given", weighting="count"))
    assert np.array_equal(rows_of(raw), MATRIX)
    assert raw.explain("tea", "bus").contexts == [("hot", pytest.approx(3 / 5 / 5**0.5), 3, 1)]
    assert space.contexts("bus")[0].context == "word"

    run("rebuild", path, "-o", path, "--method", "counts", "--weighting", "count")
    assert_same(ri.load(path), raw)


@pytest.mark.parametrize(
    "call",
    [
        lambda space: ri.update(space, ["hot tea"]),
        lambda space: ri.forget(space, ["hot tea"]),
        lambda space: ri.merge([space, space]),
        lambda space: ri.infer(space, "mate", "drink hot mate"),
        lambda space: ri.build(["hot tea"], space.method),
        lambda space: ri.geometry.chance_level(space, "tea"),
        lambda space: ri.geometry.baseline(space, ["hot tea"]),
    ],
)
@pytest.mark.parametrize("method", [RAW, ri.SVD(dim=2, context="documents")], ids=["counts", "lsa"])
def test_what_needs_text_says_so(call, method):
    with pytest.raises(ValueError, match="counted from text"):
        call(ri.from_counts(WORDS, CONTEXTS, MATRIX, method))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"matrix": [[1, 2], [3, 4], [5, 6]]}, r"shape \(3, 2\), but there are 2 words and 3 contexts; transpose it"),
        ({"matrix": [1, 2, 3]}, "a row for each word"),
        ({"matrix": [[1, 2, 3], [4]]}, "rows of one length"),
        ({"matrix": [[1, 2, 3], [4, -5, 6]]}, "'b' with 'y' is -5.0, which is negative"),
        ({"matrix": [[1, 2, None], [4, 5, 6]]}, "'a' with 'z' is nan, which is not finite"),
        ({"matrix": sparse.csc_array([[0, 0, 0], [0.5, 0, 1]])}, "'b' with 'x' is 0.5, which is not a whole number"),
        ({"matrix": [[1, 2, 3], [4, 5, 1e308]]}, "more than the limit"),
        ({"matrix": np.zeros((2, 3))}, "every count is 0"),
        ({"matrix": np.ones((2, 3)), "method": ri.Counts(weighting="ppmi")}, "use weighting='count'"),
        ({"words": ["a", "a"]}, "'a' is among the words 2 times"),
        ({"words": ["a", float("nan")]}, "keep_default_na=False"),
        ({"words": {"a", "b"}}, "in the order of the rows"),
        ({"contexts": ["x", "y", "x"]}, "'x' is among the contexts 2 times"),
        ({"method": ri.SkipGram()}, "SkipGram is trained on text"),
        ({"method": ri.SVD()}, "lower dim"),
    ],
)
def test_clear_errors(change, message):
    arguments = {"words": ["a", "b"], "contexts": ["x", "y", "z"], "matrix": [[1, 2, 3], [4, 5, 0]]}
    with pytest.raises(ValueError, match=message):
        ri.from_counts(**arguments | change)


def from_table(folder, text, *options):
    """The space that the command makes of a table, and its report."""
    path = folder / "counts.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    arguments = [path, "-o", folder / "a.ri", "--method", "counts", "--weighting", "count", "--json", *options]
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    return ri.load(folder / "a.ri"), json.loads(result.stdout)


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.to_csv(sep=" ", index_label=False),
        FRAME.astype(float).to_csv(sep=";", decimal=",", index_label="Ord"),
        "Counts of drinks\t\t\t\t\r\n\r\n" + FRAME.to_csv(sep="\t"),
        FRAME.rename_axis("term").reset_index().to_csv(),
    ],
)
def test_the_command_reads_tables(tmp_path, text):
    space, report = from_table(tmp_path, text)
    assert np.array_equal(rows_of(space), MATRIX)
    assert space.to_sparse()[1] == CONTEXTS
    assert (report["words"], report["contexts"], report["total"]) == (4, 4, MATRIX.sum())


def test_the_totals_of_a_pivot_table_are_no_counts(tmp_path):
    with pytest.warns(UserWarning, match="left out the (row|column) 'All'"):
        space, _ = from_table(tmp_path, ",x,y,All\na,1,2,3\nb,3,0,3\nAll,4,2,6\n")
    assert space.vectors().tolist() == [[1, 2], [3, 0]]


@pytest.mark.parametrize(
    ("text", "message", "mended"),
    [
        ("a,1,2\nb,3,4\n", "line 1: found no header", "word,x,y\na,1,2\nb,3,4\n"),
        ("ord,2020,1990\na,1,2\nb,3,4\n", "is named 'word'", "word,2020,1990\na,1,2\nb,3,4\n"),
        (",x,y\na,1,2\nb,,4\n", "line 3: the column 'x' is empty", ",x,y\na,1,2\nb,0,4\n"),
        (";x;y\na;1;2\nb;3.000;4\n", "holds '3.000'; write each count in plain", ";x;y\na;1;2\nb;3000;4\n"),
        ("x,y,z\n5,1,2\n5,3,4\n", "numbers but no words", "word,x,y,z\na,5,1,2\nb,5,3,4\n"),
        (",x,é\na,1,2\nb,3,4\n".encode("cp1252"), "line 1: this is not UTF-8", ",x,é\na,1,2\nb,3,4\n"),
    ],
)
def test_the_advice_on_a_table_works(tmp_path, text, message, mended):
    with pytest.raises(ValueError, match=message):
        from_table(tmp_path, text)
    space, _ = from_table(tmp_path, mended)
    assert sorted(space.words) == ["a", "b"]


def test_a_table_of_weights_serves_as_vectors(run, tmp_path):
    with pytest.raises(ValueError, match="the table in place of a model"):
        from_table(tmp_path, ",x,y\na,0.3,0.4\nb,1,0\n")
    assert "0.600" in run("similarity", tmp_path / "counts.csv", "a", "b").stdout


def test_the_table_is_never_replaced(tmp_path):
    with pytest.raises(ValueError, match="is also an input"):
        from_table(tmp_path, FRAME.to_csv(), "--force", "-o", tmp_path / "counts.csv")
