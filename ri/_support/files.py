"""Reading files that may be compressed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

PathLike = str | os.PathLike[str]
COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


def suffixes(name: str) -> tuple[str, str | None]:
    """A file name's lower-cased extension, and the compression that follows it."""
    stem, dot, extension = name.lower().rpartition(".")
    if dot + extension in COMPRESSIONS:
        return "." + stem.rpartition(".")[2], COMPRESSIONS[dot + extension]
    return dot + extension, None


def open_compressed(file: IO[bytes], compression: str | None = None, mode: str = "rb", threads: int = 0) -> IO[bytes]:
    """The content of a file. In reading, the compression is told from the first bytes.

    With threads, xopen runs a parallel program for it where the machine has one.
    """
    from xopen import xopen

    return cast(IO[bytes], cast(Any, xopen)(file, mode, threads=threads, format=compression))


@contextmanager
def decompression_errors(name: str) -> Iterator[None]:
    """Name the file in the errors of decompressors, which share no base class."""
    try:
        yield
    except Exception as error:
        origin = type(error).__module__.lower()
        packers = ("zlib", "lzma", "zstd", "zipfile", "gzip", "isal")
        if (
            isinstance(error, EOFError)
            or any(p in origin for p in packers)
            or (isinstance(error, OSError) and error.errno is None)
        ):
            raise ValueError(f"{name} is cut short or damaged ({error}); get a whole copy") from None
        raise
