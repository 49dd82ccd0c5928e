"""Files that are read once from start to end: made of chunks, or unpacked from several compressed streams."""

import io
from collections.abc import Buffer, Callable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any
lazy import bz2
lazy import lzma

from ri._support.files import open_compressed

XZ_SIGNATURE = b"\xfd7zXZ\0"
BZIP2_SIGNATURE = b"BZh"
PACKED_BYTES = 1 << 17  # that are read at a time
UNPACKED_BYTES = 1 << 20  # at most, that are made at a time


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        if not self._rest:
            self._rest = memoryview(next(self._chunks, b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._rest))
        target[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        return size


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, PACKED_BYTES), b"")


def file_of(chunks: Iterator[bytes]) -> IO[bytes]:
    """A file with the bytes of some chunks. It cannot seek."""
    return io.BufferedReader(_ChunkReader(chunks))


def _unpacked_streams(blocks: Iterator[bytes], new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """The content of streams that follow each other, perhaps with zeros between them."""
    decompressor = None
    for block in blocks:
        while True:
            if decompressor is None:
                block = block.lstrip(b"\0")
                if not block:
                    break
                decompressor = new_decompressor()
            yield decompressor.decompress(block, UNPACKED_BYTES)
            block = decompressor.unused_data
            if decompressor.eof:
                decompressor = None
            elif decompressor.needs_input:
                break
    if decompressor is not None:
        raise EOFError("it ends in the middle of a compressed stream")


def unpack_all(file: IO[bytes]) -> IO[bytes]:
    """The content of a file that may be compressed.

    `lzma.open` and `bz2.open` take padding, or damage in any stream but the first, for the end of the file.
    """
    rest = blocks_of(file)
    first = next(rest, b"")
    blocks = chain([first], rest)
    if first.startswith(XZ_SIGNATURE):
        return file_of(_unpacked_streams(blocks, partial(lzma.LZMADecompressor, lzma.FORMAT_XZ)))
    if first.startswith(BZIP2_SIGNATURE):
        return file_of(_unpacked_streams(blocks, bz2.BZ2Decompressor))
    return open_compressed(file_of(blocks))
