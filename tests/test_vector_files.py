import gzip
import struct
import zipfile

import numpy as np
import pytest

import ri
from ri._native.formats.decimals import format_rows

WORDS, VALUES = (["the", "café\u00a0noir", "1990"], np.array([[0.5, -1, 3e-5], [10, 0, 0.1], [1.25, 2, 3]], np.float32))
TEXT = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, VALUES, strict=True))


def binary(ending, values=VALUES):
    return b"3 3\n" + b"".join(f"{w} ".encode() + row.tobytes() + ending for w, row in zip(WORDS, values, strict=True))


def write(folder, content):
    (folder / "vectors").write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / "vectors"


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "3 3\n" + TEXT.rstrip(),
        "\ufeff3 3\r\n" + TEXT.replace("\n", " \r\n\r\n"),
        TEXT.replace(" ", "\t").replace("\n", "\r"),
        binary(b""),
        binary(b"\n"),
        gzip.compress(binary(b"\n")),
        gzip.compress(TEXT.encode()),
    ],
)
def test_formats_are_told_apart_by_content(tmp_path, content):
    space = ri.load(write(tmp_path, content))
    assert space.words == WORDS and np.array_equal(space.vectors(), VALUES)


def test_odd_words_and_zips(tmp_path):
    with pytest.warns(UserWarning, match="repeats words 1 times"):
        space = ri.load(write(tmp_path, ". . . 1.0 2.0\na 3.0 4.0\nroute 66 5.0 6.0\na 7.0 8.0\n"))
    assert space.words == [". . .", "a", "route 66"] and space["a"].tolist() == [3, 4]
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.vec", TEXT)
    assert ri.load(tmp_path / "a.zip").words == WORDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 3\n" + TEXT[:-6], "line 4: expected a word and 3 numbers"),
        ("3 2\n" + TEXT, "line 2: expected a word and 2 numbers"),
        ("1 4\nword 0.1 0.2 0.3 0.4x\n", "line 2: expected"),
        ("1 2\nword abcdefgh\n", "line 2: expected"),
        ("9 3\n" + TEXT, "promises 9 vectors, but there are 3, ending at line 4"),
        ("99999999999 1000000\na 1\n", "line 2: expected"),
        (TEXT.replace("10.0", "nan"), "line 2: this vector holds NaN"),
        (TEXT.replace("10.0", "1e99"), "line 2: .*too large"),
        (TEXT.encode("latin-1"), "line 2: this word is not UTF-8"),
        (binary(b"")[:-3], "entry 3: the file is cut short"),
        (binary(b"", VALUES * np.float32([[1], [np.nan], [1]])), "entry 2: this vector holds NaN"),
        (gzip.compress(TEXT.encode())[:-9], "cut short"),
        (struct.pack("<i", 793712314), "fastText model"),
        ("Once upon a time\n", "neither a model nor word vectors"),
        ("", "neither a model nor word vectors"),
    ],
)
def test_clear_errors(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        ri.load(write(tmp_path, content))


def test_any_float_is_written_exactly():
    values = np.random.default_rng(0).integers(2**32, size=200_000, dtype=np.uint32).view(np.float32)
    values = np.concatenate([values[np.isfinite(values)], np.float32(10.0 ** np.arange(-45, 39))])
    assert np.array_equal(np.float32(format_rows(values[None], 32, 1)[0].split()), values)
    assert format_rows(np.float32([[0, -0.1, 12.5, 100, 1e-7]]), 9, 1) == [b"0\t-0.1\t12.5\t1e+02\t1e-07"]


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("a.vec", None),
        ("a.bin.gz", None),
        ("a.txt.zst", "glove"),
        ("a.vec.xz", "fasttext"),
        ("a.npz", None),
        ("a.bz2", None),
    ],
)
def test_an_export_reads_back_exactly(planted, tmp_path, name, format):
    space = ri.build(planted, ri.RandomIndexing(dim=500))
    ri.export(space, tmp_path / name, format)
    loaded = ri.load(tmp_path / name)
    assert loaded.words == space.words and np.array_equal(loaded.vectors(), space.vectors())


def test_words_that_a_format_cannot_hold(tmp_path):
    space = ri.Space.from_vectors(["new york", "b"], [[1, 2], [3, 4]])
    with pytest.raises(ValueError, match="cannot hold the word 'new york'"):
        ri.export(space, tmp_path / "a.bin")
    assert not list(tmp_path.iterdir())
    ri.export(space, tmp_path / "a.bin", spaces="_")
    assert ri.load(tmp_path / "a.bin").words == ["new_york", "b"]
    ri.export(space, tmp_path / "a.tsv")
    assert [(tmp_path / name).read_text() for name in ("a.tsv", "a.metadata.tsv")] == ["1\t2\n3\t4\n", "new york\nb\n"]


def test_an_export_that_cannot_fit_is_refused(space, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: type("Usage", (), {"free": 10**6}))
    with pytest.raises(ValueError, match=r"about 10\.0 MB"):
        ri.export(space, tmp_path / "a.bin")


def test_commands_take_reduced_exports(run, model, space, tmp_path):
    run("export", model, tmp_path / "a.vec", "--dim", 70)
    assert ri.load(tmp_path / "a.vec").similarity("sea1", "sea2") == pytest.approx(
        space.similarity("sea1", "sea2"), abs=0.01
    )
    assert run("neighbors", tmp_path / "a.vec", "sea1").stdout.count("sea") == 10
    assert "holds only vectors" in run("explain", tmp_path / "a.vec", "sea1", "sea2", status=1).stderr


def test_published_files_equal_gensims(shared):
    gensim = pytest.importorskip("gensim", reason="needs the bench extra")
    for path in (shared / "data/formats").iterdir():
        options = {"binary": path.suffix == ".bin", "no_header": "glove" in path.name}
        theirs, ours = gensim.models.KeyedVectors.load_word2vec_format(path, **options), ri.load(path)
        assert ours.words == theirs.index_to_key and np.array_equal(ours.vectors(), theirs.vectors), path


def test_a_blank_word_cannot_shift_the_projectors_labels(tmp_path):
    space = ri.Space.from_vectors(["a", "\xa0", "b"], np.eye(3))
    with pytest.raises(ValueError, match="cannot hold the word"):
        ri.export(space, tmp_path / "a.tsv")
    ri.export(space, tmp_path / "a.tsv", spaces="_")
    assert (tmp_path / "a.metadata.tsv").read_text() == "a\n_\nb\n"
