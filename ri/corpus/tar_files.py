"""The files in a tar archive, in one pass: to go back in a compressed one is to unpack it again."""

import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, Self

from ri._support.streams import blocks_of, file_of


class _CheckedHeader(tarfile.TarInfo):
    """`tarfile` passes over a damaged header in silence, and so over its file."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except (tarfile.InvalidHeaderError, tarfile.TruncatedHeaderError) as error:  # type: ignore[attr-defined]
            raise tarfile.ReadError(str(error)) from None


def _open_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    content = archive.extractfile(member)
    assert content is not None  # it is a regular file
    return file_of(blocks_of(content))  # since `content` fails even when asked whether it can seek


def files_in_tar(file: IO[bytes]) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    """The name of each regular file, and a function that opens it until the next one is taken."""
    # With `ignore_zeros` it reads on to the very end, through joined archives and up to the checksum of gzip.
    options: dict[str, Any] = {"tarinfo": _CheckedHeader, "ignore_zeros": True, "stream": True, "encoding": "utf-8"}
    with tarfile.open(fileobj=file, mode="r|", **options) as archive:
        end_of_members = 0
        while member := archive.next():
            end_of_members = archive.offset
            if member.isfile():
                yield member.name.removeprefix("./").lstrip("/"), partial(_open_member, archive, member)
        if archive.offset == end_of_members:
            raise EOFError("the mark at the end of the archive is missing")
