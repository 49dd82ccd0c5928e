"""word2vec and GloVe: their kernels against NumPy, and whole runs of training."""

import numpy as np
import pytest
from helpers import assert_same, topic_of

import ri
from ri import _native
from ri._native.common.cache import aligned_zeros
from ri.counts.matrices import Weights
from ri.methods.glove import starting_parameters

METHODS = [ri.SkipGram, ri.CBOW, ri.GloVe]
BLOCK_OUTPUTS = 6  # the targets that the word2vec kernel takes at a time


def numpy_word2vec_step(inputs, outputs, context, targets, rate, cbow):
    """Update the rows in place, and give the loss. `targets` is the true word and then its negatives."""
    mean = inputs[context].mean(axis=0, keepdims=True)
    loss = 0
    for first in range(0, len(targets), BLOCK_OUTPUTS):
        block = targets[first : first + BLOCK_OUTPUTS]
        hidden = mean if cbow else inputs[context]
        labels = block == targets[0]
        chances = 1 / (1 + np.exp(-hidden @ outputs[block].T))
        loss -= np.log(np.where(labels, chances, 1 - chances)).sum()
        gradients = rate * (labels - chances)
        inputs[context] += gradients @ outputs[block]
        outputs[block] += gradients.T @ hidden
    return loss


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize(("dim", "negative", "size"), [(100, 5, 7), (7, 2, 2), (300, 14, 11)])
def test_a_word2vec_step_equals_numpy(simd, cbow, dim, negative, size):
    rng = np.random.default_rng(0)
    inputs = aligned_zeros(40, dim)
    outputs = aligned_zeros(40, dim)
    inputs[:, :dim], outputs[:, :dim] = rng.normal(size=(2, 40, dim)) * 1.5 / dim**0.25
    window = np.arange(size, dtype=np.uint32)
    centre = 1
    # The last negative is the true word itself, which the kernel must skip.
    targets = np.array([centre, *range(20, 19 + negative), centre], np.uint32)

    expected_inputs = inputs.astype(float)
    expected_outputs = outputs.astype(float)
    context = np.delete(window, centre)
    expected_loss = numpy_word2vec_step(expected_inputs, expected_outputs, context, targets[:-1], 0.1, cbow)

    trainer = _native.sgd.Word2Vec(
        inputs, outputs, keep_chances=None, noise=None, window=5, negative=negative, cbow=cbow, job_size=1
    )
    assert trainer.step(window, centre, targets, rate=0.1) == pytest.approx(expected_loss, rel=1e-4)
    np.testing.assert_allclose(inputs, expected_inputs, atol=1e-5)
    np.testing.assert_allclose(outputs, expected_outputs, atol=1e-5)


@pytest.mark.parametrize("count", [3.0, 50.0])
def test_two_glove_steps_equal_numpy(simd, count):
    """The only count is that of word 0 with context 1."""
    dim = 30
    rate = 0.2
    word_rows, context_rows = starting_parameters(2, dim, np.random.default_rng(0))
    counts = Weights.from_csr(np.array([0, 1, 1]), np.array([1]), np.array([count]), 2)
    offsets, entries = _native.sgd.split_into_tiles(
        counts.starts, counts.cells.view(np.uint8), groups=1, seed=0, threads=1
    )

    word = np.append(word_rows[0, :dim].astype(float), 0.0)  # each ends in its bias
    context = np.append(context_rows[1, :dim].astype(float), 0.0)
    word_squares = np.ones(dim + 1)
    context_squares = np.ones(dim + 1)
    weight = min(count / 10, 1) ** 0.75
    for _ in range(2):
        error = word[:dim] @ context[:dim] + word[dim] + context[dim] - np.log(count)
        word_gradient = rate * weight * error * np.append(context[:dim], 1)
        context_gradient = rate * weight * error * np.append(word[:dim], 1)
        word_squares += word_gradient**2
        context_squares += context_gradient**2
        word -= word_gradient / np.sqrt(word_squares)
        context -= context_gradient / np.sqrt(context_squares)

        loss = _native.sgd.fit_tiles(
            offsets, entries, np.array([0]), word_rows, context_rows, rate=rate, x_max=10, alpha=0.75, threads=1
        )
        assert loss == pytest.approx(weight * error**2, rel=2e-3)
    np.testing.assert_allclose(word_rows[0, : dim + 2], [*word, 1], rtol=2e-3, atol=2e-5)
    np.testing.assert_allclose(context_rows[1, : dim + 2], [*context[:dim], 1, context[dim]], rtol=2e-3, atol=2e-5)


def test_noise_words_are_drawn_in_proportion():
    words = 50
    probabilities = np.random.default_rng(0).dirichlet(np.full(words, 0.3))
    thresholds, aliases = _native.sgd.alias_table(probabilities).reshape(-1, 2).T
    from_own_bucket = thresholds / 2**32
    as_alias = np.bincount(aliases, weights=1 - from_own_bucket, minlength=words)
    np.testing.assert_allclose((from_own_bucket + as_alias) / words, probabilities, atol=1e-8)


@pytest.mark.parametrize("method", METHODS)
def test_the_end_of_one_long_document_is_learned(simd, planted, method):
    town_last = sorted(planted * 4, key=max)
    text = [[word for document in town_last for word in document]]
    options = {} if method is ri.GloVe else {"sample": 0, "negative": 7}
    space = ri.build(text, method(dim=24, window=9, **options), threads=2)
    assert {topic_of(word) for word, _ in space.neighbors("town1", 5)} == {"town"}
    losses = space.origin.losses
    assert len(losses) == space.method.epochs
    assert losses[-1] < losses[0]


def test_glove_does_not_depend_on_the_threads(planted):
    """Nine variants of each word give enough counts to keep several threads busy."""
    text = [[f"{word}-{i % 9}" for i, word in enumerate(document, len(document))] for document in planted * 3]
    method = ri.GloVe(epochs=2)
    assert_same(ri.build(text, method, threads=1), ri.build(text, method, threads=3))


@pytest.mark.parametrize("method", METHODS)
def test_divergence_is_an_error(planted, method):
    with pytest.raises(ValueError, match=r"diverged.*learning_rate=500"):
        ri.build(planted, method(learning_rate=500))


@pytest.mark.parametrize("method", METHODS)
def test_a_text_with_nothing_to_learn_is_an_error(planted, method):
    with pytest.raises(ValueError, match="nothing to train on"):
        ri.build(["a", "b"] * 9, method())
    exhausted = iter(planted)
    list(exhausted)
    with pytest.raises(ValueError, match="no words"):
        ri.build(exhausted, method())


@pytest.mark.parametrize("method", METHODS)
def test_the_smallest_model_stays_finite(method):
    space = ri.build(["a b a b"] * 300, method(dim=1))
    assert np.isfinite(space.vectors()).all()


def test_progress_shows_speed_and_loss(planted, capsys, monkeypatch):
    from tqdm.auto import tqdm

    update = tqdm.update

    def update_and_show(bar, amount):
        update(bar, amount)
        bar.refresh()

    monkeypatch.setattr(tqdm, "update", update_and_show)
    ri.build(planted, ri.CBOW(), progress=True)
    shown = capsys.readouterr().err
    assert "words/s" in shown
    assert "epoch 5/5, loss" in shown
