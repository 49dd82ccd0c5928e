"""The option `phrases`, as a list, a file or the result of `find_phrases`."""

import os
import re
from collections.abc import Iterable
from typing import Any

from ri._native.text.token_ids import MAX_WORD_BYTES
from ri._support.cells import text_lines
from ri.corpus.inputs import is_frame
from ri.corpus.reader import EXTENSIONS_OF_TABLE_FORMAT, Reader
from ri.corpus.tokenizer import PHRASE_JOINER
lazy from ri.corpus.metadata import read_columns

MAX_PHRASE_WORDS = 20
PHRASE_HEADINGS = ("phrase", "phrases", "x", "0", "text")  # the last three: of a bare list in R, pandas and JSON
PRINTED_HEADER = ["phrase", "count", "score"]  # of the table that `ri phrases` prints


def checked_phrases(phrases: Any) -> tuple[str, ...]:
    """The distinct phrases in sorted order, with single spaces."""
    if isinstance(phrases, os.PathLike):
        phrases = _read_phrases(os.path.expanduser(phrases))
    elif is_frame(phrases):  # which would give its headings
        raise ValueError("phrases must be one column of a data frame, as in frame['phrase']")
    elif isinstance(phrases, str | bytes) or not isinstance(phrases, Iterable):
        raise ValueError(f"phrases must be 'auto', a list such as ['civil rights'] or a Path, not {phrases!r:.60}")
    return tuple(sorted(set(map(_as_phrase, phrases)) - {""}))


def _as_phrase(item: Any) -> str:
    """A phrase from a string, a row of `find_phrases`, or a sequence of words."""
    item = getattr(item, "phrase", item)
    parts = item if isinstance(item, tuple | list) else [item]
    if not all(isinstance(part, str) for part in parts):
        raise ValueError(f"a phrase must be a string such as 'civil rights', not {item!r:.60}")
    phrase = " ".join(" ".join(parts).split())
    word_count = len(phrase.replace(PHRASE_JOINER, " ").split())
    if word_count > MAX_PHRASE_WORDS or len(phrase.encode()) > MAX_WORD_BYTES // 2:  # lower case may be longer
        raise ValueError(
            f"a phrase has at most {MAX_PHRASE_WORDS} words and {MAX_WORD_BYTES // 2} bytes, unlike {phrase!r:.60}"
        )
    return phrase


def _read_phrases(path: str) -> list[str]:
    """A file with a phrase on each line, or a table with a column "phrase"."""
    if Reader().format_of(path) in EXTENSIONS_OF_TABLE_FORMAT:
        return _phrase_column(read_columns(path), path)

    with open(path, "rb") as file:
        lines = text_lines(file.read(), path)
    if lines[0].split() == PRINTED_HEADER:
        return [line.rsplit(maxsplit=2)[0] for line in lines[1:] if line.strip()]
    lines = [line for line in lines if line.strip() and not line.lstrip().startswith("# ")]
    return re.split("[,;]", lines[0]) if len(lines) == 1 else lines


def _phrase_column(columns: dict[str, list[Any]], path: str) -> list[str]:
    for heading, values in columns.items():
        if heading.strip().lower() in PHRASE_HEADINGS:
            return [phrase for phrase in values if phrase]
    raise ValueError(f"{path} has no column 'phrase'; put that heading above the phrases")
