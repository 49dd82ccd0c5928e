"""Text of any length whose vocabulary keeps growing, as real text's does."""

import numpy as np

LINE_TOKENS = 250
BATCH_TOKENS = 2_000_000

# Zipf's law in two regimes: most tokens come from a core vocabulary, and the rest from a tail without end.
CORE_WORDS = 8000
CORE_SHARE = 0.92
TAIL_EXPONENT = 0.75  # the vocabulary then grows as tokens^(1 / 1.75)

# Each line leans to one topic, which owns every word whose rank leaves a certain remainder.
TOPICS = 64
TOPIC_SHARE = 0.8
FUNCTION_WORDS = 128  # the commonest words belong to no topic

ALPHABET = 26
MAX_LETTERS = 7
MAX_RANK = 8e9 - 100  # which seven letters can spell, whatever the topic adds
SPACE = ord(" ")


def random_ranks(rng, tokens):
    core = np.exp(rng.random(tokens) * np.log(CORE_WORDS)) - 1
    tail = CORE_WORDS * (1 - rng.random(tokens)) ** (-1 / TAIL_EXPONENT)
    ranks = np.where(rng.random(tokens) < CORE_SHARE, core, tail)
    ranks = np.minimum(ranks, MAX_RANK).astype(np.int64)

    topics = np.repeat(rng.integers(TOPICS, size=tokens // LINE_TOKENS), LINE_TOKENS)
    on_topic = (ranks >= FUNCTION_WORDS) & (rng.random(tokens) < TOPIC_SHARE)
    return np.where(on_topic, ranks // TOPICS * TOPICS + topics, ranks)


def spelled(ranks):
    """Lines of words. A word is its rank in base 26, so common words are short."""
    cells = np.full((len(ranks), MAX_LETTERS + 1), SPACE, np.uint8)  # a word, padding, and a separator
    rest = ranks + ALPHABET
    for place in range(MAX_LETTERS):
        cells[:, place] = np.where(rest > 0, ord("a") + rest % ALPHABET, SPACE)
        rest = rest // ALPHABET
    cells[LINE_TOKENS - 1 :: LINE_TOKENS, -1] = ord("\n")
    kept = cells != SPACE
    kept[:, -1] = True
    return cells[kept].tobytes()


def generate_text(path, tokens, seed=0):
    rng = np.random.default_rng(seed)
    with open(path, "wb") as file:
        for start in range(0, tokens, BATCH_TOKENS):
            lines = min(BATCH_TOKENS, tokens - start) // LINE_TOKENS
            file.write(spelled(random_ranks(rng, lines * LINE_TOKENS)))
    return path
