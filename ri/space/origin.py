"""How a space came to be: its method, its tokenizer, and the counts that it keeps of its corpus."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ri._support.atomic_files import ANYONE
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus, CorpusLike, as_corpus
from ri.corpus.token_stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.counts.options import CountOptions, VocabularyOptions
from ri.counts.vocabulary import select_vocabulary
from ri.space.back_off import final_weights
from ri.space.factored import FactoredStorage
from ri.space.storage import Storage


@dataclass(eq=False)
class Origin:
    """Everything that a space knows besides its words and vectors. `Origin()` is that of imported vectors.

    Attributes
    ----------
    method : VocabularyOptions or None
        The method that built the space. Imported and reduced vectors have none.
    tokenizer : Tokenizer
        How the text was cut into words, which queries and later text follow.
    totals : Totals or None
        How much text was read. Imported vectors have none.
    counts : CorpusCounts, callable or None
        What a count-based method counted. A saved model has a function that reads the counts when they are
        first needed, so use `corpus_counts` to get them.
    losses : tuple of float
        The loss in each epoch of a trained method.
    permissions : int
        The most that a file made from this space may allow: no more than its sources did.
    """

    method: VocabularyOptions | None = None
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    totals: Totals | None = None
    counts: CorpusCounts | Callable[[], CorpusCounts] | None = None
    losses: tuple[float, ...] = ()
    permissions: int = ANYONE
    _cached_filtered_counts: FilteredCounts | None = field(default=None, init=False, repr=False)
    _cached_weights: Weights | None = field(default=None, init=False, repr=False)

    def corpus_like_original(self, corpus: CorpusLike) -> Corpus:
        """A corpus with this space's tokenizer, and cut into documents as its text was unless it says otherwise."""
        corpus = as_corpus(corpus, self.tokenizer)
        if self.totals is None or corpus._reader.documents != "auto":
            return corpus
        return corpus._read_as(documents=self.totals.cut)

    def _no_counts_error(self) -> ValueError:
        reason = f"was trained by {type(self.method).__name__}" if self.method else "holds only vectors"
        return ValueError(f"this needs counts, and this space {reason}; use RandomIndexing, Counts or SVD")

    @property
    def count_options(self) -> CountOptions:
        """The method, which must be a count-based one."""
        if not isinstance(self.method, CountOptions):
            raise self._no_counts_error()
        return self.method

    @property
    def corpus_counts(self) -> CorpusCounts:
        """The counts of every word that was seen, which are read from the model file the first time."""
        counts = self.counts  # read once, as another thread may replace the function with its result
        if counts is None:
            raise self._no_counts_error()
        if callable(counts):
            counts = counts()
            self.counts = counts
        return counts

    def filtered_counts(self, resources: Resources) -> FilteredCounts:
        """The counts of the words and contexts that the method keeps."""
        if self._cached_filtered_counts is None:
            counts = self.corpus_counts
            options = self.count_options
            kept_ids = select_vocabulary(options, counts.words, counts.frequency, counts.tokenizer, "the model")
            self._cached_filtered_counts = FilteredCounts(counts, options, kept_ids, resources)
        return self._cached_filtered_counts

    def weights_of(self, storage: Storage, resources: Resources) -> Weights:
        """The weights before any reduction. For a dense storage they are worked out again from the counts."""
        if isinstance(storage, FactoredStorage):
            return storage.weights
        if self._cached_weights is None:
            self._cached_weights = final_weights(self.filtered_counts(resources), resources)
        return self._cached_weights
