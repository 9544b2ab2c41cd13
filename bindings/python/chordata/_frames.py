"""Frames and arrays into the library's tables. Nothing here changes the caller's data."""

from __future__ import annotations

import numbers
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._columns import (
    Column,
    as_learnt,
    blank,
    calendar_days,
    column_of,
    is_plain,
    labels_of,
    refuse_numerals,
)
from ._errors import DataError
from ._options import Setting
from ._schema import Schema, text_of
from ._session import Session

Rows: TypeAlias = pd.DataFrame | ArrayLike | Mapping[Any, Any]


def frame_of(data: Any) -> pd.DataFrame:
    """View the data as a frame. An array's columns are labelled 0, 1 and so on."""
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "to_pandas"):  # Polars, Arrow and xarray
        return pd.DataFrame(data.to_pandas())
    if hasattr(data, "toarray"):
        raise TypeError("chordata takes no sparse matrix; convert it with .toarray()")
    if isinstance(data, Mapping):
        try:
            return pd.DataFrame(dict(data))
        except ValueError as error:
            raise DataError(f"a dict of data needs columns of one length: {error}") from None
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
        if not is_plain(name):
            raise DataError(f"the label {name!r} has a character that is not text; rename it")
        labels[name] = label
    return Schema(labels)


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
        for name, (_, series) in zip(schema.labels, frame.items(), strict=True):
            if name in excluded or (chosen and name not in chosen | roles):
                column = blank(len(frame))
            else:
                column = column_of(series, name)
            if column.dtype is not None and column.dtype.kind == "M":
                if name in groupings:
                    column = labels_of(series, name, np.dtype(object))
                elif not is_all_typed and name not in typed | roles | chosen:
                    if "lags" in settings:  # the library looks at days, and not at times of day
                        _require_time_order(column, f"column {name!r}")
                    column = calendar_days(column)
            if not (is_all_typed or name in typed or name in groupings):
                refuse_numerals(column, name)
            schema.dtypes[name] = column.dtype
            yield name, column.values, *column[2:]

    return _core.table_new(session.handle, _source_of(data), len(frame), columns())


def _require_time_order(column: Column, place: str) -> None:
    """Refuse a step back. A missing time starts a new series, as an empty row does."""
    if (np.diff(column.values) < 0).any():
        raise DataError(f"lags= needs the rows in time order, and {place} falls; sort the rows")


def table_to_predict(
    session: Session,
    frame: pd.DataFrame,
    schema: Schema,
    learnt: Schema,
    needed: set[str],
    data: object,
) -> _core.Table:
    """Copy the columns into the library. Only those that are needed must be readable."""

    def columns() -> Iterator[Any]:
        for name, (_, series) in zip(schema.labels, frame.items(), strict=True):
            try:
                column = as_learnt(column_of(series, name), learnt.dtypes.get(name), name)
            except DataError:
                if name in needed:
                    raise
                column = blank(len(frame))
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
