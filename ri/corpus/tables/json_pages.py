"""Pages of records, as web services send them: each object only wraps an array, as in {"data": [...], "meta": ...}."""

from collections.abc import Iterator, Sequence
from typing import Any

from ri.corpus.tables.blocks import columns_of_objects, flat_block
from ri.corpus.tables.json_document import Record
from ri.corpus.tables.prose import is_list_of_strings, is_prose, is_text_name


def key_of_pages(values: Sequence[Any], column: str | None) -> str | None:
    """The key of the one array of records with texts, if the values have no text of their own."""
    if set(map(type, values)) != {dict} or _has_text(values, column):
        return None
    keys = [
        key
        for key, arrays in columns_of_objects(values).items()
        if _has_text([item for array in arrays if _is_array_of_objects(array) for item in array], column, by_name=True)
    ]
    return keys[0] if len(keys) == 1 else None


def records_of_pages(lines: Sequence[int], pages: Sequence[Any], key: str, column: str | None) -> Iterator[Record]:
    """The plain values of a page, such as the id of a conversation, are fields of its records."""
    for line, page in zip(lines, pages, strict=True):
        if not isinstance(page, dict) or _has_text([page], column):  # a record among pages
            yield line, page
        elif _is_array_of_objects(records := page.get(key) or []):
            fields = {name: value for name, value in page.items() if not isinstance(value, list | dict)}
            for record in records:
                yield line, fields | record
        else:
            yield line, page


def _is_array_of_objects(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {dict}


def _has_text(objects: Sequence[dict[str, Any]], column: str | None, *, by_name: bool = False) -> bool:
    """Whether some key could be chosen as the text. With `by_name`, prose alone is not enough."""
    for heading, values in flat_block("", [], columns_of_objects(objects)).columns.items():
        texts = [value for value in values if isinstance(value, str) or (value and is_list_of_strings(value))]
        if column is not None:
            is_text = heading.strip().lower() == column.strip().lower()
        elif is_text_name(heading) and not heading.lower().endswith("token"):  # which leads to the next page
            is_text = bool(texts)
        else:
            is_text = not by_name and any(isinstance(text, list) or is_prose(text) for text in texts)
        if is_text:
            return True
    return False
