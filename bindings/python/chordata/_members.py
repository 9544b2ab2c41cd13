"""A result's members, from the library's typed arrays into Python's values and frames."""

from __future__ import annotations

import enum
import itertools
import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._schema import Schema

# Their strings are names of variables, which go back to being the caller's labels.
NAMING = frozenset(
    "variables variable from to name row column cliques separators ranked covariates predictors "
    "response term grouped_by target by paired".split()
)


class Kind(enum.IntEnum):
    """The library's chd_member_kind."""

    SCALAR, LIST, RECORD, TABLE, MATRIX = range(5)


class Type(enum.IntEnum):
    """The library's chd_array_type."""

    NUMBER, INTEGER, TRUTH, STRING, INDEX = range(5)


class Array(NamedTuple):
    """A column of a member."""

    name: str
    type: int
    values: Any
    labels: list[str]
    starts: bytes | None
    width: int

    def codes(self) -> NDArray[np.intc]:
        """Return the places of its values in ``labels``."""
        return np.frombuffer(self.values, dtype=np.intc)

    def numbers(self) -> NDArray[np.float64]:
        """Return its numbers, which the caller may change."""
        return np.frombuffer(self.values, dtype=float).copy()

    def to_list(self, schema: Schema | None = None) -> list[Any]:
        """Return its cells as plain values. With a schema, its strings name variables."""
        values: list[Any]
        if self.type == Type.INDEX:
            labels = [*(map(schema.label, self.labels) if schema else self.labels), None]
            values = [labels[code] for code in self.codes().tolist()]
        elif self.type == Type.STRING:
            values = list(map(schema.label, self.values) if schema else self.values)
        else:
            values = self.numbers().tolist()
            if self.type != Type.NUMBER:
                convert = int if self.type == Type.INTEGER else bool
                values = [convert(value) if math.isfinite(value) else None for value in values]
        if self.starts is None:
            return values
        starts = np.frombuffer(self.starts, dtype=np.uintp).tolist()
        cells = [values[start:end] for start, end in itertools.pairwise(starts)]
        if not self.width:
            return cells
        return [
            [cell[i : i + self.width] for i in range(0, len(cell), self.width)] for cell in cells
        ]

    def to_series(self, schema: Schema | None = None) -> pd.Series[Any]:
        """Return its cells in the plainest dtype that holds them."""
        if self.starts is not None or self.type in (Type.STRING, Type.INDEX):
            cells = self.to_list(schema)
            return pd.Series(cells, dtype=None if cells else object)
        numbers = pd.Series(self.numbers())
        if self.type == Type.NUMBER:
            return numbers
        if self.type == Type.INTEGER:
            return numbers.astype("Int64" if numbers.hasnans else "int64")
        return numbers.astype("boolean" if numbers.hasnans else "bool")


class Member(NamedTuple):
    """A copy of a member in plain bytes and strings, which any version of pandas can unpickle."""

    kind: int
    rows: int
    is_symmetric: bool
    columns: list[Array]

    @classmethod
    def of(cls, copy: tuple[int, int, bool, list[Any]]) -> Member:
        """Name the parts of what the extension gives."""
        return cls(*copy[:3], [Array(*column) for column in copy[3]])

    def column(self, name: str) -> Array:
        """Find a column."""
        return {column.name: column for column in self.columns}[name]

    def to_python(self, name: str, schema: Schema) -> Any:
        """Return a value, a list, a dict or a frame, by the member's kind."""

        def naming(key: str) -> Schema | None:
            return schema if key in NAMING else None

        if self.kind in (Kind.SCALAR, Kind.LIST):
            values = self.columns[0].to_list(naming(name))
            return values if self.kind == Kind.LIST else values[0]
        if self.kind == Kind.RECORD:
            if self.columns and not self.rows:
                return None
            return {each.name: each.to_list(naming(each.name))[0] for each in self.columns}
        if self.kind == Kind.TABLE:
            return pd.DataFrame(
                {each.name: each.to_series(naming(each.name)) for each in self.columns}
            )
        rows, columns, entries = self.columns
        matrix = np.zeros((len(rows.labels), len(columns.labels)))
        matrix[rows.codes(), columns.codes()] = entries.numbers()
        if self.is_symmetric:
            matrix[columns.codes(), rows.codes()] = entries.numbers()
        return pd.DataFrame(matrix, schema.index(rows.labels), schema.index(columns.labels))
