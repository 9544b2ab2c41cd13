"""Imputed values into a column of the caller's, whatever its dtype."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ._schema import restore, text_of


def fill(column: pd.Series[Any], values: pd.Series[Any], dtype: Any, learnt: Any) -> pd.Series[Any]:
    """Put the library's values at their positions, in the column's own dtype if that holds them."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = {text_of(level): level for level in column.cat.categories}
        new = values[~values.map(text_of).isin(list(levels))].drop_duplicates()
        levels |= zip(map(text_of, new), restore(new, learnt), strict=True)
        if len(new):  # they belong where the model's categories have them
            is_known = isinstance(learnt, pd.CategoricalDtype) and levels.keys() <= set(
                map(text_of, learnt.categories)
            )
            column = column.cat.set_categories(
                learnt.categories if is_known else list(levels.values())
            )
        values = values.map(lambda value: levels[text_of(value)])
    elif column.isna().all() and len(values) == len(column):
        values = restore(values, learnt)
        if column.dtype.kind in "mM" or column.dtype == object:  # pandas' guess for NaT or None
            return values
    else:
        values = restore(values, learnt if dtype is None else dtype)
    if getattr(dtype, "kind", "") == "b" and values.dtype.kind == "f":  # learnt as numbers
        if values.isin((0, 1)).all():
            values = values.astype(bool)
        else:
            column = column.astype("boolean").astype("Float64")
    if column.dtype.kind in "iu" and values.dtype.kind == "f":
        column = _widened(column, values)
    if column.dtype.kind in "iuf" and values.dtype.kind == "b" and column.notna().any():
        values = values.astype(int)
    if column.dtype.kind in "iu" and values.dtype.kind in "iuf":
        values = values.astype(column.dtype)
    cells = column.to_numpy(dtype=object, copy=True)
    cells[values.index] = values.to_numpy(dtype=object)
    whole = pd.Series(cells, dtype=object)
    if column.dtype.kind in "iuf" and values.dtype.kind not in "iuf":  # bins, or it was all NaN
        return whole.astype(values.dtype if len(values) == len(column) else object)
    return whole.astype(column.dtype)


def _widened(integers: pd.Series[Any], means: pd.Series[Any]) -> pd.Series[Any]:
    """Make floats of the same family, as ``interpolate`` does, unless the integers suffice."""
    dtype: Any = integers.dtype
    limits = np.iinfo(getattr(dtype, "numpy_dtype", dtype))
    if (means % 1 == 0).all() and means.between(limits.min, limits.max).all():
        return integers
    is_arrow = hasattr(dtype, "pyarrow_dtype")
    floats: Any = (
        float if isinstance(dtype, np.dtype) else "double[pyarrow]" if is_arrow else "Float64"
    )
    return integers.astype(floats)
