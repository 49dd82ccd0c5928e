"""A vector for each text: the weighted mean of its words' unit vectors."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ri._native.counts.counting import PairCounter
from ri._native.counts.weighting import Form
from ri._native.text.token_ids import BREAK
from ri._support.memory import FLOAT32_BYTES, require_memory
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.corpus.corpus import Corpus, CorpusLike, as_corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.count_slice import CountSlice
from ri.counts.matrices import PackedCounts, write_rows
from ri.counts.weighting import Terms
from ri.space.lexicon import Lexicon
from ri.space.origin import Origin
from ri.space.storage import Storage

TokenizerFunction = Callable[[str], Iterable[str]]

NO_ROW = np.int32(-1)  # for a token that adds nothing to its text's vector
EXPECTED_CELL_BYTES = 4  # of a packed count, to size the buffer that holds them


def corpus_to_embed(texts: CorpusLike, function: TokenizerFunction | None, lexicon: Lexicon, origin: Origin) -> Corpus:
    """The texts as a corpus with the space's tokenizer, which splits them by `function` if there is one."""
    is_imported = origin.totals is None or origin.totals.documents == 0  # a ready-made matrix has none
    if isinstance(texts, Corpus):
        phrases = texts._tokenizer.phrases if is_imported else origin.tokenizer.phrases  # imported vectors list none
        corpus = as_corpus(texts, replace(origin.tokenizer, phrases=phrases))
    else:
        corpus = as_corpus(texts)
        corpus._inputs.refuses_names = False  # a text may look like the name of a file
        if function is None:
            corpus = as_corpus(corpus, origin.tokenizer)
        else:
            corpus = corpus._read_as(tokenizer=replace(origin.tokenizer, kind="callable", function=function))

    if is_imported and lexicon.has_capitals:  # then each word is looked up as it stands first
        return corpus._read_as(tokenizer=replace(corpus._tokenizer, lowercase=False))
    return corpus


def embed_corpus(
    corpus: Corpus, lexicon: Lexicon, storage: Storage, word_weights: np.ndarray, resources: Resources
) -> np.ndarray:
    """A row for each document: the mean of its known words' unit vectors, each times its entry in `word_weights`."""
    word_count, dim = storage.shape
    has_direction = np.isfinite(storage.scales)
    counts, document_lengths = _count_words(corpus, lexicon, has_direction, resources)
    document_count = len(counts)
    needed_bytes = FLOAT32_BYTES * document_count * dim
    require_memory(needed_bytes, f"{document_count:,} document vectors", "embed fewer at a time")

    # A word's coefficient in a document is its count, times its weight, over the document's length.
    all_counts = CountSlice(counts, np.arange(document_count), np.arange(word_count), scale=1)
    document_factors = 1 / np.maximum(document_lengths, 1)
    coefficients = all_counts.weigh([Terms(Form.PRODUCT, document_factors, word_weights)], resources)

    # The division by each vector's length comes last, since weighing drops what is tiny.
    cells = coefficients.cells
    cells["weight"] *= storage.scales[cells["context"]]
    return storage.sums(coefficients, resources)


def _count_words(
    corpus: Corpus, lexicon: Lexicon, is_usable: np.ndarray, resources: Resources
) -> tuple[PackedCounts, np.ndarray]:
    """The document-by-word counts of the words that `is_usable` marks, and each document's total."""
    token_rows, document_starts = _usable_tokens(corpus._encode(resources), lexicon, is_usable)
    word_count = len(is_usable)
    counter = PairCounter(document_starts, token_rows.view(np.uint32), None, word_count, resources.threads)
    document_lengths = np.diff(document_starts)
    offsets, data = write_rows(counter, document_lengths, EXPECTED_CELL_BYTES, "counting", resources)
    return PackedCounts(offsets, data, word_count), document_lengths


def _usable_tokens(stream: TokenStream, lexicon: Lexicon, is_usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row in the space of every token of a usable word, and the offsets of the texts among those tokens."""
    rows = np.array([lexicon.find_token(word) for word in stream.words.tolist()], np.int32)
    row_of_id = np.where((rows >= 0) & is_usable[rows], rows, NO_ROW)
    row_of_id = np.append(row_of_id, NO_ROW)  # BREAK is beyond every word's id, so clipping takes it here
    token_rows = [np.empty(0, np.int32)]
    document_offsets = [np.zeros(1, np.int64)]
    token_count = 0

    for batch in stream.batches():
        rows = row_of_id.take(batch, mode="clip")
        usable_positions = np.flatnonzero(rows >= 0)
        break_positions = np.flatnonzero(batch == BREAK)
        token_rows.append(rows[usable_positions])
        document_offsets.append(token_count + np.searchsorted(usable_positions, break_positions))
        token_count += len(usable_positions)

    assert stream.records is not None
    documents_before_text = offsets_of(stream.records.has_words)
    return np.concatenate(token_rows), np.concatenate(document_offsets)[documents_before_text]
