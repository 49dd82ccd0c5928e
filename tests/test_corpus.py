"""Reading a corpus: files, folders and iterables, and their documents."""

import bz2
import gzip
import lzma
import textwrap
import unicodedata
from collections import Counter
from itertools import chain

import pytest
from helpers import write
from sample_files import as_zip
from xopen import xopen

import ri
from ri.corpus import plain_text, sources

LINES = ["The café, it opens early.", 'She said "hello"; he left', "Naïve people ask more"]
TEXT = "\n".join(LINES) + "\n"
TOKENS = list(ri.Corpus(LINES).tokens())


def tokens_of(*sources, **options):
    return list(ri.Corpus(*sources, **options).tokens())


# The content of files that all hold LINES, by name.
GOOD_FILES = {
    "bom.txt": "\ufeff" + TEXT,
    "crlf.txt": TEXT.replace("\n", "\r\n"),
    "cr.TXT": TEXT.replace("\n", "\r"),
    "nfd.txt": unicodedata.normalize("NFD", TEXT),
    "blank.txt": "\n" + TEXT.replace("\n", "\n \n\n"),
    "a.txt.GZ": gzip.compress(TEXT.encode()),
    "a.bz2": bz2.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.ZIP": as_zip([("b/2.txt", LINES[2]), ("a.txt", "\n".join(LINES[:2])), ("__MACOSX/._a.txt", "\0\5\26")]),
}


@pytest.mark.parametrize("name", GOOD_FILES)
def test_files_as_people_save_them_give_the_same_tokens(tmp_path, name):
    path = write(tmp_path / name, GOOD_FILES[name])
    assert tokens_of(path) == TOKENS


def test_zstandard_is_unpacked(tmp_path):
    with xopen(tmp_path / "a.txt.zst", "wb", threads=0) as file:
        file.write(TEXT.encode())
    assert tokens_of(tmp_path / "a.txt.zst") == TOKENS


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_stated_encoding_is_decoded(tmp_path, encoding):
    path = write(tmp_path / "a.txt", TEXT.encode(encoding))
    assert tokens_of(path, encoding=encoding) == TOKENS


# The content of each file, and a pattern for its error.
BAD_FILES = {
    "empty.txt": ("", "no words in .*empty.txt"),
    "few.txt": (TEXT, r"no word occurs 5 times in .*few.txt \(14 tokens\); lower min_count"),
    "zero.txt": ("a a a a a a", "every vector is zero"),
    "latin.txt": (b"fine\r\nfine\r\ncaf\xe9", "latin.txt, line 3: this is not UTF-8.*encoding"),
    "wide.txt": (TEXT.encode("utf-16"), "wide.txt, line 1: this is UTF-16"),
    "bare.txt": (TEXT.encode("utf-16-le"), "bare.txt, line 1: .*UTF-16"),
    "russian.txt": ("простой текст".encode("utf-16-be"), "UTF-16"),
    "binary.txt": (bytes(range(128)) * 9, "binary"),
    "cut.gz": (gzip.compress(TEXT.encode() * 99)[:-20], "cut.gz is cut short"),
    "cut.xz": (lzma.compress(TEXT.encode() * 99)[:-20], "cut.xz is cut short"),
    "cut.bz2": (bz2.compress(TEXT.encode() * 99)[:-20], "cut.bz2 is cut short"),
    "cut.zip": (GOOD_FILES["a.ZIP"][:-30], "cut.zip is cut short"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files_get_a_clear_error(tmp_path, name):
    content, message = BAD_FILES[name]
    path = write(tmp_path / name, content)
    with pytest.raises(ValueError, match=message):
        ri.build(path)


def test_mistaken_arguments_get_a_clear_error(tmp_path, text_file):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.txt"):
        ri.build(tmp_path / "nowhere.txt")
    with pytest.raises(ValueError, match=r"ri\.Corpus\(\*names\)"):
        ri.build([str(text_file)])
    with pytest.raises(ValueError, match="document 2 is 7"):
        ri.build(["a b", 7])


def test_folders_and_patterns_are_read_in_order_of_name(tmp_path):
    (tmp_path / "sub").mkdir()
    write(tmp_path / "1.txt", LINES[0])
    write(tmp_path / "sub/2.txt", LINES[1])
    write(tmp_path / "z.md", LINES[2])
    write(tmp_path / ".DS_Store", "\0\0")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert tokens_of(tmp_path) == TOKENS
    assert tokens_of(f"{tmp_path}/*.txt", tmp_path / "z.md") == [TOKENS[0], TOKENS[2]]
    assert tokens_of(tmp_path.glob("*.md")) == [TOKENS[2]]


def test_a_file_that_is_named_twice_is_read_once(tmp_path):
    original = write(tmp_path / "a.txt", "one\n")
    write(tmp_path / "copy.txt", "one\n")
    (tmp_path / "link.txt").symlink_to(original)
    sources = [original, f"{tmp_path}/./a.txt", tmp_path, f"{tmp_path}/*.txt", tmp_path]
    assert tokens_of(*sources) == [["one"], ["one"]]


def hard_wrapped(words):
    lines = textwrap.wrap(" ".join(words), width=60)
    return "\r\n".join(lines)


@pytest.mark.parametrize("chunk", [700, 1 << 20])
def test_hard_wrapped_prose_is_read_by_paragraph(tmp_path, planted, chunk, monkeypatch):
    monkeypatch.setattr(plain_text, "CHUNK", chunk)
    paragraphs = [planted[i] + planted[i + 1] + planted[i + 2] for i in range(30)]
    path = write(tmp_path / "book.md", "\r\n\r\n".join(map(hard_wrapped, paragraphs)))
    assert tokens_of(path) == paragraphs
    assert len(tokens_of(path, documents="line")) > 90
    assert tokens_of(path, documents="file") == [list(chain.from_iterable(paragraphs))]


@pytest.fixture
def large_xz(tmp_path, text_file, monkeypatch):
    """A file that counts as large, and so goes to the `xz` program if there are two threads."""
    monkeypatch.setattr(sources, "LARGE_FILE", 0)
    monkeypatch.setattr(sources, "thread_count", lambda threads: 2)
    return write(tmp_path / "a.txt.xz", lzma.compress((text_file.read_bytes() + b"\n") * 100, preset=0))


def test_a_large_xz_file_is_read_whole_or_in_part(large_xz, planted, capfd):
    assert sum(map(len, tokens_of(large_xz))) == 100 * sum(map(len, planted))
    assert len(ri.Corpus(large_xz).lines("sea1", limit=1)) == 1
    assert capfd.readouterr().err == ""


def test_a_large_xz_file_that_is_cut_short_is_refused(large_xz):
    large_xz.write_bytes(large_xz.read_bytes()[:-1000])
    with pytest.raises(ValueError, match=r"a\.txt\.xz is cut short or damaged"):
        ri.build(large_xz)


def test_a_generator_is_read_once():
    corpus = ri.Corpus(line for line in LINES)
    assert list(corpus.tokens()) == TOKENS
    with pytest.raises(ValueError, match="read already"):
        list(corpus.tokens())


def test_shuffling_keeps_words_and_lengths(planted):
    shuffled = list(ri.Corpus(planted).shuffled(seed=1).tokens())
    assert list(map(len, shuffled)) == list(map(len, planted))
    assert Counter(chain.from_iterable(shuffled)) == Counter(chain.from_iterable(planted))
    assert shuffled != planted
    assert shuffled == list(ri.Corpus(planted).shuffled(seed=1).tokens())
