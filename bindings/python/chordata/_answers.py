"""The results of the jobs that draw no graph."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from . import _core
from ._errors import DataError
from ._frames import Rows, frame_of
from ._members import Array, Member, Type
from ._options import Setting
from ._result import Result
from ._schema import Schema, text_of
from ._session import Progress, Session

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RegressionResult(Result):
    """The outcome of ``regress``."""

    predictors: list[Hashable]
    """The best subset."""
    coefficients: pd.DataFrame
    """Its estimates and their standard errors."""
    candidates: pd.DataFrame
    """Each candidate, with the probability that it belongs in the subset."""
    subsets: pd.DataFrame
    responses: pd.DataFrame
    score: float


class ValidationResult(Result):
    """The outcome of ``cross_validate``."""

    comparison: pd.DataFrame
    """Each score and predictive, best first, with its mean log-likelihood on rows held out."""
    score_name: str
    predictive: str


class ClusterResult(Result):
    """The outcome of ``cluster``."""

    groups: int
    assignments: pd.Series[int]
    """Each row's group, from 1, with the index of the data. It is missing for a row not used."""
    memberships: pd.DataFrame
    """The same, with its ``certainty``."""
    components: pd.DataFrame
    """Each group's size, mean and covariance, over the variables in ``grouped_by``."""
    grouped_by: list[Hashable]
    score: float

    def _convert(self, name: str) -> Any:
        if name == "assignments":
            return self._convert("memberships")["group"]
        value = super()._convert(name)
        return _by_row(value, self._index) if name == "memberships" else value

    def plot(
        self, data: Rows, x: Hashable = None, y: Hashable = None, ax: Axes | None = None
    ) -> Axes:
        """Scatter the rows that were clustered, with matplotlib, in a colour for each group.

        ``x`` and ``y`` are two of the variables, by default the first two.
        """
        from ._drawing import draw_groups

        frame = frame_of(data)
        if len(frame) != len(self.assignments):
            raise DataError(f"plot() needs the {len(self.assignments)} rows that were clustered")
        x = self.grouped_by[0] if x is None else x
        y = next((each for each in self.grouped_by if each != x), None) if y is None else y
        return draw_groups(frame[x], None if y is None else frame[y], self.assignments, ax)


class PredictionResult(Result):
    """The outcome of a model's ``evaluate``. With a target it has ``accuracy`` or ``rmse``."""

    predictions: pd.DataFrame
    """Each row's ``log_likelihood``; with a target, ``prediction`` and ``sd`` or ``p_LEVEL``."""
    gaps: pd.DataFrame
    """Each missing value's ``row`` in the index, its ``variable``, estimate and uncertainty."""
    mean_log_likelihood: float

    def _convert(self, name: str) -> Any:
        if name == "filled":  # its columns are the caller's, whatever they are called
            return _rows(self._member(name), self._schema).set_axis(self._rows_index())
        value = super()._convert(name)
        if name == "gaps":
            value["row"] = self._rows_index()[value["row"].to_numpy() - 1].tolist()
        if name == "predictions":
            if "prediction" in value:
                target = text_of(self.target)
                value["prediction"] = self._schema.restore(target, value["prediction"])
            repeated = ["variable", "level", "mean"]
            return _by_row(value.drop(columns=repeated, errors="ignore"), self._index)
        return value

    def _rows_index(self) -> pd.Index[Any]:
        return pd.RangeIndex(self.rows) if self._index is None else self._index


class QueryResult(Result):
    """The outcome of a model's ``query``."""

    margins: pd.DataFrame
    """Each variable's ``mean`` and ``sd``, or each ``level`` with its ``probability``."""
    correlations: pd.DataFrame

    def _convert(self, name: str) -> Any:
        value = super()._convert(name)
        if name == "margins" and "level" in value:
            pairs = zip(value["variable"], value["level"], strict=True)
            levels = [
                None if pd.isna(level) else self._schema.restore(text_of(variable), [level])[0]
                for variable, level in pairs
            ]
            value["level"] = pd.Series(levels, dtype=object)
        return value


class SimulationResult(Result):
    """The outcome of ``simulate``."""

    data: pd.DataFrame
    """The rows."""
    edges: pd.DataFrame
    """The true graph, if the model was a random one."""

    @classmethod
    def _draw(
        cls,
        job: str,
        model: _core.Model | None,
        settings: Mapping[str, Setting],
        schema: Schema,
        progress: Progress,
    ) -> Self:
        with Session(settings, progress) as session:
            handle = _core.run_job(session.handle, job, model)
            rows = _core.result_rows(session.handle, handle)
        result = cls(job, handle, settings, schema)
        result._members["data"] = Member.of(_core.member(rows, "data"))
        if "data" not in result:
            result._names.append("data")
        return result

    def _convert(self, name: str) -> Any:
        return _rows(self._member(name), self._schema) if name == "data" else super()._convert(name)

    def _graph_edges(self) -> pd.DataFrame:
        return self.edges


def _by_row(table: pd.DataFrame, index: pd.Index[Any] | None) -> pd.DataFrame:
    """Replace the library's row numbers by the caller's index."""
    table = table.drop(columns="row")
    return table if index is None else table.set_axis(index)


def _rows(table: Member, schema: Schema) -> pd.DataFrame:
    def values(column: Array) -> pd.Series[Any]:
        if column.type != Type.INDEX:
            cells = schema.restore(column.name, column.to_series())
            is_scale = getattr(schema.dtypes.get(column.name), "kind", "") in ("i", "u")
            return (
                cells.astype("int64")
                if is_scale and cells.dtype == float and (cells % 1 == 0).all()
                else cells
            )
        levels = pd.Categorical.from_codes(
            column.codes().copy(), categories=pd.Index(column.labels)
        )
        return schema.restore(column.name, pd.Series(levels))

    frame = pd.DataFrame(dict(enumerate(map(values, table.columns))))
    return frame.set_axis(schema.index(column.name for column in table.columns), axis="columns")
