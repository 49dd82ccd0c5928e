"""Splitting the regular rows of a CSV file into columns, without a Python string for each cell.

A regular row is one that the `csv` module would split in the same way, and about which there is nothing to ask.
Splitting stops before any other row, which is left to that module.
"""

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from ri._native.common.arrays cimport int64_data, uint8_data
from ri._native.text.characters cimport CARRIAGE_RETURN, FIRST_NON_ASCII, NEWLINE, SPACE

import numpy as np

cdef enum:
    QUOTE = 0x22
    SEPARATOR = 0  # after each cell of a column
    IRREGULAR = -1


cdef struct Rules:
    uint8_t delimiter
    bint quoted  # quotation marks enclose cells, and spaces before a cell are skipped
    bint trusts_quotes  # if not, a row with an enclosed cell is irregular
    int64_t width
    int64_t fewest_cells  # that a line must have to look like a row


# The cells so far, one after another, each followed by SEPARATOR.
cdef struct Cells:
    uint8_t* data
    int64_t size


cdef inline int64_t copy_bare_cell(
    const uint8_t* text, int64_t position, uint8_t delimiter, Cells* cells
) noexcept nogil:
    """Returns where the cell stops. The text ends with a newline."""
    cdef uint8_t* out = cells.data + cells.size
    cdef int64_t length = 0
    cdef uint8_t byte = text[position]
    while byte != delimiter and byte != NEWLINE and byte != CARRIAGE_RETURN and byte != SEPARATOR:
        out[length] = byte
        length += 1
        byte = text[position + length]
    cells.size += length
    return position + length


cdef inline int64_t copy_enclosed_cell(
    const uint8_t* text, int64_t position, int64_t size, Cells* cells, int64_t* line_count
) noexcept nogil:
    """`position` is after the opening mark. Returns the one after the closing mark, or IRREGULAR."""
    cdef uint8_t* out = cells.data + cells.size
    cdef int64_t length = 0
    cdef uint8_t byte
    while position < size - 1:
        byte = text[position]
        position += 1
        if byte == QUOTE:
            if text[position] != QUOTE:
                cells.size += length
                return position
            position += 1
        elif byte == NEWLINE:
            line_count[0] += 1
        elif byte == SEPARATOR or (byte == CARRIAGE_RETURN and text[position] != NEWLINE):
            break
        out[length] = byte
        length += 1
    return IRREGULAR


cdef inline int64_t copy_row(
    const uint8_t* text, int64_t position, int64_t size, const Rules* rules, Cells* cells, int64_t* ends, int64_t* lines
) noexcept nogil:
    """Fill in the `ends` of the cells, and count the `lines`. Returns where the next row starts, or IRREGULAR."""
    cdef int64_t column
    for column in range(rules.width):
        while rules.quoted and text[position] == SPACE:
            position += 1
        if rules.quoted and text[position] == QUOTE:
            if not rules.trusts_quotes:
                return IRREGULAR
            position = copy_enclosed_cell(text, position + 1, size, cells, lines)
            if position == IRREGULAR:
                return IRREGULAR
        else:
            position = copy_bare_cell(text, position, rules.delimiter, cells)
        cells.data[cells.size] = SEPARATOR
        cells.size += 1
        ends[column] = cells.size

        if column == rules.width - 1:
            break
        if text[position] != rules.delimiter:
            return IRREGULAR
        position += 1

    position += text[position] == CARRIAGE_RETURN
    lines[0] += 1
    return position + 1 if text[position] == NEWLINE else IRREGULAR


cdef bint could_be_rows(const uint8_t* text, int64_t start, int64_t stop, const Rules* rules) noexcept nogil:
    """Whether each line of a record has as many cells as a row, as when a stray quotation mark swallows some."""
    cdef int64_t cell_count = 1
    cdef bint is_filled = False
    cdef int64_t i
    for i in range(start, stop):
        if text[i] == NEWLINE:
            if is_filled and not rules.fewest_cells <= cell_count <= rules.width:
                return False
            cell_count = 1
            is_filled = False
        cell_count += text[i] == rules.delimiter
        is_filled |= SPACE < text[i] < FIRST_NON_ASCII
    return True


cdef str gather_column(const uint8_t* cells, const int64_t* offsets, int64_t width, int64_t row_count, uint8_t* out):
    """Every `width`th cell as one string. Cell i is `cells[offsets[i]:offsets[i + 1]]`, with its SEPARATOR."""
    cdef int64_t size = 0
    cdef int64_t row, start, length
    for row in range(row_count):
        start = offsets[row * width]
        length = offsets[row * width + 1] - start
        memcpy(out + size, cells + start, length)
        size += length
    return PyUnicode_DecodeUTF8(<char*>out, size - 1, NULL)


def split_rows(
    const uint8_t[::1] source, uint8_t delimiter, bint quoted, bint trusts_quotes, int64_t width, int64_t fewest_cells
):
    """Split the regular rows at the start of some whole lines, for a table of two or more columns.

    Returns (columns, lines, size). Each column is a string with "\\0" between its cells. `lines` has the line on which
    each row starts, from 0, and then the number of all their lines. `size` is the number of their bytes.
    """
    cdef const uint8_t* text = uint8_data(source)
    cdef int64_t size = source.shape[0]
    while size > 0 and text[size - 1] != NEWLINE:
        size -= 1
    cdef Rules rules = Rules(delimiter, quoted, trusts_quotes, width, fewest_cells)

    # A cell takes a byte at least, and no more room than it had with the delimiter after it.
    cell_array = np.empty(size + 1, np.uint8)
    offset_array = np.empty(size + width + 1, np.int64)
    line_array = np.empty(size // width + 2, np.int64)
    cdef Cells cells = Cells(uint8_data(cell_array), 0)
    cdef int64_t* offsets = int64_data(offset_array)
    cdef int64_t* lines = int64_data(line_array)
    cdef int64_t position = 0
    cdef int64_t rows = 0
    cdef int64_t after, column

    offsets[0] = 0
    lines[0] = 0
    with nogil:
        while position < size:
            lines[rows + 1] = lines[rows]
            after = copy_row(text, position, size, &rules, &cells, offsets + rows * width + 1, lines + rows + 1)
            if after == IRREGULAR:
                break
            if lines[rows + 1] - lines[rows] > 1 and could_be_rows(text, position, after, &rules):
                break
            position = after
            rows += 1

    cdef uint8_t[::1] scratch = np.empty(size + 1, np.uint8)
    columns = []
    for column in range(width if rows else 0):
        columns.append(gather_column(cells.data, offsets + column, width, rows, &scratch[0]))
    return columns, line_array[:rows + 1], position
