"""The estimators, by scikit-learn's own checks and against its own estimators."""

from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy import stats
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
    for key, value in {"normal_scores": True, "exclude": "a", "weights": 0}.items():
        with pytest.raises(ValueError, match=f"{key}= the fit is no covariance"):
            GraphicalCovariance(options={key: value}).fit(frame)


def test_classifier(votes: pd.DataFrame) -> None:
    X, y = load_iris(return_X_y=True)  # noqa: N806
    search = GridSearchCV(GraphicalClassifier(), {"criterion": ["bic", "aic"]}, cv=3).fit(X, y)
    assert search.best_score_ > 0.93
    classifier = GraphicalClassifier(options=QUICK)
    assert (
        cross_val_score(classifier, votes.drop(columns="Class"), votes["Class"], cv=3).mean() > 0.9
    )


@pytest.mark.filterwarnings("error:Left out")
@pytest.mark.parametrize("codes", [["p", "q", "r"], [0, 1, 2], [0.5, 70.25, -3.125]])
def test_a_copy_of_the_class_predicts_it(chain: pd.DataFrame, codes: list[Any]) -> None:
    y = np.arange(300) % 3
    features = chain.assign(copy=np.array(codes)[y])
    assert GraphicalClassifier().fit(features, y).score(features, y) == 1


@pytest.mark.parametrize("start", [0, 20200101])
def test_numbers_are_features_whatever_they_look_like(start: int) -> None:
    steps = np.arange(280) if start == 0 else np.arange(280) // 10
    features, y = (start + steps)[:, None], np.arange(280) >= 140
    assert GraphicalClassifier().fit(features, y).score(features, y) > 0.95


def test_a_code_is_a_number(chain: pd.DataFrame) -> None:
    features = chain.assign(d=chain["d"].mask(np.arange(300) % 7 == 0, 999))
    assert "d" in GraphicalClassifier().fit(features, chain["a"] > 0).result_.variables


def test_constant_features_give_the_class_frequencies() -> None:
    features, y = np.ones((400, 2)), np.arange(400) % 4 == 0
    found = GraphicalClassifier().fit(features, y).predict_proba(features[:2])
    assert np.allclose(found, [[0.75, 0.25]] * 2, atol=0.002)


def test_weak_features_add_up() -> None:
    """Each of 40 features shifts by 2.2 standard errors, so that none stands out alone."""
    rows, shift = 400, 0.22
    y = np.arange(rows) % 2
    noise = np.random.default_rng(1).normal(size=(rows, 40))
    noise = np.linalg.qr(np.c_[np.ones(rows), y, noise])[0][:, 2:] * np.sqrt(rows)
    features = noise + shift * y[:, None]
    best = stats.norm.cdf(shift * np.sqrt(40) / 2)  # the accuracy of Bayes' rule
    assert GraphicalClassifier().fit(features, y).score(features, y) > best - 0.07


@pytest.mark.filterwarnings("error:.*overfits")
def test_few_rows_get_a_stricter_criterion() -> None:
    features = np.random.default_rng(1).normal(size=(20, 30))
    assert GraphicalClassifier().fit(features, np.arange(20) % 2).result_.score_name == "ebec"


def test_covariance_scores_incomplete_rows(chain: pd.DataFrame) -> None:
    fitted = GraphicalCovariance().fit(chain)
    margin = stats.multivariate_normal(fitted.location_[1:], fitted.covariance_[1:, 1:])
    expected = margin.logpdf(chain[["b", "c", "d"]]).mean()
    assert fitted.score(chain.assign(a=np.nan)) == pytest.approx(expected)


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
