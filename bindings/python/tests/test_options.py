"""Keywords, their errors, and their help."""

import doctest
import inspect
import re
import runpy
import warnings
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import chordata
from support import ROOT, pairs


def test_forms_of_edges(chain: pd.DataFrame, tmp_path: Path) -> None:
    fit = chordata.learn(chain)
    fit.write("edges", tmp_path / "edges.csv")
    path = [("a", "b"), ("c", "b"), ("c", "d")]
    forms: list[Any] = [
        path,
        set(path),
        iter(path),
        np.array(path),
        "[a b][b c][c d]",
        tmp_path / "edges.csv",
        fit,
        chordata.sample(chain),
        fit.edges,
        fit.adjacency,
        fit.precision,
        fit.adjacency[::-1],
        fit.adjacency.to_numpy(),
        pd.DataFrame(path),
        fit.adjacency.to_numpy().tolist(),
        nx.Graph(path),
        nx.Graph(path).edges,
        nx.to_scipy_sparse_array(nx.Graph(path)),
        nx.MultiDiGraph(path),
        nx.to_pandas_edgelist(nx.Graph(path)),
    ]
    for graph in forms:
        assert pairs(chordata.score(chain, graph).edges) == pairs(fit.edges)
    assert chordata.score(chain, []).edges.empty
    assert not pairs(chordata.learn(chain, forbid=fit).edges) & pairs(fit.edges)
    assert pairs(chordata.learn(chain, start=fit, require=[]).edges) == pairs(fit.edges)


def test_lists_and_dicts(chain: pd.DataFrame) -> None:
    words = np.array(["b, low", "a", "c"])[np.digitize(chain["b"], [-1, 1])]
    frame = chain.assign(b=words)
    for levels in (["b, low", "a", "c"], {"b": ("b, low", "a", "c")}):
        fit = chordata.learn(frame, levels=levels)
        assert list(fit.predict_proba(frame, "b")) == ["b, low", "a", "c"]
    fit = chordata.learn(
        chain, exclude=[], seed=np.int64(4), edge_prior=1e-3, decomposable=False, top=None
    )
    assert fit.options == {"seed": "4", "edge-prior": "0.001"}
    scores = chordata.cross_validate(chain, scores=["bic", "aic"], folds=2).comparison["score_name"]
    assert set(scores) == {"bic", "aic"}
    assert chordata.simulate(seed=np.random.default_rng(1), rows=3).seed == np.random.default_rng(
        1
    ).integers(2**53)
    seeds = [chordata.simulate(seed=np.random.RandomState(k), rows=3).seed for k in (1, 1, 2)]
    assert seeds[0] == seeds[1] != seeds[2]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"max_clique": 0}, chordata.OptionError, "max_clique= takes a whole number"),
        ({"max_clique": True}, chordata.OptionError, "max_clique="),
        ({"max_clique": [2]}, chordata.OptionError, "max_clique= takes one value"),
        ({"decomposable": "no"}, chordata.OptionError, "decomposable= takes True or False"),
        ({"score": "b\0ic"}, chordata.OptionError, "score="),
        ({"columns": []}, chordata.OptionError, "columns= takes at least one"),
        ({"require": ("ab", "cd")}, chordata.OptionError, "require= takes pairs"),
        ({"require": [("a", "z")]}, chordata.GraphError, "require=.*'z'"),
        ({"exclude": "z"}, chordata.DataError, "exclude=.*'z'"),
        ({"groups": ["a"]}, chordata.OptionError, "groups= takes a dict"),
        ({"around": "z"}, chordata.DataError, "around="),
        ({"require": "nowhere.csv"}, OSError, "nowhere.csv"),
        ({"maxclique": 2}, TypeError, "'maxclique'. Did you mean 'max_clique'"),
        ({"random_state": 2}, TypeError, "Did you mean 'seed'"),
        ({"n_jobs": 2}, TypeError, "Did you mean 'threads'"),
        ({"na": {"a": ["x,y"]}}, chordata.OptionError, "na=.*'x,y'"),
        ({"na": ["1,000"]}, chordata.OptionError, "na=.*'1,000'"),
        ({"progress": "yes"}, TypeError, "progress="),
    ],
)
def test_errors_name_the_keyword(
    chain: pd.DataFrame, options: dict[str, Any], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message) as caught:
        chordata.learn(chain, **options)
    assert "--" not in str(caught.value)


def test_notes_are_warnings_at_the_caller(chain: pd.DataFrame) -> None:
    frame = chain.assign(one=1)
    with pytest.warns(chordata.ChordataNote, match="one") as caught:
        fit = chordata.learn(frame)
    assert [each.filename for each in caught] == [__file__]
    assert fit.notes["text"].tolist() == [str(caught[0].message)]
    with pytest.warns(chordata.ChordataWarning, match="'b'") as caught:
        fit.predict(chain.drop(columns="b"), "a")
    assert [(each.filename, each.category) for each in caught] == [
        (__file__, chordata.ChordataWarning)
    ]
    with warnings.catch_warnings(action="error"), pytest.raises(chordata.ChordataNote):
        chordata.learn(frame)


def test_help_lists_the_options() -> None:
    assert (
        inspect.signature(chordata.learn).parameters["max_clique"].kind
        == inspect.Parameter.KEYWORD_ONLY
    )
    assert "bootstrap" not in inspect.signature(chordata.score).parameters
    assert "score : {'ebec', " in (chordata.learn.__doc__ or "")
    assert "strongest : int" in (chordata.GraphResult.plot.__doc__ or "")


def test_the_types_of_keywords_are_current() -> None:
    written = runpy.run_path(str(ROOT / "bindings/python/write_keywords.py"))["module"]()
    kept = (ROOT / "bindings/python/chordata/_keywords.py").read_text()
    assert re.sub(r"[\s(),]", "", kept) == re.sub(r"[\s(),]", "", written), "run write_keywords.py"


def test_docstrings() -> None:
    runner = doctest.DocTestRunner()
    for each in (chordata, chordata.learn):
        runner.run(
            doctest.DocTestParser().get_doctest(
                each.__doc__ or "", {"chordata": chordata}, "", None, 0
            )
        )
    assert runner.tries > 0
    assert runner.failures == 0


def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    page = (ROOT / "docs/reference/python.md").read_text()
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    runner.run(doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0))
    assert runner.tries > 0
    assert runner.failures == 0
    assert not [
        name for name in chordata.__all__ if not re.search(rf"`(chordata\.)?{name}\b", page)
    ]
