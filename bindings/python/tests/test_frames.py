"""What frames and arrays really hold is read rightly, or refused."""

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import chordata
from support import comparable, pairs

PATH = {frozenset(pair) for pair in ("ab", "bc", "cd")}
IS_MISSING = np.arange(300) % 7 == 0


def same(first: chordata.Result, second: chordata.Result) -> bool:
    return bool(comparable(first.to_json()) == comparable(second.to_json()))


def need_arrow(dtype: str) -> None:
    if "pyarrow" in dtype:
        pytest.importorskip("pyarrow")


@pytest.mark.parametrize(
    "dtype",
    [
        "Int16",
        "UInt64",
        "Float32",
        "float16",
        "object",
        "Sparse[float]",
        "int64[pyarrow]",
        "double[pyarrow]",
    ],
)
def test_numbers(chain: pd.DataFrame, dtype: Any) -> None:
    need_arrow(dtype)
    plain = chain.assign(b=(chain["b"] * 10 + 100).round().mask(IS_MISSING))
    frame = plain.astype({"b": dtype})
    before = frame.copy(deep=True)
    fit = chordata.learn(frame)
    assert same(fit, chordata.learn(plain))
    filled = fit.impute(frame)
    floats = {"Int16": "Float64", "UInt64": "Float64", "int64[pyarrow]": "double[pyarrow]"}
    assert filled.dtypes.equals(frame.astype({"b": floats.get(dtype, dtype)}).dtypes)
    assert filled.index.equals(frame.index)
    assert np.allclose(np.asarray(filled["b"], dtype=float), fit.impute(plain)["b"], rtol=1e-3)
    assert_frame_equal(filled[~IS_MISSING].astype(frame.dtypes), frame[~IS_MISSING])
    assert_frame_equal(frame, before)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT, Decimal("NaN")])
@pytest.mark.parametrize("convert", [float, Decimal, lambda x: x > 0, lambda x: "pq"[x > 0]])
def test_missing_objects(
    chain: pd.DataFrame, missing: object, convert: Callable[[float], object]
) -> None:
    def with_missing(value: object, convert: Callable[[float], object]) -> pd.DataFrame:
        cells = [value if i % 7 == 0 else convert(x) for i, x in enumerate(chain["b"])]
        return chain.assign(b=pd.Series(cells, chain.index, dtype=object))

    frame = with_missing(missing, convert)
    fit = chordata.learn(frame)
    assert fit.gaps == IS_MISSING.sum()
    assert same(fit, chordata.learn(with_missing(None, float if convert is Decimal else convert)))
    assert not fit.impute(frame)["b"].hasnans


@pytest.mark.parametrize(
    "dtype", ["object", "string", "string[pyarrow]", "large_string[pyarrow]", "category"]
)
def test_strings(chain: pd.DataFrame, dtype: Any) -> None:
    need_arrow(dtype)
    words = np.array(["NA", "EU", 'é,"x'])[np.digitize(chain["a"], [-0.5, 0.5])]
    plain = chain.assign(a=pd.Series(words, chain.index).mask(IS_MISSING))
    frame = plain.astype({"a": dtype})
    fit = chordata.learn(frame)
    assert same(fit, chordata.learn(plain))
    assert list(fit.predict_proba(frame, "a")) == ["EU", "NA", 'é,"x']
    filled = fit.impute(frame)
    assert filled["a"].dtype == frame["a"].dtype
    assert (
        filled["a"].tolist()
        == frame["a"].astype(object).fillna(fit.predict(frame, "a").astype(object)).tolist()
    )


def test_blank_strings_are_missing(chain: pd.DataFrame) -> None:
    words = np.where(IS_MISSING, "", np.where(chain["a"] > 0, "p", "q"))
    frame = chain.assign(a=words)
    assert set(chordata.learn(frame).impute(frame)["a"]) == {"p", "q"}


@pytest.mark.parametrize("dtype", ["bool", "boolean", "bool[pyarrow]"])
def test_truth_values(chain: pd.DataFrame, dtype: Any) -> None:
    need_arrow(dtype)
    frame = chain.assign(d=(chain["d"] > 0).astype(dtype))
    fit = chordata.learn(frame)
    predicted = fit.predict(frame, "d")
    assert predicted.dtype == bool
    assert (predicted == (chain["d"] > 0)).mean() > 0.75
    assert list(fit.predict_proba(frame, "d")) == [False, True]
    assert fit.simulate(5)["d"].dtype == bool
    if dtype != "bool":
        frame["d"] = frame["d"].mask(IS_MISSING)
        assert fit.impute(frame)["d"].dtype == dtype


@pytest.mark.parametrize("levels", [["z", "m", "a", "k"], [30, 10, 20, 5], pd.interval_range(0, 4)])
@pytest.mark.parametrize("is_ordered", [True, False])
def test_categoricals(chain: pd.DataFrame, levels: Any, is_ordered: bool) -> None:
    codes = np.digitize(chain["b"], [-1, 0, 1])
    dtype = pd.CategoricalDtype(levels, is_ordered)
    frame = chain.assign(b=pd.Categorical.from_codes(np.where(IS_MISSING, -1, codes), dtype=dtype))
    fit = chordata.learn(frame)
    assert fit.types[1] == ("ordinal" if is_ordered else "discrete")
    assert list(fit.predict_proba(frame, "b")) == list(levels)
    assert (
        fit.predict(frame, "b").dtype
        == fit.impute(frame)["b"].dtype
        == fit.simulate(9)["b"].dtype
        == dtype
    )
    assert (fit.predict(frame, "b").cat.codes == codes).mean() > 0.5
    if is_ordered:
        assert pairs(fit.edges) == PATH
        assert (fit.edges["strength"] > 0).all()
    # Levels are matched by value, whatever their codes.
    turned = frame.assign(b=frame["b"].cat.reorder_categories(levels[::-1]))
    assert fit.predict(turned, "a").equals(fit.predict(frame, "a"))
    # A level that the new rows' categories lack is added.
    few = frame.iloc[:2].assign(b=lambda rows: rows["b"].cat.remove_unused_categories())
    assert fit.impute(few)["b"].tolist() == fit.impute(frame)["b"].iloc[:2].tolist()


def test_arrow_dictionary_keeps_its_order(chain: pd.DataFrame) -> None:
    arrow = pytest.importorskip("pyarrow")
    plain = chain.assign(b=pd.cut(chain["b"], 4, labels=list("zmak"))).reset_index(drop=True)
    table = arrow.Table.from_pandas(plain)
    assert same(chordata.learn(table.to_pandas(types_mapper=pd.ArrowDtype)), chordata.learn(plain))
    assert same(chordata.learn(table), chordata.learn(plain))


def test_a_column_of_nan_takes_its_levels(votes: pd.DataFrame) -> None:
    fit = chordata.score(votes, naive_bayes="Class")
    expected = fit.predict(votes, "Class").tolist()
    assert fit.impute(votes.assign(Class=np.nan))["Class"].tolist() == expected
    assert fit.impute(votes.drop(columns="Class"))["Class"].tolist() == expected


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x,
        lambda x: x.tz_localize("Asia/Tokyo"),
        lambda x: x.to_period("D"),
        lambda x: x.date,
    ],
)
def test_dates_are_left_out_unless_named(chain: pd.DataFrame, convert: Any) -> None:
    frame = chain.assign(when=convert(pd.date_range("2020-01-01", periods=300)))
    frame.loc[frame.index[3], "when"] = pd.NaT
    with pytest.warns(chordata.ChordataNote, match="'when': dates"):
        fit = chordata.learn(frame)
    assert fit.left_out.to_numpy().tolist() == [["when", "date"]]
    assert fit.edges.equals(chordata.learn(chain).edges)
    assert_frame_equal(fit.impute(frame), frame)
    days = chain.assign(when=np.where(np.arange(300) == 3, np.nan, np.arange(300)))
    found, expected = (chordata.learn(each, covariates="when") for each in (frame, days))
    assert found.score == pytest.approx(expected.score)
    assert chordata.learn(frame, exclude="when").variables == list("abcd")
    with pytest.raises(chordata.DataError, match="time order"):
        chordata.learn(frame[::-1], lags=1)
    with pytest.warns(chordata.ChordataWarning, match="101 days after"):
        chordata.learn(frame.drop(frame.index[100:200]), lags=1)


def test_durations_are_seconds(chain: pd.DataFrame) -> None:
    plain = chain.assign(b=(chain["b"] * 100).round().mask(IS_MISSING))
    frame = plain.assign(b=pd.to_timedelta(plain["b"], unit="s"))
    fit = chordata.learn(frame)
    assert same(fit, chordata.learn(plain))
    assert np.allclose(fit.impute(frame)["b"].dt.total_seconds(), fit.impute(plain)["b"], atol=1)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("7", "mixes"),
        (True, "mixes"),
        (datetime.date.min, "mixes"),
        ([1], "holds"),
        (1j, "holds"),
        (np.inf, "infinite at index row 295"),
    ],
)
def test_unreadable_columns_are_named(chain: pd.DataFrame, cell: object, message: str) -> None:
    cells = chain["a"].tolist()
    frame = chain.assign(odd=pd.Series([*cells[:5], cell, *cells[6:]], chain.index, dtype=object))
    with pytest.raises(chordata.DataError, match=f"'odd' (is )?{message}"):
        chordata.learn(frame)
    fit = chordata.learn(frame, exclude=["odd"])
    assert pairs(fit.edges) == pairs(chordata.learn(frame, columns=list("abcd")).edges) == PATH
    assert fit.predict(frame, "a").equals(fit.predict(chain, "a"))


def test_numbers_as_strings_are_no_labels(chain: pd.DataFrame) -> None:
    frame = chain.assign(b=chain["b"].round(1).astype(str).mask(IS_MISSING, "."))
    with pytest.raises(chordata.DataError, match=r"'b' holds numbers as strings, and '\.'"):
        chordata.learn(frame)
    with pytest.raises(chordata.DataError, match=r"and '\?'"):
        chordata.learn(chain.assign(b=np.resize(["1", "2", "3", "?"], 300)))
    assert "b" in chordata.learn(chain.assign(b=np.resize(["1", "2", "3+"], 300))).variables
    assert pairs(chordata.learn(frame, na=".", type={"b": "gaussian"}).edges) == PATH


@pytest.mark.parametrize(
    "labels",
    [
        pd.Index([10, 2, 33, 0]),
        pd.Index([0.5, "x,y", "=b", None], dtype=object).fillna("a=b"),
        pd.MultiIndex.from_product([["p", "q"], [1, 2]]),
        pd.date_range("2020", periods=4),
    ],
)
def test_labels_come_back(chain: pd.DataFrame, labels: Any) -> None:
    frame = chain.set_axis(labels, axis="columns").set_axis(
        pd.MultiIndex.from_product([range(100), list("xxy")])
    )
    a, b, c, d = labels
    fit = chordata.learn(frame, require=[(a, d)], type={d: "gaussian"})
    assert pairs(fit.edges) == {frozenset(pair) for pair in [(a, b), (b, c), (c, d), (a, d)]}
    for found in (
        fit.variables,
        fit.nodes.index,
        fit.precision.columns,
        fit.positions().index,
        fit.simulate(3),
    ):
        assert list(found) == [a, b, c, d]
    assert fit.to_networkx().has_edge(a, d)
    assert fit.predict(frame, a).index.equals(frame.index)
    assert fit.query(a, {d: 1.5}).margins["variable"].tolist() == [a]
    assert_frame_equal(fit.impute(frame), frame)
    assert chordata.learn(frame, exclude=a).variables == [b, c, d]
    assert chordata.learn(frame, exclude=[b, d]).variables == [a, c]
    assert chordata.regress(frame, a).predictors == [b]


@pytest.mark.parametrize("labels", [["a", "b", "a", "c"], [1, "1", 2, 3]])
def test_labels_must_differ(chain: pd.DataFrame, labels: Any) -> None:
    with pytest.raises(chordata.DataError, match="two columns are called"):
        chordata.learn(chain.set_axis(labels, axis="columns"))


def test_arrays(chain: pd.DataFrame) -> None:
    values = chain.to_numpy(copy=True)
    values.flags.writeable = False
    expected = chordata.learn(pd.DataFrame(values))
    assert expected.variables == [0, 1, 2, 3]
    strided = np.repeat(np.repeat(values, 2, axis=0), 3, axis=1)[::2, ::3]
    for array in (
        values,
        np.asfortranarray(values),
        strided,
        values.astype(">f8"),
        values.astype(object),
        values.tolist(),
    ):
        assert same(chordata.learn(array), expected)
    assert same(chordata.learn(chain.to_records(index=False)), chordata.learn(chain))
    fit = chordata.learn(chain)
    assert (
        fit.predict(values, "b").tolist()
        == fit.predict(values[:, [0, 2, 3]], "b").tolist()
        == fit.predict(chain, "b").tolist()
    )
    with pytest.raises(chordata.DataError, match="2 columns"):
        fit.predict(values[:, :2], "b")


def test_masked_arrays(chain: pd.DataFrame) -> None:
    values = (chain.to_numpy() * 100).astype(int)
    mask = np.outer(IS_MISSING, [False, True, False, False])
    masked = np.ma.masked_array(np.where(mask, -9999, values), mask)
    assert same(chordata.learn(masked), chordata.learn(np.where(mask, np.nan, values)))
    assert masked.data[0, 1] == -9999


@pytest.mark.parametrize(
    "data", [np.zeros(5), np.zeros((3, 3, 3)), [[1, 2], [3]], pd.DataFrame(), np.zeros((0, 3))]
)
def test_shapes(data: Any) -> None:
    with pytest.raises(chordata.DataError):
        chordata.learn(data)


def test_covariance(marks: pd.DataFrame) -> None:
    expected = chordata.learn(marks)
    for matrix in (marks.cov(), marks.cov()[::-1], marks.cov().to_numpy()):
        fit = chordata.learn(matrix, n=88)
        assert np.allclose(fit.precision, expected.precision)
    with pytest.raises(chordata.DataError, match=r"shape \(88, 5\)"):
        chordata.learn(marks, n=88)
    with pytest.raises(chordata.DataError, match="labels of its columns"):
        chordata.learn(marks.cov().set_axis(list("vwxyz")), n=88)
    with pytest.raises(chordata.DataError, match="matrix"):
        chordata.learn(marks.cov())


def test_ratings_stay_integers(chain: pd.DataFrame) -> None:
    frame = chain.assign(b=np.digitize(chain["b"], [-1, 0, 1]))
    fit = chordata.learn(frame)
    for model in (fit, chordata.Model(fit.to_model().to_json())):
        assert model.predict(frame, "b").dtype == model.simulate(5)["b"].dtype == np.int64
        assert model.query("b").margins["level"].tolist() == [0, 1, 2, 3]


def test_missing_codes_are_imputed(chain: pd.DataFrame) -> None:
    coded = chain.assign(b=chain["b"].mask(IS_MISSING, -99))
    plain = coded.replace(-99, np.nan)
    assert_frame_equal(
        chordata.learn(coded, na={"b": -99}).impute(coded), chordata.learn(plain).impute(plain)
    )


def test_clusters_keep_the_index(chain: pd.DataFrame) -> None:
    is_far = np.arange(300) % 3 == 0
    frame = chain.assign(a=(chain["a"] + 20 * is_far).mask(IS_MISSING))
    groups = chordata.cluster(frame).assignments
    assert groups.index.equals(frame.index)
    assert (groups.isna() == IS_MISSING).all()
    assert (pd.crosstab(groups[~IS_MISSING], is_far[~IS_MISSING]) > 0).to_numpy().sum() == 2


@pytest.mark.parametrize("other", ["float", "Int8", "object"])
def test_truth_values_are_zero_and_one(chain: pd.DataFrame, other: Any) -> None:
    truths = chain.assign(b=(chain["b"] > 0).astype("boolean").mask(IS_MISSING))
    numbers = chain.assign(b=(chain["b"] > 0).astype(float).mask(IS_MISSING).astype(other))
    for learnt in (truths, numbers):
        fit = chordata.learn(learnt)
        for model in (fit, chordata.Model(fit.to_model().to_json())):
            assert model.predict(numbers, "a").equals(model.predict(truths, "a"))
            filled = [model.impute(each)["b"] for each in (truths, numbers)]
            assert [each.dtype for each in filled] == [truths["b"].dtype, numbers["b"].dtype]
            assert filled[0].tolist() == filled[1].tolist()


@pytest.mark.parametrize("dtype", ["boolean", object])
@pytest.mark.parametrize("kind", ["binary", "gaussian"])
def test_truth_values_are_imputed_as_learnt(chain: pd.DataFrame, dtype: Any, kind: str) -> None:
    truths = chain.assign(b=(chain["b"] > 0).astype(dtype).mask(IS_MISSING))
    numbers = chain.assign(b=(chain["b"] > 0).astype(float).mask(IS_MISSING))
    fit = chordata.learn(numbers, type={"b": kind})
    filled = fit.impute(truths)["b"].tolist()
    assert filled == fit.impute(numbers)["b"].tolist()
    assert pd.api.types.infer_dtype(filled) == ("boolean" if kind == "binary" else "floating")


def test_times_are_no_numbers(chain: pd.DataFrame) -> None:
    dates = chain.assign(b=pd.date_range("2020", periods=300))
    with pytest.raises(chordata.DataError, match="'b' holds datetime64"):
        chordata.learn(chain).predict(dates, "a")
    with pytest.raises(chordata.DataError, match="learned from datetime64"):
        chordata.learn(dates, covariates="b").predict(dates.astype({"b": str}), "a")


@pytest.mark.parametrize("missing", [None, pd.NA, pd.NaT])
def test_an_empty_column_has_no_dtype_of_its_own(chain: pd.DataFrame, missing: Any) -> None:
    fit = chordata.learn(chain)
    assert_frame_equal(fit.impute(chain.assign(b=missing)), fit.impute(chain.assign(b=np.nan)))


@pytest.mark.parametrize(("base", "dtype"), [(2**60, "Int64"), (2**63, "UInt64"), (10**20, object)])
def test_long_codes_stay_apart(chain: pd.DataFrame, base: int, dtype: Any) -> None:
    codes = np.digitize(chain["b"], [-1, 0, 1]).tolist()

    def filled(start: int) -> list[int]:
        cells = [None if i % 7 == 0 else start + code for i, code in enumerate(codes)]
        frame = chain.assign(b=pd.array(np.array(cells, dtype=object), dtype=dtype))
        fit = chordata.learn(frame, type={"b": "discrete"})
        return [int(cell) - start for cell in fit.impute(frame)["b"]]

    assert filled(base) == filled(0)


def test_a_number_past_floats_is_named(chain: pd.DataFrame) -> None:
    with pytest.raises(chordata.DataError, match="'b' has a number too large"):
        chordata.learn(chain.assign(b=pd.Series([10**400] * 300, chain.index, dtype=object)))


def test_one_row(chain: pd.DataFrame) -> None:
    frame = chain.assign(d=np.where(chain["d"] > 0, "p", "q"))
    fit = chordata.learn(frame)
    expected = fit.predict(frame[:1], "c")
    assert fit.predict(frame.iloc[0], "c").equals(expected)
    assert fit.predict(frame.iloc[0].to_dict(), "c").tolist() == expected.tolist()
