"""Many strings in two arrays, since millions of Python strings are slow and large."""

import math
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
    """An array of byte strings, in Apache Arrow's layout: item i is `data[offsets[i]:offsets[i + 1]]`."""

    data: np.ndarray  # uint8
    offsets: np.ndarray  # int64

    @classmethod
    def from_strings(cls, items: Iterable[str | bytes]) -> StringArray:
        encoded = [item.encode() if isinstance(item, str) else item for item in items]
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        data = np.frombuffer(b"".join(encoded), np.uint8)
        return cls(data, offsets_of(sizes))

    @classmethod
    def from_rows(cls, array: np.ndarray) -> StringArray:
        """The bytes of each item or row of an array, so that a `StringTable` can look up numbers."""
        array = np.ascontiguousarray(array)
        row_bytes = array.itemsize * math.prod(array.shape[1:])
        return cls(array.reshape(-1).view(np.uint8), np.arange(0, row_bytes * len(array) + 1, row_bytes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def tolist(self) -> list[str]:
        return strings.decode(self.data, self.offsets)

    def take(self, ids: np.ndarray) -> StringArray:
        """The items at some places, as `numpy.take` would give them."""
        data, offsets = strings.take(self.data, self.offsets, np.ascontiguousarray(ids, np.int64))
        return StringArray(data, offsets)

    def order(self) -> np.ndarray:
        """The places of the items in order of code point, as `numpy.argsort` would give them."""
        return strings.order(self.data, self.offsets)

    def hashes(self) -> np.ndarray:
        """A 64-bit hash of each item, which is the same on every machine."""
        return strings.hashes(self.data, self.offsets)

    def ids_in(self, table: strings.StringTable, adding: bool = True) -> np.ndarray:
        """Each item's id in a table. One that the table lacks gets a new id if `adding`, or else -1."""
        starts = self.offsets[:-1]
        stops = self.offsets[1:]
        return table.ids_of(self.data, starts, stops, adding)

    def as_table(self) -> strings.StringTable:
        """A table in which each item, if they are distinct, has its place as its id."""
        table = strings.StringTable()
        self.ids_in(table)
        return table

    def concatenate(self, other: StringArray) -> StringArray:
        """These items, and then the other's."""
        data = np.concatenate([self.data, other.data])
        offsets = np.concatenate([self.offsets, self.offsets[-1] + other.offsets[1:]])
        return StringArray(data, offsets)

    def prefixed(self, prefix: bytes) -> StringArray:
        """Each item with the same bytes put before it."""
        places = np.repeat(self.offsets[:-1], len(prefix))
        prefixes = np.tile(np.frombuffer(prefix, np.uint8), len(self))
        data = np.insert(self.data, places, prefixes)
        offsets = self.offsets + len(prefix) * np.arange(len(self) + 1)
        return StringArray(data, offsets)
