"""What the libraries that read binary tables need."""

import io
from types import ModuleType
from typing import IO

from ri._support.checks import import_optional


def import_from_extra(module: str) -> ModuleType:
    package = module.partition(".")[0].replace("_", "-")
    return import_optional(module, package, installer="pip install 'ri-wordspace[formats]'")


def seekable(file: IO[bytes]) -> IO[bytes]:
    """A file on disk as it is, and any other in memory. A decompressor can seek, but only by starting again."""
    is_on_disk = isinstance(getattr(file, "raw", None), io.FileIO) and file.seekable()
    return file if is_on_disk else io.BytesIO(file.read())
