"""Members, pictures, models and pickles."""

import base64
import copy
import gc
import pickle
import re
import resource
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes

import chordata
from support import pairs


@pytest.fixture(autouse=True)
def _close_figures() -> Iterator[None]:
    yield
    pyplot.close("all")


def pixels(ax: Axes) -> Any:
    canvas: Any = ax.figure.canvas
    canvas.draw()
    return np.array(canvas.buffer_rgba())


def restored(thing: Any) -> Any:
    return pickle.loads(pickle.dumps(thing))


def test_members(marks: pd.DataFrame) -> None:
    fit = chordata.learn(marks)
    gc.collect()
    assert fit.cliques == [
        ["mechanics", "vectors", "algebra"],
        ["algebra", "analysis", "statistics"],
    ]
    assert fit.nodes.loc["algebra", "degree"] == 4
    assert fit.nodes["degree"].dtype == np.int64
    assert fit.proven is True
    assert fit["score"] == fit.score
    assert "precision" in dir(fit)
    # The fit matches the sample's covariance on the graph, and its inverse is zero off it.
    on_graph = (fit.adjacency + np.eye(5)).to_numpy() > 0
    assert np.allclose(
        np.linalg.inv(fit.precision)[on_graph], marks.cov(ddof=0).to_numpy()[on_graph]
    )
    assert not fit.precision.to_numpy()[~on_graph].any()
    assert repr(fit) == str(fit) == repr(fit.summary())
    graph = fit.to_networkx()
    assert (
        graph.edges["algebra", "vectors"]["strength"]
        == fit.partial_correlations.loc["vectors", "algebra"]
    )
    assert graph.nodes["algebra"]["degree"] == graph.degree["algebra"]


def test_absent_members_say_why(votes: pd.DataFrame) -> None:
    fit = chordata.score(votes, naive_bayes="Class")
    with pytest.raises(AttributeError, match="needs Gaussian data"):
        _ = fit.precision
    with pytest.raises(KeyError):
        fit["nothing"]
    assert not hasattr(fit, "nothing")


def test_prediction_is_the_conditional_mean(marks: pd.DataFrame) -> None:
    fit = chordata.learn(marks)
    row = fit.precision["algebra"]
    expected = marks["algebra"] - (marks - marks.mean()) @ row / row["algebra"]
    found = fit.evaluate(marks, "algebra", predictive="map")
    assert np.allclose(found.predictions["prediction"], expected)
    assert found.rmse == pytest.approx(np.sqrt(((expected - marks["algebra"]) ** 2).mean()))
    query = fit.query("algebra", marks.iloc[0].drop("algebra"), predictive="map")
    assert query.margins["mean"][0] == pytest.approx(expected[0])
    with pytest.raises(chordata.DataError, match="continuous"):
        fit.predict_proba(marks, "algebra")


def test_missing_values_are_listed_by_index(chain: pd.DataFrame) -> None:
    fit = chordata.learn(chain)
    chain.loc["row 7", "c"] = np.nan
    answers = fit.evaluate(chain)
    assert answers.gaps[["row", "variable"]].to_numpy().tolist() == [["row 7", "c"]]
    pd.testing.assert_frame_equal(answers.filled, fit.impute(chain))


def test_groups_keep_their_values(chain: pd.DataFrame) -> None:
    result = chordata.compare(chain.assign(arm=np.arange(300) // 150 * 5), "arm", permutations=5)
    assert result.groups["group"].tolist() == [0, 5]
    assert all(weight > 0 for *_, weight in result.to_networkx(0).edges(data="weight"))
    assert result.to_networkx(5).number_of_edges() == result.groups["edges"][1]
    assert [text.get_text() for text in result.plot().texts].count("a") == 2


def test_plot_draws_every_edge_and_name(chain: pd.DataFrame) -> None:
    names = ["$x_$", "<b> & c", "c", "d"]
    fit = chordata.learn(chain.set_axis(names, axis="columns"))
    places = {name: (100 * i, 40 * (i % 2)) for i, name in enumerate(names)}
    ax = fit.plot(
        pyplot.subplots()[1], layout_from=places, groups={"first": names[:2], "last": names[2:]}
    )
    pixels(ax)
    texts = {text.get_text(): text for text in ax.texts}
    assert {*names, "first", "last"} <= texts.keys()
    lines = {tuple(np.ravel(path.vertices)) for path in ax.collections[0].get_paths()}
    assert {(0, 0, 100, -40), (100, -40, 200, 0), (200, 0, 300, -40)} <= lines
    size = float(texts["c"].get_fontsize())
    ax.set_xlim(*np.divide(ax.get_xlim(), 2))
    ax.set_ylim(*np.divide(ax.get_ylim(), 2))
    pixels(ax)
    assert texts["c"].get_fontsize() == pytest.approx(2 * size)


def test_picture_options(marks: pd.DataFrame) -> None:
    fit = chordata.learn(marks, layout="circle", labels={"algebra": "open book"})
    assert "open book" in fit.to_svg()
    assert "open book" not in fit.to_svg(labels=None)
    assert list(fit.positions(around="vectors").index) == ["mechanics", "vectors", "algebra"]
    assert chordata.score(marks, []).positions(layout_from=fit).equals(fit.positions())
    image = re.findall(r"base64,([^\"]*)", fit._repr_html_())[0]
    assert base64.b64decode(image).decode() == fit.to_svg()
    with pytest.raises(TypeError, match="'score'"):
        fit.to_dot(score="bic")  # type: ignore[call-arg]


def test_cluster_plot(marks: pd.DataFrame) -> None:
    result = chordata.cluster(marks, min_groups=2, max_groups=2)
    sizes = [len(np.asarray(each.get_offsets())) for each in result.plot(marks).collections]
    assert sizes == result.components["size"].tolist()


@pytest.mark.parametrize("duplicate", [restored, copy.deepcopy, lambda x: restored(restored(x))])
@pytest.mark.parametrize("job", [chordata.learn, chordata.sample])
def test_a_restored_result_is_whole(
    chain: pd.DataFrame, job: Any, duplicate: Any, tmp_path: Path
) -> None:
    frame = chain.assign(d=pd.cut(chain["d"], 4)).set_axis(range(4), axis="columns")
    twin = duplicate(job(frame, layout="circle"))
    fit = job(frame, layout="circle")
    assert twin.keys() == fit.keys()
    assert twin.edges.equals(fit.edges)
    assert twin.adjacency.equals(fit.adjacency)
    assert twin.summary()[:200] == fit.summary()[:200]
    assert twin.to_dot() == fit.to_dot()
    assert twin.positions().equals(fit.positions())
    assert np.array_equal(pixels(twin.plot()), pixels(fit.plot()))
    assert twin.predict(frame, 3).equals(fit.predict(frame, 3))
    assert pairs(chordata.score(frame, twin).edges) == {
        frozenset(each) for each in fit.to_networkx().edges
    }
    twin.report(tmp_path / "report.html")
    assert "</svg>" in (tmp_path / "report.html").read_text()
    assert "</svg>" in twin.report()


def test_other_results_pickle(marks: pd.DataFrame) -> None:
    for result in (
        chordata.regress(marks, "algebra"),
        chordata.cluster(marks),
        chordata.cross_validate(marks, folds=2),
        chordata.compare(marks.assign(half=marks.index % 2 == 0), "half", permutations=3),
        chordata.simulate(variables=3, rows=5),
        chordata.learn(marks).evaluate(marks, "algebra"),
        chordata.learn(marks).query("algebra"),
    ):
        twin = restored(result)
        assert (twin.summary(), twin.to_json()) == (result.summary(), result.to_json())
        assert [repr(twin[key]) for key in twin] == [repr(result[key]) for key in result]


def test_a_pickle_says_what_it_lacks(marks: pd.DataFrame) -> None:
    with pytest.raises(chordata.OptionError, match="give strongest to the job"):
        restored(chordata.learn(marks)).plot(strongest=2)
    with pytest.raises(chordata.OptionError, match="compositional"):
        restored(chordata.learn(marks + 1, compositional=True)).to_model()


def test_a_pickle_holds_no_rows(chain: pd.DataFrame) -> None:
    frame = chain.assign(name=pd.Categorical([f"patient {i}" for i in range(300)]))
    fit = chordata.learn(frame, exclude="name")
    for kept in (pickle.dumps(fit), pickle.dumps(fit.to_model())):
        assert b"patient 17" not in kept
        assert b"row 17" not in kept


def test_a_model_file_is_private_and_replaced_whole(marks: pd.DataFrame, tmp_path: Path) -> None:
    fit, path = chordata.learn(marks), tmp_path / "model.json"
    for save in (fit.to_model().save, lambda path: fit.write("model", path)):
        path.write_text("old")
        path.chmod(0o644)
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            with pytest.raises(OSError, match="too large"):
                save(path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert path.read_text() == "old"
        save(path)
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert list(tmp_path.iterdir()) == [path]


def test_models(votes: pd.DataFrame, tmp_path: Path) -> None:
    model = chordata.score(votes, naive_bayes="Class").to_model()
    model.save(tmp_path / "model.json")
    assert stat.S_IMODE((tmp_path / "model.json").stat().st_mode) == 0o600
    for twin in (
        restored(model),
        copy.deepcopy(model),
        chordata.Model.load(tmp_path / "model.json"),
    ):
        assert twin.variables == list(votes)
        assert twin.predict_proba(votes, "Class").equals(model.predict_proba(votes, "Class"))
    assert chordata.simulate(model, rows=4).data.equals(model.simulate(4))
    with pytest.raises(chordata.DataError):
        chordata.Model("{}")
