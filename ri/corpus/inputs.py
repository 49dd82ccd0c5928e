"""What a corpus was given to read: paths, data frames and iterables."""

import copy
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ri._support.files import suffixes
from ri.corpus.items import held_items, read_items
from ri.corpus.pieces import Piece
from ri.corpus.reader import EXTENSIONS_OF_TABLE_FORMAT, Reader
from ri.corpus.rows import IN_MEMORY, Rows, pieces_of_rows
from ri.corpus.sources import STANDARD_INPUT, display_name, files_at, is_archive, is_pipe, read_pipe
from ri.corpus.tokenizer import Tokenizer
lazy from ri.corpus.tables import read_frame

PATHS_IN_NAME = 3
SAMPLED_FILES = 16  # at most, by which the size of a corpus is guessed


class Paths(list[str]):
    """The files behind one path, as opposed to a user's list of texts."""


def is_frame(source: Any) -> bool:
    """Whether something is a table of pandas, Polars or Arrow."""
    return hasattr(type(source), "columns") and not isinstance(source, list)  # as a result of ri's is


class Inputs:
    """The sources of a corpus, in order. Its copies and selections share them."""

    def __init__(self, sources: Iterable[Any], reader: Reader, not_text: Iterable[str] = ()) -> None:
        """The files are listed at once. Those in `not_text` are passed over, even in a folder that is named."""
        self.name = _name_of(sources)
        self.paths: list[str] = []
        self.not_text = list(not_text)
        self.sources: list[Any] = []  # a `Paths` for each path, and the rest as they came
        self.refuses_names = True  # whether strings that name files are taken for a mistake
        self._used_up: set[int] = set()  # the indices of the sources that cannot be read again
        self._pipes: dict[str, bytes] = {}

        seen = {os.path.realpath(os.path.expanduser(path)) for path in self.not_text}
        for source in sources:
            if isinstance(source, str | os.PathLike):
                source = Paths(reader.wanted(files_at(os.fspath(source), seen), os.fspath(source)))
                self.paths += source
            elif is_frame(source):
                source = copy.copy(source)  # which shares the data, and does not follow later edits
            elif hasattr(source, "to_pylist"):  # a column of Arrow, whose items are no strings
                source = source.to_pylist()
            else:
                _check_has_documents(source)
            self.sources.append(source)
        if self.are_all_files:
            reader.check_leaves_a_file(self.paths, self.name)

    @property
    def are_all_files(self) -> bool:
        return all(isinstance(source, Paths) for source in self.sources)

    def file_names(self, reader: Reader) -> list[str]:
        """The sources of the records, for `metadata`: the files, with its members in place of an archive."""
        if not self.are_all_files:
            raise ValueError("metadata has a row for each file; for texts in memory, pass one data frame with column=")
        return [display_name(source.name) for path in self.paths for source in reader.sources_in(path)]

    def have_fields(self, reader: Reader) -> bool:
        """Whether there may be something to select records by."""
        if len(self.paths) > 1 or any(map(is_frame, self.sources)):
            return True
        return any(is_archive(path) or reader.format_of(path) in EXTENSIONS_OF_TABLE_FORMAT for path in self.paths)

    def estimate_size(self) -> tuple[int, bool]:
        """About how many bytes the files have, and whether some are compressed."""
        step = len(self.paths) // SAMPLED_FILES + 1
        sample = [path for path in self.paths[::step] if path != STANDARD_INPUT]
        size = sum(map(os.path.getsize, sample)) * len(self.paths) // max(len(sample), 1)
        return size, any(suffixes(path).compression for path in sample)

    def state(self) -> list[Any]:
        """Something that changes when a file is written to, or a list grows."""
        statuses = [os.stat(path) for path in self.paths if not is_pipe(path)]
        sizes = [len(source) for source in self.sources if isinstance(source, list)]
        return [(status.st_size, status.st_mtime_ns) for status in statuses] + sizes

    def hold(self) -> None:
        """Take generators and pipes into memory, so that they can be read more than once."""
        for index, source in enumerate(self.sources):
            if index in self._used_up:
                continue
            if isinstance(source, Iterator):
                self.sources[index] = held_items(source)
            elif isinstance(source, Paths):
                self._pipes |= {path: read_pipe(path) for path in source if path not in self._pipes and is_pipe(path)}

    def pieces(self, reader: Reader, tokenizer: Tokenizer) -> Iterator[Piece]:
        for index in range(len(self.sources)):
            yield from self.pieces_of(index, reader, tokenizer)

    def pieces_of(self, index: int, reader: Reader, tokenizer: Tokenizer) -> Iterator[Piece]:
        """The pieces of one source."""
        if index in self._used_up:
            raise ValueError("this corpus is a generator or a pipe, and has been read already; pass a list or a file")
        source = self.sources[index]
        if self._can_be_read_only_once(source):
            self._used_up.add(index)

        if isinstance(source, Paths):
            yield from replace(reader, pipes=self._pipes).read_files(source, tokenizer)
            return
        parts = read_frame(source, reader.table) if is_frame(source) else read_items(source, self.refuses_names)
        for part in parts:
            if isinstance(part, Rows):
                yield from pieces_of_rows(part, reader.documents)
            else:
                yield from reader.read_files(reader.wanted(files_at(os.fspath(part)), os.fspath(part)), tokenizer)

    def _can_be_read_only_once(self, source: Any) -> bool:
        if isinstance(source, Paths):
            return len(source) == 1 and is_pipe(source[0]) and source[0] not in self._pipes
        return isinstance(source, Iterator)


def _check_has_documents(source: Any) -> None:
    """Refuse what is not iterable, and what would give bytes or keys."""
    if isinstance(source, bytes | dict) or not hasattr(source, "__iter__"):
        raise ValueError(
            f"cannot read a {type(source).__name__} as a corpus; pass a path, a data frame, or an iterable of strings"
        )


def _name_of(sources: Iterable[Any]) -> str:
    names = [display_name(os.fspath(source)) for source in sources if isinstance(source, str | os.PathLike)]
    if len(names) > PATHS_IN_NAME:
        names = [*names[:PATHS_IN_NAME], "..."]
    return ", ".join(names) or IN_MEMORY
