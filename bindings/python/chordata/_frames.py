"""Frames and arrays into the library's tables. Nothing here changes the caller's data."""

from __future__ import annotations

import datetime
import numbers
import re
from collections.abc import Hashable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import DataError
from ._options import Setting
from ._schema import DAY, EPOCH, SECOND, Schema, text_of
from ._session import Session

Rows: TypeAlias = pd.DataFrame | ArrayLike | Mapping[Any, Any]

MAX_NUMERALS = 11  # more different numbers in strings are hardly the labels of categories
_NUMERAL = re.compile(r"\s*[-+]?(\d[\d.,]*|\.\d+)([eE][-+]?\d+)?\s*")


def frame_of(data: Any) -> pd.DataFrame:
    """View the data as a frame. An array's columns are labelled 0, 1 and so on."""
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "to_pandas"):  # Polars, Arrow and xarray
        return pd.DataFrame(data.to_pandas())
    if hasattr(data, "toarray"):
        raise TypeError("chordata takes no sparse matrix; convert it with .toarray()")
    if isinstance(data, Mapping):
        return pd.DataFrame(dict(data))
    if isinstance(data, list | tuple):  # NumPy would turn the numbers beside words into words
        if all(np.ndim(row) == 1 or isinstance(row, Mapping) for row in data):
            if len({len(row) for row in data if not isinstance(row, Mapping)}) > 1:
                raise DataError("the rows differ in length; use None for a missing value")
            return pd.DataFrame(list(data))
    elif not hasattr(data, "__array__"):
        raise TypeError(f"the data must be a DataFrame or an array, not a {type(data).__name__}")
    array = np.asanyarray(data)
    if array.dtype.names and array.ndim == 1:
        return pd.DataFrame({name: _unmasked(array[name]) for name in array.dtype.names})
    if array.ndim != 2:
        raise DataError(
            f"the data need a row for each observation and a column for each variable, "
            f"and have the shape {array.shape}"
        )
    return pd.DataFrame(_unmasked(array), copy=False)


def _unmasked(array: NDArray[Any]) -> NDArray[Any]:
    plain = np.asarray(array, dtype=array.dtype.newbyteorder("="))
    if not np.ma.is_masked(array):
        return plain
    plain = plain.astype(float if array.dtype.kind in "iuf" else object)
    plain[np.ma.getmaskarray(array)] = np.nan
    return plain


def schema_of(frame: pd.DataFrame) -> Schema:
    """Name the columns. The dtypes are filled in as the columns are read."""
    labels: dict[str, Hashable] = {}
    for label in frame.columns:
        name = text_of(label)
        if name in labels:
            raise DataError(f"two columns are called {name!r}; rename or drop one")
        if not _is_plain(name):
            raise DataError(f"the label {name!r} has a character that is not text; rename it")
        labels[name] = label
    return Schema(labels)


def _is_plain(text: str) -> bool:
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
        return _labels(series, name, dtype)
    if isinstance(dtype, pd.StringDtype):
        return _labels(series, name, np.dtype(object))
    if dtype.kind in "mM":
        return _times(series.astype(object), dtype.kind == "m")
    return _objects(series.astype(object), name)


def _codes(codes: ArrayLike) -> NDArray[Any]:
    return np.ascontiguousarray(codes, dtype=np.intc)


def _levels(values: Any, name: str) -> tuple[str, ...]:
    levels = tuple(map(text_of, values))
    if not _is_plain("".join(levels)):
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
    is_inexact = series.dtype.kind in "iu" and (np.abs(values) >= 2**53).any()
    if is_inexact and pd.Series(values).nunique() < series.nunique():
        return _labels(series, name, series.dtype)  # identifiers, which floats would merge
    return Column(values, series.dtype)


def _labels(series: pd.Series[Any], name: str, dtype: Any) -> Column:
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
        return _numbers(series.astype(float), name)
    if kinds == {"truth"}:
        return _labels(series, name, pd.BooleanDtype())
    if kinds == {"text"}:
        return _labels(series, name, np.dtype(object))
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


def _refuse_numerals(column: Column, name: str) -> None:
    """One stray word makes ``read_csv`` keep a column of numbers as strings."""
    if column.is_factor or not column.levels or column.dtype.kind != "O":
        return
    words = [level for level in column.levels if level.strip() and not _NUMERAL.fullmatch(level)]
    strays = [word for word in words if not word[0].isdigit()]  # "3+" belongs on a scale
    if 2 * len(words) < len(column.levels) and (strays or len(column.levels) > MAX_NUMERALS):
        stray = f", and {(strays or words)[0]!r}" if words else ""
        raise DataError(
            f"column {name!r} holds numbers as strings{stray}; convert it with pandas.to_numeric, "
            f"or give type={{{name!r}: 'discrete'}} if they are labels, or exclude={name!r}"
        )


def _blank(rows: int) -> Column:
    """Stand in for a column that is not read, so that options can still name it."""
    return Column(np.full(rows, np.nan), None)


def _named(settings: Mapping[str, Setting], schema: Schema, *options: str) -> set[str]:
    """Find the columns in some options. A text is one name, or as in the command ``A,B=value``."""
    names = set()
    for text in (text for key in options for text in settings.get(key, Setting()).texts):
        head = text if text in schema.labels else text.rpartition("=")[0] or text
        names |= {head} if head in schema.labels else {part.strip() for part in head.split(",")}
    return names


def _source_of(data: object) -> str:
    return "the array" if isinstance(data, np.ndarray) else "the frame"


def table_to_learn_from(
    session: Session,
    frame: pd.DataFrame,
    schema: Schema,
    settings: Mapping[str, Setting],
    data: object,
) -> _core.Table:
    """Copy the columns into the library. As in the command, dates are left out unless named."""
    excluded, chosen = _named(settings, schema, "exclude"), _named(settings, schema, "columns")
    typed, groupings = _named(settings, schema, "type"), _named(settings, schema, "by", "paired")
    roles = groupings | _named(settings, schema, "covariates", "response", "weights", "counts")
    is_all_typed = any("=" not in text for text in settings.get("type", Setting()).texts)
    if "lags" in settings and isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
        _require_time_order(column_of(frame.index.to_series(), "index"), "the index")

    def columns() -> Iterator[Any]:
        dates: list[str] = []
        for name, (_, series) in zip(schema.labels, frame.items(), strict=True):
            if name in excluded or (chosen and name not in chosen | roles):
                column = _blank(len(frame))
            else:
                column = column_of(series, name)
            if column.dtype is not None and column.dtype.kind == "M":
                if name in groupings:
                    column = _labels(series, name, np.dtype(object))
                elif name not in typed | roles | chosen:
                    if "lags" in settings and not dates:
                        _require_time_order(column, f"column {name!r}")
                    dates.append(repr(name))
                    continue
            if not (is_all_typed or name in typed or name in groupings):
                _refuse_numerals(column, name)
            schema.dtypes[name] = column.dtype
            yield name, column.values, *column[2:]
        if dates:
            session.notes.append(
                (False, f"Left out as dates: {', '.join(dates)}. To use one, name it in type=.")
            )

    return _core.table_new(session.handle, _source_of(data), len(frame), columns())


def _require_time_order(column: Column, place: str) -> None:
    if (np.diff(column.values[~np.isnan(column.values)]) < 0).any():
        raise DataError(f"lags= needs the rows in time order, and {place} falls; sort the rows")


def table_to_predict(
    session: Session, frame: pd.DataFrame, schema: Schema, needed: set[str], data: object
) -> _core.Table:
    """Copy the columns into the library. Only those that are needed must be readable."""

    def columns() -> Iterator[Any]:
        for name, (_, series) in zip(schema.labels, frame.items(), strict=True):
            try:
                column = column_of(series, name)
            except DataError:
                if name in needed:
                    raise
                column = _blank(len(frame))
            schema.dtypes[name] = column.dtype
            yield name, column.values, *column[2:]

    return _core.table_new(session.handle, _source_of(data), len(frame), columns())


def covariance_data(session: Session, frame: pd.DataFrame, schema: Schema, n: float) -> _core.Data:
    """Make data from a covariance or correlation matrix of ``n`` observations."""
    if isinstance(n, bool) or not isinstance(n, numbers.Real):
        raise TypeError(f"n= takes the number of observations, not {n!r}")
    if frame.shape[0] != frame.shape[1]:
        raise DataError(
            f"n= is for a covariance or correlation matrix, and the data have the shape "
            f"{frame.shape}; leave it out for rows of observations"
        )
    if set(frame.index) == set(frame.columns):
        frame = frame.loc[frame.columns]
    elif not frame.index.equals(pd.RangeIndex(len(frame))):
        raise DataError("with n=, the rows of the matrix must have the labels of its columns")
    matrix = np.empty(frame.shape)
    for j, (name, (_, series)) in enumerate(zip(schema.labels, frame.items(), strict=True)):
        column = column_of(series, name)
        if column.levels is not None:
            raise DataError(f"with n=, the matrix must hold numbers, and column {name!r} does not")
        matrix[j] = column.values
    return _core.data_from_covariance(session.handle, tuple(schema.labels), matrix, float(n))
