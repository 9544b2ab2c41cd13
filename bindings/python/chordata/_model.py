"""Fitted models: predicting, imputing, querying and simulating."""

from __future__ import annotations

import json
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self, Unpack

import numpy as np
import pandas as pd

from . import _core
from ._answers import PredictionResult, QueryResult, SimulationResult
from ._errors import DataError
from ._files import FilePath, write_text
from ._filling import fill
from ._frames import Rows, frame_of, schema_of, table_to_predict
from ._help import takes
from ._keywords import PredictOptions, QueryOptions, SimulateModelOptions
from ._options import options_of, read_keywords
from ._schema import Schema, text_of
from ._session import Progress, Session


class Predictor:
    """What a model can do, and so can a result that has one."""

    def to_model(self) -> Model:
        """Return the fitted model alone."""
        raise NotImplementedError

    def predict(
        self, data: Rows, target: Hashable, **options: Unpack[PredictOptions]
    ) -> pd.Series[Any]:
        """Predict one variable in each row from the others.

        Parameters
        ----------
        data : DataFrame or array
            A frame's columns are matched by label, and an array's by position. A Series or a dict
            of values is one row. Any value may be missing, and the target is ignored if it is
            there.
        target : label
            The variable to predict.
        **options
            Those of ``evaluate``.

        Returns
        -------
        Series
            The mean, or the most probable level, with the index of ``data``.
        """
        if target is None:
            raise TypeError("predict() needs a target; impute() predicts all that is missing")
        answers = self._answer("predict", data, target, options)
        predicted = answers._member("predictions").column("prediction").to_series()
        restored = answers._schema.restore(text_of(target), predicted)
        return pd.Series(restored.array, answers._index, name=target)

    def predict_proba(
        self, data: Rows, target: Hashable, **options: Unpack[PredictOptions]
    ) -> pd.DataFrame:
        """Find the probability of each level of a variable: a column for each, in every row."""
        table = self._answer("predict_proba", data, target, options).predictions
        columns = [name for name in table.columns if name.startswith("p_")]
        if not columns:
            raise DataError(f"{target!r} is continuous, and has no levels; use predict()")
        levels = self.to_model()._schema.restore(text_of(target), [name[2:] for name in columns])
        return table[columns].set_axis(pd.Index(levels.tolist(), name=target), axis="columns")

    def score_rows(self, data: Rows, **options: Unpack[PredictOptions]) -> pd.Series[float]:
        """Find each row's log-likelihood, in nats, with missing values integrated out."""
        answers = self._answer("score_rows", data, None, options)
        scores = answers._member("predictions").column("log_likelihood")
        return pd.Series(scores.numbers(), answers._index, name=scores.name)

    def impute(self, data: Rows, **options: Unpack[PredictOptions]) -> pd.DataFrame:
        """Return a copy with each missing value replaced by its mean or most probable level.

        The index and the dtypes stay, but a column of integers that gains a fraction becomes one of
        floats. Variables that the data lack are added, and columns that the model lacks stay as
        they are.
        """
        model = self.to_model()
        frame = model._align(data, None)
        answers = self._answer("impute", frame, None, options)
        filled, missing = answers._member("filled"), answers._member("gaps")
        rows = missing.column("row").numbers().astype(int) - 1
        variables = pd.Series(missing.column("variable").to_list(), dtype=object)
        places = {text_of(label): place for place, label in enumerate(frame.columns)}
        columns = dict(enumerate(series.reset_index(drop=True) for _, series in frame.items()))
        labels: list[Hashable] = list(frame.columns)
        for name, cells in variables.groupby(variables, sort=False).indices.items():
            values = filled.column(str(name)).to_series().iloc[rows[cells]].dropna()
            if name in places:
                own, learnt = answers._schema.dtypes[str(name)], model._schema.dtypes.get(str(name))
                columns[places[str(name)]] = fill(columns[places[str(name)]], values, own, learnt)
        for column in filled.columns:
            if column.name not in places:
                columns[len(labels)] = model._schema.restore(column.name, column.to_series())
                labels.append(model._schema.label(column.name))
        whole = pd.DataFrame(columns, copy=True).set_axis(frame.index)
        return whole.set_axis(
            frame.columns if len(labels) == len(places) else labels, axis="columns"
        )

    @takes(options_of("predict"))
    def evaluate(
        self,
        data: Rows | FilePath,
        target: Hashable = None,
        *,
        progress: Progress = None,
        **options: Unpack[PredictOptions],
    ) -> PredictionResult:
        """Score new rows, and say how well they are predicted.

        A file is read in constant memory. The answers for its rows then go to the paths in the
        options ``predictions``, ``filled`` and ``gaps``, and not into the result.
        """
        if not isinstance(data, str | os.PathLike):
            return self._answer("evaluate", data, target, options, progress)
        model = self.to_model()
        keywords = {**options, "target": target}
        settings = read_keywords("evaluate", options_of("predict"), keywords, model._schema)
        with Session(settings, progress) as session:
            handle = _core.run_job(session.handle, "predict", model._handle, os.fsencode(data))
        return PredictionResult("predict", handle, settings, model._schema)

    @takes({key: each for key, each in options_of("query").items() if key != "query"})
    def query(
        self,
        variables: Hashable | Iterable[Hashable],
        given: Mapping[Any, Any] | pd.Series[Any] | None = None,
        **options: Unpack[QueryOptions],
    ) -> QueryResult:
        """Find the distribution of some variables, given the values of others."""
        model = self.to_model()
        known = {} if given is None else {k: v for k, v in given.items() if not pd.isna(v)}
        keywords = {**options, "query": variables, "given": known}
        settings = read_keywords("query", options_of("query"), keywords, model._schema)
        with Session(settings) as session:
            handle = _core.run_job(session.handle, "query", model._handle)
        return QueryResult("query", handle, settings, model._schema)

    @takes(options_of("simulate-model"))
    def simulate(self, rows: int = 1000, **options: Unpack[SimulateModelOptions]) -> pd.DataFrame:
        """Draw rows from the model. The same ``seed`` gives the same rows, and is 1 by default."""
        return self.to_model()._simulation({**options, "rows": rows}).data

    def _answer(
        self,
        caller: str,
        data: Rows,
        target: Hashable,
        options: Mapping[str, Any],
        progress: Progress = None,
    ) -> PredictionResult:
        model = self.to_model()
        frame = model._align(data, target)
        schema = schema_of(frame)
        names = Schema(model._schema.labels | schema.labels)
        settings = read_keywords(
            caller, options_of("predict"), {**options, "target": target}, names
        )
        needed = {*model._names, *(text for each in settings.values() for text in each.texts)}
        with Session(settings, progress) as session:
            table = table_to_predict(session, frame, schema, model._schema, needed, data)
            handle = _core.run_job(session.handle, "predict", model._handle, table)
        # A prediction is of the kind that the model was learned from.
        dtypes = schema.dtypes | ({} if target is None else model._schema.dtypes)
        return PredictionResult(
            "predict", handle, settings, Schema(names.labels, dtypes), frame.index
        )


def _schema_of_file(content: dict[str, Any], names: list[str]) -> Schema:
    """Take levels as numbers or truth values where pandas would, on reading them."""
    dtypes: dict[str, Any] = {}
    for variable in content["variables"]:
        levels = variable.get("levels") or variable.get("labels") or ["?"]
        numbers = pd.to_numeric(pd.Series(levels), errors="coerce")
        if not numbers.hasnans and list(map(text_of, numbers)) == list(map(text_of, levels)):
            dtypes[variable["name"]] = numbers.dtype
        elif sorted(levels) == ["False", "True"]:
            dtypes[variable["name"]] = np.dtype(bool)
    return Schema({name: name for name in names}, dtypes)


class Model(Predictor):
    """A graph with its fitted parameters, and none of the rows that it was learned from.

    Get one from a result's ``to_model()``, from ``Model.load(path)``, or from the text of a model
    file. A model never changes, so threads can share one. It can be pickled.
    """

    def __init__(self, text: str, _schema: Schema | None = None) -> None:
        with Session({}) as session:
            self._handle = _core.model_from_text(session.handle, text)
        self._text = text
        content = json.loads(text)
        self._variables = [variable["name"] for variable in content["variables"]]
        self._names = self._variables + [each["name"] for each in content.get("covariates", [])]
        schema = _schema if _schema and _schema.labels else _schema_of_file(content, self._names)
        self._schema = schema.of_variables(self._names)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a model file, such as the command writes."""
        with Session({}) as session:
            handle = _core.model_read(session.handle, os.fsencode(path))
            return cls(_core.model_text(session.handle, handle))

    def save(self, path: FilePath) -> None:
        """Write a model file. It is private, since it has counts of small groups of rows.

        The file knows labels and levels only as text. A pickle keeps their types too.
        """
        write_text(path, self._text, is_private=True)

    def to_json(self) -> str:
        """Return the text of the model file."""
        return self._text

    def to_model(self) -> Self:
        """Return the model itself."""
        return self

    @property
    def variables(self) -> list[Hashable]:
        """The labels of the variables."""
        return [self._schema.label(name) for name in self._variables]

    def __repr__(self) -> str:
        shown = ", ".join(self._variables[:6]) + (", ..." if len(self._variables) > 6 else "")
        return f"<chordata.Model of {len(self._variables)} variables: {shown}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._text, self._schema)

    def _align(self, data: Rows, target: Hashable) -> pd.DataFrame:
        """Give an array the columns of the training data, with or without the target."""
        if isinstance(data, pd.Series):  # one row
            return frame_of([data.to_dict()]).set_axis([data.name or 0])
        if isinstance(data, Mapping) and not any(map(np.ndim, data.values())):
            return frame_of([data])
        frame = frame_of(data)
        if frame is data or not isinstance(frame.columns, pd.RangeIndex):
            return frame
        names = list(self._schema.labels)
        if target is not None and frame.shape[1] == len(names) - 1:
            names = [name for name in names if name != text_of(target)]
        if frame.shape[1] != len(names):
            raise DataError(
                f"the array has {frame.shape[1]} columns, and the model was learned from "
                f"{len(self._schema.labels)}; give a DataFrame to match them by label"
            )
        frame.columns = self._schema.index(names)
        return frame

    def _simulation(
        self, keywords: Mapping[str, Any], progress: Progress = None
    ) -> SimulationResult:
        job = "simulate-model"
        settings = read_keywords("simulate", options_of(job), keywords, self._schema)
        return SimulationResult._draw(job, self._handle, settings, self._schema, progress)
