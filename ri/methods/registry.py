"""The methods by the names that the command and the model file use."""

from ri.methods.base import Method
from ri.methods.counts import Counts
from ri.methods.glove import GloVe
from ri.methods.random_indexing import RandomIndexing
from ri.methods.svd import SVD
from ri.methods.word2vec import CBOW, SkipGram

_CLASSES: list[type[Method]] = [RandomIndexing, Counts, SVD, SkipGram, CBOW, GloVe]
METHODS = {method.name: method for method in _CLASSES}
