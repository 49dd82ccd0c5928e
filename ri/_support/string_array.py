"""Many strings in two arrays, since millions of Python strings are slow and large."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ri._native.text import strings


def offsets_of(sizes: np.ndarray) -> np.ndarray:
    """Where items of these sizes start when laid end to end, and where the last one stops."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


@dataclass(frozen=True, eq=False)
class StringArray:
    """Item i is the bytes `data[offsets[i]:offsets[i + 1]]`."""

    data: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_strings(cls, items: Iterable[str | bytes]) -> StringArray:
        encoded = [item.encode() if isinstance(item, str) else item for item in items]
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets_of(sizes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def tolist(self) -> list[str]:
        return strings.decode(self.data, self.offsets)

    def take(self, ids: np.ndarray) -> StringArray:
        return StringArray(*strings.take(self.data, self.offsets, np.ascontiguousarray(ids, np.int64)))

    def order(self) -> np.ndarray:
        """The ids in order of code point."""
        return strings.order(self.data, self.offsets)

    def hashes(self) -> np.ndarray:
        return strings.hashes(self.data, self.offsets)

    def ids_in(self, table: strings.StringTable, adding: bool = True) -> np.ndarray:
        """Each item's id in a table. One that it lacks gets a new id, or else -1."""
        return table.ids_of(self.data, self.offsets[:-1], self.offsets[1:], adding)

    def concatenate(self, other: StringArray) -> StringArray:
        offsets = np.concatenate([self.offsets, self.offsets[-1] + other.offsets[1:]])
        return StringArray(np.concatenate([self.data, other.data]), offsets)

    def prefixed(self, prefix: bytes) -> StringArray:
        places = np.repeat(self.offsets[:-1], len(prefix))
        data = np.insert(self.data, places, np.tile(np.frombuffer(prefix, np.uint8), len(self)))
        return StringArray(data, self.offsets + len(prefix) * np.arange(len(self) + 1))
