"""Reading a file of stop words, which is either a table with a column of them or a plain list."""

import json
import os
import re
import warnings
from contextlib import suppress
from pathlib import Path

from ri._support.cells import NUMBER, SPACES, SPREADSHEET_HINT, WORD_HEADING, counts_up, split_cells, text_lines
from ri._support.files import PathLike

TABLE_SUFFIXES = (".csv", ".tsv")
DELIMITERS = ("\t", ";", ",", SPACES)
MOST_TITLE_ROWS = 6
DEFAULT_HEADING = re.compile(r"x|V1|0|value|column_0")  # what R, pandas and Polars call a column that has no name

LONGEST_LIKELY_PHRASE = 5  # words

COMMENT_LINE = re.compile(r'\s*(//|\||"?#+(\s|$))')
HASHTAGS = re.compile(r"(#\w+[\s,;]*)+")
STARTS_AS_CODE = re.compile(r"""([\w.]+\s*(=|<-)\s*)?\w*[\[({]+\s*["']|\[1\] """)  # a list in Python, JSON or R
STARTS_AS_JSON_OBJECT = re.compile(r'\[?\s*\{\s*"[^"]*"\s*:')
LIST_ITEM = re.compile(
    r"""
      "(?P<double_quoted>(?:[^"\\]|\\.|"")+)"
    | (?:'(?P<single_quoted>(?:[^\s,;]|\ (?!'))+?)'|[“‘](?P<curly_quoted>[^“‘,;]+?)[”’])(?=[\s,;\])}]|$)
    | (?P<comment>\#.* | //.* | (?<=\s)\|.* | \|\s.*)  # a bar is how the Snowball lists mark one
    | (?P<opening>[\w=]*[\[({]+(?=["']))
    | (?P<bare>(?:[^\s,;|\#]|\#(?!\s+\S))+)
    """,
    re.VERBOSE,
)


def read_stop_list(path: PathLike) -> list[str]:
    """The words in a file, without its comments, quotation marks, header and other columns."""
    path = Path(os.path.expanduser(path))
    lines = [line for line in text_lines(path.read_bytes(), str(path)) if _has_content(line)]
    words = _words_of_table(lines, path)
    if words is None:
        words = _words_of_list(lines, path)
    if not words:
        warnings.warn(f"{path} holds no stop words", stacklevel=2)
    return words


def _has_content(line: str) -> bool:
    return bool(line.strip(" \t,;")) and not COMMENT_LINE.match(line) and not SPREADSHEET_HINT.fullmatch(line)


# Tables


def _words_of_table(lines: list[str], path: Path) -> list[str] | None:
    """The column of words, or None if the lines are no table."""
    is_named_as_table = path.suffix.lower() in TABLE_SUFFIXES
    delimiter = _delimiter_of(lines)
    rows = [split_cells(line, delimiter) for line in lines]
    rows = [cells for cells in rows if cells]
    if len(rows) < 2:
        return None

    for index, header in enumerate(rows[:-1][: MOST_TITLE_ROWS + 1]):
        body = rows[index + 1 :]
        column = _named_column(header, body, is_named_as_table, is_quoted=lines[index].startswith('"'))
        if column is not None:
            return [cells[column] for cells in body if column < len(cells) and cells[column]]
        if not is_named_as_table or not _is_title(header, body):
            break
    return _column_beside_numbers(rows, path, is_named_as_table)


def _has_number(cells: list[str]) -> bool:
    return any(map(NUMBER.fullmatch, cells))


def _is_title(cells: list[str], body: list[list[str]]) -> bool:
    """Whether a row is a phrase on its own, or lacks the numbers that the table has."""
    if len(cells) == 1 and " " in cells[0]:
        return True
    return not _has_number(cells) and sum(map(_has_number, body)) > len(body) / 2


def _delimiter_of(lines: list[str]) -> str:
    """The first delimiter that most lines have. A file with one column may have any."""
    for delimiter in DELIMITERS:
        if sum(delimiter in line for line in lines) >= len(lines) / 2:
            return delimiter
    return DELIMITERS[0]


def _named_column(header: list[str], body: list[list[str]], is_named_as_table: bool, is_quoted: bool) -> int | None:
    """The column that a header gives to the words. "word" and "x" can be stop words too, so it must be a table."""
    widths = {len(cells) for cells in body}
    has_row_names = widths == {len(header) + 1} and all(cells[0].isdecimal() for cells in body)
    if has_row_names:  # R leaves them without a heading
        header = ["", *header]
    has_index = header[0] == ""
    is_regular = len(header) > 1 and len(body) > 1 and widths == {len(header)}

    if (is_named_as_table or is_regular or is_quoted) and not _has_number(header):
        for column, heading in enumerate(header):
            if WORD_HEADING.fullmatch(heading):
                return column
    if len(header) == 2 and has_index and all(cells[0].isdecimal() for cells in body):
        return 1
    if widths == {1} and len(header) == 1 and DEFAULT_HEADING.fullmatch(header[0]):
        return 0 if is_named_as_table or is_quoted else None
    return None


def _column_beside_numbers(rows: list[list[str]], path: Path, is_named_as_table: bool) -> list[str] | None:
    """The words of a table whose other columns are ranks or frequencies. Its header may be in any language."""
    first_row, *body = rows
    if len(first_row) < 2 or any(len(cells) != len(first_row) for cells in body):
        return None
    columns = list(zip(*body, strict=True))
    text_columns = [index for index, cells in enumerate(columns) if not all(map(NUMBER.fullmatch, cells))]

    if len(text_columns) == 1:
        (column,) = text_columns
        has_header = counts_up(first_row) or sum(not NUMBER.fullmatch(cell) for cell in first_row) > 1
        return [cells[column] for cells in (body if has_header else rows) if cells[column]]
    has_labels = any(len(set(columns[index])) <= len(body) / 2 for index in text_columns)  # words would not repeat
    if is_named_as_table and (has_labels or 0 < len(text_columns) < len(columns)):
        raise ValueError(f"{path} has several columns; in a header, name the one with the stop words 'word'")
    return None


# Lists


def _words_of_list(lines: list[str], path: Path) -> list[str]:
    """Words and phrases. In a list that is code, only what is quoted is a word."""
    start = " ".join(lines[:3]).lstrip()
    if STARTS_AS_JSON_OBJECT.match(start):
        raise ValueError(f"{path} holds a JSON object; keep only the one list of words that you want")
    is_code = STARTS_AS_CODE.match(start) is not None

    if start.startswith("[") and lines[-1].rstrip().endswith("]"):
        lines = [line.strip("[] ") for line in lines]

    words = []
    runs: list[list[str]] = []  # of bare words with only spaces between them
    has_commas = False
    for line in lines:
        run_end = 0
        for item in LIST_ITEM.finditer(line):
            kind = item.lastgroup
            assert kind is not None
            if kind.endswith("quoted"):
                words.append(_unescaped(item[kind]))
            elif kind == "bare" and not is_code:
                gap = line[run_end : item.start()].strip(" \N{NO-BREAK SPACE}") if run_end else None
                if gap != "":
                    runs.append([])
                    has_commas = has_commas or gap in (",", ";")
                runs[-1].append(item[kind])
                run_end = item.end()
            elif kind == "comment" and HASHTAGS.fullmatch(item[kind]):
                words += re.findall(r"#\w+", item[kind])
    if _are_phrases(runs, len(words), has_commas, path):
        return words + [" ".join(run) for run in runs]
    return words + [word for run in runs for word in run]


def _are_phrases(runs: list[list[str]], other_count: int, has_commas: bool, path: Path) -> bool:
    """Whether spaces lie inside the entries of a list, as they do if something else divides most of it."""
    long_runs = [run for run in runs if len(run) > 1]
    single_count = other_count + len(runs) - len(long_runs)
    if not long_runs or single_count > len(long_runs):
        return True
    if max(map(len, long_runs)) > LONGEST_LIKELY_PHRASE:
        return False
    if has_commas or single_count == len(long_runs):
        return True
    warnings.warn(
        f"{path} has {' '.join(long_runs[0])!r}, which is read as several words; "
        "if it is one phrase, put it in double quotation marks",
        stacklevel=4,
    )
    return False


def _unescaped(word: str) -> str:
    """A word as it stood between quotation marks, in CSV, JSON, Python or R."""
    word = word.replace('""', '"').replace("\\'", "'")
    with suppress(json.JSONDecodeError):
        return json.loads(f'"{word}"')
    return word
