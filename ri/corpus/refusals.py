"""The errors for files that are not read, each with the name of the format and the ways out."""

import glob
import json
import os
from typing import NamedTuple

from ri._support.files import suffixes
from ri.corpus.exclusion import or_leave_out


class OtherFormat(NamedTuple):
    description: str
    remedy: str
    extensions: str = ""  # with spaces between them


SAVE_AS_TEXT = "save it as .docx or plain text"
SAVE_AS_TABLE = "save it as .csv"
SAVE_AS_WORKBOOK = "save it as .xlsx"  # since CSV would keep only one sheet
TAKE_TEXT_OUT = "save its text as .txt"

OTHER_FORMATS = {
    "doc": OtherFormat("a Word document of another kind than .docx", SAVE_AS_TEXT, ".doc .docm .dot .dotx"),
    "office": OtherFormat("an old or locked Office file", "save it as .docx or .xlsx, with no password"),
    "rtf": OtherFormat("an RTF document", SAVE_AS_TEXT, ".rtf"),
    "odt": OtherFormat("an OpenDocument text", SAVE_AS_TEXT, ".odt .fodt"),
    "pages": OtherFormat("a Pages document", SAVE_AS_TEXT, ".pages"),
    "wordperfect": OtherFormat("a WordPerfect document", SAVE_AS_TEXT, ".wpd"),
    "latex": OtherFormat("LaTeX", "convert it to plain text that has none of its commands", ".tex"),
    "postscript": OtherFormat("PostScript", "convert it to PDF", ".eps"),
    "djvu": OtherFormat("a DjVu document", TAKE_TEXT_OUT, ".djvu"),
    "epub": OtherFormat("an EPUB e-book", "convert it to plain text", ".epub"),
    "kindle": OtherFormat("a Kindle e-book", "convert it to plain text", ".mobi .azw .azw3"),
    "slides": OtherFormat("a presentation", "save it as PDF", ".ppt .pptx .odp"),
    "xls": OtherFormat("an Excel workbook of another kind than .xlsx", SAVE_AS_WORKBOOK, ".xls .xlsb .xlsm"),
    "ods": OtherFormat("an OpenDocument spreadsheet", SAVE_AS_WORKBOOK, ".ods"),
    "r": OtherFormat("R data", SAVE_AS_TABLE, ".rds .rda .rdata"),
    "statistics": OtherFormat("SPSS, Stata or SAS data", SAVE_AS_TABLE, ".sav .dta .sas7bdat"),
    "arrow": OtherFormat("an Arrow table", "save it as .parquet", ".arrow .feather"),
    "python": OtherFormat("pickled or NumPy data", SAVE_AS_TABLE, ".pkl .pickle .npy .npz"),
    "database": OtherFormat("a database", "save its table as .csv", ".sqlite .sqlite3 .mdb .accdb"),
    "notebook": OtherFormat("a Jupyter notebook", "save the text of its Markdown cells as .md", ".ipynb"),
    "mail": OtherFormat("e-mail", "save the bodies, without their headers, as .txt", ".eml .mbox .msg .pst"),
    "warc": OtherFormat("a web archive", "save its pages as HTML", ".warc .mht .mhtml .webarchive"),
    "script": OtherFormat(
        "a script",
        "if it holds data, as Twitter's tweets.js does, save it from its first [ or { on as .json",
        ".js",
    ),
    "css": OtherFormat("a style sheet", "move it away from the texts", ".css"),
    "ass": OtherFormat("subtitles in neither SubRip nor WebVTT", "convert it to .srt", ".ass .ssa .sbv .sub"),
    "image": OtherFormat("an image", "put it through OCR", ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .heic .svg"),
    "sound": OtherFormat("sound or video", "transcribe it", ".mp3 .wav .flac .ogg .m4a .mp4 .mov .mkv .avi .webm"),
    "archive": OtherFormat("a 7z or RAR archive", "unpack it", ".7z .rar"),
    # These are read, but only from a file of their own that has the right extension.
    "zip": OtherFormat("a zip archive, as .docx and .xlsx are", "name it as a file with its own extension"),
    "tar": OtherFormat("a tar archive", "unpack it, or name it as a file with its extension"),
    "compressed": OtherFormat("compressed", "unpack it, or add .gz, .bz2, .xz or .zst to its name"),
}
OTHER_FORMAT_OF_EXTENSION = {
    extension: kind for kind, other in OTHER_FORMATS.items() for extension in other.extensions.split()
}
DESCRIPTIONS = {
    "csv": "a table with commas or semicolons between its cells",
    "spaced": "a table with spaces between its cells",
    "tsv": "a table with tabs between its cells",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "parquet": "a Parquet table",
    "html": "HTML",
    "xml": "XML",
    "docx": "a Word document",
    "pdf": "a PDF",
    "subtitles": "a file of subtitles",
}


def other_format_error(name: str, kind: str) -> ValueError:
    other = OTHER_FORMATS[kind]
    extension, compression = suffixes(name)
    pattern = None
    if OTHER_FORMAT_OF_EXTENSION.get(extension) == kind:
        pattern = f"*{extension}" + (glob.escape(os.path.splitext(name)[1]) if compression else "")
    return ValueError(
        f"{name} is {other.description}, and cannot be read as it is; {other.remedy}{or_leave_out(name, pattern)}"
    )


def _keys_on_first_line(head: bytes) -> list[str] | None:
    """Those of JSON Lines, or None for other JSON."""
    line, line_end, _ = head.decode("utf-8-sig", errors="replace").lstrip().partition("\n")
    try:
        value = json.loads(line)
    except ValueError, RecursionError:
        return [] if line.startswith("{") and not line_end else None  # it may be longer than `head`
    return list(value) if isinstance(value, dict) else None


def unnamed_table_error(name: str, kind: str, head: bytes, column: str | None) -> ValueError:
    """For a table without the extension of one. To read it unasked would turn one record into many."""
    keys = _keys_on_first_line(head) if kind == "json" else None
    if keys is not None:
        kind = "jsonl"
    options = {"format": "csv", "delimiter": "space"} if kind == "spaced" else {"format": kind}
    if column is None and keys and "text" in keys:
        options["column"] = "text"
    in_python = ", ".join(f"{option}={value!r}" for option, value in options.items())
    in_command = " ".join(f"--{option} {value}" for option, value in options.items())
    by_itself = "save it as CSV with commas" if kind == "spaced" else f"give it the extension .{kind}"
    could_be_text = kind in ("csv", "tsv", "spaced")
    as_it_stands = ". If all its columns are text, pass format='text' or --format text" if could_be_text else ""
    return ValueError(
        f"{name} is {DESCRIPTIONS[kind]}, not plain text; if all the files are, pass {in_python} or "
        f"{in_command}; otherwise {by_itself}{or_leave_out(name)}{as_it_stands}"
    )


def no_column_error(name: str, kind: str, column: str) -> ValueError:
    return ValueError(
        f"{name} is {DESCRIPTIONS.get(kind, 'plain text')}, which has no column {column!r}; read it without column= "
        f"or --column if no file is a table{or_leave_out(name)}. If every file is a table, whatever its name, "
        "say of which kind, as in format='csv' or --format csv"
    )
