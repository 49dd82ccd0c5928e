"""`ri.export`: writing vectors for other programs, a batch of rows at a time.

To add a format, write a function that writes its rows, and give it an entry in `FORMATS`. See that `holds_vectors`
in file_types.py knows such a file, so that one export may replace another. To read it back, add it to `READERS` in
vector_files.py.
"""

import os
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO, NamedTuple

import numpy as np
from numpy.lib import format as npy

from ri._native.formats.decimals import format_rows
from ri._support.atomic_files import atomic_write
from ri._support.checks import check_choice, check_int
from ri._support.files import PathLike, open_compressed, suffixes
from ri._support.memory import FLOAT32_BYTES, size_text
from ri._support.resources import Resources
from ri.io.file_types import check_labels_replaceable, check_replaceable, labels_path
from ri.space.space import Space

WHITE_SPACE = "[ \t\n\r\v\f]"  # ASCII only, since that is what ends a word in a vector file
BLANK_WORD = r"\A[\s\ufeff]+\Z"  # the projector skips such a label, and so shifts all the later ones

NUMBERS_PER_BATCH = 1 << 19  # for each thread
OPERATIONS_PER_DECIMAL = 10  # the rough cost of writing one number as text, which decides how many threads pay

# For the estimate of a file's size.
DECIMAL_BYTES = 11
COMPRESSION_RATIO = 3


class Batch(NamedTuple):
    """Some consecutive words, and a float32 row for each."""

    words: list[str]
    vectors: np.ndarray


class Content(NamedTuple):
    """What a format's writer is given. The batches can be read once, and cover all the words in order."""

    words: list[str]
    dim: int
    batches: Iterator[Batch]
    resources: Resources


def _as_decimals(vectors: np.ndarray, separator: str, resources: Resources) -> list[bytes]:
    """Each vector as text, with a separator between its numbers."""
    threads = resources.threads_for(OPERATIONS_PER_DECIMAL * vectors.size)
    return format_rows(vectors, ord(separator), threads)


def _labelled_lines(words: list[str], rows: list[bytes]) -> bytes:
    """A line for each word: the word, a space and its row."""
    return b"".join([b"%b %b\n" % (word.encode(), row) for word, row in zip(words, rows, strict=True)])


def _write_text_rows(file: IO[bytes], content: Content) -> None:
    """Write each word and its numbers as a line of text, with spaces between them."""
    for words, vectors in content.batches:
        rows = _as_decimals(vectors, " ", content.resources)
        file.write(_labelled_lines(words, rows))


def _write_binary_rows(file: IO[bytes], content: Content) -> None:
    """Write each word, a space, its numbers as little-endian float32, and a line feed."""
    for words, vectors in content.batches:
        rows = [vector.tobytes() for vector in vectors.astype("<f4", copy=False)]
        file.write(_labelled_lines(words, rows))


def _write_tab_separated_rows(file: IO[bytes], content: Content) -> None:
    """Write each vector as a line of text, with tabs between its numbers and without its word."""
    for _, vectors in content.batches:
        rows = _as_decimals(vectors, "\t", content.resources)
        file.write(b"\n".join(rows))
        file.write(b"\n")


def _write_npz(file: IO[bytes], content: Content) -> None:
    """Write the arrays `words` and `vectors` as `numpy.savez` would, but without holding all the vectors at once."""
    shape = (len(content.words), content.dim)
    with zipfile.ZipFile(file, "w") as archive:
        with archive.open("words.npy", "w", force_zip64=True) as member:
            npy.write_array(member, np.array(content.words))
        with archive.open("vectors.npy", "w", force_zip64=True) as member:
            npy.write_array_header_1_0(member, {"descr": "<f4", "fortran_order": False, "shape": shape})
            for _, vectors in content.batches:
                member.write(vectors.tobytes())


@dataclass(frozen=True, kw_only=True)
class Format:
    """How one format is written."""

    write_rows: Callable[[IO[bytes], Content], None]
    bytes_per_number: int  # on average, to tell whether the file will fit on the disk
    extension: str | None = None  # that chooses this format when none is named
    has_header: bool = False  # a first line with the numbers of words and dimensions
    has_labels_file: bool = False  # the words go to a second file, one on each line
    compressible: bool = True  # whether the programs that read the format take it compressed
    forbidden: str = WHITE_SPACE  # a pattern that no word may contain
    replaces_blank_words: bool = False  # whether `spaces` also stands in for every character of a BLANK_WORD


FORMATS = {
    "word2vec": Format(write_rows=_write_text_rows, bytes_per_number=DECIMAL_BYTES, has_header=True),
    "word2vec-binary": Format(
        write_rows=_write_binary_rows,
        bytes_per_number=FLOAT32_BYTES,
        extension=".bin",
        has_header=True,
    ),
    "glove": Format(write_rows=_write_text_rows, bytes_per_number=DECIMAL_BYTES),
    "fasttext": Format(write_rows=_write_text_rows, bytes_per_number=DECIMAL_BYTES, has_header=True),
    "npz": Format(
        write_rows=_write_npz,
        bytes_per_number=FLOAT32_BYTES,
        extension=".npz",
        compressible=False,
        forbidden="\0",
    ),
    "projector": Format(
        write_rows=_write_tab_separated_rows,
        bytes_per_number=DECIMAL_BYTES,
        extension=".tsv",
        has_labels_file=True,
        compressible=False,
        forbidden=f"[\t\n\r]|{BLANK_WORD}",
        replaces_blank_words=True,
    ),
}
DEFAULT_FORMAT = "word2vec"


def format_for(path: str, format: str | None) -> str:
    """The name of a format: the one given, or else the one that the path's extension chooses."""
    if format:
        return check_choice("format", format, FORMATS)
    extension, _ = suffixes(path)
    for name, candidate in FORMATS.items():
        if candidate.extension == extension:
            return name
    return DEFAULT_FORMAT


def export(
    space: Space,
    path: PathLike,
    format: str | None = None,
    *,
    dim: int | None = None,
    limit: int | None = None,
    spaces: str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> None:
    """Write a space's vectors in a format that other programs read.

    Numbers that are written as text read back exactly. A default space has 32,768 dimensions, so `dim` is usually
    wanted. An export is not anonymous: the manual's Other programs page says what it reveals of the text.

    Parameters
    ----------
    space : Space
        If it comes from a model that others may not read, they may not read the export.
    path : str or path-like
        Where to write. A name that ends in ``.gz``, ``.bz2``, ``.xz`` or ``.zst`` is compressed, which
        "npz" and "projector" do not allow.
    format : {"word2vec", "word2vec-binary", "glove", "fasttext", "npz", "projector"}, optional
        By default ``.bin`` chooses "word2vec-binary", ``.npz`` "npz", ``.tsv`` "projector", and any other name
        "word2vec". "projector" puts the words in a second file, ``NAME.metadata.tsv``.
    dim : int, optional
        Reduce the space to this many dimensions first, by `Space.reduced`.
    limit : int, optional
        Write only this many of the first words, which in a built space are the most frequent.
    spaces : str, optional
        What to write in place of white space inside a word, such as "_".
    overwrite : bool, default False
        Whether to replace a file that holds something other than word vectors.
    threads : int, optional
        The number of threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show a progress bar.

    Raises
    ------
    ValueError
        If the format cannot hold one of the words, or the file would not fit on the disk.
    FileExistsError
        If the path holds something other than word vectors, and `overwrite` is false.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["paris", "new york"], [[0.5, 1], [-2, 0.25]])
    >>> ri.export(space, "cities.vec", spaces="_")
    >>> with open("cities.vec") as file:
    ...     print(file.read(), end="")
    2 2
    paris 0.5 1
    new_york -2 0.25
    """
    path = os.fspath(path)
    resources = Resources.resolve(threads, progress)
    format_name = format_for(path, format)
    file_format = FORMATS[format_name]
    _, compression = suffixes(path)
    if compression and not file_format.compressible:
        raise ValueError(f"{format_name} files are not read compressed; take .{compression} off the name")

    if limit is not None:
        limit = check_int("limit", limit, 1)
    words = space.words[:limit]
    if spaces is not None:
        words = _replace_spaces(words, spaces, file_format)
    _check_words(words, format_name)

    check_replaceable(path, "word vectors", overwrite)
    if file_format.has_labels_file:
        check_labels_replaceable(path, overwrite)
    written_dim = min(check_int("dim", dim or space.dim, 1), space.dim)
    _check_disk_space(path, len(words) * written_dim * file_format.bytes_per_number, compression)

    if dim is not None:
        space = space.reduced(dim, threads=threads, progress=progress)
    content = Content(words=words, dim=space.dim, batches=_batches(space, words, resources), resources=resources)
    _write(path, content, file_format, compression, space.origin.permissions)


def _replace_spaces(words: list[str], mark: str, file_format: Format) -> list[str]:
    """The words with a mark in place of each character of white space. They must stay distinct."""
    words = [re.sub(WHITE_SPACE, lambda _: mark, word) for word in words]  # a function, so the mark has no escapes
    if file_format.replaces_blank_words:
        words = [mark * len(word) if re.match(BLANK_WORD, word) else word for word in words]
    if len(set(words)) < len(words):
        raise ValueError(f"with {mark!r} for their spaces, two words would be the same; choose another mark")
    return words


def _check_words(words: list[str], format_name: str) -> None:
    """Refuse a word that the format cannot hold."""
    forbidden = re.compile(FORMATS[format_name].forbidden)
    for word in words:
        if not word or forbidden.search(word):
            raise ValueError(f"{format_name} cannot hold the word {word!r:.60}; use npz, or spaces='_' (--spaces _)")


def _check_disk_space(path: str, size: int, compression: str | None) -> None:
    """Refuse to start a file that cannot fit. `size` is its estimated bytes before compression."""
    folder = os.path.dirname(os.path.abspath(path))
    free = shutil.disk_usage(folder).free
    size_on_disk = size / COMPRESSION_RATIO if compression else size
    is_pipe_or_device = os.path.exists(path) and not os.path.isfile(path)
    if size_on_disk > free and not is_pipe_or_device:
        raise ValueError(
            f"these vectors would take about {size_text(size)}, and the disk has {size_text(free)} free; "
            "reduce them with dim=300 (--dim 300), or write fewer with limit"
        )


def _batches(space: Space, words: list[str], resources: Resources) -> Iterator[Batch]:
    """The first rows of a space, made dense a batch at a time. `words` are their spellings in the file."""
    without_progress = replace(resources, progress=False)  # one bar covers all the batches
    numbers_before_row = np.arange(len(words) + 1) * space.dim
    for start, stop in resources.batches("writing", numbers_before_row, NUMBERS_PER_BATCH):
        yield Batch(words[start:stop], space._storage.vectors(np.arange(start, stop), without_progress))


@contextmanager
def _open_output(path: str, compression: str | None, permissions: int) -> Iterator[IO[bytes]]:
    """A file that compresses what it is given if asked to, and takes the place of `path` once it is complete."""
    with atomic_write(path, permissions) as file:
        if compression:
            with open_compressed(file, compression, "wb") as compressor:
                yield compressor
        else:
            yield file


def _write(path: str, content: Content, file_format: Format, compression: str | None, permissions: int) -> None:
    """Write the header, the rows and the labels file, as far as the format has them."""
    with _open_output(path, compression, permissions) as file:
        if file_format.has_header:
            file.write(b"%d %d\n" % (len(content.words), content.dim))
        file_format.write_rows(file, content)
        if file_format.has_labels_file:  # inside the block, so that old vectors stay if the labels cannot be written
            with atomic_write(labels_path(path), permissions) as labels_file:
                labels_file.write("".join(f"{word}\n" for word in content.words).encode())
