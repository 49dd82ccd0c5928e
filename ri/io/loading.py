"""ri.load."""

import os

from ri._support.files import PathLike
from ri.io.archive import Archive
from ri.io.model import read_model
from ri.space.space import Space


def load(path: PathLike) -> Space:
    """Open a model. Its arrays are memory-mapped, so this is quick for any size."""
    return read_model(Archive(os.fspath(path)))
