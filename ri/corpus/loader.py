"""Reading a corpus into tokens, and keeping those for its selections."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ri._support.resources import Resources
from ri.corpus.collect import TokenCollector, collect_tokens
from ri.corpus.encoder import Encoder
from ri.corpus.field_store import FieldStore, without_fields
from ri.corpus.inputs import Inputs
from ri.corpus.pieces import Piece
from ri.corpus.read_ahead import read_ahead
from ri.corpus.reader import Reader
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import Tokenizer
lazy from ri.corpus.metadata import Metadata
lazy from ri.corpus.selection import KeptTokens, Selection

COMPRESSION_RATIO = 5  # a generous guess for text


class Loader:
    """Reads some inputs, for a corpus and for all that is made from it. Phrases are left to the caller.

    The whole corpus is read anew each time. If that is with its own options, and not with those of some model or
    method, then the tokens and fields are kept for selections to come.
    """

    def __init__(self, inputs: Inputs, reader: Reader, tokenizer: Tokenizer, metadata: Metadata | None) -> None:
        self._inputs = inputs
        self._own_reader = reader
        self._own_tokenizer = replace(tokenizer, phrases=())
        self._metadata = metadata
        self._expects_selections = metadata is not None or inputs.have_fields(reader)
        self._kept: KeptTokens | None = None

    def __getstate__(self) -> dict[str, object]:
        """A pickled corpus says where its text is, and does not hold it."""
        return vars(self) | {"_kept": None}

    def expect_no_selection(self) -> None:
        """Keep nothing unasked, for a corpus that is used once."""
        self._expects_selections = False

    def kept(self, selection: Selection | None, resources: Resources) -> KeptTokens:
        """The tokens and fields of all the inputs as they are now. They are read if they have not been."""
        state = self._current_state(selection)
        kept = self._kept
        if kept is None or kept.state != state:
            self._inputs.hold()
            kept = self._read_and_keep(resources)
        return kept

    def _current_state(self, selection: Selection | None) -> list[object]:
        """The state of the inputs. It is an error if a selection was made in another."""
        state = self._inputs.state()
        if selection is not None and selection.state != state:
            raise ValueError(f"{self._inputs.name} has changed since these records were selected; select them again")
        return state

    def pieces(self, reader: Reader, tokenizer: Tokenizer, selection: Selection | None) -> Iterator[Piece]:
        """The text of all the records, or of the chosen ones."""
        pieces = without_fields(self._inputs.pieces(reader, tokenizer))
        if selection is None:
            return pieces
        self._current_state(selection)  # which refuses an outdated selection
        return selection.pieces(pieces)

    def tokens(
        self, reader: Reader, tokenizer: Tokenizer, selection: Selection | None, resources: Resources
    ) -> TokenStream:
        """The tokens of all the records, or of the chosen ones. If they are kept, they are read-only."""
        if self._are_own_options(reader, tokenizer):
            if selection is not None:
                return selection.tokens(self.kept(selection, resources), resources)
            if self._expects_selections:
                return self._read_and_keep(resources).stream
        pieces = self.pieces(replace(reader, threads=resources.threads), tokenizer, selection)
        return self._collect(pieces, reader, tokenizer, resources)

    def batches_with_words(self, reader: Reader, tokenizer: Tokenizer) -> Iterator[tuple[np.ndarray, list[str]]]:
        """The ids of all the records as they are read, each batch with a list of the words by id that covers it."""
        keeps = self._expects_selections and self._are_own_options(reader, tokenizer)
        state = self._inputs.state() if keeps else []
        resources = Resources.resolve()
        fields = FieldStore(resources)
        pieces = self._inputs.pieces(reader, tokenizer)
        encoder = Encoder(tokenizer, threads=1)
        collector = TokenCollector(encoder, resources, text_bytes=0)

        words: list[str] = []
        for batch in encoder.batches(fields.take_from(pieces) if keeps else without_fields(pieces)):
            if keeps:
                collector.add(batch)
            words += encoder.words(start=len(words)).tolist()
            yield batch.ids, words
        if keeps:
            self._keep(collector.finish(reader.documents), fields, state)

    def _are_own_options(self, reader: Reader, tokenizer: Tokenizer) -> bool:
        is_own_tokenizer = replace(tokenizer, phrases=()) == self._own_tokenizer
        return is_own_tokenizer and reader.documents == self._own_reader.documents

    def _read_and_keep(self, resources: Resources) -> KeptTokens:
        self._kept = None  # which frees the last tokens first
        state = self._inputs.state()
        reader = replace(self._own_reader, threads=resources.threads)
        fields = FieldStore(resources)
        pieces = fields.take_from(self._inputs.pieces(reader, self._own_tokenizer))
        return self._keep(self._collect(pieces, reader, self._own_tokenizer, resources), fields, state)

    def _keep(self, stream: TokenStream, fields: FieldStore, state: list[object]) -> KeptTokens:
        assert stream.records is not None
        metadata = {} if self._metadata is None else self._metadata.fields_of(stream.records.sources)
        stream = replace(stream, records=stream.records.with_fields(fields.finish(), metadata))
        stream.ids.flags.writeable = False
        self._kept = kept = KeptTokens(stream, state)
        return kept

    def _collect(
        self, pieces: Iterator[Piece], reader: Reader, tokenizer: Tokenizer, resources: Resources
    ) -> TokenStream:
        text_bytes, is_compressed = self._inputs.estimate_size()
        if is_compressed and self._inputs.are_all_files and resources.threads > 1:
            pieces = read_ahead(pieces)
            resources = replace(resources, threads=resources.threads - 1)  # the other one unpacks
            text_bytes *= COMPRESSION_RATIO
        return collect_tokens(pieces, tokenizer, resources, text_bytes=text_bytes, documents=reader.documents)
