"""`ri.load` reads the vector files of other programs, and says where a bad one goes wrong."""

import gzip
import struct
import zipfile

import numpy as np
import pytest

import ri

WORDS = ["the", "café\u00a0noir", "1990"]
VECTORS = np.array([[0.5, -1, 3e-5], [10, 0, 0.1], [1.25, 2, 3]], np.float32)
FASTTEXT_MAGIC = 793712314


def text_rows():
    lines = []
    for word, vector in zip(WORDS, VECTORS, strict=True):
        numbers = " ".join(map(str, vector))
        lines.append(f"{word} {numbers}\n")
    return "".join(lines)


def binary_file(entry_end, vectors=VECTORS):
    content = b"3 3\n"
    for word, vector in zip(WORDS, vectors, strict=True):
        content += word.encode() + b" " + vector.tobytes() + entry_end
    return content


TEXT = text_rows()


def load_content(folder, content):
    """Load a string or some bytes from a file whose name says nothing about its format."""
    if isinstance(content, str):
        content = content.encode()
    path = folder / "vectors"
    path.write_bytes(content)
    return ri.load(path)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(TEXT, id="no header"),
        pytest.param("3 3\n" + TEXT.rstrip(), id="header, and no last line feed"),
        pytest.param("\ufeff3 3\r\n" + TEXT.replace("\n", " \r\n\r\n"), id="byte order mark, CRLF and blank lines"),
        pytest.param(TEXT.replace(" ", "\t").replace("\n", "\r"), id="tabs and carriage returns"),
        pytest.param(binary_file(entry_end=b""), id="binary"),
        pytest.param(binary_file(entry_end=b"\n"), id="binary with line feeds"),
        pytest.param(gzip.compress(binary_file(entry_end=b"\n")), id="compressed binary"),
        pytest.param(gzip.compress(TEXT.encode()), id="compressed text"),
    ],
)
def test_formats_are_told_apart_by_content(tmp_path, content):
    space = load_content(tmp_path, content)
    assert space.words == WORDS
    assert np.array_equal(space.vectors(), VECTORS)


def test_words_may_hold_spaces_and_a_repeated_one_keeps_its_first_vector(tmp_path):
    with pytest.warns(UserWarning, match="repeats words 1 times"):
        space = load_content(tmp_path, ". . . 1.0 2.0\na 3.0 4.0\nroute 66 5.0 6.0\na 7.0 8.0\n")
    assert space.words == [". . .", "a", "route 66"]
    assert space["a"].tolist() == [3, 4]


@pytest.mark.parametrize("odd_word", [b"", "語".encode()[:2], b"a\xffb"], ids=["blank", "cut", "garbled"])
@pytest.mark.parametrize("layout", ["word2vec", "glove", "binary", "table"])
def test_one_odd_word_is_left_out_with_a_warning(tmp_path, layout, odd_word):
    content = {
        "word2vec": b"4 3\n" + TEXT.encode() + odd_word + b" 0.5 1 2\n",
        "glove": odd_word + b" 0.5 1 2\n" + TEXT.encode(),
        "binary": b"4" + binary_file(b"\n")[1:] + odd_word + b" " + VECTORS[0].tobytes(),
        "table": TEXT.replace(" ", ",").encode() + odd_word + b",0.5,1,2\n",
    }
    with pytest.warns(UserWarning, match=r"left out 1 of 4 words .* at (line|entry) \d"):
        space = load_content(tmp_path, content[layout])
    assert space.words == WORDS
    assert np.array_equal(space.vectors(), VECTORS)


def test_a_zip_of_one_vector_file_is_read(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.vec", TEXT)
    assert ri.load(path).words == WORDS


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
        (TEXT.replace("1990", "été").encode("latin-1"), "line 2: this word is not UTF-8.*save it as UTF-8"),
        (binary_file(b"")[:-3], "entry 3: the file is cut short"),
        (binary_file(b"", VECTORS * np.float32([[1], [np.nan], [1]])), "entry 2: this vector holds NaN"),
        (gzip.compress(TEXT.encode())[:-9], "cut short"),
        (struct.pack("<i", FASTTEXT_MAGIC), "fastText model"),
        ("Once upon a time\n", "neither a model nor word vectors"),
        ("", "neither a model nor word vectors"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_reason(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        load_content(tmp_path, content)


def test_published_files_read_as_in_gensim(shared):
    gensim = pytest.importorskip("gensim", reason="needs gensim, from bench/install_gensim.sh")
    for path in (shared / "data/formats").iterdir():
        theirs = gensim.models.KeyedVectors.load_word2vec_format(
            path, binary=path.suffix == ".bin", no_header="glove" in path.name
        )
        ours = ri.load(path)
        assert ours.words == theirs.index_to_key, path
        assert np.array_equal(ours.vectors(), theirs.vectors), path
