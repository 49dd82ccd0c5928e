"""Every result as a table of plain rows: for `pandas.DataFrame(result)`, and for CSV.

pandas has no hook for other libraries' objects. It takes a list of named tuples, which a `Table` is. The two bases
here give other results a form that it takes, without importing it.
"""

from collections import namedtuple
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import make_dataclass
from typing import Any

import numpy as np

from ri._support.table import Table


class ManyRows:
    """A base for a result that has a table. Iterating it gives the rows, which are named tuples."""

    def _table(self) -> Table[Any]:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return iter(self._table())


class OneRow(Mapping[str, Any]):
    """A base for a result that is one row. It maps its columns to their values.

    So pandas makes a list of them a table with a row for each. If it were a `ManyRows`, each would be one cell.
    """

    def _row(self) -> dict[str, Any]:
        raise NotImplementedError

    def __getitem__(self, column: str) -> Any:
        return self._row()[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self._row())

    def __len__(self) -> int:
        return len(self._row())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """What pandas asks a lone result for. Among the items of an array, only a dataclass gives it named columns."""
        row = self._row()
        row_class = make_dataclass("Row", row)
        return np.array([row_class(**row)], dtype)

    # Two results may have the same row and yet differ, and Mapping would make them unhashable.
    __eq__ = object.__eq__
    __hash__ = object.__hash__


def table_of_records(records: Sequence[Mapping[str, Any]]) -> Table[Any]:
    """A row for each of some mappings, of which there is at least one. All have the same keys, which are names."""
    row_class = namedtuple("Row", records[0])  # type: ignore[misc]  # mypy wants the fields written out
    return Table(row_class(**record) for record in records)


def _flattened(report: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """The entries of a nested dict get columns of their own, such as "method.dim"."""
    cells = {}
    for name, value in report.items():
        if isinstance(value, dict):
            cells.update(_flattened(value, prefix=f"{prefix}{name}."))
        else:
            cells[f"{prefix}{name}"] = value
    return cells


type Result = Table[Any] | ManyRows | Mapping[str, Any]


def table_of(result: Result) -> Table[Any]:
    """The table of any result. That of a mapping, such as a command's report, has one row."""
    if isinstance(result, Table):
        return result
    if isinstance(result, ManyRows):
        return result._table()
    cells = _flattened({column: result[column] for column in result})  # a field of an Evaluation hides items()
    return Table([tuple(cells.values())], columns=cells)
