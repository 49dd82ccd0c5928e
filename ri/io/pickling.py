"""A pickled space is its model file, so it opens in every later version of ri, as that file would."""

import io
from typing import Any

import ri
from ri.io.archive import Archive
from ri.io.model_file import read_model, write_model
from ri.space.space import Space


def reduce_space(space: Space) -> tuple[Any, ...]:
    """The function and the arguments from which pickle makes a space again."""
    model = io.BytesIO()
    write_model(space, model)
    return ri._unpickle_space, (model.getvalue(), space.origin.permissions)


def restore_space(model: bytes, permissions: int) -> Space:
    """The space that `reduce_space` gave these arguments for."""
    space = read_model(Archive("the pickled space", model))
    space.origin.permissions = permissions
    return space
