import numpy as np
import pytest
from helpers import assert_same, topic_of

import ri
from ri import _native
from ri.counts.matrices import Weights
from ri.methods.glove import starting_rows
from ri.methods.training import aligned_rows, padded

METHODS = [ri.SkipGram, ri.CBOW, ri.GloVe]


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize(("dim", "negative", "size"), [(100, 5, 7), (7, 2, 2), (300, 14, 11)])
def test_a_word2vec_step_equals_numpy(simd, cbow, dim, negative, size):
    rng = np.random.default_rng(0)
    inputs, outputs = aligned_rows(40, padded(dim)), aligned_rows(40, padded(dim))
    inputs[:, :dim], outputs[:, :dim] = rng.normal(size=(2, 40, dim)) * 1.5 / dim**0.25
    around, words = np.arange(size, dtype=np.uint32), np.array([1, *range(20, 19 + negative), 1], np.uint32)
    x, y, rows, loss = inputs.astype(float), outputs.astype(float), np.delete(around, 1), 0
    mean = x[rows].mean(0, keepdims=True)
    for first in range(0, negative, 6):  # six outputs at a time; the last negative is the word itself, and is skipped
        group, given = words[:-1][first : first + 6], mean if cbow else x[rows]
        labels, chances = group == 1, 1 / (1 + np.exp(-given @ y[group].T))
        loss -= np.log(np.where(labels, chances, 1 - chances)).sum()
        x[rows] += 0.1 * (labels - chances) @ y[group]
        y[group] += 0.1 * (labels - chances).T @ given
    trainer = _native.sgd.Word2Vec(inputs, outputs, None, None, 5, negative, cbow, 1)
    assert trainer.step(around, 1, words, 0.1) == pytest.approx(loss, rel=1e-4)
    np.testing.assert_allclose(inputs, x, atol=1e-5)
    np.testing.assert_allclose(outputs, y, atol=1e-5)


@pytest.mark.parametrize("count", [3.0, 50.0])
def test_two_glove_steps_equal_numpy(simd, count):
    rng, dim = np.random.default_rng(0), 30
    words, contexts = starting_rows(2, dim, 0, rng), starting_rows(2, dim, 1, rng)
    w, c = np.append(words[0, :dim], 0.0), np.append(contexts[1, :dim], 0.0)  # each with its bias
    sums_w, sums_c, weight = np.ones(dim + 1), np.ones(dim + 1), min(count / 10, 1) ** 0.75
    counts = Weights.from_csr(np.array([0, 1, 1]), np.array([1]), np.array([count]), 2)
    tiles = _native.sgd.split_into_tiles(counts.starts, counts.cells.view(np.uint8), 1, 0, 1)
    for _ in range(2):
        error = w[:dim] @ c[:dim] + w[dim] + c[dim] - np.log(count)
        dw, dc = (0.2 * weight * error * np.append(other[:dim], 1) for other in (c, w))
        sums_w, sums_c = sums_w + dw**2, sums_c + dc**2
        w, c = w - dw / sums_w**0.5, c - dc / sums_c**0.5
        loss = _native.sgd.fit_tiles(*tiles, np.array([0]), words, contexts, 0.2, 10, 0.75, 1)
        assert loss == pytest.approx(weight * error**2, rel=2e-3)
    np.testing.assert_allclose(words[0, : dim + 2], [*w, 1], rtol=2e-3, atol=2e-5)
    np.testing.assert_allclose(contexts[1, : dim + 2], [*c[:dim], 1, c[dim]], rtol=2e-3, atol=2e-5)


def test_noise_words_are_drawn_in_proportion():
    shares = np.random.default_rng(0).dirichlet(np.full(50, 0.3))
    stay, other = _native.sgd.alias_table(shares).reshape(-1, 2).T
    np.testing.assert_allclose((stay / 2**32 + np.bincount(other, 1 - stay / 2**32, 50)) / 50, shares, atol=1e-8)


@pytest.mark.parametrize("method", METHODS)
def test_the_end_of_one_long_document_is_learned(simd, planted, method):
    text = [[word for document in sorted(planted * 4, key=max) for word in document]]
    options = {} if method is ri.GloVe else {"sample": 0, "negative": 7}
    space = ri.build(text, method(dim=24, window=9, **options), threads=2)
    assert {topic_of(word) for word, _ in space.neighbors("town1", 5)} == {"town"}
    assert len(space.origin.losses) == space.method.epochs and space.origin.losses[-1] < space.origin.losses[0]


def test_glove_does_not_depend_on_the_threads(planted):
    text = [[f"{word}-{i % 9}" for i, word in enumerate(document, len(document))] for document in planted * 3]
    assert_same(*(ri.build(text, ri.GloVe(epochs=2), threads=threads) for threads in (1, 3)))


@pytest.mark.parametrize("method", METHODS)
def test_failures_are_loud(planted, method):
    with pytest.raises(ValueError, match=r"diverged.*learning_rate=500"):
        ri.build(planted, method(learning_rate=500))
    with pytest.raises(ValueError, match="nothing to train on"):
        ri.build(["a", "b"] * 50, method())
    spent = iter(planted)
    list(spent)
    with pytest.raises(ValueError, match="no words"):
        ri.build(spent, method())
    assert np.isfinite(ri.build(["a b a b"] * 300, method(dim=1)).vectors()).all()


def test_progress_shows_speed_and_loss(planted, capsys, monkeypatch):
    from tqdm.auto import tqdm

    update = tqdm.update
    monkeypatch.setattr(tqdm, "update", lambda bar, amount: (update(bar, amount), bar.refresh()))
    ri.build(planted, ri.CBOW(), progress=True)
    shown = capsys.readouterr().err
    assert "words/s" in shown and "epoch 5/5, loss" in shown
