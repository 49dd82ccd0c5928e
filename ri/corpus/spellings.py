"""The sequences of words that a typed phrase may stand for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ri.corpus.encoder import Encoder, split_into_documents
from ri.corpus.rows import IN_MEMORY, Rows, pieces_of_rows
from ri.corpus.tokenizer import PHRASE_JOINER, Tokenizer

Words = tuple[str, ...]


def spellings_of(phrases: Sequence[str], tokenizer: Tokenizer) -> list[set[Words]]:
    """The words of each phrase as they stand, which is how a list of tokens has them, and as the tokenizer reads them.

    Spaces or underscores may stand between the words.
    """
    as_typed = [phrase.split() for phrase in phrases]
    if tokenizer.pos:  # then an underscore comes before a tag
        readings = [as_typed, [list(map(tokenizer.query, words)) for words in as_typed]]
    else:
        with_spaces = [phrase.replace(PHRASE_JOINER, " ") for phrase in phrases]
        readings = [as_typed, [phrase.split() for phrase in with_spaces], _tokenized(with_spaces, tokenizer)]
    return [{tuple(words) for words in alternatives if words} for alternatives in zip(*readings, strict=True)]


def _tokenized(texts: Sequence[str], tokenizer: Tokenizer) -> list[list[str]]:
    encoder = Encoder(replace(tokenizer, lemmas=False), threads=1)
    pieces = pieces_of_rows(Rows(IN_MEMORY, range(len(texts)), texts), documents="file")
    batches = list(encoder.batches(pieces))
    words = encoder.words().tolist()
    documents = split_into_documents((batch.ids, words) for batch in batches)
    has_words = chain.from_iterable(batch.has_words.tolist() for batch in batches)
    return [next(documents) if is_document else [] for is_document in has_words]
