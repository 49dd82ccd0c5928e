# The public names of ri. lazy_loader reads this file, and imports each name when it is first used.

from . import explorer as explorer
from . import geometry as geometry
from . import plot as plot
from ._support.c_header import get_include as get_include
from .corpus.corpus import Corpus as Corpus
from .corpus.find_phrases import find_phrases as find_phrases
from .evaluation.evaluate import evaluate as evaluate
from .integrations.keyed_vectors import from_gensim as from_gensim
from .integrations.keyed_vectors import to_gensim as to_gensim
from .integrations.vectorizer import Vectorizer as Vectorizer
from .io.export import export as export
from .io.load import load as load
from .io.model_file import save as save
from .methods.build import build as build
from .methods.counts import Counts as Counts
from .methods.from_counts import from_counts as from_counts
from .methods.glove import GloVe as GloVe
from .methods.inference import infer as infer
from .methods.random_indexing import RandomIndexing as RandomIndexing
from .methods.random_indexing import index_vector as index_vector
from .methods.svd import SVD as SVD
from .methods.update import forget as forget
from .methods.update import merge as merge
from .methods.update import rebuild as rebuild
from .methods.update import update as update
from .methods.word2vec import CBOW as CBOW
from .methods.word2vec import SkipGram as SkipGram
from .space.lexicon import UnknownWord as UnknownWord
from .space.space import Space as Space
from .studies.comparison import compare as compare
from .studies.saturation import saturation as saturation
from .studies.stability import stability as stability

__version__: str

def _unpickle_space(model: bytes, permissions: int) -> object: ...
