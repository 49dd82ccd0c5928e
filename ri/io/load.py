"""`ri.load`: opening any model or vector file, by its content."""

import io
import os

import numpy as np

from ri._support.atomic_files import permissions_from
from ri._support.cells import SAVE_AS_UTF8
from ri._support.files import PathLike, decompression_errors, open_compressed, suffixes
from ri.io.archive import HEADER, Archive
from ri.io.file_types import LABELS_SUFFIX, ZIP_SIGNATURE, is_projector_pair, labels_path
from ri.io.model_file import read_model
from ri.space.space import Space
lazy from ri.corpus.sources import members_of
lazy from ri.io.projector_files import read_projector_pair
lazy from ri.io.vector_files import read_vectors, space_from_rows

WORKBOOK_SUFFIXES = (".xlsx", ".ods")


def load(path: PathLike) -> Space:
    """Open a model that `save` wrote, or read the word vectors of another program.

    A model is mapped into memory, so replace its file and do not write over it in place while it is open.
    No file is ever unpickled.

    Vector files are those of word2vec (text or binary), GloVe and fastText (``.vec``), the ``.npz`` of `export`, and
    tables with a word in each row, as R, pandas and spreadsheets write them. They are told apart by their content,
    and may be compressed, or alone in a zip archive. The projector's ``NAME.tsv`` takes its words from
    ``NAME.metadata.tsv``. Of a word that is repeated the first vector is kept, and a word that is blank or is not
    UTF-8 is left out, both with a warning.

    Parameters
    ----------
    path : str or path-like
        The file. A leading ``~`` stands for the home folder.

    Returns
    -------
    Space
        The saved space or, from a vector file, a dense space without counts, with the words in the file's order.

    Raises
    ------
    ValueError
        If the file is damaged, is of another kind, or needs a later version of ri.
    OSError
        If the file cannot be opened.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("glove.txt").write_text("north 0 1\\neast 1 0\\nnortheast 0.7 0.7\\n")
    >>> ri.load("glove.txt").neighbors("north", 1)
    word       cosine
    northeast   0.707
    """
    path = os.path.expanduser(os.fspath(path))
    permissions = permissions_from(path)
    if is_projector_pair(path):
        space = space_from_rows(*read_projector_pair(path), path)
        space.origin.permissions = permissions & permissions_from(labels_path(path))
        return space
    _check_is_not_labels(path)

    with open(path, "rb") as file:
        is_zip = file.peek(len(ZIP_SIGNATURE)).startswith(ZIP_SIGNATURE)
        if is_zip and not file.seekable():
            raise ValueError(f"{path} is a pipe, from which a model or an archive cannot be read; save it to a file")
        space = _read_zip(path) if is_zip else _read_vector_file(file, path)
    space.origin.permissions = permissions
    return space


def _check_is_not_labels(path: str) -> None:
    vectors_path = path.removesuffix(LABELS_SUFFIX) + ".tsv"
    if path.endswith(LABELS_SUFFIX) and is_projector_pair(vectors_path):
        raise ValueError(f"{path} holds only the words of {vectors_path}; load that file")


def _read_vector_file(file: io.BufferedReader, path: str) -> Space:
    """The vectors of an open file, which may be compressed."""
    with decompression_errors(path), open_compressed(file) as content:
        if content is file:  # it is not compressed
            return read_vectors(file, path)
        return read_vectors(io.BufferedReader(content), path)  # type: ignore[type-var]


def _read_zip(path: str) -> Space:
    """The space in a zip file, which is a model, an exported .npz, or an archive of one vector file."""
    archive = Archive(path)
    if HEADER in archive or "lengths" in archive:  # a model that has lost its header is still reported as a model
        return read_model(archive)
    if "words" in archive and "vectors" in archive:
        return _read_npz(archive)
    if suffixes(path).extension in WORKBOOK_SUFFIXES:
        raise ValueError(f"{path} is a spreadsheet's workbook; {SAVE_AS_UTF8}")
    return _read_only_member(path)


def _read_npz(archive: Archive) -> Space:
    with archive.checking(), np.load(archive.path) as arrays:
        words = [word.encode() for word in arrays["words"].tolist()]
        vectors = arrays["vectors"]
        assert len(words) == len(vectors), "the words do not match the vectors"  # `checking` reports it as damage
    return space_from_rows(words, vectors, archive.path)


def _read_only_member(path: str) -> Space:
    """The vectors of the one file in a zip archive."""
    member_count = sum(1 for _ in members_of(path))
    if member_count != 1:
        raise ValueError(f"{path} is a zip archive, but not of one vector file; unpack it, and load the one you want")
    members = members_of(path)  # the archive stays open only while this generator is alive
    member = next(members)
    with member.open() as file:
        return read_vectors(file, member.name)
