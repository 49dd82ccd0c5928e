"""ri.export: writing vectors for other programs, a slab at a time."""

import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import nullcontext
from typing import IO

import numpy as np
from numpy.lib import format as npy

from ri._native.formats.decimals import format_rows
from ri._support.atomic_files import atomic_write
from ri._support.checks import check_choice, check_int
from ri._support.files import PathLike, open_compressed, suffixes
from ri._support.memory import size_text
from ri._support.resources import Resources
from ri.io.file_types import check_replaceable, has_content, holds_projector, labels_path, would_be_lost
from ri.space.space import Space

FORMATS = ("word2vec", "word2vec-binary", "glove", "fasttext", "npz", "projector")
EXTENSIONS = {".bin": "word2vec-binary", ".npz": "npz", ".tsv": "projector"}
BLANK = r"\A[\s\ufeff]+\Z"  # the projector skips such a label, and so shifts all the later ones
FORBIDDEN = {"npz": "\0", "projector": f"[\t\n\r]|{BLANK}"}
SEPARATORS = "[ \t\n\r\v\f]"
SLAB_NUMBERS = 1 << 19


def format_for(path: str, format: str | None) -> str:
    """The format as named, or else by the path's extension."""
    return check_choice("format", format or EXTENSIONS.get(suffixes(path)[0], "word2vec"), FORMATS)


def _spelled(words: list[str], format: str, spaces: str | None) -> list[str]:
    forbidden = re.compile(FORBIDDEN.get(format, SEPARATORS))
    if spaces is not None:
        words = [re.sub(SEPARATORS, lambda _: spaces, word) for word in words]
        if format == "projector":
            words = [spaces * len(word) if re.match(BLANK, word) else word for word in words]
        if len(set(words)) < len(words):
            raise ValueError(f"with {spaces!r} for their spaces, two words would be the same; choose another mark")
    for word in words:
        if not word or forbidden.search(word):
            raise ValueError(f"{format} cannot hold the word {word!r:.60}; use npz, or spaces='_' (--spaces _)")
    return words


def _write_lines(
    file: IO[bytes], words: list[str], slabs: Iterator[np.ndarray], format: str, resources: Resources
) -> None:
    labels = (b"" if format == "projector" else f"{word} ".encode() for word in words)
    for slab in slabs:
        if format == "word2vec-binary":
            rows = [row.tobytes() for row in slab.astype("<f4", copy=False)]
        else:
            rows = format_rows(slab, ord("\t" if format == "projector" else " "), resources.threads_for(10 * slab.size))
        file.write(b"".join([b"%b%b\n" % (next(labels), row) for row in rows]))


def _write_npz(file: IO[bytes], words: list[str], slabs: Iterator[np.ndarray], dim: int) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        with archive.open("words.npy", "w", force_zip64=True) as member:
            npy.write_array(member, np.array(words))
        with archive.open("vectors.npy", "w", force_zip64=True) as member:
            npy.write_array_header_1_0(member, {"descr": "<f4", "fortran_order": False, "shape": (len(words), dim)})
            member.writelines(slab.tobytes() for slab in slabs)


def export(
    space: Space,
    path: PathLike,
    format: str | None = None,
    *,
    dim: int | None = None,
    limit: int | None = None,
    spaces: str | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> None:
    """Write a space's vectors. A name that ends in .gz, .bz2, .xz or .zst is compressed.

    Parameters
    ----------
    format
        "word2vec", "word2vec-binary", "glove", "fasttext", "npz", or "projector", which also writes
        NAME.metadata.tsv. By default .bin, .npz and .tsv choose theirs, and any other name word2vec.
    dim
        Reduce the space to this many dimensions first; see `Space.reduced`.
    limit
        Write only this many of the most frequent words.
    spaces
        What to write in place of white space inside a word.
    overwrite
        Replace a file that holds something other than word vectors.
    """
    path, resources = os.fspath(path), Resources.resolve(threads, progress)
    format, compression = format_for(path, format), suffixes(path)[1]
    if compression and format in ("npz", "projector"):
        raise ValueError(f"{format} files are not read compressed; take .{compression} off the name")
    words = _spelled(space.words[: None if limit is None else check_int("limit", limit, 1)], format, spaces)
    check_replaceable(path, "word vectors", overwrite)
    if format == "projector" and not overwrite and has_content(labels_path(path)) and not holds_projector(path):
        raise would_be_lost(labels_path(path), f"the words of {path}")
    permissions = space.origin.permissions
    size = (
        len(words)
        * min(check_int("dim", dim or space.dim, 1), space.dim)
        * (4 if format in ("npz", FORMATS[1]) else 11)
    )
    free = shutil.disk_usage(os.path.dirname(os.path.abspath(path))).free
    if size / (3 if compression else 1) > free and (os.path.isfile(path) or not os.path.exists(path)):
        raise ValueError(
            f"these vectors would take about {size_text(size)}, and the disk has {size_text(free)} free; "
            "reduce them with dim=300 (--dim 300), or write fewer with limit"
        )
    if dim is not None:
        space = space.reduced(dim, threads=threads, progress=progress)
    ranges = resources.batches("writing", np.arange(len(words) + 1) * space.dim, SLAB_NUMBERS)
    slabs = (
        space._storage.vectors(np.arange(*span), Resources(resources.threads, resources.memory, False))
        for span in ranges
    )
    with (
        atomic_write(path, permissions) as raw,
        open_compressed(raw, compression, "wb") if compression else nullcontext(raw) as file,
    ):
        if format == "npz":
            _write_npz(file, words, slabs, space.dim)
            return
        if format not in ("glove", "projector"):
            file.write(b"%d %d\n" % (len(words), space.dim))
        _write_lines(file, words, slabs, format, resources)
        if format == "projector":
            with atomic_write(labels_path(path), permissions) as labels:
                labels.write("".join(f"{word}\n" for word in words).encode())
