"""Telling what a file holds from its start, so that an output replaces only one of its own kind."""

import codecs
import os
import re
import zipfile
from collections.abc import Callable

from ri._support.atomic_files import check_writable
from ri._support.files import PathLike, decompression_errors, open_compressed
from ri.io.archive import HEADER
lazy from ri.io.word2vec_files import looks_like_vectors

HEAD_BYTES = 1024  # enough to tell most kinds of file
SAMPLE_BYTES = 1 << 20  # of a vector file, whose lines can be long

ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_FIRST_NAME_OFFSET = 30  # where a zip file has the name of its first member
NPZ_MEMBERS = {"words.npy", "vectors.npy"}
LABELS_SUFFIX = ".metadata.tsv"
TAB_SEPARATED_NUMBERS = re.compile(rb"[-+.\deE\t\r\n]+")
PICTURE_SIGNATURES = (b"\x89PNG", b"%PDF")
REPORT_TITLE = b"<title>The geometry of "


def _read_head(path: PathLike) -> bytes:
    with open(path, "rb") as file:
        return file.read(HEAD_BYTES)


def _has_content(path: PathLike) -> bool:
    """Whether replacing a path would lose anything."""
    return os.path.isfile(path) and os.path.getsize(path) > 0


def labels_path(path: PathLike) -> str:
    """Where the words go that belong to the TensorFlow projector's vectors at `path`."""
    stem, _ = os.path.splitext(path)
    return stem + LABELS_SUFFIX


def holds_model(path: PathLike) -> bool:
    """Whether a file starts as a model does. It may be damaged further on."""
    head = _read_head(path)
    return head.startswith(b"PK") and head.startswith(HEADER.encode(), ZIP_FIRST_NAME_OFFSET)


def is_projector_pair(path: PathLike) -> bool:
    """Whether a file has only numbers between tabs, and a labels file lies beside it."""
    if not _has_content(path) or not _has_content(labels_path(path)):
        return False
    return TAB_SEPARATED_NUMBERS.fullmatch(_read_head(path).removeprefix(codecs.BOM_UTF8)) is not None


def _holds_projector_vectors(path: PathLike) -> bool:
    """Whether it is such a pair as `export` writes, whose labels have one column."""
    return is_projector_pair(path) and b"\t" not in _read_head(labels_path(path))


def _read_sample(path: PathLike) -> bytes:
    """The start of a file's content, decompressed, and without a last line that the sample would cut short."""
    with open(path, "rb") as file, open_compressed(file) as content:
        sample = content.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES and b"\n" in sample:
        return sample[: sample.rfind(b"\n") + 1]
    return sample


def holds_vectors(path: PathLike) -> bool:
    """Whether a file is one that `export` could have written."""
    try:
        with decompression_errors(os.fspath(path)):
            if _read_head(path).startswith(ZIP_SIGNATURE):
                with zipfile.ZipFile(path) as archive:
                    return set(archive.namelist()) == NPZ_MEMBERS
            sample = _read_sample(path)
    except ValueError:  # a damaged file could have been anything
        return False
    return looks_like_vectors(sample) or _holds_projector_vectors(path)


def holds_picture(path: PathLike) -> bool:
    """Whether a file is a PNG, a PDF or an SVG."""
    head = _read_head(path)
    is_svg = head.startswith(b"<?xml") and b"<svg" in head
    return is_svg or head.startswith(PICTURE_SIGNATURES)


def holds_report(path: PathLike) -> bool:
    """Whether a file is an HTML report on the geometry of a space."""
    return REPORT_TITLE in _read_head(path)


# Each kind of output, as messages name it, and the test for it.
KINDS: dict[str, Callable[[PathLike], bool]] = {
    "a model": holds_model,
    "word vectors": holds_vectors,
    "a picture": holds_picture,
    "a report": holds_report,
}


def _would_be_lost_error(path: PathLike, kind: str) -> FileExistsError:
    return FileExistsError(
        f"{path} holds something other than {kind}, which would be lost; "
        "choose another name, or replace it with --force (overwrite=True)"
    )


def check_replaceable(path: PathLike, kind: str, overwrite: bool) -> None:
    """Refuse a path that cannot be written or, without `overwrite`, that holds anything but this one of the KINDS."""
    check_writable(path)
    if overwrite or not _has_content(path):
        return
    holds_kind = KINDS[kind]
    if not holds_kind(path):
        raise _would_be_lost_error(path, kind)


def check_labels_replaceable(vectors_path: PathLike, overwrite: bool) -> None:
    """Without `overwrite`, refuse to replace a labels file unless it belongs to an earlier export of these vectors."""
    labels = labels_path(vectors_path)
    if overwrite or not _has_content(labels):
        return
    if not _holds_projector_vectors(vectors_path):
        raise _would_be_lost_error(labels, f"the words of {vectors_path}")
