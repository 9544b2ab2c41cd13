"""The estimators, by scikit-learn's own checks and against its own estimators."""

from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn.covariance import EmpiricalCovariance
from sklearn.datasets import load_iris
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import chordata
from chordata.sklearn import GraphicalClassifier, GraphicalCovariance, GraphicalImputer

QUICK = {"steps": 2000}
ESTIMATORS = [
    cls(options=QUICK) for cls in (GraphicalCovariance, GraphicalClassifier, GraphicalImputer)
]


@estimator_checks.parametrize_with_checks(ESTIMATORS)  # type: ignore[untyped-decorator]
def test_checks(estimator: Any, check: Any) -> None:
    check(estimator)


def test_checks_of_frames() -> None:
    for estimator in ESTIMATORS:
        estimator_checks.check_dataframe_column_names_consistency("estimator", estimator)
    estimator_checks.check_set_output_transform_pandas("imputer", ESTIMATORS[2])
    estimator_checks.check_transformer_get_feature_names_out_pandas("imputer", ESTIMATORS[2])


@pytest.mark.parametrize("assume_centered", [False, True])
def test_covariance_is_the_samples_on_the_graph(chain: pd.DataFrame, assume_centered: bool) -> None:
    fitted = GraphicalCovariance(assume_centered=assume_centered).fit(chain)
    plain = EmpiricalCovariance(assume_centered=assume_centered).fit(chain)
    band = np.abs(np.subtract.outer(range(4), range(4))) <= 1
    assert np.array_equal(fitted.precision_ != 0, band)
    assert np.allclose(fitted.covariance_[band], plain.covariance_[band])
    assert np.allclose(fitted.location_, plain.location_)
    assert fitted.mahalanobis(chain).mean() == pytest.approx(4)
    assert fitted.score(chain) == pytest.approx(plain.score(chain), abs=0.02)
    assert fitted.error_norm(plain.covariance_) < 0.01


def test_covariance_keeps_every_column(chain: pd.DataFrame) -> None:
    frame = chain.assign(
        skewed=np.exp(chain["d"]), one=1.0, count=range(300), rating=np.arange(300) % 3
    )
    fitted = GraphicalCovariance().fit(frame)
    assert np.allclose(fitted.covariance_.diagonal(), frame.var(ddof=0))
    assert np.allclose(fitted.location_, frame.mean())
    with pytest.raises(ValueError, match="normal_scores="):
        GraphicalCovariance(options={"normal_scores": True}).fit(frame)


def test_classifier(votes: pd.DataFrame) -> None:
    X, y = load_iris(return_X_y=True)  # noqa: N806
    search = GridSearchCV(GraphicalClassifier(), {"criterion": ["bic", "aic"]}, cv=3).fit(X, y)
    assert search.best_score_ > 0.93
    classifier = GraphicalClassifier(options=QUICK)
    assert (
        cross_val_score(classifier, votes.drop(columns="Class"), votes["Class"], cv=3).mean() > 0.9
    )


def test_a_copy_of_the_class_predicts_it(chain: pd.DataFrame) -> None:
    y = np.arange(300) % 3
    features = chain.assign(word=np.array(["p", "q", "r"])[y])
    assert GraphicalClassifier().fit(features, y).score(features, y) == 1


def test_imputer(chain: pd.DataFrame, votes: pd.DataFrame) -> None:
    whole = chain.assign(one=1.0, total=chain["a"] + chain["d"])
    holed = whole.mask(np.random.default_rng(3).random(whole.shape) < 0.1)
    filled = GraphicalImputer().set_output(transform="pandas").fit_transform(holed)
    assert filled.index.equals(whole.index)
    assert not filled.isna().any(axis=None)
    simple = SimpleImputer().fit_transform(holed)
    assert (
        np.square(filled - whole).to_numpy().sum() < np.square(simple - whole).to_numpy().sum() / 3
    )
    assert np.allclose(GraphicalImputer().fit_transform(holed.to_numpy()), filled)
    pipeline = make_pipeline(GraphicalImputer(options=QUICK), GraphicalClassifier(options=QUICK))
    features = votes.drop(columns="Class")
    assert pipeline.fit(features, votes["Class"]).score(features, votes["Class"]) > 0.9


def test_result_is_learns(marks: pd.DataFrame) -> None:
    fitted = GraphicalCovariance(criterion="bic", random_state=5).fit(marks)
    assert fitted.result_.edges.equals(
        chordata.learn(marks, score="bic", seed=5, type="gaussian").edges
    )
