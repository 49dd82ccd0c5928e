"""Records and their fields: where, split, metadata, and what a selection equals."""

import csv
import datetime
import pickle
import re
import shlex
import zipfile

import numpy as np
import pandas
import pytest
from helpers import assert_same, treebank, write

import ri
from ri.corpus import selection, token_stream

SPEECHES = [
    ["year", "date", "party", "share", "won", "text"],
    [999, "0999-12-31", "Whig", 0.5, "TRUE", "alpha comes first"],
    [1946, "1946-01-21T10:30:00", "Democratic", 10, "FALSE", "beta is next\nand has two lines"],
    [1953, "1953-02-02", "Republican", 9.5, "TRUE", ""],
    ["NA", "", "", "", "", "gamma has no year"],
    [2001, "2001-02-27", "Republican", -1, "FALSE", "delta is the last"],
]


def write_table(path, rows):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def first_words(corpus):
    return " ".join(document[0] for document in corpus.tokens())


@pytest.fixture
def speeches(tmp_path):
    return write_table(tmp_path / "speeches.csv", SPEECHES)


@pytest.fixture(scope="module")
def posts(planted):
    """The planted documents as rows, of which some are empty and some have two lines."""
    texts = [" ".join(document).replace(" of ", "\nof ", 1) for document in planted]
    texts[::50] = [""] * len(texts[::50])
    return pandas.DataFrame({"group": np.random.default_rng(0).integers(3, size=len(texts)), "text": texts})


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"year": 1946}, "beta"),
        ({"year": "1946"}, "beta"),
        ({"year": np.float64(1946)}, "beta"),
        ({"year": range(1000, 10**12)}, "beta delta"),
        ({"year": [999, 2001, 5]}, "alpha delta"),
        ({"year": lambda year: year > 1000}, "beta delta"),
        ({"year": None}, "gamma"),
        ({"party": None}, "gamma"),
        ({"Party": {"Whig", "Republican"}}, "alpha delta"),
        ({"party": "Republican", "share": lambda share: share < 0}, "delta"),
        ({"won": True}, "alpha"),
        ({"date": datetime.date(1946, 1, 21)}, "beta"),
        ({"date": ["2001-02", 1946]}, "beta delta"),
        ({"date": range(1900, 2000)}, "beta"),
        ({"line": [2, 7]}, "alpha delta"),
        ({"file": "speeches.csv"}, "alpha beta gamma delta"),
    ],
    ids=lambda value: value if isinstance(value, str) else ",".join(value),
)
def test_where_takes_a_value_a_collection_or_a_function(speeches, conditions, expected):
    assert first_words(ri.Corpus(speeches).where(**conditions)) == expected


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["year>=1946"], "beta delta"),
        (["year < 1946"], "alpha"),
        (["year>999", "year<=1953"], "beta"),
        (["share>9.5"], "beta"),
        (["party=Whig|Democratic"], "alpha beta"),
        (["party == 'Whig'"], "alpha"),
        (["party!=Republican"], "alpha beta gamma"),
        (["party="], "gamma"),
        (["date<=1946-01-21"], "alpha beta"),
        (["date>1946-01-21 10:30"], "delta"),
        (["date>=2001"], "delta"),
    ],
    ids=str,
)
def test_the_command_selects_too(run, speeches, conditions, expected):
    printed = run("tokens", speeches, *(f"--where={condition}" for condition in conditions)).stdout
    assert " ".join(line.split()[0] for line in printed.splitlines()) == expected


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("yaer>=1946", "no field 'yaer'; did you mean 'year'"),
        ("text=alpha", "'text' is the text"),
        ("year>3000", "no record of .* has year>3000; year has '999', '1946'"),
        ("party=whig", "no record .* party has 'Democratic', 'Republican', 'Whig'"),
        ("year>=soon", "year holds numbers, and 'soon' is none"),
        ("party>5", "party has no order"),
        ("year", "is no condition"),
        ("year=>1946", "is no condition"),
        ("year>1946 and party=Whig", "more than one condition"),
        ("year>__import__('pathlib').Path('ran').touch()", "year holds numbers"),
    ],
)
def test_a_mistaken_condition_is_an_error(run, speeches, condition, message):
    assert re.search(message, run("tokens", speeches, "--where", condition, status=1).output)


def test_a_value_that_no_record_has_is_pointed_out(speeches):
    with pytest.warns(UserWarning, match="has party=Republcan"):
        assert first_words(ri.Corpus(speeches).where(party=["Whig", "Republcan"])) == "alpha"


def test_numbers_are_never_compared_as_text_and_the_way_out_works(run, tmp_path):
    rows = [["year", "text"], [999, "too early"], ["c. 1950", "not known"], [1946, "just right"]]
    path = write_table(tmp_path / "a.csv", rows)
    message = run("tokens", path, "--where", "year>=1946", status=1).output
    advice = shlex.split(re.search(r"with (--where '.*?') or", message)[1])
    assert run("tokens", path, *advice, "--where", "year>=1946").stdout == "just right\n"

    with pytest.raises(ValueError, match=r"also has 'c\. 1950'"):
        ri.Corpus(path).where(year=lambda year: year >= 1946)
    known = ri.Corpus(path).where(year=lambda text: text != "c. 1950")
    assert first_words(known.where(year=range(1946, 2000))) == "just"


def test_codes_and_countries_stay_text(tmp_path):
    rows = [["id", "country", "month", "text"], ["007", "NA", "01", "one more"], ["7", "NO", "10", "two more"]]
    corpus = ri.Corpus(write_table(tmp_path / "a.csv", rows))
    assert list(corpus.split("id")) == ["007", "7"]
    assert list(corpus.split("country")) == ["NA", "NO"]
    assert list(corpus.split("month")) == [1, 10]


def test_split_loses_no_record(speeches):
    parts = ri.Corpus(speeches).split("party")
    assert [(party, first_words(part)) for party, part in parts.items()] == [
        ("Democratic", "beta"),
        ("Republican", "delta"),
        ("Whig", "alpha"),
        (None, "gamma"),
    ]


@pytest.mark.parametrize("documents", ["auto", "line", "paragraph"])
@pytest.mark.parametrize("method", [ri.RandomIndexing(), ri.Counts(context="documents"), ri.CBOW(dim=8, epochs=1)])
def test_a_selection_builds_what_its_records_alone_would(posts, method, documents, monkeypatch):
    monkeypatch.setattr(selection, "IDS_PER_BATCH", 1000)
    monkeypatch.setattr(token_stream, "IDS_PER_BATCH", 1000)
    selected = ri.build(ri.Corpus(posts, documents=documents).where(group=1), method, threads=1)
    alone = ri.build(ri.Corpus(posts[posts.group == 1], documents=documents), method, threads=1)
    assert_same(selected, alone)
    assert selected.origin.totals == alone.origin.totals


def test_a_selection_follows_a_method_or_model_that_reads_differently(posts):
    corpus = ri.Corpus(posts)
    method = ri.Counts(context="sentences")
    assert_same(ri.build(corpus.where(group=1), method), ri.build(posts[posts.group == 1], method))

    model = ri.build(ri.Corpus(posts, tokenizer="whitespace").where(group=0))
    both = ri.build(ri.Corpus(posts[posts.group < 2], tokenizer="whitespace"))
    assert_same(ri.update(model, corpus.where(group=1)), both)


def test_a_selection_of_treebanks_keeps_their_arcs(planted, tmp_path):
    paths = [treebank(tmp_path / f"{i}.conllu", planted[100 * i : 100 * i + 100]) for i in range(4)]
    method = ri.Counts(context="arcs")
    selected = ri.Corpus(tmp_path, phrases=["of the"]).where(file=["1.conllu", "3.conllu"])
    assert_same(ri.build(selected, method), ri.build(ri.Corpus(paths[1], paths[3], phrases=["of the"]), method))


def test_a_model_of_a_selection_holds_no_word_of_the_other_records(speeches, tmp_path):
    ri.save(ri.build(ri.Corpus(speeches).where(year=1946), ri.Counts(min_count=1)), tmp_path / "a.ri")
    content = (tmp_path / "a.ri").read_bytes()
    assert b"beta" in content and b"gamma" not in content and b"Democratic" not in content


@pytest.mark.parametrize("read", [ri.build, lambda corpus: list(corpus.tokens()), lambda corpus: corpus.fields])
def test_where_does_not_tokenize_again(posts, read):
    calls = []

    def tokenizer(text):
        calls.append(text)
        return text.split()

    corpus = ri.Corpus(posts, tokenizer=tokenizer)
    read(corpus)
    for part in [corpus.where(group=[0, 1]).where(group=1), *corpus.split("group").values()]:
        ri.build(part)
    assert len(calls) == (posts.text != "").sum()


def test_building_leaves_the_kept_tokens_as_they_were(posts):
    corpus = ri.Corpus(posts)
    ri.build(corpus)
    assert list(corpus.where(group=2).tokens()) == list(ri.Corpus(posts[posts.group == 2]).tokens())


def test_a_changed_file_is_read_again_and_outdates_a_selection(speeches):
    corpus = ri.Corpus(speeches)
    earlier = corpus.where(year=1946)
    write_table(speeches, [*SPEECHES, [1946, "", "", "", "", "epsilon was added"]])
    assert first_words(corpus.where(year=1946)) == "beta epsilon"
    with pytest.raises(ValueError, match="has changed since"):
        earlier.lines("beta")


def test_standard_input_can_be_selected_from_and_quoted(run, speeches):
    arguments = ["-", "is", "--format", "csv", "--where", "year>2000", "--show", "year,party", "--csv"]
    printed = run("lines", *arguments, input=speeches.read_bytes()).stdout
    assert list(csv.reader(printed.splitlines())) == [
        ["file", "line", "year", "party", "text"],
        ["standard input", "7", "2001", "Republican", "delta is the last"],
    ]


def test_embed_has_a_row_for_each_selected_record(space, posts):
    rows = space.embed(ri.Corpus(posts).where(group=2))
    assert np.array_equal(rows, space.embed(posts.text)[posts.group == 2])
    assert np.array_equal(rows.any(axis=1), posts.text[posts.group == 2] != "")


def test_missing_values_are_empty_records(space):
    texts = ["sea1", None, float("nan"), pandas.NA, "law1"]
    assert space.embed(texts).any(axis=1).tolist() == [True, False, False, False, True]


def test_the_summary_names_the_column_and_counts_empty_records(run, speeches, tmp_path):
    summary = run("build", speeches, "--min-count", 1, "-o", tmp_path / "a.ri").stderr
    assert "column 'text'" in summary and "1 empty record" in summary
    totals = ri.load(tmp_path / "a.ri").origin.totals
    assert (totals.columns, totals.empty_records) == (("text",), 1)


def test_a_list_of_words_is_refused_and_the_way_out_works(planted):
    words = [word for document in planted for word in [*document, "and/or"]]
    for method in (ri.RandomIndexing(), ri.SkipGram()):
        with pytest.raises(ValueError, match=r"list of words.*\[' '\.join\(words\)\]"):
            ri.build(words, method)
    assert ri.build([" ".join(words)]).neighbors("sea1", 1)[0].word.startswith("sea")


def test_concordance_lines_show_fields(speeches):
    [line] = ri.Corpus(speeches).where(year=range(1900, 2000)).lines("two lines", show=["party", "YEAR", "file"])
    assert line[1:] == (4, "Democratic", 1946, "speeches.csv", "beta is next and has two lines")
    assert (line.party, line.line) == ("Democratic", 4)
    assert pickle.loads(pickle.dumps(line)) == line

    found = ri.Corpus(speeches).lines("is", show="year")
    assert pandas.DataFrame(found).year.tolist() == [1946, 2001]
    assert "1946" in repr(found)


@pytest.fixture
def books(tmp_path):
    for name in ["austen/emma.txt", "austen/notes.txt", "dickens/hard times.txt", "dickens/notes.txt"]:
        path = tmp_path / "books" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path, f"{path.parent.name}-{path.stem.split()[0]} is here\n")
    return tmp_path / "books"


BOOKS = [
    ["year", "name"],
    [1854, "hard times"],
    [1815, "emma.txt"],
    [1800, "austen\\notes.txt"],
    [1850, "./dickens/notes.txt"],
    [1900, "no such file.txt"],
]


def test_a_file_has_its_name_and_folder_as_fields(books):
    corpus = ri.Corpus(books)
    assert first_words(corpus.where(folder="dickens", file="notes.txt")) == "dickens-notes"
    assert ri.build(corpus.split("folder")["austen"], ri.Counts(min_count=1)).origin.totals.files == {"line": 2}


def test_metadata_is_matched_by_name_and_is_not_read_as_text(books, tmp_path):
    with zipfile.ZipFile(tmp_path / "books.zip", "w") as archive:
        for path in sorted(books.rglob("*.txt")):
            archive.write(path, path.relative_to(books))
    table = write_table(books / "about.csv", BOOKS)
    for corpus in ri.Corpus(books, metadata=table), ri.Corpus(tmp_path / "books.zip", metadata=pandas.read_csv(table)):
        assert [first_words(part) for part in corpus.split("year").values()] == [
            "austen-notes",
            "austen-emma",
            "dickens-notes",
            "dickens-hard",
        ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (BOOKS[:1] + BOOKS[2:], "has no row for .*hard times.txt in its column 'name'"),
        ([*BOOKS, [1816, "emma.txt"]], "2 rows for 'emma.txt'"),
        ([*BOOKS[:3], [1800, "notes.txt"]], "fits both"),
        ([["year", "title"], [1815, "Persuasion"]], "no column .* names the files"),
    ],
)
def test_metadata_that_does_not_fit_is_an_error(books, tmp_path, rows, message):
    with pytest.raises(ValueError, match=message):
        ri.Corpus(books, metadata=write_table(tmp_path / "about.csv", rows))


def test_a_file_without_metadata_can_be_left_out(books, tmp_path):
    table = write_table(tmp_path / "about.csv", BOOKS[:1] + BOOKS[2:])
    assert len(ri.Corpus(books, metadata=table, exclude="hard times.txt").split("year")) == 3


def test_labels_that_numbers_would_change_stay_as_they_are_written():
    frame = pandas.DataFrame({"section": ["1.1", "1.10"], "zip": ["02134", "10001"], "text": ["one more", "two more"]})
    corpus = ri.Corpus(frame)
    assert list(corpus.split("section")) == ["1.1", "1.10"]
    assert list(corpus.where(zip=range(10_000, 20_000)).split("section")) == ["1.10"]
    assert corpus.lines("one", show="zip")[0].zip == "02134"


def test_dates_that_are_not_iso_are_not_compared(run, tmp_path):
    rows = [["date", "month", "text"], ["2/1/1900", "1900-02", "too early"], ["1/5/2000", "2000-01", "just right"]]
    path = write_table(tmp_path / "a.csv", rows)
    assert "ISO dates" in run("tokens", path, "--where", "date>=1/1/2000", status=1).output
    assert run("tokens", path, "--where", "month>=1900-03").stdout == "just right\n"


def test_row_numbers_are_not_taken_for_the_names_of_files(tmp_path):
    for number in range(1, 4):
        write(tmp_path / f"{number}.txt", f"text{number} is here")
    table = pandas.DataFrame({"row": [1, 2, 3], "doc": ["3.txt", "C:\\texts\\1.txt", "4.txt"]})
    with pytest.raises(ValueError, match=r"no row for .*2\.txt in its column 'doc'"):
        ri.Corpus(tmp_path, metadata=table)
    with pytest.raises(ValueError, match="both 'row' and 'doc'"):
        ri.Corpus(tmp_path, metadata=table.assign(doc=[3, 1, 4]))
    assert first_words(ri.Corpus(tmp_path, metadata=table, exclude="2.txt").where(row=2)) == "text1"


def test_a_data_frame_is_taken_as_it_was():
    frame = pandas.DataFrame({"index": ["b", "a"], "text": ["one more", "two more"]})
    corpus = ri.Corpus(frame)
    assert "index" in corpus.fields
    frame.loc[:, "text"] = ["two more", "one more"]
    assert corpus.lines("one", show="index")[0].index == "b"


def test_a_pickled_selection_holds_no_text(speeches):
    pickled = pickle.dumps(ri.Corpus(speeches).where(year=1946))
    assert b"gamma" not in pickled and b"Whig" not in pickled
    assert first_words(pickle.loads(pickled)) == "beta"


def test_a_model_of_a_selection_holds_no_relation_of_the_other_treebanks(tmp_path):
    treebank(tmp_path / "a.conllu", [["abc", "def"]] * 5)
    treebank(tmp_path / "b.conllu", [["a", "b"]] * 5)
    space = ri.build(ri.Corpus(tmp_path).where(file="b.conllu"), ri.Counts(context="arcs", weighting="count"))
    assert space.origin.corpus_counts.relations == ("r1", "r1-of")


def test_posts_of_one_word_can_be_forgotten_and_added_again(posts):
    frame = pandas.concat([posts, pandas.DataFrame({"group": 9, "text": ["sea1"] * 25})])
    corpus = ri.Corpus(frame)
    whole = ri.build(corpus)
    rest = ri.forget(whole, ["sea1"] * 25)
    assert_same(rest, ri.build(posts))
    assert_same(ri.update(rest, corpus.where(group=9)), whole)


@pytest.mark.parametrize("documents", ["auto", "line", "paragraph", "file"])
def test_an_empty_record_keeps_its_place(space, documents):
    rows = space.embed(ri.Corpus(["", "sea1", "...", None, "law1", ""], documents=documents))
    assert rows.any(axis=1).tolist() == [False, True, False, False, True, False]


def test_fields_beyond_the_budget_go_to_disk_and_come_back():
    frame = pandas.DataFrame({"raw": [f"{number} 🙂" + "x" * 5000 for number in range(2000)], "text": "one more"})
    corpus = ri.Corpus(frame, column="text")
    ri.build(corpus, ri.Counts(weighting="count"), memory="20MB")
    assert [line.raw for line in corpus.lines("one", show="raw", limit=None)] == frame.raw.tolist()


def test_the_command_says_that_there_are_more_lines(run, speeches):
    assert "only the first 1;" in run("lines", speeches, "is", "-n", 1).stderr
    printed = run("lines", speeches, "is", "-n", 1, "--all", "--csv")
    assert (len(printed.stdout.splitlines()), printed.stderr) == (3, "")


def test_values_that_look_the_same_are_the_same():
    frame = pandas.DataFrame({"se\u0301rie": ["Zo\u00eb", " Zoe\u0308"], "text": ["one more", "two more"]})
    assert first_words(ri.Corpus(frame).where(série="Zoe\u0308")) == "one two"
