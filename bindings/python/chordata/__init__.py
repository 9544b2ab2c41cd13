"""Learn graphical models from data.

>>> truth = chordata.simulate(variables=8, rows=1000)
>>> fit = chordata.learn(truth.data)
>>> fit.to_networkx().number_of_nodes()
8

Each job is a function that takes a DataFrame or an array, and the command's options as keywords:
``learn``, ``score``, ``sample``, ``compare``, ``regress``, ``cluster``, ``cross_validate`` and
``simulate``. The module ``chordata.sklearn`` has estimators for scikit-learn.
"""

from . import _core
from ._answers import (
    ClusterResult,
    PredictionResult,
    QueryResult,
    RegressionResult,
    SimulationResult,
    ValidationResult,
)
from ._errors import (
    CancelledError,
    ChordataError,
    ChordataNote,
    ChordataWarning,
    DataError,
    FileError,
    GraphError,
    LimitError,
    OptionError,
)
from ._jobs import cluster, compare, cross_validate, learn, regress, sample, score, simulate
from ._model import Model
from ._networks import ComparisonResult, GraphResult, SampleResult
from ._result import Result

__version__: str = _core.version

__all__ = [
    "CancelledError",
    "ChordataError",
    "ChordataNote",
    "ChordataWarning",
    "ClusterResult",
    "ComparisonResult",
    "DataError",
    "FileError",
    "GraphError",
    "GraphResult",
    "LimitError",
    "Model",
    "OptionError",
    "PredictionResult",
    "QueryResult",
    "RegressionResult",
    "Result",
    "SampleResult",
    "SimulationResult",
    "ValidationResult",
    "cluster",
    "compare",
    "cross_validate",
    "learn",
    "regress",
    "sample",
    "score",
    "simulate",
]

# Tracebacks, help() and pickles then show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
