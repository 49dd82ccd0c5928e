"""An uncompressed zip of aligned .npy members and one JSON member, which can be memory-mapped."""

import encodings.cp437  # noqa: F401  # zipfile would import it late, when descriptors may have run out
import errno
import io
import json
import math
import mmap
import struct
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from zlib_ng.zlib_ng import crc32

from ri._support.memory import release_pages

ALIGNMENT = 64
HEADER = "model.json"
PADDING_FIELD = 0xD935  # the extra field that Android's zipalign uses for the same purpose
SLAB_BYTES = 1 << 24
ADVICE: dict[int | None, str] = {
    errno.EMFILE: "each open model holds a file, so open fewer at once, or raise `ulimit -n`",
    errno.ENOMEM: "a model is mapped whole, so raise the limit on address space (`ulimit -v`)",
}


def _slabs(array: np.ndarray) -> Iterator[memoryview]:
    """The bytes of an array's .npy file."""
    npy.write_array_header_1_0(start := io.BytesIO(), npy.header_data_from_array_1_0(array))
    yield start.getbuffer()
    data = array.reshape(-1).view(np.uint8)
    for at in range(0, len(data), SLAB_BYTES):
        yield data[at : at + SLAB_BYTES].data
        release_pages(array)


def write_archive(file: IO[bytes], header: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """The arrays are written past zipfile, whose checksum takes longer than the writing."""
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header, indent=1))
        assert archive.fp is not None
        for name, array in arrays.items():
            info = zipfile.ZipInfo(f"{name}.npy")
            info.header_offset, info.CRC = archive.start_dir, 0
            for slab in _slabs(array):
                info.CRC, info.file_size = crc32(slab, info.CRC), info.file_size + len(slab)
            info.compress_size = info.file_size
            padding = -(info.header_offset + len(info.FileHeader(zip64=True)) + 4) % ALIGNMENT
            info.extra = struct.pack("<HH", PADDING_FIELD, padding) + bytes(padding)
            for piece in chain([memoryview(info.FileHeader(zip64=True))], _slabs(array)):
                archive.start_dir += archive.fp.write(piece)
            archive.filelist.append(info)


class Damaged(Exception):
    """Says what is wrong with a file; `Archive.checking` adds its name."""


def require(condition: Any, problem: str) -> None:
    if not condition:
        raise Damaged(problem)


class Archive:
    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as file, self.checking():
            self._data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            self.size = len(self._data)
            with zipfile.ZipFile(file) as archive:
                self._members = {info.filename: info for info in archive.infolist()}

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Whatever goes wrong in making sense of the content is the file's fault, unless the system says otherwise."""
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # which a wild offset gives
                advice = ADVICE.get(error.errno, "try again")
                raise OSError(error.errno, f"cannot open {self.path}: {error.strerror}; {advice}") from None
            problem = str(error) if isinstance(error, Damaged) else f"{type(error).__name__}: {error!s:.100}"
            raise ValueError(f"{self.path} is cut short or damaged ({problem}); copy or build it again") from None

    def __contains__(self, name: str) -> bool:
        return name in self._members or f"{name}.npy" in self._members

    def _content(self, name: str) -> memoryview:
        require(name in self._members, f"{name} is missing")
        info = self._members[name]
        require(info.compress_type == zipfile.ZIP_STORED, f"{name} has been compressed")
        start = info.header_offset + 30 + sum(struct.unpack_from("<HH", self._data, info.header_offset + 26))
        content = self._data[start : start + info.file_size]
        require(crc32(content) == info.CRC, f"{name} fails its checksum")
        return content

    def header(self) -> dict[str, Any]:
        return dict(json.loads(bytes(self._content(HEADER))))

    def array(self, name: str, dtype: Any, *shape: int | None) -> np.ndarray:
        """A member of the given type and shape, in which None stands for any size."""
        content = self._content(f"{name}.npy")
        start = io.BytesIO(content[:1024])
        npy.read_magic(start)
        found, fortran, kind = npy.read_array_header_1_0(start)
        fits = len(found) == len(shape) and all(b in (a, None) for a, b in zip(found, shape, strict=True))
        require(fits and not fortran and kind == dtype, f"{name} has the wrong type or shape")
        array = np.frombuffer(content[start.tell() :], dtype)
        require(array.size == math.prod(found), f"{name} has the wrong size")
        return (array if array.flags.aligned else array.copy()).reshape(found)

    def offsets(self, name: str, count: int | None, end: int) -> np.ndarray:
        """Offsets of `count` items that rise from 0 to `end`."""
        offsets = self.array(name, np.int64, None if count is None else count + 1)
        rising = offsets[0] == 0 and offsets[-1] == end and np.all(offsets[1:] >= offsets[:-1])
        require(rising, f"{name} is out of order")
        return offsets
