"""Reading the two files of TensorFlow's projector: vectors between tabs, and a label for each on a line of another."""

from pathlib import Path

import numpy as np

from ri._support.cells import WORD_HEADING, text_lines
from ri.io.file_types import labels_path
from ri.io.vector_rows import Block, Rows, join_blocks, lines_of, read_head


def read_projector_pair(path: str) -> Rows:
    """The vectors at `path`, with the words of the labels file beside it."""
    words = _read_labels(labels_path(path))
    with open(path, "rb") as file:
        lines = (line for line in lines_of(read_head(file), file) if line.strip())
        try:
            vectors = np.loadtxt(lines, np.float32, comments=None, ndmin=2, encoding="ascii")
        except ValueError as error:
            reason, _, _ = str(error).partition(";")  # NumPy goes on to advise on its own options
            raise ValueError(f"{path} is cut short or damaged ({reason}); export it again") from None
    if len(words) != len(vectors):
        raise ValueError(
            f"{path} has {len(vectors):,} vectors, but {labels_path(path)} has {len(words):,} words; "
            "the two do not belong together, so export them again"
        )
    line_numbers = np.arange(1, len(words) + 1)
    return join_blocks([Block([word.encode() for word in words], vectors, line_numbers)], path, unit="line")


def _read_labels(path: str) -> list[str]:
    """As the projector has it, blank lines are skipped, and there is a header only above several columns."""
    rows = [line.split("\t") for line in text_lines(Path(path).read_bytes(), path) if line.strip()]
    if not rows or len(rows[0]) == 1:
        return [cells[0] for cells in rows]
    header, *rows = rows
    column = next((index for index, heading in enumerate(header) if WORD_HEADING.fullmatch(heading)), 0)
    return [cells[column] if column < len(cells) else "" for cells in rows]
