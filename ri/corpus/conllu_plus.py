"""CoNLL-U Plus, whose first line names its columns, rearranged into the ten of CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter

from ri.corpus.plain_text import unix_lines, whole_lines
from ri.corpus.tokenizer import Tokenizer

STANDARD_COLUMNS = (b"ID", b"FORM", b"LEMMA", b"UPOS", b"XPOS", b"FEATS", b"HEAD", b"DEPREL", b"DEPS", b"MISC")
DECLARATION = re.compile(rb"\s*#\s*global\.columns\s*=([^\r\n]*)")


def with_standard_columns(chunks: Iterator[bytes], name: str, tokenizer: Tokenizer) -> Iterator[bytes]:
    """A treebank of either kind as CoNLL-U, line for line."""
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    declaration = DECLARATION.match(first)
    columns = tuple(declaration[1].upper().split()) if declaration else STANDARD_COLUMNS
    is_read_by_position = tokenizer.rules < 2 and len(columns) == len(STANDARD_COLUMNS)
    if columns == STANDARD_COLUMNS or is_read_by_position:
        return chunks

    if tokenizer.lemmas and b"LEMMA" not in columns:
        raise ValueError(f"{name} has no column LEMMA; read it without lemmas=True or --lemmas")
    if tokenizer.pos and b"UPOS" not in columns:
        raise ValueError(f"{name} has no column UPOS; read it without pos=True or --pos")
    if b"FORM" not in columns:
        raise ValueError(f"{name} has no column FORM; give that name to the words in its global.columns line")
    return _rearranged(chunks, name, columns)


def _rearranged(chunks: Iterable[bytes], name: str, columns: tuple[bytes, ...]) -> Iterator[bytes]:
    # Two cells are put after those of each line: its number in the sentence, and the blank for a missing column.
    extended = (*columns, b"ID")
    pick = itemgetter(*(extended.index(column) if column in extended else -1 for column in STANDARD_COLUMNS))
    line_number = 0
    word_number = 0
    for block in map(unix_lines, whole_lines(chunks)):
        lines = block.splitlines()
        for index, line in enumerate(lines):
            line_number += 1
            cells = line.split(b"\t")
            is_word_with_hash = columns[0] != b"ID" and len(cells) == len(columns) > 1
            if not line.strip():
                word_number = 0
            elif not line.startswith(b"#") or is_word_with_hash:
                if len(cells) != len(columns):
                    raise ValueError(
                        f"{name}, line {line_number}: global.columns names {len(columns)} fields, but this line has "
                        f"{len(cells)}; put one tab between each two"
                    )
                word_number += 1
                lines[index] = b"\t".join(pick([*cells, b"%d" % word_number, b"_"]))
        yield b"\n".join([*lines, b""])
