"""`ri.export` writes vectors that read back exactly, and refuses what a format or the disk cannot hold."""

from types import SimpleNamespace

import numpy as np
import pytest

import ri
from ri._native.formats.decimals import format_rows
from ri.io.export import FORMATS


def as_text(values, separator):
    (text,) = format_rows(np.float32([values]), separator=ord(separator), threads=1)
    return text


def test_any_float_is_written_exactly():
    random_bits = np.random.default_rng(0).integers(2**32, size=200_000, dtype=np.uint32)
    random_floats = random_bits.view(np.float32)
    powers_of_ten = np.float32(10.0 ** np.arange(-45, 39))
    values = np.concatenate([random_floats[np.isfinite(random_floats)], powers_of_ten])
    read_back = np.float32(as_text(values, " ").split())
    assert np.array_equal(read_back, values)


def test_floats_are_written_briefly():
    assert as_text([0, -0.1, 12.5, 100, 1e-7], "\t") == b"0\t-0.1\t12.5\t1e+02\t1e-07"


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_replaces_an_earlier_one(tmp_path, format):
    path = tmp_path / "vectors"
    ri.export(ri.Space.from_vectors(["north", "east"], [[0, 1], [1, 0]]), path, format)
    earlier = path.read_bytes()
    ri.export(ri.Space.from_vectors(["north", "east"], [[0, 2], [2, 0]]), path, format)
    assert path.read_bytes() != earlier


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
    assert loaded.words == space.words
    assert np.array_equal(loaded.vectors(), space.vectors())


@pytest.fixture
def space_with_phrase():
    return ri.Space.from_vectors(["new york", "b"], [[1, 2], [3, 4]])


def test_a_space_in_a_word_is_refused_or_replaced(space_with_phrase, tmp_path):
    path = tmp_path / "a.bin"
    with pytest.raises(ValueError, match="cannot hold the word 'new york'"):
        ri.export(space_with_phrase, path)
    assert not list(tmp_path.iterdir())

    ri.export(space_with_phrase, path, spaces="_")
    assert ri.load(path).words == ["new_york", "b"]


def test_the_projector_has_its_words_in_a_second_file(space_with_phrase, tmp_path):
    ri.export(space_with_phrase, tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "1\t2\n3\t4\n"
    assert (tmp_path / "a.metadata.tsv").read_text() == "new york\nb\n"


def test_a_blank_word_cannot_shift_the_projectors_labels(tmp_path):
    space = ri.Space.from_vectors(["a", "\N{NO-BREAK SPACE}", "b"], np.eye(3))
    with pytest.raises(ValueError, match="cannot hold the word"):
        ri.export(space, tmp_path / "a.tsv")
    ri.export(space, tmp_path / "a.tsv", spaces="_")
    assert (tmp_path / "a.metadata.tsv").read_text() == "a\n_\nb\n"


def test_an_export_that_cannot_fit_is_refused(space, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=10**6))
    with pytest.raises(ValueError, match=r"about 10\.0 MB"):
        ri.export(space, tmp_path / "a.bin")


def test_commands_take_reduced_exports(run, model, space, tmp_path):
    path = tmp_path / "a.vec"
    run("export", model, path, "--dim", 70)
    original_cosine = space.similarity("sea1", "sea2")
    assert ri.load(path).similarity("sea1", "sea2") == pytest.approx(original_cosine, abs=0.01)
    assert run("neighbors", path, "sea1").stdout.count("sea") == 10
    assert "holds only vectors" in run("explain", path, "sea1", "sea2", status=1).stderr
