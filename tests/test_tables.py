"""Tables: files as programs and people save them, data frames, and the advice in each message."""

import csv
import gzip
import io
import json
import random
import re
import shlex
import subprocess
import sys
import warnings
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import write

import ri
from ri.corpus import plain_text
from ri.corpus.table_options import TableOptions
from ri.corpus.tables import RECORD_FORMATS, columns_of_file, columns_of_frame, line_batches, read_frame, splitter

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TEXTS = ["The café, it opens early.", 'She said "hello"; he left', "Naïve people ask more"]
TOKENS = list(ri.Corpus(TEXTS).tokens())
HEADER = ["id", "body", "year"]
ROWS = [[number, text, 2000 + number] for number, text in enumerate(TEXTS)]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
COLUMNS = dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True))


def tokens_of(*sources, **options):
    return list(ri.Corpus(*sources, **options).tokens())


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def as_json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def as_parquet(columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def as_workbook(**sheets):
    workbook = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


class Pipe(io.BytesIO):
    def seekable(self):
        return False

    def seek(self, *arguments):
        raise io.UnsupportedOperation


def blocks_of(file_format, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(RECORD_FORMATS[file_format](Pipe(data), "table", TableOptions(**options)))


def texts_of(file_format, content, **options):
    return [text for rows in blocks_of(file_format, content, **options) for text in rows.texts]


def lines_of(file_format, content, **options):
    return [line for rows in blocks_of(file_format, content, **options) for line in rows.lines]


def fields_of(rows):
    return {name: list(values) for name, values in rows.fields.items()}


# The content of files that all hold TEXTS under "body", by name.
GOOD_FILES = {
    "a.CSV": "\ufeff" + as_csv([HEADER, *ROWS]),
    "semicolons.csv": as_csv([HEADER, *ROWS], delimiter=";"),
    "enclosed.csv": as_csv([HEADER, *ROWS], delimiter="|", quoting=csv.QUOTE_ALL),
    "title.csv": as_csv([["My survey, 2020"], [], HEADER, *ROWS]),
    "wide-title.csv": "Letters from Oslo, Bergen, Tromsø, Bodø\n" + as_csv([HEADER, *ROWS]),
    "padded.csv": as_csv([["My survey", "", ""], ["", "", ""], HEADER, *ROWS], delimiter=";"),
    "index.csv": as_csv([["", "body"], *enumerate(TEXTS)]),
    "levels.csv": as_csv([["", "", "body"], *(["dev", *row[:2]] for row in ROWS)]),
    "notes.csv": as_csv([[*HEADER, "", ""], [*ROWS[0], "", ""], [*ROWS[1], "see page 2", "x"], [*ROWS[2], "", ""]]),
    "ragged.csv": as_csv([[*HEADER, "mark", "seen"], ROWS[0], [*ROWS[1], "x"], ROWS[2]]),
    "years.csv": as_csv([[2019, "body", 2020], *ROWS]),
    "joined.csv": as_csv([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "one.csv": as_csv([["body"], *([text] for text in TEXTS)]),
    "bare.csv": "\n".join(["body", *TEXTS]),
    "a.csv.gz": gzip.compress(as_csv([HEADER, *ROWS], lineterminator="\r").encode()),
    "a.tsv": as_csv([HEADER, *ROWS], delimiter="\t"),
    "unquoted.tsv": f'id\tbody\n1\t"The" café it opens early\n2\t{TEXTS[1]}\n3\t"{TEXTS[2]}\n',
    "a.jsonl": as_json_lines(OBJECTS).replace("\n", "\n\n"),
    "lines.json": as_json_lines(OBJECTS),
    "flat.json": json.dumps(OBJECTS),
    "pretty.json": json.dumps(OBJECTS, indent=2),
    "jq.json": "\n".join(json.dumps(each, indent=2) for each in OBJECTS),
    "wrapped.json": json.dumps({"description": "Some notes", "tags": ["a", "b"], "hits": {"items": OBJECTS}}),
    "keyed.json": json.dumps({f"note{each['id']}": each for each in OBJECTS}),
    "lists.json": json.dumps(COLUMNS),
    **{
        f"pandas-{orient}.json": pd.DataFrame(COLUMNS).to_json(orient=orient)
        for orient in ("columns", "index", "split")
    },
    "a.parquet": as_parquet(COLUMNS),
    "a.parquet.gz": gzip.compress(as_parquet(COLUMNS)),
    "a.xlsx": as_workbook(notes=[[], [None, "My survey"], *([None, *row] for row in [HEADER, *ROWS])]),
}


@pytest.mark.parametrize("name", GOOD_FILES)
def test_tables_as_people_save_them_give_the_same_tokens(tmp_path, name):
    path = write(tmp_path / name, GOOD_FILES[name])
    assert tokens_of(path) == TOKENS
    assert tokens_of(path, column="Body") == TOKENS


@pytest.mark.parametrize("name", ["a.CSV", "a.tsv", "a.jsonl", "pretty.json", "a.parquet", "a.xlsx"])
def test_every_format_gives_the_same_fields_from_a_pipe_or_an_archive(tmp_path, name):
    [rows] = blocks_of(name.split(".")[1].lower(), GOOD_FILES[name])
    assert (rows.column, list(rows.texts), list(rows.fields)) == ("body", TEXTS, ["id", "year"])
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, GOOD_FILES[name])
    assert list(ri.Corpus(tmp_path / "a.zip").where(year=2001).tokens()) == [TOKENS[1]]


BAD_FILES = {
    "latin.csv": (b"id,body\n1,caf\xe9 noir\n", "latin.csv, line 2: this is not UTF-8"),
    "late.csv": (b"id,body\n" + b"1,a b\n" * 1500 + b"2,caf\xe9\n", "line 1502: this is not UTF-8"),
    "two.csv": ("title,body,n\nA fine day,It was fine,1\n", "several columns hold text: 'title', 'body'"),
    "twins.csv": ("text,text\nA fine day,It was a very fine day indeed\n", "'text_1', 'text_2'"),
    "later.csv": ("author,text\nAnn Lee,\nBo Chen,\n", "several columns hold text: 'author', 'text'"),
    "dates.csv": ("day,word\nMon Mar 2 2020,rain\n", "no column clearly holds text"),
    "ragged.csv": ("id,body\n1,a b\n2,c d\n3,e f, g h\n", "line 4: 3 fields"),
    "commas.csv": ("id,body\n1,a b, c d\n2,e f, g h\n", "line 2: 3 fields"),
    "broken.csv": ("id,body\n1,a b\nc\n2,e f\n", "line 3: 1 field, but the header has 2"),
    "open.csv": ('id,body\n1,a b\n2,"c d\n3,e f\n', "line 3: .*quotation marks"),
    "stray.csv": ('id,body\n1,"Stop" she said\n2,c d\n3,e f\n', "line 2: .*quotation marks"),
    "bad.jsonl": ('{"a": "b c"}\n{"a": \n', "line 2: not JSON"),
    "number.jsonl": ('"a b"\n7\n', "line 2: expected an object or a string"),
    "object.jsonl": ('{"a": "b c"}\n{"a": {"b": 1}}\n', "line 2: 'a' is {'b': 1}, not text"),
    "cut.json": (json.dumps(OBJECTS, indent=1)[:-2], "line 16: not JSON"),
    "cut.parquet": (GOOD_FILES["a.parquet"][:-9], "cut.parquet is not Parquet, or is damaged"),
    "cut.xlsx": (GOOD_FILES["a.xlsx"][:-99], "cut.xlsx is not an Excel workbook"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_tables_get_a_clear_error(tmp_path, name):
    content, message = BAD_FILES[name]
    with pytest.raises(ValueError, match=message):
        tokens_of(write(tmp_path / name, content))


def test_a_column_that_is_not_there_is_an_error():
    with pytest.raises(ValueError, match="no column 'text'; its columns are 'id', 'body', 'year'"):
        texts_of("csv", GOOD_FILES["a.CSV"], column="text")


SWALLOWING = 'id,body\n1,"one two\n2,three four"\n3,five six\n'
# A file, a flag that its error names, the same in Python, and what comes of following it.
ADVICE = [
    ("a.csv", as_csv(ROWS), "--no-header", {"header": False}, TOKENS),
    ("a.csv", as_csv(ROWS[:1]), "--no-header", {"header": False}, TOKENS[:1]),
    ("a.csv", "up,Yes\ndown,not at all\nup,yes we do\n", "--no-header", {"header": False}, "yes/not at all/yes we do"),
    ("a.csv", "1,Good post\n2,not at all\n", "--no-header", {"header": False}, "good post/not at all"),
    ("a.tsv", "\n".join(f"x\t{text}" for text in TEXTS), "--no-header", {"header": False}, TOKENS),
    ("a.xlsx", as_workbook(notes=ROWS), "--no-header", {"header": False}, TOKENS),
    ("a.csv", "Why did you come?\nfor the sun\n", "--header", {"header": True}, "for the sun"),
    ("a.csv", "Survey, 2020\nid,body\n1,a b\n2,c d\n", "--column body", {"column": "body"}, "a b/c d"),
    ("a.csv", SWALLOWING, "--no-quoting", {"quoting": False}, "one two/three four/five six"),
    ("a.csv", SWALLOWING, "--quoting", {"quoting": True}, "one two 2 three four/five six"),
    ("a.csv", BAD_FILES["stray.csv"][0], "--no-quoting", {"quoting": False}, "stop she said/c d/e f"),
    ("a.csv", "body\n" + "a b\n" * 200 + "c, d\n", "--delimiter tab", {"delimiter": "tab"}, "a b/" * 200 + "c d"),
    ("a.jsonl", GOOD_FILES["pretty.json"], "--format json", {"format": "json"}, TOKENS),
    ("a.jsonl", GOOD_FILES["flat.json"], "--format json", {"format": "json"}, TOKENS),
]


@pytest.mark.parametrize(("name", "content", "flag", "option", "expected"), ADVICE, ids=range(len(ADVICE)))
def test_advice_works_when_followed(tmp_path, run, name, content, flag, option, expected):
    if isinstance(expected, str):
        expected = [document.split() for document in expected.split("/")]
    path = write(tmp_path / name, content)
    message = run("tokens", path, status=1).output
    [(keyword, value)] = option.items()
    assert f"{keyword}={value!r} or {flag}" in message
    assert tokens_of(path, **option) == expected
    printed = run("tokens", path, *shlex.split(flag), "--limit", 999).stdout
    assert [line.split() for line in printed.splitlines()] == expected


def test_columns_without_a_header_are_numbered():
    [rows] = blocks_of("csv", as_csv(ROWS), header=False, column=2)
    assert (list(rows.lines), list(rows.texts), list(rows.fields)) == ([1, 2, 3], TEXTS, ["1", "3"])
    with pytest.raises(ValueError, match=r"line 1: .*the header is missing"):  # the id 2 is no heading
        texts_of("csv", as_csv(ROWS), column="2")


def test_unnamed_and_repeated_headings_get_distinct_names():
    [rows] = blocks_of("csv", ",note,text,note,1,\n7,a,one two,b,c,\n")
    assert fields_of(rows) == {"1_": ["7"], "note_1": ["a"], "note_2": ["b"], "1": ["c"]}


@pytest.mark.parametrize("delimiter", ["\t", "tab", "\\t"])
def test_a_tab_can_be_named_in_several_ways(delimiter):
    assert texts_of("csv", "a,b\tn\nc d,e\t1\n", delimiter=delimiter) == ["c d,e"]


def test_quoting_takes_the_constants_of_the_csv_module():
    content = 'id,body\n1,"a b"\n'
    assert texts_of("csv", content, quoting=csv.QUOTE_NONE) == ['"a b"']
    assert texts_of("csv", content, quoting=csv.QUOTE_MINIMAL) == ["a b"]  # which is 0


@pytest.mark.parametrize(
    "option", [{"header": 0}, {"delimiter": ";;"}, {"delimiter": '"'}, {"quoting": "no"}, {"column": ["a"]}], ids=str
)
def test_wrong_options_are_refused(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        ri.Corpus(TEXTS, **option)


@pytest.mark.parametrize("before", [0, 198, 998, 2500])
@pytest.mark.parametrize("between", [0, 1200])
def test_quotation_marks_in_a_tsv_swallow_no_rows(before, between):
    texts = ["rain all day"] * before + ['"Go home', *["wind all night"] * between, 'said he"', "the end"]
    content = "n\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    with pytest.warns(UserWarning, match=f"line {before + 2}: a quotation mark opens here"):
        assert texts_of("tsv", content) == texts
    assert texts_of("tsv", content, quoting=False) == texts
    assert len(texts_of("tsv", content, quoting=True)) == before + 2


@pytest.mark.parametrize("last", ['"Never closed', '"Stop" said he'])
def test_a_late_quotation_mark_that_encloses_nothing_is_a_letter(last):
    texts = ["rain all day"] * 1500 + [last, "the end"]
    content = "text\tn\n" + "".join(f"{text}\t1\n" for text in texts)
    assert texts_of("tsv", content) == texts
    assert lines_of("tsv", content) == list(range(2, 1504))


def test_a_tsv_that_is_quoted_in_part_is_refused():
    with pytest.raises(ValueError, match=r"line 4: a quotation mark opens here.*--no-quoting.*--quoting"):
        texts_of("tsv", 'n\ttext\n1\t"a b\nc d"\n2\t"e f\n3\tg h"\n')


AWKWARD = ["one two\nthree four", "a list\n\tan item", "this\tthat", '"So" she said', "x y\r\n\r\nz\tw", ""]


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize("headings", [["n", "text"], ["text", "n"], ["n", "text", "m"]], ids="-".join)
@pytest.mark.parametrize("before", [0, 999])
def test_enclosed_cells_may_hold_anything(delimiter, headings, before, monkeypatch):
    monkeypatch.setattr(plain_text, "CHUNK", 4096)
    texts = ["plain words"] * before + AWKWARD * 60
    frame = pd.DataFrame({"n": range(len(texts)), "text": texts, "m": "x"})[headings]
    assert texts_of("tsv", frame.to_csv(sep=delimiter, index=False)) == texts


@pytest.mark.parametrize("before", [1, 1200])
def test_the_tables_of_r_have_row_names_and_backslashes(before):
    rows = [f'"{number}"\t1990\t"plain words"\n' for number in range(before)]
    content = "".join(['"year"\t"text"\n', *rows, '"last"\t1991\t"say \\"no\\"\nand go"\n'])
    assert texts_of("tsv", content) == ["plain words"] * before + ['say "no"\nand go']
    assert fields_of(blocks_of("tsv", content)[-1])["year"][-1] == "1991"


def test_each_text_has_the_line_on_which_it_starts():
    content = 'Title\n\nplace,text\n"Oslo\nNorway","a b\nc d"\n\nRome,e f\n'
    assert lines_of("csv", content, column="text") == [5, 8]
    assert lines_of("jsonl", GOOD_FILES["a.jsonl"]) == [1, 3, 5]
    assert lines_of("json", json.dumps({"data": OBJECTS}, indent=1)) == [3, 8, 13]
    assert lines_of("xlsx", GOOD_FILES["a.xlsx"]) == [4, 5, 6]


def test_a_long_field_is_read_without_changing_the_limit_of_the_csv_module(tmp_path):
    limit = csv.field_size_limit()
    path = write(tmp_path / "a.csv", as_csv([["id", "body"], [1, "word " * limit]]))
    assert tokens_of(path) == [["word"] * limit]
    assert csv.field_size_limit() == limit


LONG = "the tide came in over the sands"


@pytest.mark.parametrize(
    ("record", "column"),
    [
        ({"sent": "Tue Jun 02 08:15:00 2015", "post": {"body": LONG}}, "post.body"),
        ({"title": "A tide", "tokens": LONG.split()}, "tokens"),
        ({"title": "A tide", "text": LONG}, "text"),
        ({"tokens": LONG.split(), "pos": ["DETERMINER"] * 7}, "tokens"),
        ({"text": "a tide", "tokens": LONG.split(), "user": {"description": LONG}}, "text"),
        ({"headline": LONG, "tags": ["sea", "sand"], "user": {"name": "Ann Lee"}}, "headline"),
        ({"id": 1, "text": "tide"}, "text"),
    ],
)
def test_the_text_is_told_from_what_describes_it(record, column):
    [rows] = blocks_of("jsonl", as_json_lines([record] * 2))
    assert rows.column == column


@pytest.mark.parametrize(
    "record", [{"text": LONG, "full_text": LONG * 3}, {"title": "A tide", "page": {"prose": LONG}}], ids=str
)
def test_a_doubtful_choice_is_left_to_the_user(record):
    with pytest.raises(ValueError, match="several columns hold text"):
        blocks_of("jsonl", as_json_lines([record] * 2))


def test_nested_keys_lists_and_nulls():
    records = [{"a": {"words": ["New York", "is", "big"], "b": {"c": 1}}}, {"a": None}, {"a": {"words": np.nan}}]
    [rows] = blocks_of("jsonl", as_json_lines(records))
    assert rows.texts == [["New York", "is", "big"], "", ""]
    assert fields_of(rows) == {"a.b.c": [1, None, None]}
    assert texts_of("jsonl", as_json_lines([{"paragraphs": TEXTS}])) == ["\n".join(TEXTS)]


@pytest.mark.parametrize("before", [3, 1000])
def test_a_record_without_the_key_is_an_error_unless_the_key_was_named(before):
    content = as_json_lines([{"body": "a b"}] * before + [{"id": 1}] * 2)
    problem = f"line {before + 1}: this record has no 'body', but 'id'"
    with pytest.raises(ValueError, match=f"{problem}.*--column"):
        texts_of("jsonl", content)
    with pytest.warns(UserWarning, match=problem):
        assert texts_of("jsonl", content, column="body") == ["a b"] * before + ["", ""]


def test_an_object_with_its_own_text_is_one_record():
    assert texts_of("json", json.dumps({"text": "a b", "replies": OBJECTS})) == ["a b"]


def test_all_the_arrays_of_a_json_file_are_read():
    blocks = blocks_of("json", json.dumps({"train": OBJECTS[:2], "test": OBJECTS[2:]}))
    assert [fields_of(rows)["part"] for rows in blocks] == [["train", "train"], ["test"]]


def test_all_the_sheets_of_a_workbook_are_read(tmp_path):
    content = as_workbook(spring=[HEADER, *ROWS], autumn=[["body", "day"], ["a b", date(2020, 9, 1)], [42, None]])
    corpus = ri.Corpus(write(tmp_path / "a.xlsx", content))
    assert list(corpus.tokens()) == [*TOKENS, ["a", "b"], ["42"]]
    assert list(corpus.where(sheet="autumn", day="2020-09").tokens()) == [["a", "b"]]


def test_no_sheet_is_left_out_in_silence():
    with pytest.warns(UserWarning, match="left out 'about'"):
        assert texts_of("xlsx", as_workbook(about=[["Gathered by post"]], data=[HEADER, *ROWS])) == TEXTS
    content = as_workbook(about=[["About"], ["Gathered by post"]], data=[HEADER, *ROWS])
    with pytest.raises(ValueError, match=r"several columns hold text: .*'body'; choose with column="):
        texts_of("xlsx", content)
    with pytest.warns(UserWarning, match="left out 'about'"):
        assert texts_of("xlsx", content, column="body") == TEXTS


def test_parquet_may_have_structs_lists_and_nanoseconds():
    times = pa.array([1_600_000_000_000_000_001, None], pa.timestamp("ns"))
    [rows] = blocks_of("parquet", as_parquet({"doc": [{"tokens": ["a", "b"]}, None], "at": times}))
    assert (rows.column, rows.texts) == ("doc.tokens", [["a", "b"], ""])
    assert fields_of(rows) == {"at": ["2020-09-13 12:26:40.000000001", None]}


@pytest.mark.parametrize(("file_format", "module"), [("parquet", "pyarrow"), ("xlsx", "python_calamine")])
def test_a_missing_library_is_named_with_its_extra(file_format, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=re.escape("pip install 'ri-wordspace[formats]'")):
        blocks_of(file_format, b"")


def test_a_csv_file_needs_no_heavy_library(tmp_path):
    path = write(tmp_path / "a.csv", GOOD_FILES["a.CSV"])
    program = "import sys, ri; list(ri.Corpus(sys.argv[1]).tokens()); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program, path], text=True).split()
    assert "ri.corpus.tables" in modules
    assert {"pandas", "pyarrow", "narwhals", "python_calamine"}.isdisjoint(modules)


WITH_GAP = {"body": [TEXTS[0], None, TEXTS[2]], "year": [2000, 2001, None]}
FRAMES = {
    "pandas": pd.DataFrame(WITH_GAP),
    "objects": pd.DataFrame(WITH_GAP, dtype=object).fillna(np.nan),
    "nullable": pd.DataFrame(WITH_GAP).convert_dtypes(),
    "categories": pd.DataFrame(WITH_GAP).astype("category"),
    "index": pd.DataFrame(WITH_GAP).set_index("year"),
    "copied-index": pd.DataFrame(WITH_GAP).set_index("year", drop=False),
    "shuffled-index": pd.DataFrame(WITH_GAP, index=[9, 4, 4]),
    "polars": pl.DataFrame(WITH_GAP).with_columns(pl.col("body").cast(pl.Categorical)),
    "lazy": pl.LazyFrame(WITH_GAP),
    "arrow": pa.table(WITH_GAP),
    "batch": pa.record_batch(WITH_GAP),
}


@pytest.mark.parametrize("name", FRAMES)
def test_data_frames_give_the_same_records(name):
    [rows] = read_frame(FRAMES[name], TableOptions())
    assert (list(rows.lines), rows.texts) == ([1, 2, 3], [TEXTS[0], "", TEXTS[2]])
    assert fields_of(rows) == {"year": [2000, 2001, None]}
    assert list(ri.Corpus(FRAMES[name]).where(year=2000).tokens()) == TOKENS[:1]
    assert columns_of_frame(FRAMES[name]) == WITH_GAP


def test_a_frame_may_have_any_names():
    assert tokens_of(pd.DataFrame(ROWS), column=1) == TOKENS
    assert list(columns_of_frame(pd.DataFrame(ROWS, columns=["a", "a", None]))) == ["a_1", "a_2", "3"]
    levels = pd.MultiIndex.from_tuples([("id", ""), ("note", "body"), ("note", "year")])
    assert list(columns_of_frame(pd.DataFrame(ROWS, columns=levels))) == ["id", "note.body", "note.year"]


@pytest.mark.parametrize("convert", [pa.table, pl.DataFrame, pd.DataFrame, lambda data: pa.table(data).to_pandas()])
def test_a_column_of_lists_holds_tokens(convert):
    assert tokens_of(convert({"n": [1, 2, 3], "words": [["New York", "A"], None, []]})) == [["New York", "A"]]


def test_a_column_of_numbers_is_not_text():
    with pytest.raises(ValueError, match="the data frame, row 1: 'year' is 2000, not text"):
        tokens_of(pl.DataFrame(COLUMNS), column="year")


def test_long_texts_come_in_small_blocks():
    frame = pl.DataFrame({"n": range(9), "text": ["word " * 100_000] * 9})
    blocks = list(read_frame(frame, TableOptions()))
    assert max(len(rows.texts) for rows in blocks) <= 3
    assert [(line, n) for rows in blocks for line, n in zip(rows.lines, rows.fields["n"], strict=True)] == [
        (n + 1, n) for n in range(9)
    ]


@pytest.mark.parametrize(
    ("file_format", "content"),
    [
        ("csv", "Books\nfile;year\na.txt;1900\nb.txt;\n"),
        ("json", '[{"file": "a.txt", "year": "1900"}, {"file": "b.txt", "year": ""}]'),
        ("xlsx", as_workbook(old=[["file", "year"], ["a.txt", 1900]], new=[["file", "year"], ["b.txt"]])),
    ],
    ids=["csv", "json", "xlsx"],
)
def test_a_table_of_metadata_needs_no_text(file_format, content):
    file = Pipe(content.encode() if isinstance(content, str) else content)
    assert columns_of_file(file, "books", file_format) == {"file": ["a.txt", "b.txt"], "year": ["1900", ""]}


@pytest.mark.parametrize(
    "content",
    [b"file\ncaf\xe9\n", "file\na\n".encode("utf-16"), b'file,n\n"a" b,1\n', SWALLOWING.encode(), b"a,b\n1,2\n1,2,3\n"],
)
def test_errors_in_metadata_advise_no_option(content):
    with pytest.raises(ValueError, match=r"books, line \d") as error:
        columns_of_file(Pipe(content), "books", "csv")
    assert not re.search("=|--", str(error.value))


def outcome_of(path, **options):
    """The place, fields and text of every record, or the error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ri.Corpus(path, column="text", **options).lines("x", show=["id", "note"], limit=None)
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(60))
def test_regular_rows_are_split_as_the_csv_module_would(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    delimiter = rng.choice(",;\t")
    end = rng.choice(["\n", "\r\n"])
    usual = ["", "é b", " a", 'a"b', '"a""b"', f'"a{delimiter}b"', f'"a{end}b"', ' "c"']
    odd = ['"a', 'b"', '"a"b', "a\rb", '"a\rb"', "a\0", delimiter, end, f"{end}id{delimiter}note{delimiter}text{end}"]
    lines = [delimiter.join(["id", "note", "text"])]
    for number in range(600):
        is_odd = number > 250 and rng.random() < 0.004
        note = rng.choice(odd if is_odd else usual if number > seed * 8 else usual[:3])
        lines.append(delimiter.join([str(number), note, rng.choice(["x y", f'"w{end}x"' if seed % 2 else "y x"])]))
    path = tmp_path / ("a.tsv" if delimiter == "\t" else "a.csv")
    path.write_text(end.join(lines) + rng.choice(["", end]), newline="")

    monkeypatch.setattr(plain_text, "CHUNK", rng.choice([300, 5000]))
    monkeypatch.setattr(line_batches, "BYTES_PER_BATCH", 100)
    options = rng.choice([{}, {}, {"quoting": True}, {"quoting": False}])
    quickly = outcome_of(path, **options)
    monkeypatch.setattr(splitter, "DELIMITERS", ())
    assert quickly == outcome_of(path, **options)


WHOLE = "7,kim,we rowed across the lake,2004\n"
# Rows whose cells have slid to the left, and the same after following the advice.
SLID = [
    ("8,lee,snow fell on\nthe old mill,2005\n", '8,lee,"snow fell on\nthe old mill",2005\n'),
    ("8,snow fell on the old mill,2005\n", "8,,snow fell on the old mill,2005\n"),
]


@pytest.mark.parametrize(("faulty", "mended"), SLID)
@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize("before", [1, 3000])
def test_cells_that_have_slid_left_are_refused(faulty, mended, delimiter, before):
    top = "id,user,text,year\n" + WHOLE * before
    with pytest.raises(ValueError, match=r"fields, but the header has 4.*add an empty cell.*put quotation marks"):
        texts_of("csv", (top + faulty).replace(",", delimiter))
    assert texts_of("csv", (top + mended).replace(",", delimiter))[-1].split() == [
        "snow",
        "fell",
        "on",
        "the",
        "old",
        "mill",
    ]


def test_a_table_in_which_every_text_is_cut_is_refused():
    with pytest.raises(ValueError, match=r"line 3: 2 fields.*later columns"):
        texts_of("tsv", "id\ttext\tyear\n" + "1\tsnow fell on\nthe old mill\t2005\n" * 3)


def test_a_short_row_that_may_have_slid_is_read_with_a_warning():
    top = "id,user,text,year\n" + WHOLE
    assert texts_of("csv", top + "8,lee,Thanks\n9,Mary Ann Lee,so it goes\n")[1:] == ["Thanks", "so it goes"]
    with pytest.warns(UserWarning, match="line 3: 3 fields.*lacking their last cells") as caught:
        assert texts_of("csv", top + "8,lee,42\n" * 2)[1:] == ["42", "42"]
    assert len(caught) == 1
    with pytest.warns(UserWarning, match="books, line 3: 2 fields"):
        columns_of_file(Pipe(b"file,author,year\na.txt,Lee,1900\nb.txt,1901\n"), "books", "csv")


def test_a_merged_cell_is_a_field_of_all_its_rows_but_one_text():
    workbook = openpyxl.Workbook()
    for row in [[], [None, "Notes"], [None, *HEADER], *([None, *row] for row in ROWS), [None, 3, None, 2003]]:
        workbook.active.append(row)
    for cells in ["B2:D2", "D4:D5", "C6:C7", "A8:F9"]:
        workbook.active.merge_cells(cells)
    file = io.BytesIO()
    workbook.save(file)
    [rows] = blocks_of("xlsx", file.getvalue())
    years = ["2000", "2000", "2002", "2003"]
    assert (rows.texts, fields_of(rows)["year"]) == ([*TEXTS, ""], years)
    assert columns_of_file(Pipe(file.getvalue()), "books", "xlsx")["year"] == years


@pytest.mark.parametrize("count", [1, 1500])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_joined_files_may_order_their_columns_differently(count, mark, quoting, monkeypatch):
    monkeypatch.setattr(plain_text, "CHUNK", 20_000)
    frame = pd.DataFrame(ROWS * count, columns=HEADER)
    orders = [HEADER, HEADER, ["body", "year", "id"], ["id", "year", "body"], HEADER]
    blocks = blocks_of("csv", "".join(mark + frame[order].to_csv(index=False, quoting=quoting) for order in orders))
    records = [record for rows in blocks for record in zip(rows.texts, rows.fields["year"], strict=True)]
    assert records == [(text, str(year)) for _, text, year in ROWS] * count * len(orders)


@pytest.mark.parametrize("missing", ["NA", "NULL", "\\N"])
def test_a_missing_text_in_a_csv_file_is_an_empty_record(missing):
    content = "land,remark,n\nNA,NA is dry,1\n" + f"NA,{missing},2\n" * 1500
    assert texts_of("csv", content) == ["NA is dry"] + [""] * 1500
    assert fields_of(blocks_of("csv", content)[0])["land"][0] == "NA"


def test_the_further_header_rows_of_qualtrics_are_no_records():
    top = [["EndDate", "ResponseId", "Q7"], ["End Date", "Response ID", "Why did you move here?"]]
    ids = [json.dumps({"ImportId": name}) for name in top[0]]
    rows = [["2021-05-01", f"R_{number}", text] for number, text in enumerate(TEXTS)]
    assert texts_of("csv", as_csv([*top, ids, *rows]) * 2) == TEXTS * 2
    assert texts_of("xlsx", as_workbook(answers=[*top, *rows])) == TEXTS


def test_a_first_record_with_a_short_text_is_not_lost_in_silence():
    rows = list(zip(["Kim", "Lee", "Max"], TEXTS, strict=True))
    with pytest.raises(ValueError, match=r"line 1: .*--no-header"):
        texts_of("csv", as_csv([["Joe", "Wow!"], *rows]))
    content = as_csv([["Joe", "Fine"], *rows])
    with pytest.warns(UserWarning, match="line 1: 'Joe, Fine' is taken for the header.*--header.*--no-header"):
        assert texts_of("csv", content) == TEXTS
    assert texts_of("csv", content, header=True) == texts_of("csv", content, column="Fine") == TEXTS
    assert texts_of("csv", content, header=False) == ["Fine", *TEXTS]


@pytest.mark.parametrize("column", [None, "body"])
def test_pages_of_records_are_read(column):
    rest = {"meta": {"next_token": "b7"}, "includes": {"users": [{"name": "Ann Lee"}]}, "errors": [{"detail": "a b"}]}
    pages = [{"data": OBJECTS[:2], **rest}, {"meta": {"count": 0}}, {"data": OBJECTS[2:], **rest}]
    assert texts_of("jsonl", as_json_lines(pages), column=column) == TEXTS
    assert lines_of("jsonl", as_json_lines(pages), column=column) == [1, 1, 3]
    assert texts_of("json", json.dumps(pages), column=column) == TEXTS


def test_a_record_with_a_text_of_its_own_is_no_page():
    assert texts_of("jsonl", as_json_lines([{"headline": LONG, "replies": OBJECTS}])) == [LONG]


@pytest.mark.parametrize("before", [0, 1500])
def test_mysql_puts_a_backslash_before_a_quotation_mark(before):
    content = "id,text,year\n" + '1,"a b",1990\n' * before + '2,"say \\"no, no\\"",1991\n3,"in c:\\\\",1992\n'
    assert texts_of("csv", content) == ["a b"] * before + ['say "no, no"', "in c:\\\\"]


def test_a_side_table_may_be_an_array_of_strings():
    assert columns_of_file(Pipe(b'["a.txt", "b.txt"]'), "books", "json") == {"text": ["a.txt", "b.txt"]}


@pytest.mark.parametrize("column", [None, "text"])
def test_texts_under_another_key_are_never_counted_as_empty(tmp_path, column):
    records = [{"text": LONG}] * 3000 + [{"full_text": LONG}]
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(ValueError, match="line 3001: this record has no 'text', but 'full_text'; give the texts"):
        list(ri.Corpus(path, column=column).tokens())
