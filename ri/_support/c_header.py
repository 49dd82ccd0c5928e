"""Where C extensions find ri's header."""

from pathlib import Path


def get_include() -> str:
    """Give the folder that holds ``ri.h``, for compiling C extensions.

    Returns
    -------
    str
        The folder, to add to an extension's ``include_dirs``.

    Examples
    --------
    >>> import os
    >>> os.listdir(ri.get_include())
    ['ri.h']
    """
    return str(Path(__file__).parents[1] / "include")
