"""Fast, exact word spaces, and their local geometry.

`build` turns text into a `Space`, which answers questions about its words. `save` and `load` keep
it in a file, and `ri.geometry` measures its shape.

Examples
--------
>>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 5
>>> space = ri.build(texts, ri.Counts(weighting="ppmi"))
>>> space.neighbors("cat", 1)
word  cosine
dog    1.000
"""

import lazy_loader

__version__ = "0.1.0"

# __init__.pyi lists the public names. Each is imported when it is first used, so that the command starts quickly.
__getattr__, __dir__, _public_names = lazy_loader.attach_stub(__name__, __file__)

# `from ri import *` has to work without scikit-learn, matplotlib and FastAPI.
__all__ = [name for name in _public_names if name not in ("Vectorizer", "plot", "explorer")]


def _unpickle_space(model: bytes, permissions: int) -> object:
    """The only name that a pickled space refers to. Users keep such pickles, so it must never move or change."""
    from ri.io.pickling import restore_space

    return restore_space(model, permissions)
