"""Leaving files out, and the errors for files that are not read. Their advice is tested by following it."""

import ast
import gzip
import re
import shlex
import unicodedata

import pytest
from helpers import write
from sample_files import as_pdf, as_tar, as_zip

import ri

QUOTED = r"""(?:'[^']*'|"[^"]*")"""


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    """An empty folder, called "texts" from where the test runs."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    return tmp_path / "texts"


def texts_of(*sources, **options):
    return [" ".join(document) for document in ri.Corpus(*sources, **options).tokens()]


def error_of(*sources, **options):
    with pytest.raises(ValueError) as error:
        texts_of(*sources, **options)
    return str(error.value)


def advised_exclusion(message):
    """The pattern for Python, and the arguments for the command."""
    in_python, in_command = re.search(
        f"exclude=({QUOTED}) or (--exclude (?:{QUOTED}|[^\\s'\"])+?)(?:$|\\. )", message
    ).groups()
    return ast.literal_eval(in_python), shlex.split(in_command)


def advised_options(message):
    in_python, in_command = re.search(r"pass (\w+=.*?) or (--[^;]*)", message).groups()
    return dict(re.findall(r"(\w+)='([^']*)'", in_python)), in_command.split()


@pytest.mark.parametrize(
    ("exclude", "left"),
    [
        ("*.md", "a c d f"),
        ("drafts", "a b e f"),
        ("drafts/", "a b e f"),
        ("drafts/*.txt", "a b d e f"),
        ("drafts/**/*.txt", "a b e f"),
        ("./texts/a.txt", "b c d e f"),
        (["*.zip", "b.*"], "a c d"),
        ("z.zip/in", "a b c d f"),
        ("été", "a b c e f"),
        ("a", "a b c d e f"),
        ("test_*", "a b c d e f"),  # as the folder above is called
    ],
)
def test_patterns_fit_files_folders_and_members(texts, exclude, left):
    deep = texts / "drafts" / unicodedata.normalize("NFD", "été")
    deep.mkdir(parents=True)
    for path in (texts / "a.txt", texts / "b.MD", texts / "drafts/c.txt", deep / "d.txt"):
        write(path, path.stem)
    write(texts / "z.zip", as_zip([("in/e.md", "e"), ("z.txt", "f")]))
    assert texts_of("texts", exclude=exclude) == texts_of(texts, exclude=exclude) == left.split()


def test_one_source_may_be_left_out_but_not_all(texts):
    paths = write(texts / "a.txt", "one"), write(texts / "b.tar", as_tar([("b.txt", "two")]))
    assert texts_of(*paths, exclude="a.txt") == ["two"]
    assert texts_of(*paths, exclude="b.txt") == ["one"]
    assert "excluding '*.txt' leaves no file of" in error_of(*paths, exclude="*.txt")
    assert "exclude must be a pattern" in error_of(*paths, exclude=[7])


UNREADABLE = {
    "b.rtf": (r"{\rtf1 bees}", "an RTF document"),
    "rtf.txt": (r"{\rtf1 bees}", "an RTF document"),
    "b.DOC": (b"\xd0\xcf\x11\xe0\0\0", "a Word document of another kind"),
    "b.epub.gz": (gzip.compress(b"PK\3\4"), "an EPUB"),
    "it's [1].txt": (b"\x89PNG\r\n\x1a\n\0\0", "an image"),
    "unknown": (bytes(range(32)), "a binary file"),
    "packed.txt": (gzip.compress(b"bees"), "compressed"),
    "nested.zip": (as_zip([("b.tar", as_tar([("b.txt", "bees")]))]), "nested.zip/b.tar is a tar archive"),
    "scan.pdf": (as_pdf(None), "a PDF from which no text can be had; if it is a scan"),
    "cut.pdf": (b"%PDF-1.7\n", "a PDF from which no text can be had"),
    "b.docx": (as_zip([("b.txt", "bees")]), "no ordinary Word document"),
    "b.xml": ("<a>\n<b></a>", "b.xml, line 2: this is not XML"),
    "rows.xml": ("<a><row text='bees'/></a>", "attributes are not read"),
    "deep.html": ("<b>" * 3000 + "bees", "this HTML cannot be read"),
    "array.txt": ('[\n {"text": "bees"}\n]', "is JSON, not plain text"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_file_that_is_not_read_is_named_and_can_be_left_out(texts, run, name):
    content, description = UNREADABLE[name]
    write(texts / "a.txt", "the café")
    write(texts / name, content)
    message = error_of("texts")
    assert description in message
    pattern, arguments = advised_exclusion(message)
    assert texts_of("texts", exclude=pattern) == ["the café"]
    assert run("tokens", "texts", *arguments).stdout == "the café\n"


@pytest.mark.parametrize("name", ["tweets.js", "tweets.txt"])
def test_the_advice_for_an_archive_of_tweets_gives_no_keys_as_words(texts, name):
    script = 'window.YTD.tweets.part0 = [{"tweet": {"id": "1", "full_text": "Bees make honey"}}]'
    assert "save it from its first [ or { on as .json" in error_of(write(texts / name, script))
    assert texts_of(write(texts / "tweets.json", script[script.index("[") :])) == ["bees make honey"]


def test_a_readme_among_tables_can_be_left_out(texts, run):
    write(texts / "a.csv", "id,body\n1,bees make honey\n")
    write(texts / "README.md", "About these files")
    pattern, arguments = advised_exclusion(error_of("texts", column="body"))
    assert texts_of("texts", column="body", exclude=pattern) == ["bees make honey"]
    assert run("tokens", "texts", "--column", "body", *arguments).stdout == "bees make honey\n"


TABLE = "no\tday\tremark\r\n1\t2021-05-01\tA naïve bee\r\n2\t2021-05-02\tIt flew off\r\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-16"),
        TABLE,
        '{"title": "On bees", "text": "A na\\u00efve bee"}\n{"title": "On flight", "text": "It flew off"}\n',
        "\tA naïve bee\n\tIt flew off\n".encode("utf-16"),
        ',no,text\n0,1,"A naïve, bee"\n1,2,It flew off\n',
        "\ufeff" + TABLE.replace("\t", ";"),
        '"no" "text"\n"1" 7 "A \\"naïve\\" bee"\n"2" 8 "It flew off"\n',
        '"no"\t"text"\n"1"\t7\t"A naïve bee"\n"2"\t8\t"It flew off"\n',
    ],
    ids=["Excel's Unicode Text", "tabs", "JSON Lines", "prose in UTF-16", "pandas", "semicolons", "R", "R with tabs"],
)
def test_following_one_message_gives_the_texts_alone(texts, run, content):
    write(texts / "a.txt", content)
    options, arguments = advised_options(error_of("texts"))
    assert texts_of("texts", **options) == ["a naïve bee", "it flew off"]
    assert run("tokens", "texts", *arguments).stdout == "a naïve bee\nit flew off\n"


@pytest.mark.parametrize(
    "text",
    [
        "Go.\tVa !\nRun.\tCours !\n",
        "1\tBees fly\n2\tAnts dig\n",
        "{bees}\n[1] fly\n",
        "<doc id='1'>\nBees\n</doc>\n",
        "Well, bees fly\nYes, ants dig\nNo, wasps sting\n",
        "Bees,ants\nThey fly, and dig\nThey sting, and bite\n",
        '"Bees"\nThey fly\n',
        "春风吹过河,小船不回来。\n山上有白云,门前有青草。\n",
    ],
)
def test_text_that_resembles_another_format_is_text(texts, text):
    write(texts / "a.txt", text)
    assert texts_of("texts") == texts_of("texts", format="text") != []


@pytest.mark.parametrize(("name", "content"), [("a.txt", "naïve bees"), ("a.csv", "id,text\n1,naïve bees\n")])
def test_an_encoding_for_one_file_does_not_garble_another(texts, name, content):
    write(texts / name, content)
    write(texts / "b.txt", "a café".encode("cp1252"))
    assert re.search("b.txt, line 1: .* save this file as UTF-8", error_of("texts"))
    assert f"{name} is UTF-8, which cp1252 would garble" in error_of("texts", encoding="cp1252")
    write(texts / name, content.encode("cp1252"))
    assert texts_of("texts", encoding="cp1252") == ["naïve bees", "a café"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "bee\thive\nant\thill\n"), ("a.xml", "bee & hive\nant & hill")]
)
def test_a_refused_file_can_be_read_as_it_stands(texts, run, name, content):
    write(texts / name, content)
    assert error_of("texts").endswith("pass format='text' or --format text")
    assert texts_of("texts", format="text") == ["bee hive", "ant hill"]
    assert run("tokens", "texts", "--format", "text").stdout == "bee hive\nant hill\n"
