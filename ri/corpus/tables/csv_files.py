"""CSV and TSV files."""

from collections.abc import Iterator
from typing import IO

from ri.corpus.delimited import SAMPLE_LINES
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import Block, Parts
from ri.corpus.tables.grid import Grid
from ri.corpus.tables.layout import TAB, Layout, guess_layout
from ri.corpus.tables.line_batches import LineBatches
from ri.corpus.tables.splitter import RegularRows, Splitter


def read_csv(file: IO[bytes], name: str, options: TableOptions, *, tabs: bool) -> Parts:
    """With `tabs`, the file's name or format promises tabs."""
    return {"": _blocks(LineBatches(file, name, options.encoding), name, options, tabs)}


def _blocks(batches: LineBatches, name: str, options: TableOptions, tabs: bool) -> Iterator[Block]:
    head: list[str] = []
    has_content = False
    for batch in batches:
        head += batch
        has_content = has_content or not all(map(str.isspace, batch))
        if has_content and len(head) >= SAMPLE_LINES:
            break
    if not has_content:
        return

    layout = guess_layout(head, options, tabs)
    header = layout.header
    if header is None and options.header is not False:  # no row has a filled cell
        return
    headings = header.cells if header else [""] * layout.width
    if _has_row_names(layout, head):
        headings = ["", *headings]
    grid = Grid(name, header, headings, options, _advice_on_width(layout, options), layout.rows)

    first_line = header.line if header else 1
    splitter = Splitter(head[first_line - 1 :], batches, first_line, layout, grid.width, name, options)
    is_at_header = header is not None
    for split in splitter:
        if isinstance(split, RegularRows):
            yield grid.block_of_columns(split.lines, split.columns)
            continue
        lines, rows = split
        if is_at_header:
            lines = lines[1:]
            rows = rows[1:]
            is_at_header = False
        yield grid.block(lines, rows, one_line=False)


def _has_row_names(layout: Layout, lines: list[str]) -> bool:
    """Whether each row starts with a name for which the header has no cell, as R's write.table has it."""
    rows = [cells for _, cells in layout.rows]
    if layout.header is None or {len(cells) for cells in rows} != {layout.width + 1}:
        return False
    names = [cells[0] for cells in rows]
    is_padded = not any(cells[-1].strip() for cells in rows)
    if is_padded or len(set(names)) < len(names):
        return False
    # It takes a sign of R to rule out that each text just has one delimiter in it.
    if all(lines[line - 1].startswith('"') for line, _ in layout.rows):
        return True
    return layout.dialect.delimiter == TAB and all(map(str.isdigit, names))


def _advice_on_width(layout: Layout, options: TableOptions) -> str:
    delimiter = layout.dialect.delimiter
    if not layout.dialect.quoted:
        return f"take each {delimiter!r} and line break out of the texts"
    advice = f"put quotation marks around text that contains {delimiter!r} or line breaks"
    if layout.width == 1 and delimiter != TAB:
        return options.advice(advice, "pass delimiter='tab' or --delimiter tab if each line is one text")
    return advice
