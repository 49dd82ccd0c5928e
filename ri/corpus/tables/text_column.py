"""Choosing the column that holds the text, and making `Rows` of blocks."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ri.corpus.delimited import SAMPLE_LINES
from ri.corpus.fields import PackedTexts, as_text, is_missing
from ri.corpus.plain_text import CHUNK
from ri.corpus.rows import IN_MEMORY, Rows
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import Block, Parts, joined_columns
from ri.corpus.tables.prose import holds_prose, is_list_of_strings, is_text_name, words_in

SURE_NAMES = ("text", "tokens")  # such a column is the text, even beside titles and authors
SURE_LENGTH_RATIO = 2  # if it is this many times as long as they are
MOST_WORDS_IN_TOKEN = 2  # as in "New York"; a list of longer strings holds sentences or paragraphs
MOST_SAMPLED_BLOCKS = 16  # where records are so long that a block has few
MOST_HEADINGS_LISTED = 30  # in a message
CHOOSE = "choose with column= or --column"


def rows_with_text(parts: Parts, options: TableOptions) -> Iterator[Rows]:
    """The records of all the tables in a file. The first rows of each decide where its text is."""
    heads = {part: head for part, blocks in parts.items() if (head := _first_blocks(blocks))}
    if not heads:
        return
    heading_of_part = _text_of_parts({part: _merged(head) for part, head in heads.items()}, options.column)
    for part, heading in heading_of_part.items():
        yield from _rows_of(chain(heads.pop(part), parts[part]), heading, is_named=options.column is not None)


def _first_blocks(blocks: Iterator[Block]) -> list[Block]:
    """Enough blocks to choose the text by. A table without records has none."""
    head = []
    for block in blocks:
        if block.lines or block.doubt:
            head.append(block)
        if len(head) == MOST_SAMPLED_BLOCKS or sum(len(each.lines) for each in head) >= SAMPLE_LINES:
            break
    return head


def _merged(blocks: list[Block]) -> Block:
    """One block to choose the text by."""
    nested = {heading for block in blocks for heading in block.nested}
    columns = joined_columns(block._replace(spread_columns={}) for block in blocks)
    columns = {heading: _without_missing(values, blocks[0]) for heading, values in columns.items()}
    return blocks[0]._replace(columns=columns, nested=nested)


def _without_missing(texts: list[Any], block: Block) -> list[Any]:
    if any(missing in texts for missing in block.missing_texts):
        return ["" if text in block.missing_texts else text for text in texts]
    return texts


def _listed(headings: Iterable[str]) -> str:
    headings = list(dict.fromkeys(headings))
    shown = ", ".join(f"{heading!r:.60}" for heading in headings[:MOST_HEADINGS_LISTED])
    return shown if len(headings) <= MOST_HEADINGS_LISTED else f"{shown}, ..."


def _label(block: Block) -> str:
    return "the data frame" if block.source == IN_MEMORY else block.source


def _text_of_parts(firsts: Mapping[str, Block], column: str | None) -> dict[str, str]:
    """The heading of the text in each table that has one. That a table is left out is said."""
    blocks = list(firsts.values())
    name = _label(blocks[0])
    all_headings = _listed(heading for block in blocks for heading in block.columns)
    is_surely_a_heading = column is not None and not column.isdigit()
    if not is_surely_a_heading and all(block.doubt for block in blocks):
        raise ValueError(blocks[0].doubt)

    choices = {part: _likely(block) if column is None else _named(block, column) for part, block in firsts.items()}
    choices = {part: headings for part, headings in choices.items() if headings}
    chosen = [heading for headings in choices.values() for heading in headings]
    if not chosen and column is not None:
        raise ValueError(blocks[0].doubt or f"{name} has no column {column!r}; its columns are {all_headings}")
    if not chosen:
        raise ValueError(f"{name}: no column clearly holds text among {all_headings}; {CHOOSE}")
    if len(chosen) > len(choices) or len(set(map(_normalized, chosen))) > 1:
        raise ValueError(f"{name}: several columns hold text: {_listed(chosen)}; {CHOOSE}")

    if not is_surely_a_heading and (caution := next(filter(None, (firsts[part].caution for part in choices)), None)):
        warnings.warn(caution, stacklevel=1)
    if left_out := [part for part in firsts if part not in choices]:
        warnings.warn(f"{name}: left out {_listed(left_out)}, for lack of a column {chosen[0]!r}", stacklevel=1)
    return {part: heading for part, [heading] in choices.items()}


def _normalized(heading: str) -> str:
    return heading.strip().lower()


def _named(block: Block, column: str) -> list[str]:
    """The heading that is `column`, or else those that differ from it just in case and padding."""
    if column in block.columns:
        return [column]
    return [heading for heading in block.columns if _normalized(heading) == _normalized(column)]


def _length(value: Any) -> int:
    if is_list_of_strings(value):
        return sum(map(len, value)) + len(value)
    return len(value) if isinstance(value, str) else 0


def _has_sure_name(heading: str) -> bool:
    return _normalized(heading).rpartition(".")[2] in SURE_NAMES


def _holds_lists(values: Sequence[Any]) -> bool:
    return any(is_list_of_strings(value) and len(value) > 1 for value in values)


def _may_hold_text(heading: str, values: Sequence[Any], is_unnamed: bool) -> bool:
    if is_unnamed and 2 * sum(map(bool, values)) < len(values):  # stray notes beside a table
        return False
    if holds_prose(values) or _holds_lists(values):
        return True
    # Its texts may be single words, or start further down.
    filled = list(filter(None, map(as_text, values)))
    return _has_sure_name(heading) and (
        not filled or any(words_in(value) for value in values if isinstance(value, str))
    )


def _likely(block: Block) -> list[str]:
    """The headings of the columns that could be the text. It is clear which is meant if there is just one."""
    if block.doubt:  # a sheet of notes beside one with a header
        return []
    if len(block.columns) == 1:
        return list(block.columns)
    samples = {heading: values[:SAMPLE_LINES] for heading, values in block.columns.items()}
    lengths = {
        heading: sum(map(_length, values))
        for heading, values in samples.items()
        if _may_hold_text(heading, values, heading in block.unnamed)
    }

    # Lists and nested objects mostly describe a text, as its tags and its author's profile do.
    plain = [heading for heading in lengths if heading not in block.nested and not _holds_lists(samples[heading])]
    named = list(filter(is_text_name, lengths))
    if any(lengths[heading] for heading in plain if heading in named):
        likely = plain
    elif named:
        likely = [heading for heading in lengths if heading in plain or heading in named]
    else:
        longest_plain = max((lengths[heading] for heading in plain), default=0)
        likely = [heading for heading in lengths if heading in plain or lengths[heading] > longest_plain]

    for heading in filter(_has_sure_name, likely):
        others = [other for other in likely if other != heading]
        if all(other not in named and SURE_LENGTH_RATIO * lengths[other] <= lengths[heading] for other in others):
            return [heading]
    return likely


def _rows_of(blocks: Iterator[Block], heading: str, is_named: bool) -> Iterator[Rows]:
    """If the user has named the column, a record without it is empty. If not, the choice may have been wrong."""
    has_warned = False
    joins_lists = None
    for block in blocks:
        if not block.lines:
            continue
        gap = block.find_gap(heading)
        if gap is not None:
            if gap.is_malformed or not is_named:
                raise ValueError(f"{gap.problem}; {gap.advice}")
            if not has_warned:
                warnings.warn(f"{gap.problem}; all such records count as empty", stacklevel=1)
            has_warned = True
        if block.warning:
            warnings.warn(block.warning, stacklevel=1)

        cells = block.columns.get(heading, [""] * len(block.lines))
        texts = _without_missing(list(cells), block)
        if not isinstance(cells, PackedTexts) and set(map(type, texts)) != {str}:
            if joins_lists is None:
                joins_lists = _are_lists_of_sentences(texts)
            texts = _as_texts(texts, block, heading, bool(joins_lists))
        fields = {other: values for other, values in block.fields.items() if other != heading}
        fields.update(block.part_field)
        rows = Rows(block.source, _text_lines(block, heading), texts, fields, heading, block.one_line)
        size = len(cells.joined) if isinstance(cells, PackedTexts) else sum(map(len, texts))
        yield from _in_small_blocks(rows) if size > 2 * CHUNK else [rows]


def _are_lists_of_sentences(values: Sequence[Any]) -> bool | None:
    """Whether most of the text in some lists is in strings too long to be tokens. None if the lists are all empty."""
    items = [item for value in values if is_list_of_strings(value) for item in value[:SAMPLE_LINES]]
    if not items:
        return None
    in_sentences = sum(len(item) for item in items if len(item.split()) > MOST_WORDS_IN_TOKEN)
    return 2 * in_sentences > sum(map(len, items))


def _as_texts(values: Sequence[Any], block: Block, heading: str, joins_lists: bool) -> list[str | list[str]]:
    """A number among texts is a text too, as a spreadsheet makes one of the answer 42."""
    has_strings = any(isinstance(value, str | list) for value in values)
    texts: list[str | list[str]] = []
    for line, value in zip(block.lines, values, strict=True):
        if type(value) is str:
            texts.append(value)
        elif is_list_of_strings(value):
            texts.append("\n".join(value) if joins_lists else value or "")
        elif isinstance(value, str) or is_missing(value) or (has_strings and not isinstance(value, Iterable)):
            texts.append(str(as_text(value)))
        else:
            place = f"{_label(block)}, {'row' if block.source == IN_MEMORY else 'line'} {line}"
            raise ValueError(f"{place}: {heading!r} is {value!r:.40}, not text; mend it, or choose another column")
    return texts


def _text_lines(block: Block, heading: str) -> Sequence[int]:
    """The line on which each text starts, which is below its row's if a cell to its left has line breaks."""
    lines = block.lines
    if block.one_line or isinstance(lines, range):
        return lines
    for other, cells in block.columns.items():
        if other == heading:
            break
        joined = PackedTexts.of(cells).joined
        if "\n" in joined or "\r" in joined:
            breaks = [cell.count("\n") + cell.count("\r") - cell.count("\r\n") for cell in cells]
            lines = [line + count for line, count in zip(lines, breaks, strict=True)]
    return lines


def _in_small_blocks(rows: Rows) -> Iterator[Rows]:
    """The same records, about CHUNK characters at a time."""
    chunk_of_row = np.cumsum(list(map(len, rows.texts))) // CHUNK
    starts = np.flatnonzero(np.diff(chunk_of_row, prepend=-1)).tolist()
    for start, stop in pairwise([*starts, len(rows.texts)]):
        fields = {heading: values[start:stop] for heading, values in rows.fields.items()}
        yield rows._replace(lines=rows.lines[start:stop], texts=rows.texts[start:stop], fields=fields)
