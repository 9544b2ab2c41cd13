"""The jobs, as functions."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeVar, Unpack, cast

from . import _core, _keywords
from ._answers import ClusterResult, RegressionResult, SimulationResult, ValidationResult
from ._files import FilePath
from ._frames import Rows, covariance_data, frame_of, schema_of, table_to_learn_from
from ._help import takes
from ._model import Predictor
from ._networks import ComparisonResult, GraphResult, SampleResult
from ._options import Edges, Setting, options_of, read_keywords
from ._result import Result
from ._schema import Schema
from ._session import Progress, Session

AnyResult = TypeVar("AnyResult", bound=Result)


def _read_file(
    session: Session, job: str, path: FilePath, settings: Mapping[str, Setting]
) -> _core.Data:
    """Read a file. A job that does not offer ``streaming`` needs every row."""
    if "streaming" in options_of(job) or "matrix" in settings:
        return _core.data_read(session.handle, os.fsencode(path))
    _core.set_option(session.handle, "streaming", b"off")
    data = _core.data_read(session.handle, os.fsencode(path))
    _core.set_option(session.handle, "streaming")
    return data


def _run(
    cls: type[AnyResult],
    job: str,
    data: Rows | FilePath,
    keywords: Mapping[str, Any],
    progress: Progress,
    n: float | None = None,
    is_quiet: bool = False,
) -> AnyResult:
    caller, known = job.replace("-", "_"), options_of(job)
    if isinstance(data, str | os.PathLike):
        frame, schema = None, Schema()
        keywords = keywords if n is None else {**keywords, "matrix": n}
    else:
        frame = frame_of(data)
        schema = schema_of(frame)
    settings = read_keywords(caller, known, keywords, schema)
    with Session(settings, progress) as session:
        if frame is None:
            prepared = _read_file(session, job, cast("FilePath", data), settings)
        elif n is not None:
            prepared = covariance_data(session, frame, schema, n)
        else:
            table = table_to_learn_from(session, frame, schema, settings, data)
            prepared = _core.data_new(session.handle, table)
            del table  # the search has a use for its memory
        if any(known[keyword].group == "picture" for keyword in keywords):
            _core.check_output_data(session.handle, "dot", prepared)  # before the work, not after
        handle = _core.run_job(session.handle, job, prepared)
        if is_quiet:
            session.notes.clear()
    index = frame.index if frame is not None and cls is ClusterResult else None
    return cls(job, handle, settings, schema, index)


@takes(options_of("learn"))
def learn(
    data: Rows | FilePath,
    *,
    n: float | None = None,
    progress: Progress = None,
    **options: Unpack[_keywords.LearnOptions],
) -> GraphResult:
    """Find the best graph for the data, and fit it.

    Parameters
    ----------
    data : DataFrame, array or path
        A row for each observation and a column for each variable. Numbers, strings, truth values
        and categoricals may be mixed, and any value may be missing.
    n : float, optional
        Says that ``data`` is a covariance or correlation matrix of so many observations.
    progress : bool or callable, optional
        By default, work that takes over a second shows its progress in a terminal or a notebook.
        A callable gets ``(stage, done, best_score)`` instead. If it returns False, the search
        ends with the best graph so far.

    Returns
    -------
    GraphResult

    Examples
    --------
    >>> truth = chordata.simulate(variables=5, rows=500)
    >>> fit = chordata.learn(truth.data)
    >>> fit.edges.columns.tolist()
    ['from', 'to', 'strength', 'support', 'weight']
    """
    return _run(GraphResult, "learn", data, options, progress, n)


def learn_quietly(data: Rows, keywords: Mapping[str, Any]) -> GraphResult:
    """Learn, and leave the notes in the result for a caller that may yet discard it."""
    options = dict(keywords)
    progress, n = options.pop("progress", None), options.pop("n", None)
    return _run(GraphResult, "learn", data, options, progress, n, is_quiet=True)


@takes(options_of("score"))
def score(
    data: Rows | FilePath,
    graph: Edges | None = None,
    *,
    n: float | None = None,
    progress: Progress = None,
    **options: Unpack[_keywords.ScoreOptions],
) -> GraphResult:
    """Score and fit a graph that you state.

    Parameters
    ----------
    data, n, progress
        As for ``learn``.
    graph : pairs, DataFrame, networkx graph, result, path or str
        A frame has the columns ``from`` and ``to``, or is an adjacency matrix. A string such as
        ``"[a b c][c d]"`` joins all the variables within each pair of brackets.

    Returns
    -------
    GraphResult
    """
    return _run(GraphResult, "score", data, {**options, "graph": graph}, progress, n)


@takes(options_of("sample"))
def sample(
    data: Rows | FilePath,
    *,
    n: float | None = None,
    progress: Progress = None,
    **options: Unpack[_keywords.SampleOptions],
) -> SampleResult:
    """Find each edge's posterior probability, and the most probable graphs.

    Parameters
    ----------
    data, n, progress
        As for ``learn``.

    Returns
    -------
    SampleResult
    """
    return _run(SampleResult, "sample", data, options, progress, n)


@takes(options_of("compare"))
def compare(
    data: Rows | FilePath,
    by: Hashable,
    *,
    progress: Progress = None,
    **options: Unpack[_keywords.CompareOptions],
) -> ComparisonResult:
    """Test by permutation whether groups of rows have different networks.

    Parameters
    ----------
    data, progress
        As for ``learn``.
    by : label
        The column that says which group each row is in.

    Returns
    -------
    ComparisonResult
    """
    return _run(ComparisonResult, "compare", data, {**options, "by": by}, progress)


@takes(options_of("regress"))
def regress(
    data: Rows | FilePath,
    response: Hashable | Iterable[Hashable],
    *,
    n: float | None = None,
    progress: Progress = None,
    **options: Unpack[_keywords.RegressOptions],
) -> RegressionResult:
    """Choose the predictors of one or several responses, and fit them.

    Parameters
    ----------
    data, n, progress
        As for ``learn``.
    response : label or list of labels
        The columns to explain. All others are candidates.

    Returns
    -------
    RegressionResult
    """
    return _run(RegressionResult, "regress", data, {**options, "response": response}, progress, n)


@takes(options_of("cluster"))
def cluster(
    data: Rows | FilePath, *, progress: Progress = None, **options: Unpack[_keywords.ClusterOptions]
) -> ClusterResult:
    """Divide the rows into Gaussian groups, and choose how many.

    Parameters
    ----------
    data, progress
        As for ``learn``.

    Returns
    -------
    ClusterResult
    """
    return _run(ClusterResult, "cluster", data, options, progress)


@takes(options_of("cross-validate"))
def cross_validate(
    data: Rows | FilePath,
    *,
    progress: Progress = None,
    **options: Unpack[_keywords.CrossValidateOptions],
) -> ValidationResult:
    """Compare scores and predictives by how well they predict rows held out.

    Parameters
    ----------
    data, progress
        As for ``learn``.

    Returns
    -------
    ValidationResult
    """
    return _run(ValidationResult, "cross-validate", data, options, progress)


@takes(options_of("simulate") | options_of("simulate-model"))
def simulate(
    model: Predictor | None = None,
    *,
    progress: Progress = None,
    **options: Unpack[_keywords.SimulateOptions],
) -> SimulationResult:
    """Draw rows from a fitted model, or from a random one.

    Parameters
    ----------
    model : Model, GraphResult or SampleResult, optional
        By default a random model is drawn first.
    progress
        As for ``learn``.

    Returns
    -------
    SimulationResult
        The rows are its ``data``, and a random model's graph its ``edges``.
    """
    if isinstance(model, Predictor):
        return model.to_model()._simulation(options, progress)
    if model is not None:
        raise TypeError(f"model= takes a Model or a result with one, not a {type(model).__name__}")
    settings = read_keywords("simulate", options_of("simulate"), options, Schema())
    return SimulationResult._draw("simulate", None, settings, Schema(), progress)
