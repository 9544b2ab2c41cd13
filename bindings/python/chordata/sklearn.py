"""Estimators for scikit-learn.

Each learns a graph as ``chordata.learn`` does, and keeps that result as ``result_``.
"""

from __future__ import annotations

import json
import numbers
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.covariance import EmpiricalCovariance, empirical_covariance
from sklearn.utils import validation
from sklearn.utils.multiclass import check_classification_targets

from ._errors import warn_of
from ._jobs import learn_quietly
from ._networks import GraphResult
from ._schema import text_of

__all__ = ["GraphicalClassifier", "GraphicalCovariance", "GraphicalImputer"]

_MIN_ROWS = 3
# scikit-learn takes rows as independent and amounts as they stand, whatever they look like.
_AS_THEY_ARE = ("independent", "absolute", "measured")
# Columns that spoil a graph, but may predict best of all.
_KEPT_REASONS = ("derived", "identifier", "date")
# From trials: a longer search raises the score, but hardly the accuracy.
_STEPS_A_FEATURE = 2000
_NOT_FOR_COVARIANCE = (
    "type levels columns exclude weights counts normal_scores bins compositional covariates lags "
    "factors"
).split()
_IS_BEFORE_1_6 = not hasattr(validation, "validate_data")

_PARAMETERS = """criterion : str, optional
        What to maximise: the option ``score`` of ``chordata.learn``, such as "ebec" or "bic".
        By default it is that function's, but mostly "aic" for the classifier.
    edge_prior : float, optional
        Each edge's prior probability. By default it is estimated from the data.
    max_clique : int, optional
        Allow only decomposable graphs, with at most so many variables in a clique.
    options : dict, optional
        Any other keywords of ``chordata.learn``.
    n_jobs : int, optional
        How many threads to use: one by default, and -1 for all. The result is the same.
    random_state : int or RandomState, optional
        The seed of the search. By default it is 1, so that fits repeat."""


class _Learner(BaseEstimator):
    """The parameters that all share, and the reading of X."""

    def __init__(
        self,
        *,
        criterion: str | None = None,
        edge_prior: float | None = None,
        max_clique: int | None = None,
        options: Mapping[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.criterion = criterion
        self.edge_prior = edge_prior
        self.max_clique = max_clique
        self.options = options
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__doc__:
            cls.__doc__ = cls.__doc__.replace("%(parameters)s", _PARAMETERS)

    def _learn(self, data: pd.DataFrame, types: list[str], **defaults: Any) -> GraphResult:
        seed: object = self.random_state
        if seed is not None and not isinstance(seed, numbers.Integral):
            seed = validation.check_random_state(seed).randint(2**31)
        own = {
            "score": self.criterion,
            "edge_prior": self.edge_prior,
            "max_clique": self.max_clique,
            "seed": seed,
        }
        keywords = defaults | {"threads": effective_n_jobs(self.n_jobs)} | dict(self.options or {})
        keywords |= {key: value for key, value in own.items() if value is not None}
        stated = keywords.get("type") or []
        if isinstance(stated, Mapping):
            stated = [f"{text_of(label)}={kind}" for label, kind in stated.items()]
        keywords["type"] = [*([stated] if isinstance(stated, str) else stated), *types]
        return learn_quietly(data, keywords)

    def _learn_to_predict(
        self, rows: pd.DataFrame, types: list[str], **defaults: Any
    ) -> GraphResult:
        """Learn, and learn again if that left out a column that may serve to predict."""
        result = self._learn(rows, types, assume=_AS_THEY_ARE, **defaults)
        categories = [
            label
            for label, kind in zip(result.variables, result.types, strict=True)
            if kind == "discrete"
        ]
        kept = [
            f"{text_of(label)}={_type_to_keep(rows[label], rows[categories])}"
            for label, reason in zip(
                result.left_out["name"], result.left_out["reason"], strict=True
            )
            if reason == "derived" or (reason in _KEPT_REASONS and rows[label].dtype.kind in "iuf")
        ]
        if kept:
            result = self._learn(rows, types + kept, assume=_AS_THEY_ARE, **defaults)
        _warn_of_notes(result)
        result.to_model()  # so that fit() fails if there is none, and predicting changes nothing
        return result

    def _frame(self, X: Any, *, is_fitting: bool, is_numeric: bool = False) -> pd.DataFrame:
        """Check X as scikit-learn does, but keep a frame's categories and strings."""
        if not is_fitting:
            validation.check_is_fitted(self)
        checks = {
            "dtype": float,
            "force_all_finite" if _IS_BEFORE_1_6 else "ensure_all_finite": "allow-nan",
            "ensure_min_samples": _MIN_ROWS if is_fitting else 1,
        }
        is_kept = isinstance(X, pd.DataFrame) and not is_numeric
        values = np.broadcast_to(0.0, X.shape) if is_kept else X
        values = validation.check_array(values, estimator=self, input_name="X", **checks)
        frame: pd.DataFrame = X if is_kept else pd.DataFrame(values, copy=False)
        shaped = X if hasattr(X, "columns") else values
        if _IS_BEFORE_1_6:
            self._check_feature_names(shaped, reset=is_fitting)
            self._check_n_features(shaped, reset=is_fitting)
        else:
            validation.validate_data(self, shaped, reset=is_fitting, skip_check_array=True)
        labels = getattr(self, "feature_names_in_", range(self.n_features_in_))
        return frame.set_axis(list(labels), axis="columns")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"allow_nan": True}


class GraphicalCovariance(_Learner, EmpiricalCovariance):
    """A sparse inverse covariance, in place of ``GraphicalLassoCV``.

    The graph is chosen by a score, so there is no penalty to tune, and its edges are fitted by
    maximum likelihood, so they are not shrunk. Every column is taken as Gaussian, as it stands.
    NaN is a missing value, in ``fit`` and ``score``.

    Parameters
    ----------
    %(parameters)s
    assume_centered : bool, default False
        Take the mean to be zero. The data must then be complete.

    Attributes
    ----------
    location_ : ndarray of shape (n_features,)
    covariance_, precision_ : ndarray of shape (n_features, n_features)
        The precision is zero off the graph. Both are zero for a constant column.
    result_ : chordata.GraphResult
    n_features_in_ : int
    feature_names_in_ : ndarray of str
    """

    store_precision = True

    def __init__(
        self,
        *,
        criterion: str | None = None,
        edge_prior: float | None = None,
        max_clique: int | None = None,
        options: Mapping[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        assume_centered: bool = False,
    ) -> None:
        super().__init__(
            criterion=criterion,
            edge_prior=edge_prior,
            max_clique=max_clique,
            options=options,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.assume_centered = assume_centered

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn the graph and fit it. ``y`` is ignored."""
        rows = self._frame(X, is_fitting=True, is_numeric=True)
        self._refuse_other_scales()
        if self.assume_centered:
            # A known mean costs no degree of freedom, so n such rows count as n + 1 others.
            n = len(rows)
            moments = empirical_covariance(rows.to_numpy(), assume_centered=True)
            self.result_ = self._learn(
                pd.DataFrame(moments, rows.columns, rows.columns), [], n=n + 1
            )
            precision = self.result_.precision * n / (n + 1)
            self.location_ = np.zeros(rows.shape[1])
        else:
            self.result_ = self._learn(rows, ["gaussian"], missing="em", assume=_AS_THEY_ARE)
            precision = self.result_.precision
            variables = json.loads(self.result_.to_model().to_json())["variables"]
            means = {each["name"]: each["mean"] for each in variables}  # these heed missing values
            self.location_ = np.array(
                [means.get(text_of(label), column.mean()) for label, column in rows.items()]
            )
        _warn_of_notes(self.result_)
        places = rows.columns.get_indexer(precision.index)
        self.precision_ = np.zeros((rows.shape[1], rows.shape[1]))
        self.covariance_ = np.zeros_like(self.precision_)
        self.precision_[np.ix_(places, places)] = precision
        inverse = np.linalg.inv(precision)
        self.covariance_[np.ix_(places, places)] = (inverse + inverse.T) / 2
        return self

    def score(self, X_test: Any, y: object = None) -> float:
        """Find the mean log-likelihood of the rows, with missing values integrated out."""
        rows = self._frame(X_test, is_fitting=False, is_numeric=True)
        if self.assume_centered or not rows.isna().to_numpy().any():
            return float(super().score(X_test))
        rows = _without_left_out(rows, self.result_)
        return float(self.result_.score_rows(rows, predictive="map").mean())

    def _refuse_other_scales(self) -> None:
        for key in _NOT_FOR_COVARIANCE:
            value = (self.options or {}).get(key)
            if value is not None and value is not False:
                raise ValueError(
                    f"with {key}= the fit is no covariance of X; use chordata.learn for it"
                )


class GraphicalClassifier(ClassifierMixin, _Learner):
    """Learns a graph of the features and the class, and predicts the class from it.

    A DataFrame may mix numbers, strings and categoricals, and any feature may be missing.

    Only the class's neighbours bear on a prediction. A criterion that seeks the true graph drops
    the weak ones, which together predict well, so the default here is AIC, unless there are so
    few rows that it would overfit: no more than there are variables.

    Parameters
    ----------
    %(parameters)s

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    result_ : chordata.GraphResult
        Its variable ``target_`` is the class, as a place in ``classes_``.
    target_ : str
    n_features_in_ : int
    feature_names_in_ : ndarray of str
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the model of X and y together."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        rows = self._frame(X, is_fitting=True)
        y = validation.column_or_1d(y, warn=True)
        validation.assert_all_finite(y, input_name="y")
        validation.check_consistent_length(rows, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("a classifier needs two classes or more, and y has 1 class")
        self.target_ = "class"
        while self.target_ in rows.columns:
            self.target_ += "_"
        rows = rows.assign(**{self.target_: pd.Categorical(codes)})
        # A model with a discrete variable is decomposable, so no other graph need be sought.
        types = [f"{self.target_}=discrete"]
        defaults: dict[str, Any] = {"decomposable": True}
        if len(rows) > rows.shape[1]:
            defaults["score"] = "aic"
        if not {"steps", "seconds", "strategy"} & set(self.options or ()):
            defaults["steps"] = _STEPS_A_FEATURE * self.n_features_in_
        self.result_ = self._learn_to_predict(rows, types, **defaults)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Find each class's probability in each row, in the order of ``classes_``."""
        rows = _without_left_out(self._frame(X, is_fitting=False), self.result_)
        if rows.columns.empty:  # every feature was constant
            margin = self.result_.query(self.target_).margins["probability"].to_numpy(float)
            return np.tile(margin, (len(rows), 1))
        table = self.result_.predict_proba(rows, self.target_)
        return table.reindex(columns=range(len(self.classes_)), fill_value=0).to_numpy(float, True)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """Find the logarithms of those probabilities."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        """Find each row's most probable class."""
        places = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[places])


class GraphicalImputer(OneToOneFeatureMixin, TransformerMixin, _Learner):
    """Fills each missing value with its mean or most probable level, given the rest of its row.

    Numbers give an array. A DataFrame that also has strings or categoricals gives a DataFrame, with
    the same index, as from ``impute``. A column that is no variable of the model, as when it is
    constant, is filled with its commonest value; one that was empty in training stays as it is.

    Parameters
    ----------
    %(parameters)s

    Attributes
    ----------
    result_ : chordata.GraphResult
    n_features_in_ : int
    feature_names_in_ : ndarray of str
    """

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn the model, from complete and incomplete rows alike. ``y`` is ignored."""
        rows = self._frame(X, is_fitting=True)
        self.result_ = self._learn_to_predict(rows, [], missing="em")
        others = rows.columns.difference(self.result_.variables, sort=False)
        self._commonest = {label: mode for label in others for mode in rows[label].mode()[:1]}
        return self

    def transform(self, X: Any) -> pd.DataFrame | NDArray[np.float64]:
        """Return a copy of X with its missing values filled."""
        rows = self._frame(X, is_fitting=False)
        is_numeric = all(dtype.kind in "iuf" for dtype in rows.dtypes)
        if is_numeric:
            rows = pd.DataFrame(rows.to_numpy(float, na_value=np.nan), columns=rows.columns)
        filled = self.result_.impute(_without_left_out(rows, self.result_))
        whole = rows.copy()
        for label in whole.columns:
            if label in filled.columns:
                whole[label] = filled[label].array
            elif label in self._commonest and whole[label].hasnans:
                whole[label] = whole[label].fillna(self._commonest[label])
        if is_numeric:
            return whole.to_numpy(float, copy=True)
        return whole.set_axis(X.columns, axis="columns")


def _type_to_keep(column: pd.Series[Any], categories: pd.DataFrame) -> str:
    """Numbers that a category determines have no variance given it, so cannot be Gaussian."""
    is_category = column.dtype.kind not in "iuf" or any(
        column.groupby(each.array, observed=True).nunique().max() <= 1
        for _, each in categories.items()
    )
    return "discrete" if is_category else "gaussian"


def _warn_of_notes(result: GraphResult) -> None:
    warn_of(zip(result.notes["is_warning"], result.notes["text"], strict=True))


def _without_left_out(rows: pd.DataFrame, result: GraphResult) -> pd.DataFrame:
    """Drop the columns that fitting has already said it left out."""
    used = {*result.variables, *(result.covariates if "covariates" in result else ())}
    return rows.loc[:, rows.columns.isin(used)]
