"""Files that may be compressed: their names, their content, and their errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, cast

lazy from xopen import xopen

PathLike = str | os.PathLike[str]
COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
COMPRESSED_TARS = {".tgz": "gz", ".tbz": "bz2", ".tbz2": "bz2", ".txz": "xz", ".tzst": "zst"}
DECOMPRESSOR_MODULES = ("zlib", "lzma", "zstd", "zipfile", "tarfile", "gzip", "isal")


class Suffixes(NamedTuple):
    """The end of a file's name: ".csv" and "xz" for "speeches.CSV.xz"."""

    extension: str
    compression: str | None


def suffixes(name: str) -> Suffixes:
    """A file name's lower-cased extension, and the compression that follows it."""
    stem, dot, last = name.lower().rpartition(".")
    if dot + last in COMPRESSED_TARS:
        return Suffixes(".tar", COMPRESSED_TARS[dot + last])
    compression = COMPRESSIONS.get(dot + last)
    if compression is None:
        return Suffixes(dot + last, None)
    return Suffixes("." + stem.rpartition(".")[2], compression)


def open_compressed(file: IO[bytes], compression: str | None = None, mode: str = "rb") -> IO[bytes]:
    """The content of an open file. In reading, the compression is told from the first bytes."""
    untyped_xopen: Any = xopen  # its overloads take only literal modes
    return cast(IO[bytes], untyped_xopen(file, mode, threads=0, format=compression))  # with threads it runs a program


def _is_from_decompressor(error: Exception) -> bool:
    """Their errors share no base class. bz2 and gzip raise an OSError without a number."""
    if isinstance(error, EOFError):
        return True
    if isinstance(error, OSError) and error.errno is None:
        return True
    module = type(error).__module__.lower()
    return any(name in module for name in DECOMPRESSOR_MODULES)


@contextmanager
def decompression_errors(name: str) -> Iterator[None]:
    """Turn the errors of any decompressor into a ValueError that names the file."""
    try:
        yield
    except Exception as error:
        if _is_from_decompressor(error):
            raise ValueError(f"{name} is cut short or damaged ({error}); get a whole copy") from None
        raise
