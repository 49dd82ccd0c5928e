"""From paths, folders, patterns and archives to the files in them."""

import errno
import glob
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from operator import attrgetter
from typing import IO, NamedTuple

from ri._support.files import decompression_errors, open_compressed, suffixes
from ri._support.machine import thread_count

STANDARD_INPUT = "-"
LARGE_FILE = 1 << 22  # worth starting a process for
CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"}


class Source(NamedTuple):
    """One file, or one member of a zip archive."""

    name: str
    archive: object = None
    member: str = ""

    @contextmanager
    def open(self, threads: int | None = None) -> Iterator[IO[bytes]]:
        with decompression_errors(self.name), ExitStack() as stack:
            if self.name == STANDARD_INPUT:
                yield open_compressed(sys.stdin.buffer)
                return
            if self.archive is None:
                file: IO[bytes] = stack.enter_context(open(self.name, "rb"))
            else:
                try:
                    file = stack.enter_context(self.archive.open(self.member))  # type: ignore[attr-defined]
                except RuntimeError as error:  # a password, or a compression that Python lacks
                    raise ValueError(f"cannot read {self.name}: {error}; unpack it first") from None
            if suffixes(self.name)[1]:
                large = self.archive is None and os.path.getsize(self.name) > LARGE_FILE
                parallel = large and self.name.lower().endswith(".xz") and thread_count(threads) > 1
                threads = thread_count(threads) if parallel else 0
                file = io.BufferedReader(stack.enter_context(open_compressed(file, threads=threads)))  # type: ignore[type-var]
            yield file


def _is_clutter(name: str) -> bool:
    """Hidden files, what systems and editors leave behind, and ri's own models."""
    return name.startswith((".", "~$")) or name.endswith((".ri", "~")) or name in CLUTTER


def _is_new(real_path: str, seen: set[str]) -> bool:
    is_new = real_path not in seen
    seen.add(real_path)
    return is_new


def _walk(folder: str, seen: set[str]) -> Iterator[str]:
    if not _is_new(real := os.path.realpath(folder), seen):
        return
    with os.scandir(folder) as scan:
        entries = sorted([entry for entry in scan if not _is_clutter(entry.name)], key=attrgetter("name"))
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry.path, seen)
        elif _is_new(os.path.realpath(entry.path) if entry.is_symlink() else f"{real}{os.sep}{entry.name}", seen):
            yield entry.path


def files_at(path: str, seen: set[str] | None = None) -> list[str]:
    """The files that a path names, in a fixed order, and each once. `seen` has the real paths met so far."""
    path, seen = os.path.expanduser(path), set() if seen is None else seen
    if path == STANDARD_INPUT:
        return [path] if _is_new(path, seen) else []
    matches = [path] if os.path.exists(path) else sorted(glob.glob(path[:4096], recursive=True))
    if not matches:
        hint = "to pass text itself, put it in a list" if " " in path else "check the path"
        raise FileNotFoundError(errno.ENOENT, f"no file or folder matches {path[:200]!r}; {hint}")
    found: list[str] = []
    for match in matches:
        if os.path.isdir(match):
            found += _walk(match, seen)
        elif _is_new(os.path.realpath(match), seen):
            found.append(match)
    if not found and all(os.path.isdir(match) and not any(_walk(match, set())) for match in matches):
        raise ValueError(f"{path} holds no files; name a folder with text in it")
    return found


def members_of(path: str) -> Iterator[Source]:
    import zipfile

    with decompression_errors(path):
        archive = zipfile.ZipFile(path)
    with archive:
        for name in sorted(archive.namelist()):
            if not name.endswith("/") and not any(_is_clutter(p) for p in name.split("/") if p != "."):
                yield Source(f"{path}/{name}", archive, name)
