"""One reader takes a file of stop words from Python and from the command, in the forms in which people keep them."""

import re
from pathlib import Path

import pandas as pd
import pytest

import ri

WORDS = ("don't", "of", "é")
FILES = {
    "lines.txt": "\ufeffdon't\r\n\r\nof \r\né",
    "commas.txt": "don't, of; é\n",
    "comments.txt": "# sea words\n#made by me\ndon't  # a verb\nof# too short\n// the end\né\n",
    "snowball.txt": " | From a town list\n\ndon't   | do not\nof | as in 'law of'\né\n  | sea  | dropped\n",
    "bars.txt": "don't|of|é",
    "quoted.txt": '"don\'t", "of",\n"é"\n',
    "curly.txt": "“don't”, “of”, “é”",
    "list.json": '[\n  "don\'t",\n  "of",\n  "\\u00e9"\n]',
    "python.txt": "STOP = {'don\\'t', 'of',  # not 'sea'\n 'é'}",
    "code.R": 'stops <- c("don\'t", "of", "é")',
    "printed.txt": '[1] "don\'t" "of"\n[3] "é"',
    "write_csv.csv": '"","x"\n"1","don\'t"\n"2","of"\n"3","é"\n',
    "write_table.txt": '"x"\n"1" "don\'t"\n"2" "of"\n"3" "é"\n',
    "no_row_names.txt": '"x"\n"don\'t"\n"of"\n"é"\n',
    "pandas.csv": ",0\n0,don't\n1,of\n2,é\n",
    "no_index.csv": "0\ndon't\nof\né\n",
    "no_header.csv": "0,don't\n1,of\n2,é\n",
    "column.csv": "Stop words\ndon't\nof\né\n",
    "tidytext.txt": "word,lexicon\ndon't,SMART\nof,SMART\né,onix\n",
    "sheet.csv": "sep=;\nMy own list;;\n;;\nnote;Word;\na verb;don't;\n;of;\nfrom Italian;é;\n",
    "frequencies.tsv": "ord\tantall\ndon't\t40\nof\t31\né\t7\n",
    "two_headers.csv": "List,Corpus\nword,n\ndon't,40\nof,31\né,7\n",
    "brackets.txt": "[don't, of, é]",
    "counted.txt": "  40 don't\n  31 of\n   7 é\n",
}


def read(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return ri.Counts(stop_words=folder / name).stop_words


@pytest.mark.parametrize("name", FILES)
def test_only_the_words_are_read(tmp_path, name):
    assert read(tmp_path, name, FILES[name]) == WORDS


@pytest.mark.parametrize(
    "words",
    [["word", "of", "a"], ["x", "y", "z"], ["0", "1", "2"], ["'s", "'tis", "o'"], ["#tbt", "c#", "a"], ['"', "(", "a"]],
)
def test_words_that_look_like_something_else_are_kept(tmp_path, words):
    assert read(tmp_path, "stop.txt", "\n".join(words)) == tuple(sorted(words))


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("the\ncost of living  # a phrase\nand\n", "and|cost of living|the"),
        ("the\ncost of living\n", "cost of living|the"),
        ("new york, cost of living", "cost of living|new york"),
        ("a an the of in on\nhe she\nit\n", "a|an|he|in|it|of|on|she|the"),
        ("a\tan\tthe", "a|an|the"),
    ],
)
def test_spaces_lie_inside_entries_if_something_else_divides_them(tmp_path, text, entries):
    assert "|".join(read(tmp_path, "stop.txt", text)) == entries


def test_a_line_that_may_be_a_phrase_or_words_is_pointed_out(tmp_path):
    with pytest.warns(UserWarning, match="'cost of living', which is read as several words"):
        assert read(tmp_path, "stop.txt", "cost of living\n") == ("cost", "living", "of")
    assert read(tmp_path, "stop.txt", '"cost of living"\n') == ("cost of living",)
    assert read(tmp_path, "stop.txt", "cost\nof\nliving\n") == ("cost", "living", "of")


def test_the_command_reads_the_same_and_the_model_keeps_the_words(run, text_file, tmp_path):
    path = tmp_path / "stop.txt"
    path.write_text("# not sea1\nthe\nof | nor sea2\n")
    run("build", text_file, "--stop-words", path, "-o", tmp_path / "a.ri")
    method = ri.RandomIndexing(stop_words=path)
    path.unlink()
    space = ri.load(tmp_path / "a.ri")
    assert space.method == method
    assert [word in space for word in ("the", "of", "sea1", "sea2")] == [False, False, True, True]


def test_a_bare_word_is_no_list(run, model, tmp_path):
    arguments = ["rebuild", model, "-o", tmp_path / "a.ri", "--stop-words"]
    assert "there is no file lists/stop" in run(*arguments, "lists/stop", status=2).output
    assert "there is no file my list.csv" in run(*arguments, "my list.csv", status=2).output
    assert "put a comma after it" in run(*arguments, "the", status=2).output
    run(*arguments, "the,")
    assert ri.load(tmp_path / "a.ri").method.stop_words == ("the",)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("english", r"no lists of its own, so give a file as Path\("),
        (pd.DataFrame({"word": ["a"]}), "give one column"),
        (["a", float("nan")], "holds nan"),
    ],
)
def test_what_is_no_list_of_words_is_refused(value, message):
    with pytest.raises(ValueError, match=message):
        ri.SVD(stop_words=value)


def test_a_missing_file_is_an_error_and_an_empty_one_a_warning(tmp_path):
    with pytest.raises(FileNotFoundError):
        ri.SkipGram(stop_words=Path(tmp_path, "none.txt"))
    with pytest.warns(UserWarning, match="holds no stop words"):
        assert read(tmp_path, "stop.txt", "# nothing yet\n") == ()


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1)])
def test_another_encoding_is_named_with_its_line(tmp_path, encoding, line):
    path = tmp_path / "stop.txt"
    path.write_text("don't\nof\né\n", encoding)
    with pytest.raises(ValueError, match=re.escape(f"{path}, line {line}: this is not UTF-8; save it as UTF-8")):
        ri.Counts(stop_words=path)
    path.write_text(path.read_text(encoding), "utf-8-sig")
    assert ri.Counts(stop_words=path).stop_words == WORDS


def test_a_table_in_doubt_needs_a_header(tmp_path):
    rows = "the,article\na,article\nhe,pronoun\nshe,pronoun\nit,pronoun\n"
    with pytest.raises(ValueError, match="name the one with the stop words 'word'"):
        read(tmp_path, "stop.csv", rows)
    assert read(tmp_path, "stop.csv", "word,kind\n" + rows) == ("a", "he", "it", "she", "the")
    with pytest.raises(ValueError, match="keep only the one list"):
        read(tmp_path, "stop.json", '{"en": ["the"], "de": ["die"]}')
