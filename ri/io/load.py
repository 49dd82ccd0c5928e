"""ri.load: any model or vector file, by its content."""

import io
import os

import numpy as np

from ri._support.atomic_files import permissions_from
from ri._support.files import PathLike, decompression_errors, open_compressed
from ri.io.archive import HEADER, Archive
from ri.io.model_file import read_model
from ri.space.space import Space


def _from_zip(path: str) -> Space:
    archive = Archive(path)
    if HEADER in archive or "lengths" in archive:
        return read_model(archive)
    from ri.corpus.sources import members_of
    from ri.io.vector_files import read_vectors, space_of

    if "words" in archive and "vectors" in archive:
        with archive.checking(), np.load(path) as arrays:
            words, values = [word.encode() for word in arrays["words"].tolist()], arrays["vectors"]
            assert len(words) == len(values), "the words do not match the vectors"
        return space_of(words, values, path)
    if sum(1 for _ in members_of(path)) != 1:
        raise ValueError(f"{path} is a zip archive, but not of one vector file; unpack it, and load the one you want")
    members = members_of(path)
    with (source := next(members)).open() as file:
        return read_vectors(file, source.name)


def _read(file: io.BufferedReader, path: str) -> Space:
    if file.peek(4).startswith(b"PK\x03\x04"):
        return _from_zip(path)
    from ri.io.vector_files import read_vectors

    with decompression_errors(path), open_compressed(file) as content:
        return read_vectors(io.BufferedReader(content) if content is not file else file, path)  # type: ignore[type-var]


def load(path: PathLike) -> Space:
    """Open a model, which is memory-mapped, or read vectors from word2vec, GloVe, fastText or `export`."""
    path = os.path.expanduser(os.fspath(path))
    permissions = permissions_from(path)
    with open(path, "rb") as file:
        space = _read(file, path)
    space.origin.permissions = permissions
    return space
