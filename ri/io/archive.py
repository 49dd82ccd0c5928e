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
from contextlib import closing, contextmanager
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from zlib_ng.zlib_ng import crc32

from ri._support.background_writer import BackgroundWriter
from ri._support.memory import release_pages

HEADER = "model.json"
ALIGNMENT = 64  # bytes. NumPy pads the header of a .npy file to a multiple of this, so the data is aligned too.
CHUNK_BYTES = 1 << 22  # of an array, which are written at a time
NPY_HEADER_BYTES = 1024  # more than the header of any array in a model

# A member of a zip is a local header, its name, some extra fields, and its content (PKWARE's APPNOTE, 4.3.7).
LOCAL_HEADER = struct.Struct("<26xHH")  # which ends with the lengths of the name and of the extra fields
EXTRA_FIELD_HEADER = struct.Struct("<HH")  # its id, and the length of what follows
ZIP64_FIELD_BYTES = EXTRA_FIELD_HEADER.size + 16  # with two sizes of 8 bytes
PADDING_FIELD = 0xD935  # the id that Android's zipalign uses for the same purpose

ADVICE: dict[int | None, str] = {
    errno.EMFILE: "each open model holds a file, so open fewer at once, or raise `ulimit -n`",
    errno.ENOMEM: "a model is mapped whole, so raise the limit on address space (`ulimit -v`)",
}


def write_archive(file: IO[bytes], header: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Write a header and some named arrays to an open file or pipe.

    zipfile's checksum takes half as long as the writing, so each chunk is written while the next is summed.
    """
    with closing(BackgroundWriter(file)) as writer, zipfile.ZipFile(writer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            info = _aligned_member(f"{name}.npy", position=writer.tell())
            with archive.open(info, "w", force_zip64=True) as member:
                _write_npy(member, array)


def _aligned_member(name: str, position: int) -> zipfile.ZipInfo:
    """A member to be written at `position`, with an extra field of such a length that its content is aligned."""
    unpadded_start = position + LOCAL_HEADER.size + len(name) + EXTRA_FIELD_HEADER.size + ZIP64_FIELD_BYTES
    padding = -unpadded_start % ALIGNMENT
    info = zipfile.ZipInfo(name)
    info.extra = EXTRA_FIELD_HEADER.pack(PADDING_FIELD, padding) + bytes(padding)
    return info


def _write_npy(file: IO[bytes], array: np.ndarray) -> None:
    """As `numpy.save`, but without a copy, and without keeping the pages of a spilled array in memory."""
    npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(array))
    data = array.reshape(-1).view(np.uint8)
    for start in range(0, len(data), CHUNK_BYTES):
        file.write(data[start : start + CHUNK_BYTES].data)
        release_pages(array)


class Damaged(Exception):
    """Says what is wrong with a file; `Archive.checking` adds its name."""


def require(condition: Any, problem: str) -> None:
    """Report a problem with a file unless the condition holds."""
    if not condition:
        raise Damaged(problem)


class Archive:
    """An archive to read from. Its arrays are read-only views, and each is checked as it is handed out.

    The file at `path` is mapped into memory. If its `content` is given instead, `path` only names it in messages.
    """

    def __init__(self, path: str, content: bytes | None = None) -> None:
        self.path = path
        with open(path, "rb") if content is None else io.BytesIO(content) as file, self.checking():
            if content is None:
                self._data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            else:
                self._data = memoryview(content)
            with zipfile.ZipFile(file) as archive:
                self._members = {info.filename: info for info in archive.infolist()}
        self.size = len(self._data)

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
        """A member's bytes where they lie. zipfile could only copy them."""
        require(name in self._members, f"{name} is missing")
        info = self._members[name]
        require(info.compress_type == zipfile.ZIP_STORED, f"{name} has been compressed")
        name_bytes, extra_bytes = LOCAL_HEADER.unpack_from(self._data, info.header_offset)
        start = info.header_offset + LOCAL_HEADER.size + name_bytes + extra_bytes
        content = self._data[start : start + info.file_size]
        require(crc32(content) == info.CRC, f"{name} fails its checksum")
        return content

    def header(self) -> dict[str, Any]:
        """The JSON member."""
        return dict(json.loads(bytes(self._content(HEADER))))

    def array(self, name: str, dtype: Any, *shape: int | None) -> np.ndarray:
        """A member of the given type and shape, in which None stands for any size."""
        content = self._content(f"{name}.npy")
        npy_header = io.BytesIO(content[:NPY_HEADER_BYTES])
        npy.read_magic(npy_header)
        stored_shape, is_fortran, stored_dtype = npy.read_array_header_1_0(npy_header)
        is_as_required = stored_dtype == dtype and _fits(stored_shape, shape) and not is_fortran
        require(is_as_required, f"{name} has the wrong type or shape")

        array = np.frombuffer(content[npy_header.tell() :], dtype)
        require(array.size == math.prod(stored_shape), f"{name} has the wrong size")
        if not array.flags.aligned:  # another program has packed the zip again
            array = array.copy()
        return array.reshape(stored_shape)

    def offsets(self, name: str, count: int | None, end: int) -> np.ndarray:
        """Offsets of `count` items that rise from 0 to `end`."""
        offsets = self.array(name, np.int64, None if count is None else count + 1)
        rising = offsets[0] == 0 and offsets[-1] == end and np.all(offsets[1:] >= offsets[:-1])
        require(rising, f"{name} is out of order")
        return offsets


def _fits(shape: tuple[int, ...], required: tuple[int | None, ...]) -> bool:
    if len(shape) != len(required):
        return False
    return all(wanted in (size, None) for size, wanted in zip(shape, required, strict=True))
