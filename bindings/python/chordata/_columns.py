"""One column of a frame, whatever its dtype, as the numbers or labels that the library takes."""

from __future__ import annotations

import datetime
import numbers
import re
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ._errors import DataError
from ._schema import DAY, EPOCH, SECOND, text_of

MAX_NUMERALS = 11  # more different numbers in strings are hardly the labels of categories
_NUMERAL = re.compile(r"\s*[-+]?(\d[\d.,]*|\.\d+)([eE][-+]?\d+)?\s*")


def is_plain(text: str) -> bool:
    """Whether C can hold it as UTF-8."""
    return "\0" not in text and (text.isascii() or text.encode(errors="replace").decode() == text)


class Column(NamedTuple):
    """Numbers, or else codes into ``levels``."""

    values: NDArray[Any]
    dtype: Any
    levels: tuple[str, ...] | None = None
    is_factor: bool = False
    is_ordered: bool = False


def column_of(series: pd.Series[Any], name: str) -> Column:
    """Read a column by its dtype, or for objects by the types of its values."""
    dtype: Any = series.dtype
    if hasattr(getattr(dtype, "pyarrow_dtype", None), "ordered"):  # Arrow's categorical
        arrow: Any = series.array
        return column_of(arrow.__arrow_array__().to_pandas(), name)
    if isinstance(dtype, pd.CategoricalDtype):
        levels = _levels(dtype.categories, name)
        return Column(_codes(series.cat.codes), dtype, levels, True, bool(dtype.ordered))
    if isinstance(dtype, pd.PeriodDtype):
        return column_of(series.dt.to_timestamp(), name)
    if dtype.kind in "iuf":
        return _numbers(series, name)
    if dtype.kind == "b":
        return labels_of(series, name, dtype)
    if isinstance(dtype, pd.StringDtype):
        return labels_of(series, name, np.dtype(object))
    if dtype.kind in "mM":
        return _times(series.astype(object), dtype.kind == "m")
    return _objects(series.astype(object), name)


def _codes(codes: ArrayLike) -> NDArray[Any]:
    return np.ascontiguousarray(codes, dtype=np.intc)


def _levels(values: Any, name: str) -> tuple[str, ...]:
    levels = tuple(map(text_of, values))
    if not is_plain("".join(levels)):
        raise DataError(f"column {name!r} has a character that is not text; remove it")
    return levels


def _numbers(series: pd.Series[Any], name: str) -> Column:
    if isinstance(series.dtype, np.dtype):
        values = np.ascontiguousarray(series.to_numpy(), dtype=float)
    else:
        values = np.ascontiguousarray(series.to_numpy(dtype=float, na_value=np.nan))
    if np.isinf(values).any():
        row = series.index[int(np.isinf(values).argmax())]
        raise DataError(f"column {name!r} is infinite at index {row}; use NaN for a missing value")
    if series.dtype.kind in "iu" and _merges_integers(values, series):
        return labels_of(series, name, series.dtype)
    return Column(values, series.dtype)


def _merges_integers(floats: NDArray[Any], series: pd.Series[Any]) -> bool:
    """Whether the series holds codes so long that floats cannot tell them apart."""
    return bool((np.abs(floats) >= 2**53).any()) and pd.Series(floats).nunique() < series.nunique()


def labels_of(series: pd.Series[Any], name: str, dtype: Any) -> Column:
    """Take each different value as a label."""
    codes, found = pd.factorize(series)
    levels = _levels(found, name)
    blanks = [code for code, level in enumerate(levels) if not level.strip()]
    if blanks:  # as in a file
        codes = np.where(np.isin(codes, blanks), -1, codes)
    return Column(_codes(codes), dtype, levels)


def _times(series: pd.Series[Any], are_durations: bool) -> Column:
    """Count durations in seconds, and dates in days since 1970."""
    if are_durations:
        durations = pd.to_timedelta(series)
        return Column((durations / SECOND).to_numpy(dtype=float), durations.dtype)
    zone = next((getattr(value, "tzinfo", None) for value in series.dropna()), None)
    dates = pd.to_datetime(series, utc=True)
    days = (dates.dt.tz_convert(None) - EPOCH) / DAY
    return Column(days.to_numpy(dtype=float), dates.dt.tz_convert(zone).dtype)


_KINDS: list[tuple[str, Any]] = [
    ("truth", bool | np.bool_),
    ("text", str | bytes),
    ("duration", datetime.timedelta | np.timedelta64),
    ("date", datetime.date | np.datetime64),
    ("number", numbers.Real | Decimal),
]


def _kind_of(cls: type) -> str | None:
    return next((kind for kind, classes in _KINDS if issubclass(cls, classes)), None)


def _objects(series: pd.Series[Any], name: str) -> Column:
    is_missing = series.isna()
    present = series[~is_missing].to_numpy()
    series = series.mask(is_missing, np.nan) if is_missing.any() else series
    kinds = {_kind_of(cls) for cls in set(map(type, present))}
    if kinds <= {"number"}:
        return _number_objects(series, name)
    if kinds == {"truth"}:
        return labels_of(series, name, pd.BooleanDtype())
    if kinds == {"text"}:
        return labels_of(series, name, np.dtype(object))
    if kinds in ({"duration"}, {"date"}):
        return _times(series, kinds == {"duration"})
    examples = {_kind_of(type(value)): value for value in present[::-1]}
    what = (
        f"holds {examples[None]!r:.60}, which is no number, string, truth value or time"
        if None in examples
        else "mixes values such as " + " and ".join(f"{each!r:.60}" for each in examples.values())
    )
    raise DataError(
        f"column {name!r} {what}; convert it with pandas.to_numeric or .astype('category'), "
        f"or leave it out"
    )


def _number_objects(series: pd.Series[Any], name: str) -> Column:
    try:
        floats = series.astype(float)
    except OverflowError:
        raise DataError(f"column {name!r} has a number too large for a float; rescale it") from None
    if _merges_integers(floats.to_numpy(), series):
        return labels_of(series, name, np.dtype(np.int64))
    return _numbers(floats, name)


def refuse_numerals(column: Column, name: str) -> None:
    """One stray word makes ``read_csv`` keep a column of numbers as strings."""
    if column.is_factor or not column.levels or getattr(column.dtype, "kind", "") != "O":
        return
    words = [level for level in column.levels if level.strip() and not _NUMERAL.fullmatch(level)]
    strays = [word for word in words if not word[0].isdigit()]  # "3+" belongs on a scale
    if 2 * len(words) < len(column.levels) and (strays or len(column.levels) > MAX_NUMERALS):
        stray = f", and {(strays or words)[0]!r}" if words else ""
        raise DataError(
            f"column {name!r} holds numbers as strings{stray}; convert it with pandas.to_numeric, "
            f"or give type={{{name!r}: 'discrete'}} if they are labels, or exclude={name!r}"
        )


def blank(rows: int) -> Column:
    """Stand in for a column that is not read, so that options can still name it."""
    return Column(np.full(rows, np.nan), None)


def calendar_days(dates: Column) -> Column:
    """Spell dates as a file does, in UTC, so that the library knows them for dates."""
    codes, days = pd.factorize(np.floor(dates.values))
    return Column(_codes(codes), None, tuple(days.astype("datetime64[D]").astype(str).tolist()))


def as_learnt(column: Column, learnt: Any, name: str) -> Column:
    """Read a column of new rows as the kind of values that the model was learned from.

    pandas and NumPy turn truth values into 0 and 1 unasked, as when a value is missing.
    """
    is_missing = np.isnan(column.values) if column.levels is None else column.values < 0
    if is_missing.all():  # whatever dtype pandas guessed for it
        return blank(len(is_missing))
    if learnt is None or column.is_factor or learnt.kind == column.dtype.kind:
        return column
    if learnt.kind in "iuf" and column.dtype.kind == "b":
        ones = np.array([level == "True" for level in column.levels or ()])
        return Column(np.where(is_missing, np.nan, ones[column.values]), column.dtype)
    is_numbers = column.levels is None and column.dtype.kind in "iuf"
    if learnt.kind == "b" and is_numbers and np.isin(column.values[~is_missing], (0, 1)).all():
        codes = _codes(np.where(is_missing, -1, column.values))
        return Column(codes, pd.BooleanDtype(), ("False", "True"))
    if column.dtype.kind in "mM" or (learnt.kind in "mM" and not is_numbers):
        raise DataError(
            f"column {name!r} holds {column.dtype}, and the model was learned from {learnt}; "
            f"convert it"
        )
    return column
