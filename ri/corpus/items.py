"""Reading an iterable of documents, whose items are strings, lists of tokens, missing values or paths."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ri.corpus.plain_text import CHUNK
from ri.corpus.rows import IN_MEMORY, Rows
lazy from ri.corpus.fields import is_missing

CHARACTERS_PER_TOKEN = 8  # by which a list of tokens counts toward the size of a block
ITEM_OVERHEAD = 16  # so that empty items fill a block too
ITEMS_CHECKED_FOR_NAMES = 5
MAX_NAME_LENGTH = 1024  # a longer string is not looked for on the disk


def read_items(items: Iterable[Any], refuses_names: bool) -> Iterator[Rows | os.PathLike[str]]:
    """The items in blocks of rows, and those that are Path objects as they are. Item 1 counts as line 1.

    With `refuses_names`, strings that name files are taken for a mistake.
    """
    items = iter(items)
    first_items = [_own_copy(item) for item in islice(items, ITEMS_CHECKED_FOR_NAMES)]
    if refuses_names:
        _check_are_not_file_names(first_items)

    texts: list[str | list[str]] = []
    size = 0
    number = 0
    for number, item in enumerate(chain(first_items, items), start=1):
        if type(item) is str:
            texts.append(item)
            size += len(item) + ITEM_OVERHEAD
        elif type(item) is list:
            texts.append(item.copy())
            size += len(item) * CHARACTERS_PER_TOKEN + ITEM_OVERHEAD
        elif isinstance(item, os.PathLike):
            yield from _rows_of(texts, last_number=number - 1)
            yield item
            texts = []
        else:
            texts.append(_as_document(item, number))
            size += len(texts[-1]) * CHARACTERS_PER_TOKEN + ITEM_OVERHEAD
        if size >= CHUNK:
            yield from _rows_of(texts, last_number=number)
            texts = []
            size = 0
    yield from _rows_of(texts, last_number=number)


def held_items(items: Iterable[Any]) -> list[Any]:
    """The items of a generator, so that they can be read more than once."""
    return [_own_copy(item) for item in items]


def _own_copy(item: Any) -> Any:
    """A generator may fill the same list again, or yield generators."""
    return list(item) if isinstance(item, list | Iterator) else item


def _rows_of(texts: list[str | list[str]], last_number: int) -> Iterator[Rows]:
    if texts:
        yield Rows(IN_MEMORY, range(last_number + 1 - len(texts), last_number + 1), texts)


def _as_document(item: Any, number: int) -> str | list[str]:
    """A plain string or list, for an item that is neither."""
    if isinstance(item, str):
        return str(item)
    if is_missing(item):
        return ""
    if isinstance(item, bytes | dict) or not isinstance(item, Iterable):
        raise ValueError(f"document {number} is {item!r:.40}; a document is a string or a list of strings")
    return list(item)


def _is_file_name(item: Any) -> bool:
    return isinstance(item, str) and len(item) < MAX_NAME_LENGTH and os.path.isfile(item)


def _check_are_not_file_names(items: list[Any]) -> None:
    if items and all(map(_is_file_name, items)):
        raise ValueError(f"{items[0]!r} is a file name, but strings in a list are read as text; use ri.Corpus(*names)")
