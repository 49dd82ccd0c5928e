"""Fast, exact word spaces, and their local geometry.

>>> space = ri.build("texts/")
>>> space.neighbors("cell")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from ri.analysis.resampling import stability
    from ri.analysis.comparison import compare
    from ri.methods.changing import merge
    from ri.methods.changing import forget
    from ri.methods.changing import update
    from ri.methods.glove import GloVe
    from ri.methods.word2vec import CBOW
    from ri.methods.word2vec import SkipGram
    from ri.methods.svd import SVD
    from ri.analysis.evaluation import evaluate
    from ri.analysis.settling import saturation
    from ri.methods.inference import infer
    from ri.corpus.corpus import Corpus
    from ri.io.loading import load
    from ri.io.model import save
    from ri.methods.building import build
    from ri.methods.counts import Counts
    from ri.methods.random_indexing import RandomIndexing, index_vector
    from ri.space.lexicon import UnknownWord
    from ri.space.space import Space

# Each name is imported when it is first used, so that the command starts quickly.
_HOMES = {
    "CBOW": "methods.word2vec",
    "Corpus": "corpus.corpus",
    "Counts": "methods.counts",
    "GloVe": "methods.glove",
    "RandomIndexing": "methods.random_indexing",
    "SVD": "methods.svd",
    "SkipGram": "methods.word2vec",
    "Space": "space.space",
    "UnknownWord": "space.lexicon",
    "build": "methods.building",
    "compare": "analysis.comparison",
    "evaluate": "analysis.evaluation",
    "forget": "methods.changing",
    "index_vector": "methods.random_indexing",
    "infer": "methods.inference",
    "load": "io.loading",
    "merge": "methods.changing",
    "saturation": "analysis.settling",
    "save": "io.model",
    "stability": "analysis.resampling",
    "update": "methods.changing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in ("geometry", "plot"):
        return import_module(f"ri.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'ri' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"ri.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted([*_HOMES, "geometry", "plot"])
