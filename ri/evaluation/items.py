"""Reading the items of a sheet whose kind is known."""

from ri.evaluation.kinds import KINDS, RELATION_COLUMNS, VOTES, Item, holds_votes, rating_column, relation_column
from ri.evaluation.multiple_choice import choice_items
from ri.evaluation.sheet import NUMBER, Sheet
from ri.evaluation.thesaurus import thesaurus_items

CATEGORY_HEADING = "categ|class|label|group"
NO_SECTION = "all"  # the key of an analogy that stands under no section


def read_items(sheet: Sheet, kind: str) -> list[Item] | None:
    """The items of a sheet, or None if its columns cannot hold that kind."""
    readers = {
        "similarity": _rated_pairs,
        "analogy": _analogies,
        "choice": choice_items,
        "categories": _categorized_words,
        "relations": _related_pairs,
        "thesaurus": thesaurus_items,
    }
    return readers[kind](sheet)


def _rated_pairs(sheet: Sheet) -> list[Item] | None:
    if len(sheet.word_columns) < 2:
        return None
    column = rating_column(sheet)
    if column is None:
        return None
    items: list[Item] = []
    for line, (first, second, rating) in sheet.select([*sheet.word_columns[:2], column], KINDS["similarity"]):
        if not NUMBER.fullmatch(rating):
            raise sheet.error_at(line, f"the rating {rating!r:.40} is not a number; correct or remove this line")
        items.append(((first, second), float(rating.replace(",", "."))))
    return items


def _analogies(sheet: Sheet) -> list[Item] | None:
    if len(sheet.word_columns) != 4:
        return None
    openings = sorted(sheet.sections, reverse=True)  # so the next one is at the end
    section = NO_SECTION
    items: list[Item] = []
    for line, words in sheet.select(sheet.word_columns, KINDS["analogy"], exact=True):
        while openings and openings[-1] < line:
            section = sheet.sections[openings.pop()]
        items.append((words, section))
    return items


def _categorized_words(sheet: Sheet) -> list[Item] | None:
    columns = sheet.word_columns
    if len(columns) >= 2 and holds_votes(sheet, columns[1]):
        return _words_with_most_chosen_tag(sheet)
    if len(columns) != 2:
        return None

    category_column = sheet.column_named(CATEGORY_HEADING)
    if category_column is None or category_column not in columns:
        category_column = min(columns, key=lambda index: len(set(sheet.column(index))))
    (word_column,) = (index for index in columns if index != category_column)

    rows = sheet.rows
    if word_column > category_column:  # a row that stops short of its word is passed over
        rows = [(line, cells) for line, cells in rows if len(cells) != word_column]
    selected = sheet.select([word_column, category_column], KINDS["categories"], rows=rows)
    return [((word,), category) for _, (word, category) in selected]


def _words_with_most_chosen_tag(sheet: Sheet) -> list[Item]:
    """EVALution's words, each in the class that most raters chose."""
    items: list[Item] = []
    for _, cells in sheet.rows:
        tags_and_votes = VOTES.findall(cells[1]) if len(cells) > 1 else []
        if tags_and_votes:
            tag, _ = max(tags_and_votes, key=lambda tag_and_votes: float(tag_and_votes[1]))
            items.append(((cells[0],), tag))
    return items


def _related_pairs(sheet: Sheet) -> list[Item] | None:
    if len(sheet.word_columns) < 3:
        return None
    column = relation_column(sheet)
    if column is None:
        return None
    others = [index for index in sheet.word_columns[:RELATION_COLUMNS] if index != column]
    others = [index for index in others if not holds_votes(sheet, index)]
    if len(others) == 3 and column != others[0] + 1:
        del others[1]  # BLESS has a word, its class, the relation and the other word
    selected = sheet.select([*others[:2], column], KINDS["relations"])
    return [(cells[:2], cells[2]) for _, cells in selected]
