"""Fast, exact word spaces, and their local geometry.

>>> space = ri.build("texts/")
>>> space.neighbors("cell")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from ri.analysis.comparison import compare as compare
    from ri.analysis.evaluation import evaluate as evaluate
    from ri.analysis.resampling import stability as stability
    from ri.analysis.settling import saturation as saturation
    from ri.corpus.corpus import Corpus as Corpus
    from ri.integrations.keyed_vectors import from_gensim as from_gensim
    from ri.integrations.keyed_vectors import to_gensim as to_gensim
    from ri.integrations.vectorizer import Vectorizer as Vectorizer
    from ri.io.exporting import export as export
    from ri.io.loading import load as load
    from ri.io.model import save as save
    from ri.methods.building import build as build
    from ri.methods.changing import forget as forget
    from ri.methods.changing import merge as merge
    from ri.methods.changing import rebuild as rebuild
    from ri.methods.changing import update as update
    from ri.methods.counts import Counts as Counts
    from ri.methods.glove import GloVe as GloVe
    from ri.methods.inference import infer as infer
    from ri.methods.random_indexing import RandomIndexing as RandomIndexing
    from ri.methods.random_indexing import index_vector as index_vector
    from ri.methods.svd import SVD as SVD
    from ri.methods.word2vec import CBOW as CBOW
    from ri.methods.word2vec import SkipGram as SkipGram
    from ri.space.lexicon import UnknownWord as UnknownWord
    from ri.space.space import Space as Space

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
    "Vectorizer": "integrations.vectorizer",
    "build": "methods.building",
    "compare": "analysis.comparison",
    "evaluate": "analysis.evaluation",
    "export": "io.exporting",
    "forget": "methods.changing",
    "from_gensim": "integrations.keyed_vectors",
    "index_vector": "methods.random_indexing",
    "infer": "methods.inference",
    "load": "io.loading",
    "merge": "methods.changing",
    "rebuild": "methods.changing",
    "saturation": "analysis.settling",
    "save": "io.model",
    "stability": "analysis.resampling",
    "to_gensim": "integrations.keyed_vectors",
    "update": "methods.changing",
}
_PACKAGES = ("explorer", "geometry", "plot")
__all__ = [name for name in _HOMES if name != "Vectorizer"]  # which needs scikit-learn


def get_include() -> str:
    """The folder that holds ri.h, for C extensions."""
    return os.path.join(os.path.dirname(__file__), "include")


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"ri.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'ri' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"ri.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_PACKAGES, "get_include"])
