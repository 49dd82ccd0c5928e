"""Skip-gram and CBOW with negative sampling (Mikolov and others 2013), with gensim's defaults."""

from dataclasses import dataclass

import numpy as np

from ri import _native
from ri._support.memory import release_pages
from ri._support.options import option
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.methods.training import Epoch, TrainedMethod, aligned_rows, padded
from ri.space.space import Space

FINAL_RATE = 1e-4
NOISE_POWER = 0.75
JOB_OPERATIONS = 3e7  # about 5 ms of work


@dataclass(frozen=True, kw_only=True, repr=False)
class Word2Vec(TrainedMethod):
    """Rare and subsampled words are dropped before windows are cut. Jobs of text come in random order."""

    negative: int = option(5, "Noise words for each true one.", low=1, high=1000)
    sample: float = option(1e-3, "Thin out words with more than this share of the text; 0 keeps all.", high=1)

    def _keep(self, frequency: np.ndarray) -> np.ndarray:
        ratio = (self.sample or 1) * frequency.sum() / frequency
        return (np.append(np.minimum(np.sqrt(ratio) + ratio, 1), [0, 1]) * 2**32).astype(np.int64)

    def _fit(self, stream: TokenStream, kept: int, corpus: Corpus, resources: Resources) -> Space:
        if kept < 2:
            raise ValueError(
                f"training needs two or more words, and {corpus.name} has one; lower min_count or add text"
            )
        rng, frequency, tokens = (np.random.default_rng(self.seed), stream.frequency[:kept], stream.totals.tokens)
        inputs, outputs = aligned_rows(kept, padded(self.dim)), aligned_rows(kept, padded(self.dim))
        inputs[:, : self.dim] = (2 * rng.random((kept, self.dim), np.float32) - 1) / self.dim
        noise, cost = frequency**NOISE_POWER, padded(self.dim) * (self.window + 1) * (self.negative + 1)
        job = int(np.clip(min(JOB_OPERATIONS / cost, tokens / 64), 16, 10_000))
        tables = self._keep(frequency), _native.sgd.alias_table(noise / noise.sum())
        trainer = _native.sgd.Word2Vec(inputs, outputs, *tables, self.window, self.negative, self.name == "cbow", job)
        starts, threads = np.arange(1, len(stream.ids), job), resources.threads_for(tokens)

        def epoch_of(epoch: int) -> Epoch:
            order, salt = rng.permutation(starts), int(rng.integers(2**63))
            done = (epoch + np.arange(len(starts) + 1) / len(starts)) / self.epochs
            rates = self.learning_rate - done * max(self.learning_rate - FINAL_RATE, 0)
            for first in range(0, len(starts), 32 * threads):
                jobs = order[first : first + 32 * threads]
                yield len(jobs) / len(starts), *trainer.run(stream.ids, jobs, rates[first:], salt, threads)
                release_pages(stream.ids)

        losses = self._run_epochs(epoch_of, inputs, (self.negative + 1) * np.log(2), tokens, resources)
        return self._trained_space(inputs[:, : self.dim], losses, stream, corpus, resources)


@dataclass(frozen=True, kw_only=True, repr=False)
class SkipGram(Word2Vec):
    """Each word of a window predicts the one in its middle."""

    name = "skipgram"


@dataclass(frozen=True, kw_only=True, repr=False)
class CBOW(Word2Vec):
    """The mean of a window predicts the word in its middle."""

    name = "cbow"
