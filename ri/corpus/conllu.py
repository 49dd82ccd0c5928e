"""CoNLL-U treebanks, a block of sentences at a time. Python sees each distinct field value once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ri._native.text.strings import StringTable
from ri._support.string_array import StringArray
from ri.corpus.pieces import Parsed
from ri.corpus.plain_text import decoded_lines, unix_lines, whole_lines
from ri.corpus.tokenizer import Tokenizer

ID, FORM, LEMMA, UPOS, HEAD, DEPREL = 0, 1, 2, 3, 6, 7
NO_NUMBER, NOT_A_WORD = -1, -2


class _Field:
    """The distinct values of a field so far, and what `meaning` makes of each."""

    def __init__(self, meaning: Callable[[str], Any] = str) -> None:
        self.table, self.meaning = StringTable(), meaning
        self.values: list[Any] = []

    def read(self, data: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        ids = self.table.ids_of(data, starts, stops)
        self.values += map(self.meaning, StringArray(*self.table.to_arrays(len(self.values))).tolist())
        return ids


def _number(text: str) -> int:
    if text.isdecimal() and len(text) < 10:
        return int(text)
    return NOT_A_WORD if text.replace("-", "", 1).replace(".", "", 1).isdecimal() else NO_NUMBER  # 1-2, 1.1


def _blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held: list[bytes] = []
    for block in map(unix_lines, whole_lines(chunks)):
        cut = block.rfind(b"\n\n") + 2
        if cut > 1:
            yield b"".join([*held, block[:cut]])
            held, block = [], block[cut:]
        held.append(block)
    yield b"".join([*held, b"\n\n"])


class _Reader:
    def __init__(self, name: str, tokenizer: Tokenizer, documents: str) -> None:
        self.name, self.tokenizer, self.documents, self.line = name, tokenizer, documents, 1
        self.numbers, self.tags, self.relations = _Field(_number), _Field(), _Field()
        self.words = _Field(lambda text: self._spell(*text.split("\t")))
        self.spelled = 0

    def _spell(self, form: str, lemma: str = "_", tag: str = "") -> str:
        word = self.tokenizer.spell(lemma if self.tokenizer.lemmas and lemma != "_" else form) or form
        return f"{word}_{tag}" if self.tokenizer.pos else word

    def _check(self, wrong: np.ndarray, lines: np.ndarray, problem: str) -> None:
        if wrong.any():
            raise ValueError(f"{self.name}, line {self.line + lines[wrong.argmax()]}: {problem}")

    def _fields(self, block: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The lines that hold tokens, the 11 edges of their fields, and the lines that start documents."""
        data = np.frombuffer(block, np.uint8)
        marks = np.flatnonzero(data - np.uint8(9) < 2)  # tabs and line ends
        ends = np.flatnonzero(data[marks] == 10)
        starts = np.concatenate([[0], marks[ends[:-1]] + 1])
        initial = data[starts]
        for i in np.flatnonzero((initial == 32) | (initial == 9)):
            initial[i] = (block[starts[i] : marks[ends[i]]].strip() or b"\n")[0]
        lines = np.flatnonzero((initial != 10) & (initial != ord("#")))
        problem = "a CoNLL-U word line has 10 fields with tabs between them"
        self._check(np.diff(ends, prepend=-1)[lines] != 10, lines, problem)
        edges = marks[ends[lines, None] + np.arange(-10, 1)]
        edges[:, 0] = starts[lines] - 1

        if self.documents == "auto":
            self.documents = "newdoc" if b"# newdoc" in block else "line"
        if self.documents == "line":
            return lines, edges, np.flatnonzero(initial == 10)
        openers = {"newdoc": (b"# newdoc",), "paragraph": (b"# newdoc", b"# newpar"), "file": ()}
        comments = np.flatnonzero(initial == ord("#"))
        opens = [block.startswith(openers[self.documents], at) for at in starts[comments].tolist()]
        return lines, edges, comments[np.array(opens, bool)]

    def parse(self, block: bytes) -> Parsed:
        data = np.frombuffer(block, np.uint8)
        lines, edges, breaks = self._fields(block)

        def read(field: _Field, first: int, last: int | None = None) -> np.ndarray:
            return field.read(data, edges[:, first] + 1, edges[:, (last or first) + 1])

        def numbers(column: int) -> np.ndarray:
            ids = read(self.numbers, column)
            return np.array(self.numbers.values, np.int64)[ids]

        own = numbers(ID)
        self._check(own == NO_NUMBER, lines, "a word's ID must be a number, a range or a decimal")
        lines, edges, own = lines[own != NOT_A_WORD], edges[own != NOT_A_WORD], own[own != NOT_A_WORD]
        self._check((own != 1) & (np.diff(own, prepend=0) != 1), lines, "word IDs must count up from 1")
        head = numbers(HEAD)
        heads = np.where(head > 0, np.arange(len(own)) + head - own, -1)
        outside = (head > 0) & (np.append(own, 0)[np.minimum(heads, len(own))] != head)
        self._check(outside, lines, "this word's head is not in its sentence")

        tags = read(self.tags, UPOS)
        kept = np.flatnonzero(np.array([tag != "PUNCT" for tag in self.tags.values], bool)[tags])
        lines, edges = lines[kept], edges[kept]
        words = read(self.words, FORM, UPOS if self.tokenizer.lemmas or self.tokenizer.pos else FORM)
        relations = read(self.relations, DEPREL)

        place = np.full(len(own) + 1, -1)  # of each word once the breaks are among them
        place[kept] = np.arange(len(kept)) + np.searchsorted(breaks, lines)
        arrays = np.full((4, len(kept) + len(breaks)), -1)
        arrays[:, place[kept]] = words, place[heads[kept]], relations, lines + self.line
        piece = Parsed(
            self.words.values[self.spelled :],
            arrays[0],
            arrays[1],
            self.relations.values,
            arrays[2],
            arrays[3],
            self.name,
            self.line == 1,
        )
        self.spelled, self.line = len(self.words.values), self.line + block.count(b"\n")
        return piece


def read_conllu(chunks: Iterable[bytes], name: str, tokenizer: Tokenizer, documents: str) -> Iterator[Parsed]:
    """Punctuation, multiword ranges and empty nodes are left out. A lemma of "_" gives way to the form."""
    reader = _Reader(name, tokenizer, documents)
    for block in _blocks(chunks):
        try:
            yield reader.parse(block)
        except UnicodeDecodeError:
            list(decoded_lines([b"\n" * (reader.line - 1), block], name))  # raises, and names the line
            raise
    end = np.full(1, -1)
    yield Parsed([], end, end, [], end, end, name, False)
