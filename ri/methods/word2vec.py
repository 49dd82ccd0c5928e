"""Skip-gram and CBOW with negative sampling (Mikolov and others 2013), with gensim's defaults.

The text is cut into jobs of equal length, which the threads take in a new random order in each epoch.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ri import _native
from ri._native.common.cache import padded_width
from ri._support.memory import release_pages
from ri._support.options import document_options, option
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.methods.training import Batch, TrainedMethod, parameter_matrix
from ri.space.space import Space

FINAL_LEARNING_RATE = 1e-4  # as in gensim
NOISE_POWER = 0.75  # of a word's frequency, for its chance to be drawn as a negative, as in the paper
CERTAIN = 2**32  # the kernel's unit of chance

JOB_OPERATIONS = 3e7  # about 5 ms of work
FEWEST_JOBS = 64  # so that a short text is also shuffled, and shared among the threads
SHORTEST_JOB = 16  # tokens
LONGEST_JOB = 10_000
JOBS_PER_THREAD = 32  # in one batch


@dataclass(frozen=True, kw_only=True, repr=False)
class Word2Vec(TrainedMethod):
    """What skip-gram and CBOW share, which is all but one branch of the kernel."""

    _options_that_drop_words = "min_count or sample"

    negative: int = option(5, "The number of noise words that are drawn for each true one.", low=1, high=1000)
    sample: float = option(
        1e-3,
        """The threshold of subsampling: a word whose share of the text is well above it is
        thinned out at random. 0 keeps every token.""",
        high=1,
    )

    def _fit(self, stream: TokenStream, vocabulary_size: int, corpus: Corpus, resources: Resources) -> Space:
        if vocabulary_size < 2:
            raise ValueError(
                f"training needs two or more words, and {corpus.name} has one; lower min_count or add text"
            )
        rng = np.random.default_rng(self.seed)
        frequency = stream.frequency[:vocabulary_size]
        tokens = stream.totals.tokens

        input_rows = parameter_matrix(vocabulary_size, self.dim)
        output_rows = parameter_matrix(vocabulary_size, self.dim)
        vectors = input_rows[:, : self.dim]
        vectors[:] = (2 * rng.random(vectors.shape, np.float32) - 1) / self.dim

        noise_weights = frequency**NOISE_POWER
        job_size = self._job_size(tokens)
        trainer = _native.sgd.Word2Vec(
            input_rows,
            output_rows,
            keep_chances=self._keep_chances(frequency),
            noise=_native.sgd.alias_table(noise_weights / noise_weights.sum()),
            window=self.window,
            negative=self.negative,
            cbow=self.name == "cbow",
            job_size=job_size,
        )
        job_starts = np.arange(1, len(stream.ids), job_size)  # the first id is a BREAK
        job_count = len(job_starts)
        threads = resources.threads_for(tokens)
        batch_size = JOBS_PER_THREAD * threads

        def train_epoch(epoch: int) -> Iterator[Batch]:
            shuffled_starts = rng.permutation(job_starts)
            epoch_seed = int(rng.integers(2**63))
            rates = self._learning_rates(epoch, job_count)
            for first in range(0, job_count, batch_size):
                starts = shuffled_starts[first : first + batch_size]
                loss, terms = trainer.train(stream.ids, starts, rates[first:], epoch_seed, threads)
                yield Batch(share=len(starts) / job_count, loss=loss, terms=terms)
                release_pages(stream.ids)

        untrained_loss = (self.negative + 1) * np.log(2)  # each target gets a chance of one half
        losses = self._run_epochs(
            train_epoch, vectors=input_rows, untrained_loss=untrained_loss, tokens=tokens, resources=resources
        )
        return self._trained_space(vectors, losses, stream, corpus, resources)

    def _job_size(self, tokens: int) -> int:
        """The tokens in a job."""
        operations_per_token = padded_width(self.dim) * (self.window + 1) * (self.negative + 1)
        wanted = min(JOB_OPERATIONS / operations_per_token, tokens / FEWEST_JOBS)
        return int(np.clip(wanted, SHORTEST_JOB, LONGEST_JOB))

    def _keep_chances(self, frequency: np.ndarray) -> np.ndarray:
        """The chance to survive subsampling: of each word, then of any left-out word, and then of BREAK."""
        threshold = self.sample if self.sample > 0 else 1  # no word's share is above 1
        ratio = threshold * frequency.sum() / frequency
        of_words = np.minimum(np.sqrt(ratio) + ratio, 1)
        chances = np.append(of_words, [0, 1])
        return (chances * CERTAIN).astype(np.int64)

    def _learning_rates(self, epoch: int, job_count: int) -> np.ndarray:
        """The rate at the start of each job of an epoch, and at the end of the last. It falls linearly."""
        share_done = (epoch + np.arange(job_count + 1) / job_count) / self.epochs
        whole_drop = max(self.learning_rate - FINAL_LEARNING_RATE, 0)
        return self.learning_rate - share_done * whole_drop


@document_options
@dataclass(frozen=True, kw_only=True, repr=False)
class SkipGram(Word2Vec):
    """The skip-gram model of word2vec, with negative sampling.

    Each word of a window predicts the one in its middle. The defaults are those of gensim.

    Parameters
    ----------
    {options}

    See Also
    --------
    CBOW : The other model of word2vec.

    Notes
    -----
    Rare and subsampled words are dropped first, and then windows of a random width up to ``window`` are cut.
    The words of a window share their negatives. The learning rate falls linearly to 0.0001.

    Threads update the vectors without locks, so a build repeats exactly only with ``threads=1``.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 200
    >>> space = ri.build(texts, ri.SkipGram(dim=20, sample=0), threads=1)
    >>> space.similarity("cat", "dog") > space.similarity("cat", "bus")
    True
    >>> len(space.origin.losses)
    5
    """

    name = "skipgram"


@document_options
@dataclass(frozen=True, kw_only=True, repr=False)
class CBOW(Word2Vec):
    """The continuous bag-of-words model of word2vec, with negative sampling.

    The mean of a window's words predicts the one in its middle. The defaults are those of gensim.

    Parameters
    ----------
    {options}

    See Also
    --------
    SkipGram : The other model of word2vec. Its notes on windows, rates and threads hold here too.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 200
    >>> space = ri.build(texts, ri.CBOW(dim=20, sample=0), threads=1)
    >>> space.similarity("cat", "dog") > space.similarity("cat", "bus")
    True
    """

    name = "cbow"
