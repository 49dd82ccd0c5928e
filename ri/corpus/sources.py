"""From paths, folders, patterns and archives to the files in them."""

import errno
import glob
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from operator import attrgetter
from typing import IO, NamedTuple
lazy import zipfile

from ri._support.files import decompression_errors, open_compressed, suffixes
from ri._support.machine import thread_count
from ri._support.streams import unpack_all
lazy from ri.corpus import parallel_xz
lazy from ri.corpus.tar_files import files_in_tar

STANDARD_INPUT = "-"
LARGE_FILE = 1 << 22  # compressed bytes that are worth starting a process for

# Hidden files, what systems and editors leave behind, and ri's own models.
CLUTTER_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"}
CLUTTER_PREFIXES = (".", "~$")
CLUTTER_SUFFIXES = (".ri", "~")

MAX_PATTERN_LENGTH = 4096  # what is longer is most likely a text that was passed as a path
MAX_SHOWN_LENGTH = 200  # of such a path in a message


class Source(NamedTuple):
    """One file, or one member of an archive."""

    name: str
    open_member: Callable[[], IO[bytes]] | None = None
    content: bytes | None = None  # of a pipe that had to be read beforehand
    first_rules: bool = False  # as for a model of rules 1: xz and bzip2 end at padding, or at a damaged later stream

    @contextmanager
    def open(self, threads: int | None = None) -> Iterator[IO[bytes]]:
        """The content, unpacked if it is compressed."""
        unpack = open_compressed if self.first_rules else unpack_all
        with decompression_errors(self.name), ExitStack() as stack:
            if self.name == STANDARD_INPUT:
                yield unpack(self._open_raw())
                return
            if self._suits_parallel_xz(threads):
                yield stack.enter_context(parallel_xz.unpacked(self.name, thread_count(threads)))
                return
            file = stack.enter_context(self._open_raw())
            if suffixes(self.name).compression:
                unpacked = stack.enter_context(unpack(file))
                file = io.BufferedReader(unpacked)  # type: ignore[type-var]
            yield file

    def _open_raw(self) -> IO[bytes]:
        if self.content is not None:
            return io.BytesIO(self.content)
        if self.name == STANDARD_INPUT:
            return sys.stdin.buffer
        if self.open_member is None:
            return open(self.name, "rb")
        try:
            return self.open_member()
        except RuntimeError as error:  # a password, or a compression that Python lacks
            raise ValueError(f"cannot read {self.name}: {error}; unpack it first") from None

    def _suits_parallel_xz(self, threads: int | None) -> bool:
        """Whether this is an xz file so large that a separate program with several threads pays."""
        if self.open_member is not None or suffixes(self.name).compression != "xz":
            return False
        is_large = os.path.getsize(self.name) > LARGE_FILE
        return is_large and thread_count(threads) > 1 and parallel_xz.can_unpack(self.name)


def display_name(path: str) -> str:
    """A path as messages show it."""
    return "standard input" if path == STANDARD_INPUT else path


def is_pipe(path: str) -> bool:
    """Whether a file can be read only once, and only by this process."""
    return path == STANDARD_INPUT or not os.path.isfile(path)


def read_pipe(path: str) -> bytes:
    """All the bytes of a pipe, as they come."""
    if path == STANDARD_INPUT:
        return sys.stdin.buffer.read()
    with open(path, "rb") as file:
        return file.read()


def is_archive(path: str) -> bool:
    return _is_zip(path) or suffixes(path).extension == ".tar"


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def _is_clutter(name: str) -> bool:
    return name.startswith(CLUTTER_PREFIXES) or name.endswith(CLUTTER_SUFFIXES) or name in CLUTTER_NAMES


def _add_if_new(real_path: str, seen: set[str]) -> bool:
    """Add a path to `seen`, and say whether it was new there."""
    is_new = real_path not in seen
    seen.add(real_path)
    return is_new


def _walk(folder: str, seen: set[str]) -> Iterator[str]:
    """The files in a folder and below it, in order of name, without clutter and without those in `seen`."""
    real_folder = os.path.realpath(folder)
    if not _add_if_new(real_folder, seen):
        return
    with os.scandir(folder) as scan:
        entries = [entry for entry in scan if not _is_clutter(entry.name)]
    entries.sort(key=attrgetter("name"))
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry.path, seen)
            continue
        # `realpath` asks the system about every part of a path, so it is kept for links.
        real_path = os.path.realpath(entry.path) if entry.is_symlink() else f"{real_folder}{os.sep}{entry.name}"
        if _add_if_new(real_path, seen):
            yield entry.path


def _matches_of(path: str) -> list[str]:
    """The path itself if it exists, or else the files and folders that it matches as a pattern."""
    if os.path.exists(path):
        return [path]
    matches = glob.glob(path[:MAX_PATTERN_LENGTH], recursive=True)
    if not matches:
        hint = "to pass text itself, put it in a list" if " " in path else "check the path"
        raise FileNotFoundError(errno.ENOENT, f"no file or folder matches {path[:MAX_SHOWN_LENGTH]!r}; {hint}")
    return sorted(matches)


def _is_folder_without_files(path: str) -> bool:
    return os.path.isdir(path) and not any(_walk(path, seen=set()))


def files_at(path: str, seen: set[str] | None = None) -> list[str]:
    """The files that a path names, in a fixed order, and each once. `seen` has the real paths met so far."""
    if seen is None:
        seen = set()
    path = os.path.expanduser(path)
    if path == STANDARD_INPUT:
        return [path] if _add_if_new(path, seen) else []

    matches = _matches_of(path)
    files: list[str] = []
    for match in matches:
        if os.path.isdir(match):
            files.extend(_walk(match, seen))
        elif _add_if_new(os.path.realpath(match), seen):
            files.append(match)
    # To find only files that were met before is no mistake.
    if not files and all(map(_is_folder_without_files, matches)):
        raise ValueError(f"{path} holds no files; name a folder with text in it")
    return files


def _is_wanted_member(name: str) -> bool:
    is_folder = name.endswith("/")
    parts = [part for part in name.split("/") if part != "."]
    return not is_folder and not any(map(_is_clutter, parts))


class _MemberNames:
    """Names the members of an archive, in which two may be called the same: "a.txt", and then "a (2).txt"."""

    def __init__(self, archive: str) -> None:
        self._archive = archive
        self._numbers: dict[str, Iterator[int]] = {}  # for each name that is taken, those that its repeats get

    def new(self, member: str) -> str:
        folder, slash, file = member.rpartition("/")
        stem, dot, extensions = file.partition(".")
        name = member
        while name in self._numbers:
            name = f"{folder}{slash}{stem} ({next(self._numbers[member])}){dot}{extensions}"
        self._numbers[name] = count(2)
        return f"{self._archive}/{name}"


def members_of(path: str, first_rules: bool = False) -> Iterator[Source]:
    """The files in a zip archive, in order of name. They can be opened until the iteration ends."""
    with decompression_errors(path):
        archive = zipfile.ZipFile(path)
    names = _MemberNames(path)
    with archive:
        for member in sorted(archive.infolist(), key=attrgetter("filename")):
            if _is_wanted_member(member.filename):
                # By its name, as rules 1 opened a member, one gets the last that has it.
                open_member = partial(archive.open, member.filename if first_rules else member)
                yield Source(names.new(member.filename), open_member, first_rules=first_rules)


def _members_of_tar(archive: Source, threads: int | None) -> Iterator[Source]:
    """The files in a tar archive, as they are stored. Each can be opened until the next is taken."""
    names = _MemberNames(archive.name)
    with archive.open(threads) as file:
        for member, open_member in files_in_tar(file):
            if _is_wanted_member(member):
                yield Source(names.new(member), open_member)


def sources_in(file: Source, threads: int | None = None) -> Iterable[Source]:
    """The members of an archive, or else the file itself."""
    if _is_zip(file.name):
        return members_of(file.name, file.first_rules)
    if is_archive(file.name):
        return _members_of_tar(file._replace(first_rules=False), threads)  # rules 1 read no tar
    return [file]
