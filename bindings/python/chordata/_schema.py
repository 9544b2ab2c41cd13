"""The library knows variables and levels by text. This leads from Python's values and back."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

EPOCH = pd.Timestamp(0)
DAY, SECOND = pd.Timedelta(days=1), pd.Timedelta(seconds=1)


def text_of(value: object) -> str:
    """Spell a column's label, a level or a number. Equal numbers are spelled alike."""
    if isinstance(value, str):
        return str.__str__(value)  # a member of a StrEnum is its value
    if isinstance(value, tuple):  # of a MultiIndex
        return "/".join(filter(None, map(text_of, value)))
    if isinstance(value, float | np.floating):
        number = float(value)
        return str(int(number)) if number.is_integer() and abs(number) < 1e16 else repr(number)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)


@dataclass(frozen=True)
class Schema:
    """The labels and dtypes of the caller's columns, by their names in the library."""

    labels: dict[str, Hashable] = field(default_factory=dict)
    dtypes: dict[str, Any] = field(default_factory=dict)

    def of_variables(self, names: Iterable[str]) -> Schema:
        """Forget the other columns' dtypes, whose categories may be private."""
        return Schema(self.labels, {key: self.dtypes[key] for key in names if key in self.dtypes})

    def label(self, name: str) -> Hashable:
        """Return the caller's label for a variable."""
        return self.labels.get(name, name)

    def index(self, names: Iterable[str]) -> pd.Index[Any]:
        """Return the caller's labels for some variables."""
        return pd.Index([self.label(name) for name in names])

    def restore(self, name: str, values: Sequence[Any] | pd.Series[Any]) -> pd.Series[Any]:
        """Turn a variable's numbers or levels back into values of the caller's kind."""
        return restore(pd.Series(values), self.dtypes.get(name))


def restore(values: pd.Series[Any], dtype: Any) -> pd.Series[Any]:
    """Give the library's numbers or texts a dtype, as far as that loses nothing."""
    if dtype is None:
        return values
    if isinstance(dtype, pd.CategoricalDtype) or types.is_bool_dtype(dtype):
        is_categorical = isinstance(dtype, pd.CategoricalDtype)
        levels = dtype.categories if is_categorical else [False, True]
        places = {text_of(level): place for place, level in enumerate(levels)}
        codes, found = pd.factorize(values)
        if not all(text_of(level) in places for level in found):
            return values
        recoded = np.array([*(places[text_of(level)] for level in found), -1])[codes]
        if is_categorical:
            return pd.Series(pd.Categorical.from_codes(recoded, dtype=dtype), index=values.index)
        truths = pd.Series(pd.arrays.BooleanArray(recoded == 1, recoded < 0), index=values.index)
        return truths if truths.hasnans else truths.astype(bool)
    if dtype.kind not in "iufmM":
        return values.astype(object) if isinstance(values.dtype, pd.CategoricalDtype) else values
    are_levels = not types.is_numeric_dtype(values.dtype)
    if are_levels and dtype.kind in "iu":
        with contextlib.suppress(ValueError):  # a long code would not survive a float
            cells = [None if pd.isna(level) else int(level) for level in values]
            return _integers(pd.Series(cells, values.index, dtype=object))
    try:
        numbers = values.astype(object).astype(float) if are_levels else values
    except ValueError:  # bins
        return values
    if dtype.kind == "m":
        return pd.to_timedelta(numbers, unit="s")
    if dtype.kind == "M":
        zone = getattr(dtype, "tz", None)
        return pd.to_datetime(numbers, unit="D", utc=True).dt.tz_convert(zone)
    return numbers


def _integers(cells: pd.Series[Any]) -> pd.Series[Any]:
    try:
        return cells.astype("Int64" if cells.hasnans else "int64")
    except (OverflowError, TypeError):
        return cells
