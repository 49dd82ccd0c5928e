"""The places where a sequence of words occurs, with the text around them.

The search is among token ids. The scanner tells where it found each token, which leads back to the text.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK
from ri._support.string_array import offsets_of
from ri.corpus.encoder import Batch, Encoder
from ri.corpus.pieces import NEWLINE, Piece, Sentences, Text, with_whole_documents
from ri.corpus.spellings import spellings_of
from ri.corpus.tokenizer import PHRASE_JOINER, Tokenizer

MAX_WINDOW = 1000
MARGIN_WORDS = 7  # shown on each side, beyond what `near` needs
MARGIN_BYTES = 240  # in which those are looked for; it is all that a script without spaces shows
SEARCHED_BYTES = 200  # after a token, for the next one of the same run
RETURN = ord("\r")


class Occurrence(NamedTuple):
    record: int  # its index among the records that were searched
    file: str
    line: int
    text: str


class _Span(NamedTuple):
    """The places of the first and the last of some tokens, among the ids of a batch."""

    first: int
    last: int


def occurrences(
    pieces: Iterable[Piece], tokenizer: Tokenizer, words: str, near: str | None, window: int
) -> Iterator[Occurrence]:
    """Each place that has `words`, with `near` at most `window` tokens away if it is given. Pieces are read lazily."""
    encoder = Encoder(tokenizer, threads=1, locates=True)
    sequences = _id_sequences(words, encoder)
    partners = None if near is None else _id_sequences(near, encoder)

    record_count = 0
    for batch in encoder.batches(with_whole_documents(pieces)):
        first_records = []
        for piece in batch.pieces:
            first_records.append(record_count - piece.records.continued)
            record_count = first_records[-1] + len(piece.records.lines)

        spans = _find(sequences, batch.ids)
        if partners is not None and spans:
            spans = _with_partners(spans, _find(partners, batch.ids), window, batch.ids)
        if spans:
            kind = _WrittenText if isinstance(batch.pieces[0], Text) else _GivenTokens
            yield from map(kind(batch, encoder, first_records).occurrence, spans)


def _id_sequences(text: str, encoder: Encoder) -> list[np.ndarray]:
    """The ids of each sequence of tokens that a query may stand for. All of it may be one token, as new_york is."""
    if not isinstance(text, str):
        raise ValueError(f"the words to find must be one string, such as 'civil rights', not {text!r:.60}")
    [spellings] = spellings_of([text], encoder.tokenizer)
    spellings |= {(PHRASE_JOINER.join(words),) for words in spellings}
    spellings |= {(text,), (encoder.tokenizer.as_one_word(text),)}
    return [encoder.add_words(words) for words in spellings]


def _find(sequences: list[np.ndarray], ids: np.ndarray) -> list[_Span]:
    """The places of any of some sequences, in order. Of two that start together, the longer counts."""
    last_by_first: dict[int, int] = {}
    for sequence in sorted(sequences, key=len):
        firsts = np.flatnonzero(ids[: max(len(ids) - len(sequence) + 1, 0)] == int(sequence[0]))
        for offset in range(1, len(sequence)):
            firsts = firsts[ids[firsts + offset] == sequence[offset]]
        last_by_first.update(zip(firsts.tolist(), (firsts + len(sequence) - 1).tolist(), strict=True))
    return [_Span(first, last_by_first[first]) for first in sorted(last_by_first)]


def _with_partners(spans: list[_Span], partners: list[_Span], window: int, ids: np.ndarray) -> list[_Span]:
    """The spans that have a partner nearby in their document, each widened to take in the first such partner."""
    breaks = np.flatnonzero(ids == BREAK)
    starts = np.searchsorted([partner.last for partner in partners], [span.first - window for span in spans])
    stops = np.searchsorted([partner.first for partner in partners], [span.last + window for span in spans], "right")
    widened = []
    for index in np.flatnonzero(stops > starts):
        span = spans[index]
        for partner in partners[starts[index] : stops[index]]:
            is_apart = partner.last < span.first or partner.first > span.last
            if is_apart and breaks.searchsorted(partner.first) == breaks.searchsorted(span.first):
                widened.append(_Span(min(span.first, partner.first), max(span.last, partner.last)))
                break
    return widened


class _Context:
    """What lies around the tokens of a batch. `first_records` has the index of each piece's first record."""

    def __init__(self, batch: Batch, encoder: Encoder, first_records: list[int]) -> None:
        self._batch = batch
        self._words = encoder.words()
        self._first_records = first_records
        self._breaks = np.flatnonzero(batch.ids == BREAK)

    def _document_at(self, place: int) -> int:
        return int(self._breaks.searchsorted(place))

    def _tokens(self, start: int, stop: int) -> list[str]:
        return self._words.take(self._batch.ids[start:stop]).tolist()


class _GivenTokens(_Context):
    """Lists of tokens and treebanks have no text but their words."""

    def occurrence(self, span: _Span) -> Occurrence:
        [piece] = self._batch.pieces
        document = self._document_at(span.first)
        if isinstance(piece, Sentences):
            record = 0
            line = piece.lines[span.first]
        else:
            record = int(self._record_of_document[document])
            line = piece.records.lines[record]

        document_start = self._breaks[document - 1] + 1 if document > 0 else 0
        document_stop = self._breaks[document] if document < len(self._breaks) else len(self._batch.ids)
        shown = self._tokens(
            max(span.first - MARGIN_WORDS, document_start), min(span.last + MARGIN_WORDS + 1, document_stop)
        )
        return Occurrence(self._first_records[0] + record, piece.records.source_of(record), int(line), " ".join(shown))

    @cached_property
    def _record_of_document(self) -> np.ndarray:
        return np.flatnonzero(self._batch.has_words)


class _WrittenText(_Context):
    """Text is shown as it was written, with single spaces."""

    def __init__(self, batch: Batch, encoder: Encoder, first_records: list[int]) -> None:
        super().__init__(batch, encoder, first_records)
        self._pieces = [piece for piece in batch.pieces if isinstance(piece, Text)]
        self._piece_offsets = offsets_of(np.array([len(piece.data) for piece in self._pieces]))
        self._data = b"".join([piece.data for piece in self._pieces])
        array = np.frombuffer(self._data, np.uint8)
        self._line_ends = np.flatnonzero((array == NEWLINE) | (array == RETURN))
        self._run_starts = self._starts_of_documents(array) if batch.run_starts is None else batch.run_starts
        self._positions_in_run: dict[int, list[int]] = {}

    def _starts_of_documents(self, array: np.ndarray) -> np.ndarray:
        """A user's function does not tell where it found a token. So for each token, its document is its run."""
        starts = np.append(0, np.flatnonzero(array == NEWLINE)[:-1] + 1)[self._batch.has_words]
        return np.repeat(starts, np.diff(self._breaks, prepend=-1) - 1)

    def occurrence(self, span: _Span) -> Occurrence:
        first_byte = self._position_of(span.first)
        index = int(self._piece_offsets.searchsorted(first_byte, "right")) - 1
        piece = self._pieces[index]
        record = piece.record_at(first_byte - self._piece_offsets[index])
        line = piece.records.lines[record]
        if not piece.one_line:
            record_start = self._piece_offsets[index] + piece.starts[record]
            line += self._line_ends.searchsorted(first_byte) - self._line_ends.searchsorted(record_start)
        text = self._excerpt(first_byte, self._position_of(span.last))
        return Occurrence(self._first_records[index] + record, piece.records.source_of(record), int(line), text)

    def _position_of(self, place: int) -> int:
        """Where a token starts. Most are a run by themselves, but a Chinese sentence is one run of many words."""
        token = place - self._document_at(place)  # the ends of documents have no run
        run_start = self._run_starts[token]
        if token == 0 or self._run_starts[token - 1] != run_start:
            return int(run_start)
        first_token = int(self._run_starts.searchsorted(run_start))
        if first_token not in self._positions_in_run:
            token_stop = int(self._run_starts.searchsorted(run_start, "right"))
            run_stop = self._run_starts[token_stop] if token_stop < len(self._run_starts) else len(self._data)
            words = self._tokens(place - (token - first_token), place + (token_stop - token))
            self._positions_in_run[first_token] = _positions_in(self._data[run_start:run_stop], words)
        return int(run_start) + self._positions_in_run[first_token][token - first_token]

    def _excerpt(self, first_byte: int, last_byte: int) -> str:
        """The words that start at two positions, all between them, and the margins as far as their document goes."""
        before = self._data[max(first_byte - MARGIN_BYTES, 0) : first_byte].rpartition(b"\n")[2]
        after = self._data[last_byte : last_byte + MARGIN_BYTES].partition(b"\n")[0]
        starts_inside_a_word = bool(_decoded(before)[-1:].strip())  # after a bracket or a quotation mark, say
        words_before = len(_decoded(before).split()) - starts_inside_a_word
        words_after = len(_decoded(after).split()) - 1
        words = _decoded(before + self._data[first_byte:last_byte] + after).split()
        return " ".join(words[max(words_before - MARGIN_WORDS, 0) : len(words) - max(words_after - MARGIN_WORDS, 0)])


def _decoded(data: bytes) -> str:
    """UTF-8 that may be cut in the middle of a character."""
    return data.decode(errors="ignore")


def _positions_in(run: bytes, words: list[str]) -> list[int]:
    """Where each of a run's words starts. One that is spelled too differently is put where the last one ended."""
    lowered = run.decode(errors="surrogateescape").lower().encode(errors="surrogateescape")
    last_position = len(run.partition(b"\n")[0]) - 1
    positions = []
    cursor = 0
    for word in words:
        wanted = word.lower().encode()
        found = lowered.find(wanted, cursor, cursor + SEARCHED_BYTES + len(wanted))
        positions.append(min(cursor if found < 0 else found, last_position))
        if found >= 0:
            cursor = found + len(wanted)
    return positions
