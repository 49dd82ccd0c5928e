"""The path of a build, from a corpus to a Space.

    corpus --_read--> token ids --_count--> counts --final_weights--> weights --_reduce--> storage --> Space

`Method` has the first step, which all methods share, and `CountMethod` has the rest. The trained
methods of `training.py` go their own way from the token ids.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ri._support.options import option
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream, Totals
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.counts.options import CountOptions, VocabularyOptions
from ri.counts.vocabulary import select_vocabulary
from ri.space.back_off import final_weights
from ri.space.origin import Origin
from ri.space.space import Space
from ri.space.storage import Storage

LEAST_MEAN_DOCUMENT_LENGTH = 1.25  # tokens; below it, over half of all tokens stand alone
FEWEST_WORDS_IN_A_LIST = 20  # fewer may be a small addition or an example


class NoVectors(ValueError):
    """The text gives no word a vector."""


def dim_option(default: int, *, low: int, high: int) -> Any:
    """The option `dim`, for which each method has its own default and limits."""
    return option(default, "The number of dimensions of the space.", low=low, high=high)


def seed_option() -> Any:
    """The option `seed`."""
    return option(0, "The seed of everything that is random.")


@dataclass(frozen=True, kw_only=True, repr=False)
class Method(VocabularyOptions):
    """A frozen set of options that can build a space, and is saved with it."""

    name: ClassVar[str]  # on the command line and in a model file

    def _build(self, corpus: Corpus, resources: Resources) -> Space:
        stream, vocabulary_size = self._read(corpus, resources)
        return self._fit(stream, vocabulary_size, corpus, resources)

    def _read(self, corpus: Corpus, resources: Resources) -> tuple[TokenStream, int]:
        """The corpus as token ids, and the size of the vocabulary, whose words have the lowest ids."""
        stream = self._prepare_corpus(corpus)._encode(resources)
        self._check_has_running_text(stream.totals, corpus.name)
        return self._kept_words_first(stream, corpus, resources)

    def _prepare_corpus(self, corpus: Corpus) -> Corpus:
        """The corpus as this method reads it. What cannot work is refused here."""
        return corpus

    def _check_has_running_text(self, totals: Totals, source: str) -> None:
        """Refuse a list of words, such as `text.split()`. The few that happen to be two words would give noise."""
        is_word_list = FEWEST_WORDS_IN_A_LIST <= totals.tokens < LEAST_MEAN_DOCUMENT_LENGTH * totals.documents
        is_table = bool(totals.columns)  # whose rows are documents, however short
        if is_word_list and not is_table and getattr(self, "context", None) != "ngrams":
            raise NoVectors(
                f"there is nothing but a list of words in {source}: {totals.tokens:,} tokens in {totals.documents:,} "
                "documents leave most without a context; join the words into documents, as in [' '.join(words)], or "
                "read a file of one word a line with documents='paragraph' or --documents paragraph"
            )

    def _kept_words_first(self, stream: TokenStream, corpus: Corpus, resources: Resources) -> tuple[TokenStream, int]:
        """Choose the vocabulary, and renumber the stream so that a word's id is its row in the space."""
        vocabulary = select_vocabulary(self, stream.words, stream.frequency, stream.tokenizer, corpus.name)
        return stream.renumbered(vocabulary, resources), len(vocabulary)

    def _fit(self, stream: TokenStream, vocabulary_size: int, corpus: Corpus, resources: Resources) -> Space:
        """A space of the words with ids below `vocabulary_size`."""
        raise NotImplementedError

    def _record(self) -> dict[str, Any]:
        """The name and settings, as a model file and `ri info` give them."""
        return {"name": self.name, **self.settings()}


@dataclass(frozen=True, kw_only=True, repr=False)
class CountMethod(CountOptions, Method):
    """Count, weigh, back off if that is asked for, and reduce. Subclasses give the reduction."""

    def _build(self, corpus: Corpus, resources: Resources) -> Space:
        """`_read` and `_fit` in one, so that the token ids can be freed halfway."""
        stream, vocabulary_size = self._read(corpus, resources)
        corpus_counts = self._count(stream, resources)
        del stream  # the ids are as large as the counts, and are not needed again
        return self._from_counts(corpus_counts, np.arange(vocabulary_size), corpus.name, resources)

    def _fit(self, stream: TokenStream, vocabulary_size: int, corpus: Corpus, resources: Resources) -> Space:
        """As `_build`, for a caller that has the token ids already."""
        corpus_counts = self._count(stream, resources)
        return self._from_counts(corpus_counts, np.arange(vocabulary_size), corpus.name, resources)

    def _prepare_corpus(self, corpus: Corpus) -> Corpus:
        if self.context == "arcs" and not corpus._is_treebank:
            raise ValueError(f"context='arcs' needs a parsed corpus in CoNLL-U, which {corpus.name} is not")
        if self.context == "sentences":
            return corpus._read_as(documents="line")
        return corpus

    def _count(self, stream: TokenStream, resources: Resources) -> CorpusCounts:
        """Count the contexts of every word, in the vocabulary or not, so that the space can be updated."""
        return contexts_of(self).count(stream, stream.tokenizer.stored(), resources)

    def _vocabulary_of(self, corpus_counts: CorpusCounts, source: str) -> np.ndarray:
        """The ids of the counted words that get vectors, for counts that do not come from `_read`."""
        return select_vocabulary(self, corpus_counts.words, corpus_counts.frequency, corpus_counts.tokenizer, source)

    def _from_counts(
        self, corpus_counts: CorpusCounts, vocabulary: np.ndarray, source: str, resources: Resources
    ) -> Space:
        """The space of the words whose ids are in `vocabulary`. `source` names the text in messages."""
        filtered = FilteredCounts(corpus_counts, self, vocabulary, resources)
        if len(filtered.selection.columns) == 0:
            raise self._no_vectors_error(corpus_counts.totals, source)

        weights = final_weights(filtered, resources)
        storage = self._reduce(weights, filtered, resources)
        del weights  # a dense storage does not need them
        if len(storage.nonzero()) == 0:
            raise self._no_vectors_error(corpus_counts.totals, source)

        origin = Origin(self, corpus_counts.tokenizer, corpus_counts.totals, corpus_counts)
        return Space(filtered.words, storage, filtered.frequency, origin)

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        """Turn the word-by-context weights into vectors."""
        raise NotImplementedError

    def _no_vectors_error(self, totals: Totals, source: str) -> NoVectors:
        if totals.tokens == totals.documents:
            advice = "join the words into documents, as each now stands alone"
        elif self.stop_contexts:
            advice = "lower stop_contexts"
        else:
            advice = "use weighting='count'"
        return NoVectors(
            f"every vector is zero: {source} ({totals.tokens:,} tokens) gives no word a context "
            f"with any weight; add text, or {advice}"
        )
