"""The rows of a concordance."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple


class Line(NamedTuple):
    """One place where a word or a sequence of words occurs.

    The fields that ``show`` names come between ``line`` and ``text``, and are attributes too.

    Attributes
    ----------
    file : str
        The path of the file, or ``"the documents"`` for a text in memory.
    line : int
        The line of the file, counted from 1. Where there are no lines, it is the number of the text or row.
    text : str
        The word with up to seven words of its document on each side. With ``near``, it has both words
        and all between them. Text is shown as it was written, with single spaces; a treebank or a list
        of tokens shows its tokens.

    Examples
    --------
    >>> ri.Corpus(["Prices fell.", "The Treasury sold a bond."]).lines("bond")[0]
    Line(file='the documents', line=2, text='The Treasury sold a bond.')
    """

    file: str
    line: int
    text: str


class _LineWithFields(tuple[Any, ...]):
    """A named tuple whose names are a user's headings, which need not be identifiers."""

    __slots__ = ()
    _fields: tuple[str, ...] = ()

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        return f"Line({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._fields, tuple(self))


@cache
def _type_with(names: tuple[str, ...]) -> type[_LineWithFields]:
    attributes = {name: property(itemgetter(place)) for place, name in enumerate(names) if not name.startswith("_")}
    declared = {"_fields": names, "__slots__": (), "__annotations__": Line.__annotations__}
    return type("Line", (_LineWithFields,), attributes | declared)


def _restore(names: tuple[str, ...], values: tuple[Any, ...]) -> _LineWithFields:
    return _type_with(names)(values)


def line_type(field_names: Sequence[str]) -> type[_LineWithFields]:
    """The type of rows that have some fields between `line` and `text`."""
    names = [f"{name} (field)" if name in Line._fields else name for name in field_names]
    return _type_with(("file", "line", *names, "text"))
