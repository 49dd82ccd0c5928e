"""Excel workbooks, through python-calamine. Each sheet is a table."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from ri.corpus.delimited import SAMPLE_LINES, count_filled
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import ROWS_PER_BLOCK, Block, Parts, with_part_names
from ri.corpus.tables.grid import Grid
from ri.corpus.tables.header import Header, find_header
from ri.corpus.tables.libraries import import_from_extra, seekable


def read_workbook(file: IO[bytes], name: str, options: TableOptions) -> Parts:
    calamine = import_from_extra("python_calamine")
    try:
        with calamine.CalamineWorkbook.from_filelike(seekable(file)) as workbook:
            titles = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
            sheets = [workbook.get_sheet_by_name(title, load_merged_cells=True) for title in titles]
    except calamine.CalamineError as error:
        raise ValueError(
            f"{name} is not an Excel workbook, is damaged or has a password ({error}); save it again as .xlsx"
        ) from None
    parts = {sheet.name: _blocks(sheet, name, options) for sheet in sheets if sheet.start is not None}
    return with_part_names(parts, "sheet")


def _cell_text(value: Any) -> str:
    """A workbook has every number as a float."""
    return str(value).removesuffix(".0") if type(value) is float else str(value)


def _blocks(sheet: Any, name: str, options: TableOptions) -> Iterator[Block]:
    rows = [list(map(_cell_text, values)) for values in sheet.to_python()]
    rows_above, _ = sheet.start
    numbers = range(rows_above + 1, rows_above + 1 + len(rows))
    filled = ((number, cells) for number, cells in zip(numbers, rows, strict=True) if count_filled(cells))
    sample = list(islice(filled, SAMPLE_LINES))
    if not sample:
        return
    header = None if options.header is False else find_header(sample, options)
    headings = header.cells if header else [""] * len(rows[0])
    grid = Grid(name, header, headings, options)
    spread_grid = Grid(name, header, headings, options)
    top = numbers.index(header.line) + 1 if header else 0
    spread_rows = _with_merged_cells_spread(rows, sheet, top, header)
    has_merged_cells = spread_rows != rows
    for start in range(top, len(rows) + 1, ROWS_PER_BLOCK):  # a header alone gives a block too, as it may be a record
        stop = start + ROWS_PER_BLOCK
        block = grid.block(numbers[start:stop], rows[start:stop], one_line=True)
        if has_merged_cells:
            spread = spread_grid.block(numbers[start:stop], spread_rows[start:stop], one_line=True)
            block = block._replace(spread_columns=spread.columns)
        yield block


def _with_merged_cells_spread(rows: list[list[str]], sheet: Any, top: int, header: Header | None) -> list[list[str]]:
    """The rows with the value of each merged cell from row `top` on in all of its range, not just in the corner."""
    rows_above, columns_before = sheet.start
    spread = rows.copy()
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges or ():
        row = first_row - rows_above
        column = first_column - columns_before
        if not (top <= row < len(rows) and 0 <= column < len(rows[row])):  # a title, or an empty cell outside
            continue
        if header and (header.order_in(rows[row]) or rows[row] in header.descriptions):
            continue
        stop = min(last_column - columns_before + 1, len(rows[row]))
        for index in range(row, min(last_row - rows_above + 1, len(rows))):
            cells = spread[index]
            spread[index] = cells[:column] + [rows[row][column]] * (stop - column) + cells[stop:]
    return spread
