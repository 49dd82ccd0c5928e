"""The methods by the names that the command and the model file use."""

from ri.methods.base import Method
from ri.methods.counts import Counts
from ri.methods.random_indexing import RandomIndexing

METHODS: dict[str, type[Method]] = {method.name: method for method in (RandomIndexing, Counts)}
