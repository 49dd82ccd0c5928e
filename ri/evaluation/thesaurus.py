"""Reading a thesaurus, whose items are a headword and the set of its related words."""

from collections import defaultdict

from ri.evaluation.kinds import KINDS, LIST_SEPARATOR, Item
from ri.evaluation.sheet import Sheet


def thesaurus_items(sheet: Sheet) -> list[Item]:
    """Each headword with its related words, which fill either one cell or a cell each. Empty entries are no items."""
    headwords = []
    entries = []
    for _, (first_cell, *later_cells) in sheet.rows:
        headword, _colon, after_colon = first_cell.partition(":")  # as in "big: large, huge"
        entry = [cell for cell in (after_colon, *later_cells) if cell]
        if entry:
            headwords.append(headword.strip())
            entries.append(entry)
    if not entries:
        raise sheet.error_at(sheet.first_line, f"expected {KINDS['thesaurus']}")
    if all(len(entry) == 1 for entry in entries):
        entries = _split_lists([entry[0] for entry in entries])

    related: dict[str, set[str]] = defaultdict(set)  # a headword may have a line for each sense
    for headword, entry in zip(headwords, entries, strict=True):
        related[headword].update(word.strip(" ,;") for word in entry)
    return [((headword,), words) for headword, words in related.items()]


def _split_lists(cells: list[str]) -> list[list[str]]:
    """The words of each cell. Where commas or the like are the usual separator, a space is part of a phrase."""
    have_separator = [LIST_SEPARATOR.search(cell) is not None for cell in cells]
    with_only_spaces = sum(" " in cell and not has_one for cell, has_one in zip(cells, have_separator, strict=True))
    separators_are_usual = sum(have_separator) >= with_only_spaces
    lists = []
    for cell, has_separator in zip(cells, have_separator, strict=True):
        if has_separator or separators_are_usual:
            lists.append(LIST_SEPARATOR.split(cell))
        else:
            lists.append(cell.split())
    return lists
