"""The columns of a ready-made matrix as contexts. Nothing says how they were counted, so no text can add to them."""

import numpy as np

from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import Tokenizer
from ri.counts.contexts.base import Contexts, Selection
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.options import GIVEN_DOCUMENTS
from ri.counts.vocabulary import is_stop_word


def needs_text_error(context: str) -> ValueError:
    """For whatever would count text for a space of given counts, or shuffle the text behind it."""
    return ValueError(
        f"this needs a space that was counted from text, and context={context!r} is for a ready-made matrix; "
        "build the space from text with another context, or change the matrix and make the space from its counts again"
    )


class Given(Contexts):
    """Column i is the context named `CorpusCounts.relations[i]`, and the columns keep their order."""

    def count(self, stream: TokenStream, tokenizer: Tokenizer, resources: Resources) -> CorpusCounts:
        raise needs_text_error(self.options.context)

    def width(self, corpus_counts: CorpusCounts) -> int:
        return len(corpus_counts.relations)

    def select(self, corpus_counts: CorpusCounts, kept: np.ndarray, resources: Resources) -> Selection:
        names = list(corpus_counts.relations)
        columns = np.arange(len(names))
        if self.options.stop_words and self.options.context != GIVEN_DOCUMENTS:
            columns = columns[~is_stop_word(names, self.options, corpus_counts.tokenizer)]
        return Selection(
            counts=corpus_counts.counts,
            rows=kept,
            columns=columns,
            names=lambda: StringArray.from_strings(names).take(columns),
        )

    def relations(self, corpus_counts: CorpusCounts) -> list[str]:
        return sorted({name.partition(":")[0] for name in corpus_counts.relations if ":" in name})
