"""CoNLL-U treebanks, a block of sentences at a time. Python sees each distinct field value once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ri._native.text.strings import StringTable
from ri._support.string_array import StringArray
from ri.corpus.conllu_plus import with_standard_columns
from ri.corpus.pieces import DOCUMENT_END, NO_HEAD, RecordBlock, Sentences
from ri.corpus.plain_text import decoded_lines, unix_lines, whole_lines
from ri.corpus.tokenizer import Tokenizer

# The columns that are read, by their names in the format. LEMMA lies between FORM and UPOS.
ID = 0
FORM = 1
UPOS = 3
HEAD = 6
DEPREL = 7
COLUMN_COUNT = 10

# What an ID or a HEAD gives that is no whole number.
NOT_A_NUMBER = -1
NOT_A_WORD = -2  # a multiword range such as 1-2, or an empty node such as 1.1
MAX_DIGITS = 9

TAB = ord("\t")
NEWLINE = ord("\n")
SPACE = ord(" ")
COMMENT = ord("#")

NEW_DOCUMENT = b"# newdoc"
NEW_PARAGRAPH = b"# newpar"
# The comments that start a document, in each mode but "line".
DOCUMENT_OPENERS = {"newdoc": (NEW_DOCUMENT,), "paragraph": (NEW_DOCUMENT, NEW_PARAGRAPH), "file": ()}


class _Lines(NamedTuple):
    """Where the lines of a block are."""

    separators: np.ndarray  # the position of each tab and line end
    last_separators: np.ndarray  # for each line, the index of its end among those
    starts: np.ndarray  # the position of each line
    initials: np.ndarray  # each line's first byte that is not white space, or NEWLINE if it is blank


class _Rows(NamedTuple):
    """Some word lines of a block. Column j of row i is `data[edges[i, j] + 1:edges[i, j + 1]]`."""

    data: np.ndarray
    lines: np.ndarray  # counted from 0 in the block
    edges: np.ndarray

    def select(self, chosen: np.ndarray) -> _Rows:
        return _Rows(self.data, self.lines[chosen], self.edges[chosen])


class _FieldValues:
    """The distinct texts of a field so far, and in `values` what `convert` makes of each."""

    def __init__(self, convert: Callable[[str], Any] = str) -> None:
        self.values: list[Any] = []
        self._convert = convert
        self._texts = StringTable()

    def read(self, rows: _Rows, column: int, last_column: int | None = None) -> np.ndarray:
        """For each row, the index in `values` of its text in a column, or in all up to `last_column`."""
        if last_column is None:
            last_column = column
        starts = rows.edges[:, column] + 1
        stops = rows.edges[:, last_column + 1]
        indices = self._texts.ids_of(rows.data, starts, stops)
        new_texts = StringArray(*self._texts.to_arrays(len(self.values)))
        self.values.extend(map(self._convert, new_texts.tolist()))
        return indices


def _parse_number(text: str) -> int:
    if text.isdecimal() and len(text) <= MAX_DIGITS:
        return int(text)
    digits = text.replace("-", "", 1).replace(".", "", 1)
    return NOT_A_WORD if digits.isdecimal() else NOT_A_NUMBER


def _sentence_blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text with Unix line ends, in blocks that each end with a blank line."""
    sentence_end = b"\n\n"
    unfinished: list[bytes] = []
    for block in map(unix_lines, whole_lines(chunks)):
        last_end = block.rfind(sentence_end)
        if last_end < 0:
            unfinished.append(block)
            continue
        cut = last_end + len(sentence_end)
        yield b"".join([*unfinished, block[:cut]])
        unfinished = [block[cut:]]
    yield b"".join([*unfinished, sentence_end])


def _find_lines(block: bytes) -> _Lines:
    data = np.frombuffer(block, np.uint8)
    # One comparison finds both tabs and line ends: they are neighbours, and a lower byte wraps around.
    separators = np.flatnonzero(data - np.uint8(TAB) <= NEWLINE - TAB)
    last_separators = np.flatnonzero(data[separators] == NEWLINE)
    stops = separators[last_separators]
    starts = np.concatenate([[0], stops[:-1] + 1])

    initials = data[starts]
    is_indented = (initials == SPACE) | (initials == TAB)
    for line in np.flatnonzero(is_indented):
        content = block[starts[line] : stops[line]].strip()
        initials[line] = content[0] if content else NEWLINE
    return _Lines(separators, last_separators, starts, initials)


class _Parser:
    """Parses the blocks of one file in turn."""

    def __init__(self, name: str, tokenizer: Tokenizer, documents: str) -> None:
        self.line = 1  # where the next block starts
        self._name = name
        self._tokenizer = tokenizer
        self._mode = documents  # the first block turns "auto" into "newdoc" or "line"
        self._numbers = _FieldValues(_parse_number)
        self._tags = _FieldValues()
        self._relations = _FieldValues()
        self._words = _FieldValues(lambda columns: self._spell(*columns.split("\t")))

    def parse(self, block: bytes) -> Sentences:
        lines = _find_lines(block)
        rows = self._split_columns(block, lines)
        break_lines = self._find_document_breaks(block, lines)
        rows, word_ids = self._keep_words(rows)
        heads = self._find_heads(rows, word_ids)
        sentences = self._to_sentences(rows, heads, break_lines)
        self.line += block.count(b"\n")
        return sentences

    def record(self) -> RecordBlock:
        """The file, as the record of the next piece."""
        whole = RecordBlock([self._name], [1], "treebank markup")
        return whole if self.line == 1 else whole.continued_on(self.line)

    def _spell(self, form: str, lemma: str = "_", tag: str = "") -> str:
        uses_lemma = self._tokenizer.lemmas and lemma != "_"
        word = self._tokenizer.spell(lemma if uses_lemma else form)
        if not word:
            word = form
        return f"{word}_{tag}" if self._tokenizer.pos else word

    def _refuse(self, is_wrong: np.ndarray, lines: np.ndarray, problem: str) -> None:
        """Raise an error for the first of some lines that is wrong, if any is."""
        if is_wrong.any():
            line = self.line + lines[is_wrong.argmax()]
            raise ValueError(f"{self._name}, line {line}: {problem}")

    def _split_columns(self, block: bytes, lines: _Lines) -> _Rows:
        """The lines that are neither blank nor comments."""
        word_lines = np.flatnonzero((lines.initials != NEWLINE) & (lines.initials != COMMENT))
        column_counts = np.diff(lines.last_separators, prepend=-1)[word_lines]
        problem = "a CoNLL-U word line has 10 fields with tabs between them"
        self._refuse(column_counts != COLUMN_COUNT, word_lines, problem)

        steps_back = np.arange(-COLUMN_COUNT, 1)
        edges = lines.separators[lines.last_separators[word_lines, None] + steps_back]
        edges[:, 0] = lines.starts[word_lines] - 1  # a block's first line has no separator before it
        return _Rows(np.frombuffer(block, np.uint8), word_lines, edges)

    def _find_document_breaks(self, block: bytes, lines: _Lines) -> np.ndarray:
        """The blank lines or comments that stand between documents."""
        if self._mode == "auto":
            self._mode = "newdoc" if NEW_DOCUMENT in block else "line"
        if self._mode == "line":
            return np.flatnonzero(lines.initials == NEWLINE)
        openers = DOCUMENT_OPENERS[self._mode]
        comments = np.flatnonzero(lines.initials == COMMENT)
        is_opener = [block.startswith(openers, start) for start in lines.starts[comments].tolist()]
        return comments[np.array(is_opener, bool)]

    def _read_numbers(self, rows: _Rows, column: int) -> np.ndarray:
        indices = self._numbers.read(rows, column)
        return np.array(self._numbers.values, np.int64)[indices]

    def _keep_words(self, rows: _Rows) -> tuple[_Rows, np.ndarray]:
        """The rows without multiword ranges and empty nodes, and the ID of each."""
        word_ids = self._read_numbers(rows, ID)
        self._refuse(word_ids == NOT_A_NUMBER, rows.lines, "a word's ID must be a number, a range or a decimal")
        is_word = word_ids != NOT_A_WORD
        rows = rows.select(is_word)
        word_ids = word_ids[is_word]

        starts_sentence = word_ids == 1
        counts_up = np.diff(word_ids, prepend=0) == 1
        self._refuse(~(starts_sentence | counts_up), rows.lines, "word IDs must count up from 1")
        return rows, word_ids

    def _find_heads(self, rows: _Rows, word_ids: np.ndarray) -> np.ndarray:
        """The row of each word's head, or NO_HEAD."""
        row_count = len(word_ids)
        head_ids = self._read_numbers(rows, HEAD)
        has_head = head_ids > 0
        heads = np.where(has_head, np.arange(row_count) + head_ids - word_ids, NO_HEAD)

        # A head beyond its sentence lands on a row with another ID, or on the 0 that is put after the last row.
        ids_found = np.append(word_ids, 0)[np.minimum(heads, row_count)]
        self._refuse(has_head & (ids_found != head_ids), rows.lines, "this word's head is not in its sentence")
        return heads

    def _rows_without_punctuation(self, rows: _Rows) -> np.ndarray:
        tags = self._tags.read(rows, UPOS)
        is_kept_tag = np.array([tag != "PUNCT" for tag in self._tags.values], bool)
        return np.flatnonzero(is_kept_tag[tags])

    def _to_sentences(self, rows: _Rows, heads: np.ndarray, break_lines: np.ndarray) -> Sentences:
        """Leave out the punctuation, and put the ends of documents among the tokens that remain."""
        kept = self._rows_without_punctuation(rows)
        tokens = rows.select(kept)
        known_word_count = len(self._words.values)
        needs_annotation = self._tokenizer.lemmas or self._tokenizer.pos
        words = self._words.read(tokens, FORM, last_column=UPOS if needs_annotation else FORM)
        relations = self._relations.read(tokens, DEPREL)

        places = np.arange(len(kept)) + np.searchsorted(break_lines, tokens.lines)
        place_of_row = np.full(len(rows.lines) + 1, NO_HEAD)  # the extra entry is what the index NO_HEAD finds
        place_of_row[kept] = places

        def with_ends(values: np.ndarray, at_ends: int = DOCUMENT_END) -> np.ndarray:
            spread = np.full(len(kept) + len(break_lines), at_ends)
            spread[places] = values
            return spread

        return Sentences(
            new_words=self._words.values[known_word_count:],
            words=with_ends(words),
            heads=with_ends(place_of_row[heads[kept]], at_ends=NO_HEAD),
            relation_names=self._relations.values,
            relations=with_ends(relations),
            lines=with_ends(self.line + tokens.lines),
            records=self.record(),
        )


def _end_of_file(record: RecordBlock) -> Sentences:
    """A piece that only ends the last document."""
    end = np.array([DOCUMENT_END])
    return Sentences(
        new_words=[],
        words=end,
        heads=np.array([NO_HEAD]),
        relation_names=[],
        relations=end,
        lines=end,
        records=record,
    )


def _check_is_utf8(block: bytes, name: str, first_line: int) -> None:
    """Raise an error that names the first line of a block that cannot be decoded."""
    lines_before = b"\n" * (first_line - 1)
    list(decoded_lines([lines_before, block], name))


def read_conllu(chunks: Iterator[bytes], name: str, tokenizer: Tokenizer, documents: str) -> Iterator[Sentences]:
    """The pieces of a treebank in CoNLL-U or CoNLL-U Plus.

    Punctuation, multiword ranges and empty nodes are left out. A lemma of "_" gives way to the form.
    """
    parser = _Parser(name, tokenizer, documents)
    for block in _sentence_blocks(with_standard_columns(chunks, name, tokenizer)):
        try:
            yield parser.parse(block)
        except UnicodeDecodeError:
            _check_is_utf8(block, name, parser.line)
            raise
    yield _end_of_file(parser.record())
