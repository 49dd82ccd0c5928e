"""Telling what a file holds from its start, so that an output replaces only one of its own kind."""

import os
import re
import zipfile
from collections.abc import Callable

from ri._support.atomic_files import check_writable
from ri._support.files import PathLike, decompression_errors, open_compressed
from ri.io.archive import HEADER

SAMPLE_BYTES = 1 << 20
ZIP_NAME_AT = 30  # where a zip file has the name of its first member
NUMBERS = re.compile(rb"[-+.\de\t\n]+")
PICTURES = (b"\x89PNG", b"%PDF")
REPORT_TITLE = b"<title>The geometry of "


def _head(path: PathLike) -> bytes:
    with open(path, "rb") as file:
        return file.read(1024)


def labels_path(path: PathLike) -> str:
    """Where the words of the projector's vectors go."""
    return f"{os.path.splitext(path)[0]}.metadata.tsv"


def holds_model(path: PathLike) -> bool:
    """Whether a file starts as a model does. It may be damaged further on."""
    head = _head(path)
    return head.startswith(b"PK") and head.startswith(HEADER.encode(), ZIP_NAME_AT)


def holds_projector(path: PathLike) -> bool:
    """Whether a file has only numbers between tabs, and one column of words beside it."""
    if not has_content(path) or not has_content(labels_path(path)):
        return False
    return bool(NUMBERS.fullmatch(_head(path))) and b"\t" not in _head(labels_path(path))


def holds_vectors(path: PathLike) -> bool:
    """Whether a file is one that `export` could have written."""
    from ri.io.vector_files import looks_like_vectors

    try:
        with decompression_errors(os.fspath(path)):
            if _head(path).startswith(b"PK\x03\x04"):
                with zipfile.ZipFile(path) as archive:
                    return set(archive.namelist()) == {"words.npy", "vectors.npy"}
            with open(path, "rb") as file, open_compressed(file) as content:
                sample = content.read(SAMPLE_BYTES)
    except ValueError:
        return False
    if len(sample) == SAMPLE_BYTES:
        sample = sample[: sample.rfind(b"\n") + 1] or sample
    return looks_like_vectors(sample) or holds_projector(path)


def holds_picture(path: PathLike) -> bool:
    head = _head(path)
    return head.startswith(PICTURES) or (head.startswith(b"<?xml") and b"<svg" in head)


def holds_report(path: PathLike) -> bool:
    return REPORT_TITLE in _head(path)


KINDS: dict[str, Callable[[PathLike], bool]] = {
    "a model": holds_model,
    "word vectors": holds_vectors,
    "a picture": holds_picture,
    "a report": holds_report,
}


def has_content(path: PathLike) -> bool:
    """Whether replacing a path would lose anything."""
    return os.path.isfile(path) and os.path.getsize(path) > 0


def would_be_lost(path: PathLike, kind: str) -> FileExistsError:
    return FileExistsError(
        f"{path} holds something other than {kind}, which would be lost; "
        "choose another name, or replace it with --force (overwrite=True)"
    )


def check_replaceable(path: PathLike, kind: str, overwrite: bool) -> None:
    """Refuse a path that cannot be written, or that holds anything but this kind of output."""
    check_writable(path)
    if not overwrite and has_content(path) and not KINDS[kind](path):
        raise would_be_lost(path, kind)
