"""Every result converts with `pandas.DataFrame`, and is the same table as CSV."""

import csv
import io
import json
import math
import pickle
from datetime import date, datetime

import numpy as np
import pandas
import pytest
from public_api import public_names, results_of

import ri
from ri import geometry
from ri._support.csv_output import write_csv
from ri._support.json_output import to_json
from ri._support.results import table_of
from ri._support.table import Table

PLAIN = (str, int, float, type(None))
EVALUATION_COLUMNS = "test kind measure score low high coverage covered items"
ANGLES_COLUMNS = "words pairs median first global_dimension zero_vectors duplicates"
ESTIMATE_COLUMNS = "method dimension low high words duplicates zero_vectors"

# The columns of each public call that returns a result.
COLUMNS = {
    "ri.Corpus.lines": "file line text",
    "ri.find_phrases": "phrase count score",
    "ri.Space.neighbors": "word cosine",
    "ri.Space.combine": "word cosine",
    "ri.Space.analogy": "word cosine",
    "ri.Space.contexts": "context weight count",
    "ri.Space.explain": "context share count_a count_b",
    "ri.space.explanation.Explanation.rows": "context share count_a count_b",
    "ri.evaluate": EVALUATION_COLUMNS,
    "ri.compare": "word effect cosine expected count_a count_b more_in_a more_in_b",
    "ri.stability": "word neighbor cosine survival",
    "ri.saturation": "word occurrences cosine overlap",
    "ri.geometry.survey": f"text {ANGLES_COLUMNS} participation_ratio twonn twonn_low twonn_high mle mle_low mle_high "
    "structure excess small_scale_dimension lump_dimension notes",
    "ri.geometry.angles": ANGLES_COLUMNS,
    "ri.geometry.Angles.curve": "inner outer inner_pairs outer_pairs dimension low high",
    "ri.geometry.twonn": ESTIMATE_COLUMNS,
    "ri.geometry.mle": ESTIMATE_COLUMNS,
    "ri.geometry.spectrum": "component share",
    "ri.geometry.structure": "kind radius excess small_scale_dimension lump_dimension large_scale_dimension "
    "duplicates zero_vectors",
    "ri.geometry.filaments": "word parent cosine link",
    "ri.geometry.uses": "size cosine words",
    "ri.geometry.chain": "word cosine",
    "ri.geometry.baseline": "radius pairs shuffled_pairs excess",
    "ri.geometry.Baseline.table": "radius pairs shuffled_pairs excess",
}
FOR_DRAWING = {"ri.geometry.Filaments.walk"}  # pairs of a node and its path; the table is that of `filaments`


@pytest.fixture(scope="module")
def pairs_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "pairs.txt"
    path.write_text("sea1 sea2 9\nlaw1 law2 8\nsea1 law1 2\nsky1 law2 3\nsky1 town2 1\n")
    return path


@pytest.fixture(scope="module")
def results(space, planted, pairs_file):
    """A result of each call in COLUMNS."""
    points = geometry.lumpy(300, 20)
    swapped = {"sea1": "law1", "law1": "sea1"}
    other_space = ri.build([[swapped.get(word, word) for word in document] for document in planted])
    baseline = geometry.baseline(space, planted)
    return {
        "ri.Corpus.lines": ri.Corpus(planted).lines("sea1"),
        "ri.find_phrases": ri.find_phrases(planted, threshold=0),
        "ri.Space.neighbors": space.neighbors("sea1"),
        "ri.Space.combine": space.combine(["sea1", "law1"]),
        "ri.Space.analogy": space.analogy("sea1", "law1", "sea2"),
        "ri.Space.contexts": space.contexts("sea1"),
        "ri.Space.explain": space.explain("sea1", "sea2"),
        "ri.space.explanation.Explanation.rows": space.explain("sea1", "sea2").rows(),
        "ri.evaluate": ri.evaluate(space, pairs_file),
        "ri.compare": ri.compare(space, other_space),
        "ri.stability": ri.stability(planted, "sea1", resamples=2),
        "ri.saturation": ri.saturation(space, planted, "sea1", most=2, repeats=1),
        "ri.geometry.survey": geometry.survey(space, planted),
        "ri.geometry.angles": geometry.angles(points),
        "ri.geometry.Angles.curve": geometry.angles(points).curve(),
        "ri.geometry.twonn": geometry.twonn(points),
        "ri.geometry.mle": geometry.mle(points),
        "ri.geometry.spectrum": geometry.spectrum(points),
        "ri.geometry.structure": geometry.structure(points),
        "ri.geometry.filaments": geometry.filaments(space, "sea1"),
        "ri.geometry.uses": geometry.uses(space, "sea1"),
        "ri.geometry.chain": geometry.chain(space, "sea1", "sea2"),
        "ri.geometry.baseline": baseline,
        "ri.geometry.Baseline.table": baseline.table(),
    }


def csv_text(table):
    buffer = io.StringIO()
    write_csv(buffer, table.columns, table)
    return buffer.getvalue()


def csv_rows(table):
    """What is quoted comes back as text, and the rest as numbers or None."""
    return list(csv.reader(io.StringIO(csv_text(table)), quoting=csv.QUOTE_STRINGS))


def test_every_call_that_returns_a_result_is_tried_here():
    names = public_names()
    result_classes = {each.value for each in names if each.is_result}
    functions = [each for each in names if not isinstance(each.value, type)]
    returning = {each.name for each in functions if result_classes & set(results_of(each.value))}
    assert returning - FOR_DRAWING == set(COLUMNS)


@pytest.mark.parametrize("call", COLUMNS)
def test_a_result_is_a_data_frame_of_plain_rows(results, call):
    frame = pandas.DataFrame(results[call])
    assert list(frame.columns) == COLUMNS[call].split()
    assert len(frame) > 0
    for cell in frame.to_numpy(object).ravel():
        items = cell if type(cell) is tuple else [cell]
        assert all(isinstance(item, PLAIN) for item in items)


@pytest.mark.parametrize("call", [call for call in COLUMNS if not call.endswith(".rows")])
def test_the_csv_has_the_columns_and_numbers_of_the_data_frame(results, call):
    frame = pandas.DataFrame(results[call])
    read = pandas.read_csv(io.StringIO(csv_text(table_of(results[call]))))
    assert list(read.columns) == list(frame.columns)
    numbers = frame.select_dtypes("number")
    pandas.testing.assert_frame_equal(read[numbers.columns], numbers, check_exact=True)


def test_the_rows_hold_the_values_of_the_attributes(results):
    explanation = results["ri.Space.explain"]
    *parts, cosine = pandas.DataFrame(explanation)["share"]
    assert cosine == explanation.cosine
    assert sum(parts) == pytest.approx(cosine, abs=1e-5)

    survey = results["ri.geometry.survey"]
    findings = pandas.DataFrame(survey).set_index("text")
    assert findings["median"].to_dict() == {"real": survey.angles.median, "shuffled": survey.shuffled.angles.median}
    assert tuple(findings.loc["real", ["mle_low", "mle_high"]]) == survey.mle.interval
    assert survey.notes[0] in findings.loc["real", "notes"]


def test_a_list_of_one_row_results_has_a_row_for_each(results, space, pairs_file):
    estimates = [results["ri.geometry.twonn"], results["ri.geometry.mle"]]
    frame = pandas.DataFrame(estimates)
    assert list(frame["method"]) == ["TwoNN", "MLE"]
    assert list(zip(frame["low"], frame["high"], strict=True)) == [estimate.interval for estimate in estimates]

    evaluations = ri.evaluate(space, [pairs_file, pairs_file])
    frame = pandas.DataFrame(evaluations)
    assert list(frame.columns) == EVALUATION_COLUMNS.split()
    assert list(frame["items"]) == [evaluation.items for evaluation in evaluations] == [5, 5]


def test_results_are_still_hashed_and_compared_as_before(results):
    angles = results["ri.geometry.angles"]
    estimate = results["ri.geometry.mle"]
    assert len({angles, angles, pickle.loads(pickle.dumps(angles))}) == 2
    assert len({estimate, pickle.loads(pickle.dumps(estimate))}) == 1


def test_an_empty_table_knows_its_columns(space, planted):
    apart = ri.build(["cats drink", "buses stop"] * 5, ri.Counts(context="direction", weighting="count"))
    empty_tables = {
        "ri.Space.neighbors": space.neighbors("sea1", where=space.select(max_count=0)),
        "ri.Space.contexts": apart.contexts("cats", relation="before"),
        "ri.Space.explain": apart.explain("cats", "buses").contexts,
        "ri.compare": ri.compare(space, space),
        "ri.geometry.Baseline.table": geometry.baseline(space, planted).table([]),
    }
    for call, table in empty_tables.items():
        assert table == []
        assert pickle.loads(pickle.dumps(table)).columns == COLUMNS[call].split()
        assert csv_rows(table) == [COLUMNS[call].split()]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\n=1", "  =1", "\u00a0-1", "＝1"])
def test_text_is_no_formula_in_a_cell_a_list_or_a_header(text):
    header, row = csv_rows(Table([(text, (text, "b"))], columns=[text, "words"]))
    assert header == [f"'{text}", "words"]
    assert row == [f"'{text}", f"'{text}, b"]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        (-0.1 - 0.2, -0.30000000000000004),
        (np.int64(-3), -3),
        (np.float32(0.5), 0.5),
        (None, None),
        (math.nan, None),
        (-math.inf, "'-inf"),
        ("1984", "1984"),
        ('a "b", c;\nd\te=f', 'a "b", c;\nd\te=f'),
        ("\r=1", "'\\r=1"),
        ("a\x1b[2J\x00\x9b\u202e\udc80", "a\\x1b[2J\\x00\\x9b\\u202e\\udc80"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        (date(1946, 1, 21), "1946-01-21"),
        (datetime(1946, 1, 21, 12, 30), "1946-01-21T12:30:00"),
        ([0.25, 3], "0.25, 3"),
        ([{"file": "a.txt"}], '{"file": "a.txt"}'),
        ([], ""),
    ],
)
def test_a_value_in_csv(value, cell):
    assert csv_rows(Table([(value, 1)], columns=["value", "other"]))[1] == [cell, 1]


def test_a_users_columns_keep_their_names_and_values():
    class Row(tuple):
        _fields = ("Party Name", "first_name", "year", "_day")

    table = Table([Row(["Whig", None, 1849, date(1849, 12, 4)])])
    assert list(pandas.DataFrame(table).columns) == list(Row._fields)
    assert csv_rows(table) == [list(Row._fields), ["Whig", None, 1849, "1849-12-04"]]
    assert json.loads(to_json(table)) == [
        {"Party Name": "Whig", "first_name": None, "year": 1849, "_day": "1849-12-04"}
    ]
    assert repr(table).split() == ["Party", "Name", "first_name", "year", "_day", "Whig", "-", "1849", "1849-12-04"]
    assert "<th>first_name</th>" in table._repr_html_()
    assert "<td>1849</td>" in table._repr_html_()
