"""The package gives the command's result, for the same data and seed."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import chordata
from support import EXAMPLES, assert_alike, command, comparable

CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("learn", "marks", {}),
    ("learn", "frets", {}),
    ("learn", "cement", {}),
    ("learn", "house_votes84", {"steps": 5000, "seed": 7}),
    ("learn", "reinis_counts", {"counts": "Freq"}),
    ("learn", "rochdale_counts", {"counts": "Freq", "steps": 5000}),
    ("learn", "marks", {"bootstrap": 20, "seed": 3, "score": "bic", "top": 3}),
    ("learn", "marks", {"covariates": "algebra", "normal_scores": True}),
    ("learn", "marks", {"factors": 1}),
    ("score", "marks", {"graph": "[mechanics vectors algebra][algebra analysis]"}),
    ("score", "house_votes84", {"naive_bayes": "Class"}),
    ("sample", "marks", {}),
    ("sample", "frets", {"method": "chain", "steps": 4000, "seed": 5}),
    ("compare", "house_votes84", {"by": "Class", "permutations": 5, "columns": "V1,V2,V3,V4"}),
    ("regress", "cement", {"response": "y"}),
    ("cluster", "marks", {"min_groups": 2, "seed": 2}),
    ("cross_validate", "frets", {"folds": 3, "scores": "bic,aic", "seed": 4}),
]


def flags(options: dict[str, Any]) -> list[str]:
    return [
        f"--{key.replace('_', '-')}{'' if value is True else f'={value}'}"
        for key, value in options.items()
    ]


@pytest.mark.parametrize(("job", "name", "options"), CASES)
def test_jobs(job: str, name: str, options: dict[str, Any]) -> None:
    path = EXAMPLES / f"{name}.csv"
    expected = comparable(command(job.replace("_", "-"), path, "--json", *flags(options)))
    for data in (pd.read_csv(path), path):
        result = getattr(chordata, job)(data, **options)
        assert_alike(comparable(result.to_json()), expected)
        assert all(key in result for key in expected)
        dict(result)  # every member converts


def test_types_are_those_of_the_file(tmp_path: Path) -> None:
    """Row numbers, dates, words, truth values, ratings and missing values."""
    latent = np.random.default_rng(2).normal(size=(400, 6)).cumsum(axis=1)
    scale = np.array(["never", "rarely", "sometimes", "often", "always"])
    frame = pd.DataFrame(
        {
            "id": range(1, 401),
            "day": [f"2020-03-0{1 + i % 4}" for i in range(400)],
            "stamp": 20200301 + np.arange(400) % 23,
            "x": latent[:, 0].round(3),
            "smokes": np.where(latent[:, 1] > 0, "yes", "no"),
            "y": np.where(np.arange(400) % 9, latent[:, 2].round(3), np.nan),
            "is_ill": latent[:, 3] > 1,
            "rating": np.digitize(latent[:, 4], [-2, 0, 2]),
            "drinks": scale[np.digitize(latent[:, 5], [-3, -1, 1, 3])],
        }
    )
    for columns in (list(frame), ["x", "smokes", "y", "is_ill"], ["smokes", "is_ill", "rating"]):
        frame[columns].to_csv(path := tmp_path / "rows.csv", index=False)
        found = chordata.learn(pd.read_csv(path)).to_json()
        assert_alike(comparable(found), comparable(command("learn", path, "--json")))


@pytest.mark.parametrize("options", [{"variables": 6}, {"variables": 4, "levels": 3, "seed": 9}])
def test_simulate(options: dict[str, Any]) -> None:
    expected = pd.read_csv(io.StringIO(command("simulate", "--rows=30", *flags(options))))
    found = pd.read_csv(io.StringIO(chordata.simulate(rows=30, **options).data.to_csv(index=False)))
    pd.testing.assert_frame_equal(found, expected, atol=1e-4)


@pytest.mark.parametrize(("name", "target"), [("marks", "algebra"), ("house_votes84", "Class")])
def test_models(name: str, target: str, tmp_path: Path) -> None:
    path, saved = EXAMPLES / f"{name}.csv", tmp_path / "model.json"
    frame = pd.read_csv(path)
    command("learn", path, "--steps=5000", "--model", saved)

    def table(*arguments: object) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(command(*arguments)))

    predictions = table("predict", saved, path, "--target", target, "--predictions", "-")
    filled = table("predict", saved, path, "--filled", "-")
    drawn = table("simulate", saved, "--rows=20", "--seed=3")
    query = comparable(command("predict", saved, "--query", target, "--json"))
    for model in (chordata.learn(frame, steps=5000), chordata.Model.load(saved)):
        assert_alike(model.predict(frame, target).tolist(), predictions["prediction"].tolist())
        assert_alike(model.score_rows(frame).tolist(), predictions["log_likelihood"].tolist())
        pd.testing.assert_frame_equal(model.impute(frame), filled)
        found = pd.read_csv(io.StringIO(model.simulate(20, seed=3).to_csv(index=False)))
        pd.testing.assert_frame_equal(found, drawn, atol=1e-3)
        assert_alike(comparable(model.query(target).to_json()), query)
        assert model.evaluate(path, target).log_loss == model.evaluate(frame, target).log_loss


def test_pictures(marks: pd.DataFrame, tmp_path: Path) -> None:
    (tmp_path / "groups.csv").write_text("variable,group\nmechanics,closed\nalgebra,open\n")
    expected = command(
        "learn", EXAMPLES / "marks.csv", "--groups", tmp_path / "groups.csv", "--dot", "-"
    )
    assert (
        chordata.learn(marks).to_dot(groups={"mechanics": "closed", "algebra": "open"}) == expected
    )
