import bz2
import csv
import gzip
import io
import json
import lzma
import textwrap
import unicodedata
import zipfile
from collections import Counter

import pytest
from xopen import xopen

import ri
from ri.corpus import plain_text

LINES = ["The café, it opens early.", 'She said "hello"; he left', "Naïve people ask more"]
TEXT = "\n".join(LINES) + "\n"
CLEAN = list(ri.Corpus(LINES).tokens())


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


ROWS = [["id", "body", "year"], *([i, line, 2000] for i, line in enumerate(LINES))]
SAME = {
    "bom.txt": "\ufeff" + TEXT,
    "crlf.txt": TEXT.replace("\n", "\r\n"),
    "cr.TXT": TEXT.replace("\n", "\r"),
    "nfd.txt": unicodedata.normalize("NFD", TEXT),
    "blank.txt": "\n" + TEXT.replace("\n", "\n \n\n"),
    "a.txt.GZ": gzip.compress(TEXT.encode()),
    "a.bz2": bz2.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.ZIP": zipped({"b/2.txt": LINES[2], "a.txt": "\n".join(LINES[:2]), "__MACOSX/._a.txt": "\0\5\26"}),
    "a.CSV": "\ufeff" + table(ROWS),
    "semicolons.csv": table(ROWS, delimiter=";"),
    "title.csv": table([["My survey, 2020"], [], *ROWS]),
    "padded.csv": table([["My survey", "", ""], ["", "", ""], *ROWS], delimiter=";"),
    "index.csv": table([["", "body"], *enumerate(LINES)]),
    "one.csv": table([["body"], *([line] for line in LINES)]),
    "a.tsv": table(ROWS, delimiter="\t"),
    "unquoted.tsv": "id\tbody\n" + f'1\t"The" café it opens early\n2\t{LINES[1]}\n3\t"{LINES[2]}\n',
    "a.csv.gz": gzip.compress(table(ROWS, lineterminator="\r").encode()),
    "a.jsonl": "".join(json.dumps({"id": "x1", "body": line}) + "\n\n" for line in LINES),
}


def write(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", SAME)
def test_files_as_people_save_them(tmp_path, name):
    path = write(tmp_path, name, SAME[name])
    assert list(ri.Corpus(path).tokens()) == CLEAN
    if "csv" in name.lower():
        assert list(ri.Corpus(path, column="body").tokens()) == CLEAN


def test_zstandard_and_stated_encodings(tmp_path):
    with xopen(tmp_path / "a.txt.zst", "wb", threads=0) as file:
        file.write(TEXT.encode())
    assert list(ri.Corpus(tmp_path / "a.txt.zst").tokens()) == CLEAN
    for encoding in ("utf-16", "cp1252"):
        assert list(ri.Corpus(write(tmp_path, "a.txt", TEXT.encode(encoding)), encoding=encoding).tokens()) == CLEAN


BAD = {
    "empty.txt": ("", "no words in .*empty.txt"),
    "few.txt": (TEXT, r"no word occurs 5 times in .*few.txt \(14 tokens\); lower min_count"),
    "zero.txt": ("a a a a a a", "every vector is zero"),
    "latin.txt": (b"fine\r\nfine\r\ncaf\xe9", "latin.txt, line 3: this is not UTF-8.*encoding"),
    "latin.csv": (b"id,body\n1,caf\xe9 noir\n", "latin.csv, line 2: this is not UTF-8"),
    "wide.txt": (TEXT.encode("utf-16"), "wide.txt, line 1: this is UTF-16"),
    "bare.txt": (TEXT.encode("utf-16-le"), "bare.txt, line 1: .*UTF-16"),
    "russian.txt": ("простой текст".encode("utf-16-be"), "UTF-16"),
    "binary.txt": (bytes(range(128)) * 9, "binary"),
    "cut.gz": (gzip.compress(TEXT.encode() * 99)[:-20], "cut.gz is cut short"),
    "cut.xz": (lzma.compress(TEXT.encode() * 99)[:-20], "cut.xz is cut short"),
    "cut.bz2": (bz2.compress(TEXT.encode() * 99)[:-20], "cut.bz2 is cut short"),
    "cut.zip": (SAME["a.ZIP"][:-30], "cut.zip is cut short"),
    "two.csv": ("title,body,n\nA fine day,It was fine,1\n", "several columns hold text: 'title', 'body'"),
    "ragged.csv": ("id,body\n1,a b\n2,c d\n3,e f, g h\n", "line 4: 3 fields"),
    "open.csv": ('id,body\n1,a b\n2,"c d\n3,e f\n', "line 3: .*quotation marks"),
    "bad.jsonl": ('{"a": "b c"}\n{"a": \n', "line 2: not JSON"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_files_get_a_clear_error(tmp_path, name):
    with pytest.raises(ValueError, match=BAD[name][1]):
        ri.build(write(tmp_path, name, BAD[name][0]))


def test_mistaken_arguments(tmp_path, text_file):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.txt"):
        ri.build(tmp_path / "nowhere.txt")
    with pytest.raises(ValueError, match=r"ri\.Corpus\(\*names\)"):
        ri.build([str(text_file)])
    with pytest.raises(ValueError, match="no column 'text'; its columns are 'id', 'body', 'year'"):
        ri.build(ri.Corpus(write(tmp_path, "a.csv", table(ROWS)), column="text"))
    with pytest.raises(ValueError, match="document 2 is nan"):
        ri.build(["a b", float("nan")])


def test_folders_and_patterns(tmp_path):
    (tmp_path / "sub").mkdir()
    for name, content in {"1.txt": LINES[0], "sub/2.txt": LINES[1], "z.md": LINES[2], ".DS_Store": "\0\0"}.items():
        write(tmp_path, name, content)
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert list(ri.Corpus(tmp_path).tokens()) == CLEAN
    assert list(ri.Corpus(f"{tmp_path}/*.txt", tmp_path / "z.md").tokens()) == [CLEAN[0], CLEAN[2]]
    assert list(ri.Corpus(tmp_path.glob("*.md")).tokens()) == [CLEAN[2]]


@pytest.mark.parametrize("chunk", [700, 1 << 20])
def test_hard_wrapped_prose_is_read_by_paragraph(tmp_path, planted, chunk, monkeypatch):
    monkeypatch.setattr(plain_text, "CHUNK", chunk)
    paragraphs = [planted[i] + planted[i + 1] + planted[i + 2] for i in range(30)]
    text = "\r\n\r\n".join("\r\n".join(textwrap.wrap(" ".join(words), 60)) for words in paragraphs)
    path = write(tmp_path, "book.md", text)
    assert list(ri.Corpus(path).tokens()) == paragraphs
    assert len(list(ri.Corpus(path, documents="line").tokens())) > 90
    assert list(ri.Corpus(path, documents="file").tokens()) == [[w for words in paragraphs for w in words]]


def test_a_generator_is_read_once():
    corpus = ri.Corpus(line for line in LINES)
    assert list(corpus.tokens()) == CLEAN
    with pytest.raises(ValueError, match="read already"):
        list(corpus.tokens())


def test_shuffling_keeps_words_and_lengths(planted):
    shuffled = list(ri.Corpus(planted).shuffled(seed=1).tokens())
    assert list(map(len, shuffled)) == list(map(len, planted))
    assert Counter(w for d in shuffled for w in d) == Counter(w for d in planted for w in d)
    assert shuffled != planted
    assert shuffled == list(ri.Corpus(planted).shuffled(seed=1).tokens())


def test_concordance(tmp_path):
    text = "---\nThe Bond, said the treasury.\n\nbond\ntreasury\n" + "x " * 900_000 + "a bond of treasury y\n"
    corpus = ri.Corpus(write(tmp_path, "a.txt", text))
    assert [line.line for line in corpus.lines("bond")] == [2, 4, 6]
    near = corpus.lines("BOND", near="treasury")
    assert [line.text for line in near] == ["The Bond, said the treasury.", "x x x x x x a bond of treasury y"]
    assert near[0].file.endswith("a.txt")
    assert [line.line for line in corpus.lines("bond", near="treasury", window=2)] == [6]
    assert ri.Corpus([["a"], [], ["b", "c"]]).lines("c") == [("the documents", 3, "b c")]


def test_a_file_that_is_named_twice_is_read_once(tmp_path):
    (tmp_path / "a.txt").write_text("one\n")
    (tmp_path / "copy.txt").write_text("one\n")
    (tmp_path / "link.txt").symlink_to(tmp_path / "a.txt")
    corpus = ri.Corpus(tmp_path / "a.txt", f"{tmp_path}/./a.txt", tmp_path, f"{tmp_path}/*.txt", tmp_path)
    assert list(corpus.tokens()) == [["one"], ["one"]]


def test_a_tokenizer_function_gets_long_runs_as_they_are():
    texts, seen = ["acgt" * 2000, "语言" * 5000, "-" * 3000 + "é"], []
    list(ri.Corpus(texts, tokenizer=lambda text: seen.append(text) or ["word"]).tokens())
    assert seen == texts


def test_a_text_in_memory_or_in_json_has_one_line_number(tmp_path):
    texts = ["one\ntwo\nword", "filler\n" * 200_000 + "word", "x\n\nword"]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(text) + "\n" for text in texts))
    for corpus in (ri.Corpus(texts), ri.Corpus(texts, documents="line"), ri.Corpus(tmp_path / "a.jsonl")):
        assert [found.line for found in corpus.lines("word")] == [1, 2, 3]
