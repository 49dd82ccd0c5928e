"""What the methods that learn by gradient descent share: options, epochs, and a watch for divergence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ri._native.common.cache import aligned_zeros, padded_width
from ri._support.memory import require_memory
from ri._support.options import option
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.options import MAX_WINDOW, WINDOW_HELP
from ri.methods.base import Method, NoVectors, dim_option, seed_option
from ri.space.dense import DenseStorage
from ri.space.origin import Origin
from ri.space.space import Space

# Training has diverged if it goes beyond either of these.
LARGEST_WEIGHT = 1e4
LARGEST_LOSS_GROWTH = 2  # times the loss of untrained vectors


class Batch(NamedTuple):
    """The outcome of one call of a kernel."""

    share: float  # of its epoch
    loss: float
    terms: float  # that the loss is the sum of


def parameter_matrix(words: int, width: int) -> np.ndarray:
    """One of a model's two matrices, as `aligned_zeros`. It is refused if the machine cannot hold both."""
    matrix_bytes = words * padded_width(width) * np.dtype(np.float32).itemsize
    require_memory(2 * matrix_bytes, f"training {words:,} words", "lower dim or raise min_count")
    return aligned_zeros(words, width)


def _has_diverged(vectors: np.ndarray, loss: float, untrained_loss: float) -> bool:
    largest_weight = max(vectors.max(), -vectors.min())
    if np.isnan(largest_weight) or largest_weight >= LARGEST_WEIGHT:
        return True
    return loss > LARGEST_LOSS_GROWTH * max(untrained_loss, 1)


@dataclass(frozen=True, kw_only=True, repr=False)
class TrainedMethod(Method):
    """A subclass's `_fit` sets up its matrices, and then calls `_run_epochs` and `_trained_space`."""

    _options_that_drop_words: ClassVar[str] = "min_count"  # for a message

    dim: int = dim_option(100, low=1, high=10_000)
    window: int = option(5, WINDOW_HELP, low=1, high=MAX_WINDOW)
    epochs: int = option(5, "The number of passes over the corpus.", low=1, high=100_000)
    learning_rate: float = option(0.025, "The size of the steps of gradient descent.", low=1e-9, high=1e6)
    seed: int = seed_option()

    def _run_epochs(
        self,
        train_epoch: Callable[[int], Iterator[Batch]],
        *,
        vectors: np.ndarray,
        untrained_loss: float,
        tokens: int,
        resources: Resources,
    ) -> list[float]:
        """Run `train_epoch` for each epoch, and give the mean loss of each.

        `vectors`, which it changes, are watched for divergence. `untrained_loss` is the mean loss of zero vectors.
        """
        losses: list[float] = []
        with resources.progress_bar("training", tokens * self.epochs, " words") as advance:
            for epoch in range(self.epochs):
                total_loss = 0.0
                terms = 0.0
                mean_loss = 0.0
                for batch in train_epoch(epoch):
                    if not np.isfinite(batch.loss):
                        raise self._divergence_error(epoch)
                    total_loss += batch.loss
                    terms += batch.terms
                    mean_loss = total_loss / max(terms, 1)
                    recent = ", ".join(f"{loss:.3f}" for loss in [*losses[-2:], mean_loss])
                    advance(batch.share * tokens, f"epoch {epoch + 1}/{self.epochs}, loss {recent}")
                if _has_diverged(vectors, mean_loss, untrained_loss):
                    raise self._divergence_error(epoch)
                losses.append(mean_loss)
        return losses

    def _divergence_error(self, epoch: int) -> ValueError:
        return ValueError(
            f"training diverged in epoch {epoch + 1}; lower the learning rate (learning_rate={self.learning_rate:g})"
        )

    def _trained_space(
        self, vectors: np.ndarray, losses: list[float], stream: TokenStream, corpus: Corpus, resources: Resources
    ) -> Space:
        if not any(losses):
            raise NoVectors(
                f"there was nothing to train on: in {corpus.name} ({stream.totals.tokens:,} tokens) no two kept "
                f"words share a window; add text, or lower {self._options_that_drop_words}"
            )
        vocabulary_size = len(vectors)
        words = stream.words.take(np.arange(vocabulary_size))
        storage = DenseStorage(values=np.ascontiguousarray(vectors)).with_norms(resources)
        origin = Origin(self, stream.tokenizer.stored(), stream.totals, losses=tuple(losses))
        return Space(words, storage, stream.frequency[:vocabulary_size], origin)
