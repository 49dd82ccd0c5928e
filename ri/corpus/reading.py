"""Reading a corpus into tokens, and keeping those for its selections."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ri._support.resources import Resources
from ri.corpus.collect import TokenCollector, collect_tokens
from ri.corpus.encoder import Encoder
from ri.corpus.inputs import Inputs
from ri.corpus.pieces import Piece
from ri.corpus.read_ahead import read_ahead
from ri.corpus.reader import Reader
from ri.corpus.selection import Reading, Selection
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import Tokenizer
lazy from ri.corpus.metadata import Metadata

COMPRESSION_RATIO = 5  # a generous guess for text


class Readings:
    """Reads some inputs, for a corpus and all that is made from it. Phrases are left to the caller.

    The whole corpus is read anew each time. With `keeps_tokens`, the last reading is kept for selections to come.
    """

    def __init__(self, inputs: Inputs, metadata: Metadata | None, keeps_tokens: bool) -> None:
        self.keeps_tokens = keeps_tokens
        self._inputs = inputs
        self._metadata = metadata
        self._last: Reading | None = None

    def __getstate__(self) -> dict[str, object]:
        """A pickled corpus says where its text is, and does not hold it."""
        return vars(self) | {"_last": None}

    def latest(self, reader: Reader, tokenizer: Tokenizer, resources: Resources) -> Reading:
        """A reading of the inputs as they are now."""
        reading = self._last
        if reading is None or reading.state != self._inputs.state():
            self._inputs.hold()
            reading = self._read_and_keep(reader, tokenizer, resources)
        return reading

    def pieces(self, reader: Reader, tokenizer: Tokenizer, selection: Selection | None) -> Iterator[Piece]:
        """The text of all the records, or of the chosen ones."""
        pieces = self._inputs.pieces(reader, tokenizer)
        if selection is None:
            return pieces
        self._check_is_current(selection)
        return selection.pieces(pieces)

    def tokens(
        self, reader: Reader, tokenizer: Tokenizer, selection: Selection | None, resources: Resources
    ) -> TokenStream:
        """The tokens of all the records, or of the chosen ones. If they are kept, they are read-only."""
        if selection is None and self.keeps_tokens:
            return self._read_and_keep(reader, tokenizer, resources).stream
        if selection is not None and selection.reading.was_made_by(reader.documents, tokenizer):
            self._check_is_current(selection)
            return selection.tokens(resources)
        return self._read(reader, tokenizer, selection, resources, with_fields=False)

    def stream_words(self, reader: Reader, tokenizer: Tokenizer) -> Iterator[tuple[np.ndarray, list[str]]]:
        """The ids of all the records as they are read, each batch with a list of the words by id that covers it."""
        encoder = Encoder(tokenizer, threads=1)
        state = self._inputs.state() if self.keeps_tokens else []
        collector = TokenCollector(encoder, Resources.resolve(), text_bytes=0, with_fields=True)
        words: list[str] = []
        for batch in encoder.batches(self._inputs.pieces(reader, tokenizer)):
            if self.keeps_tokens:
                collector.add(batch)
            words += encoder.words(start=len(words)).tolist()
            yield batch.ids, words
        if self.keeps_tokens:
            self._keep(collector.finish(reader.documents), state)

    def _read_and_keep(self, reader: Reader, tokenizer: Tokenizer, resources: Resources) -> Reading:
        self._last = None  # which frees it first
        state = self._inputs.state()
        return self._keep(self._read(reader, tokenizer, None, resources, with_fields=True), state)

    def _keep(self, stream: TokenStream, state: list[object]) -> Reading:
        assert stream.records is not None
        if self._metadata is not None:
            records = replace(stream.records, metadata=self._metadata.fields_of(stream.records.sources))
            stream = replace(stream, records=records)
        stream.ids.flags.writeable = False
        self._last = reading = Reading(stream, state)
        return reading

    def _read(
        self, reader: Reader, tokenizer: Tokenizer, selection: Selection | None, resources: Resources, with_fields: bool
    ) -> TokenStream:
        text_bytes, is_compressed = self._inputs.estimate_size()
        pieces = self.pieces(replace(reader, threads=resources.threads), tokenizer, selection)
        if is_compressed and self._inputs.are_all_files and resources.threads > 1:
            pieces = read_ahead(pieces)
            resources = replace(resources, threads=resources.threads - 1)  # the other one unpacks
            text_bytes *= COMPRESSION_RATIO
        return collect_tokens(
            pieces, tokenizer, resources, text_bytes=text_bytes, documents=reader.documents, with_fields=with_fields
        )

    def _check_is_current(self, selection: Selection) -> None:
        if selection.reading.state != self._inputs.state():
            raise ValueError(f"{self._inputs.name} has changed since these records were selected; select them again")
