"""Archives, and compressed files of several streams."""

import bz2
import gzip
import lzma
import tarfile
from compression import zstd
from dataclasses import replace

import pytest
from helpers import write
from sample_files import as_tar, as_zip

import ri

MEMBERS = [("./z.txt", "last by name"), ("./.hidden", "clutter"), ("./in/a.txt.gz", gzip.compress(b"packed twice"))]
COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


def texts_of(corpus):
    return [" ".join(document) for document in corpus.tokens()]


@pytest.mark.parametrize(
    ("name", "compression"),
    [("a.tar", ""), ("a.TGZ", "gz"), ("a.tar.bz2", "bz2"), ("a.txz", "xz"), ("a.tar.zst", "zst")],
)
def test_a_tar_is_read_in_its_own_order(tmp_path, name, compression):
    corpus = ri.Corpus(write(tmp_path / name, as_tar(MEMBERS, compression)))
    assert texts_of(corpus) == ["last by name", "packed twice"]
    assert corpus.lines("packed")[0].file == f"{tmp_path}/{name}/in/a.txt.gz"


def test_joined_tars_are_read_whole_and_links_are_not_followed(tmp_path):
    (tmp_path / "link.txt").symlink_to(write(tmp_path / "outside.txt", "outside"))
    with tarfile.open(tmp_path / "links.tar", "w") as archive:
        archive.add(tmp_path / "link.txt", "link.txt")
    content = as_tar([("a.txt", "one")]) + (tmp_path / "links.tar").read_bytes() + as_tar([("b.txt", "two")])
    assert texts_of(ri.Corpus(write(tmp_path / "a.tar", content))) == ["one", "two"]


@pytest.mark.parametrize(("name", "pack"), [("a.zip", as_zip), ("a.tar", as_tar)])
def test_members_of_one_name_are_told_apart(tmp_path, name, pack):
    members = [("a (2).txt", "one"), ("a.txt", "two"), ("a.txt", "three")]
    parts = ri.Corpus(write(tmp_path / name, pack(members))).split("file")
    found = {file: texts_of(part) for file, part in parts.items()}
    assert found == {"a (2).txt": ["one"], "a.txt": ["two"], "a (3).txt": ["three"]}


TWO_MEMBERS = as_tar([("a.txt", "one"), ("b.txt", "two")])
DAMAGED_TARS = {
    "in-a-member.tar": TWO_MEMBERS[:1537],
    "between-members.tar": TWO_MEMBERS[:1024],
    "in-a-header.tar": TWO_MEMBERS[:1100],
    "wrong-header.tar": TWO_MEMBERS.replace(b"b.txt", b"c.txt"),
    "checksum.tgz": gzip.compress(TWO_MEMBERS)[:-8] + bytes(8),
    "empty.tar": b"",
}


@pytest.mark.parametrize("name", DAMAGED_TARS)
def test_a_damaged_tar_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=f"{name}.* is cut short or damaged"):
        texts_of(ri.Corpus(write(tmp_path / name, DAMAGED_TARS[name])))


@pytest.mark.parametrize("compression", COMPRESS)
def test_every_stream_is_read_or_else_reported(tmp_path, run, compression):
    first, second = map(COMPRESS[compression], [b"one\n" * 300_000, b"two\n"])
    padding = b"" if compression == "zst" else bytes(8)
    path = write(tmp_path / f"a.txt.{compression}", first + padding + second + padding)
    assert ri.Corpus(path).lines("two")[0].line == 300_001

    damaged = COMPRESS[compression](b"one\n") + b"?" + second[1:]
    with pytest.raises(ValueError, match="cut short or damaged"):
        texts_of(ri.Corpus(write(path, damaged)))
    assert "cut short or damaged" in run("tokens", "-", input=damaged, status=1).stderr


def test_the_first_rules_find_the_documents_that_they_read(tmp_path):
    padded = write(tmp_path / "a.xz", lzma.compress(b"one\n") + bytes(4) + lzma.compress(b"two\n"))
    corpus = ri.Corpus(padded, write(tmp_path / "a.zip", as_zip([("a.txt", "three"), ("a.txt", "four")])))
    assert texts_of(corpus._read_as(tokenizer=replace(corpus._tokenizer, rules=1))) == ["one", "four", "four"]
