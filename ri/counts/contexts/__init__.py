"""The kinds of context, each in a file of its own, and the choice among them."""

from ri.counts.contexts.arcs import Arcs
from ri.counts.contexts.base import Contexts
from ri.counts.contexts.documents import Documents
from ri.counts.contexts.given import Given
from ri.counts.contexts.ngrams import Ngrams
from ri.counts.contexts.windows import Windows
from ri.counts.options import CountOptions

__all__ = ["Arcs", "Contexts", "Documents", "Given", "Ngrams", "Windows", "contexts_of"]

KIND_BY_CONTEXT: dict[str, type[Contexts]] = {
    "mixed": Windows,
    "window": Windows,
    "direction": Windows,
    "position": Windows,
    "documents": Documents,
    "sentences": Documents,
    "ngrams": Ngrams,
    "arcs": Arcs,
    "given": Given,
    "given-documents": Given,
}


def contexts_of(options: CountOptions) -> Contexts:
    """The kind of context that the options ask for."""
    return KIND_BY_CONTEXT[options.context](options)
