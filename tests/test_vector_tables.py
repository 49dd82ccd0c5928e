"""`ri.load` reads vectors as R, pandas and spreadsheets write them, and the projector's pair of files."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest

import ri

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = ["null", "new york", 'a "b", c', "1990", "æ"]
VECTORS = np.float32([[0.5, -1, 3e-5], [10, 0, 0.1], [1.25, 2, 3], [1, 2, 3], [0, 0.25, 1]])
FRAME = pd.DataFrame(VECTORS, index=WORDS)
NAMED = FRAME.rename_axis("word").reset_index()

TABLES = {
    "pandas": FRAME.to_csv(),
    "tabs": FRAME.to_csv(sep="\t", index_label="token"),
    "spaces": FRAME.to_csv(sep=" "),
    "no header": FRAME.to_csv(header=False),
    "spaces and no header": FRAME.to_csv(sep=" ", header=False),
    "row numbers": NAMED.to_csv(),
    "words last": FRAME.assign(word=WORDS).to_csv(index=False),
    "row numbers and words last": NAMED[[0, 1, 2, "word"]].to_csv(),
    "write.csv2": FRAME.add_prefix("V").to_csv(sep=";", decimal=",").replace(";V0;V1;V2", '"";"V1";"V2";"V3"'),
    "write.table": '"V1" "V2" "V3"\n'
    + FRAME.to_csv(sep=" ", header=False, quoting=csv.QUOTE_NONNUMERIC, doublequote=False, escapechar="\\"),
    "spreadsheet": "\ufeffsep=,\r\nMy vectors,,,,\r\n,,,,\r\n" + FRAME.add_prefix("d").to_csv().replace("\n", ",\r\n"),
}


def load_text(folder, text):
    path = folder / "vectors"
    path.write_bytes(text.encode())
    return ri.load(path)


@pytest.mark.parametrize("table", TABLES)
def test_tables(tmp_path, table):
    space = load_text(tmp_path, TABLES[table])
    assert space.words == WORDS
    assert np.array_equal(space.vectors(), VECTORS)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\t0\t1\na\t0.5\t1\nb\t2\t3\n", ["a", "b"]),
        ("x y\na 0.5 1\nb 2 3\n", ["a", "b"]),
        ("a 0,5 1\nb 2 3,5\n", ["a", "b"]),
        ('a 1 2\n" 0.5 1\n, 2 3\n"b" 4 5\n', ["a", '"', ",", '"b"']),
        ("word 0.5 1\n# 2 3\n", ["word", "#"]),
        ("17 0.5 1\n4 2 3\n", ["17", "4"]),
        ("word,x,y\n1,0.5,1\n2,2,3\n", ["1", "2"]),
    ],
)
def test_words_and_headers_are_told_apart(tmp_path, text, words):
    space = load_text(tmp_path, text)
    assert (space.words, space.dim) == (words, 2)


def test_a_long_compressed_table_whose_first_words_are_numbers(tmp_path):
    words = [str(year) for year in range(1900, 2000)] + [f"w{i}" for i in range(2000)]
    vectors = np.random.default_rng(0).normal(size=(len(words), 60)).astype(np.float32)
    path = tmp_path / "a.csv.gz"
    path.write_bytes(gzip.compress(pd.DataFrame(vectors, index=words).to_csv().encode(), 1))
    space = ri.load(path)
    assert space.words == words
    assert np.array_equal(space.vectors(), vectors)


def test_a_row_that_may_be_a_header_gets_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="line 1 is taken for a header.*write its numbers with decimals"):
        assert load_text(tmp_path, "ord,1,2,3\nb,0.5,1,2\n").words == ["b"]
    assert load_text(tmp_path, "ord,1.0,2.0,3.0\nb,0.5,1,2\n").words == ["ord", "b"]
    with pytest.warns(UserWarning, match="'freq' is taken for a dimension"):
        load_text(tmp_path, "word,freq,x\na,10,0.5\nb,7,1\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,NA,NA\nb,1,2\nc,3,4\n", "line 1: the column 2 holds 'NA'"),
        ("a,0.5,x\nb,1,2\nc,3,4\n", "line 1: the column 3 holds 'x'"),
        (",x,y\na,1,2\nb,3,\nc,3,4\n", "line 3: the column 'y' is empty"),
        (",x,y\na,1,2\nb,c,3,4\nd,3,4\ne,5,6\n", "line 3: expected 3 cells"),
        ("rank,word,x,y\n7,a,1,2\n9,b,3,4\n", "'rank' stands before the words"),
        ("word,pos,x\na,N,0.5\nb,V,1\n", "one column of words"),
        (FRAME.to_csv(index=False), "numbers but no words"),
        (FRAME.reset_index(drop=True).to_csv(), "numbers but no words"),
        (FRAME.to_csv(index=False, header=False, sep="\t"), "numbers but no words"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        load_text(tmp_path, text)


def test_the_projectors_pair_loads_whole(tmp_path):
    path = tmp_path / "a.tsv"
    labels = tmp_path / "a.metadata.tsv"
    ri.export(ri.Space.from_vectors(WORDS, VECTORS), path)
    assert ri.load(path).words == WORDS
    assert np.array_equal(ri.load(path).vectors(), VECTORS)
    with pytest.raises(ValueError, match=r"only the words of .*a\.tsv; load that file"):
        ri.load(labels)

    labels.write_text("count\tword\n" + "".join(f"9\t{word}\n" for word in WORDS), "utf-8")
    assert ri.load(path).words == WORDS
    labels.write_text("a\nb\n")
    with pytest.raises(ValueError, match=r"has 5 vectors, but .* has 2 words"):
        ri.load(path)
    labels.unlink()
    with pytest.raises(ValueError, match=r"no words; .*NAME\.metadata\.tsv"):
        ri.load(path)
