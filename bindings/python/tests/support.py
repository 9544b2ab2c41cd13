"""What several test files use."""

import json
import os
import subprocess
import sys
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"
COMMAND = ROOT / os.environ.get("CHORDATA_BUILD", "build") / "chordata"


def command(*arguments: object) -> str:
    run = subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stderr
    return run.stdout


def python(script: str, *flags: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, *flags, "-c", script], capture_output=True, text=True, check=False
    )


def pairs(edges: pd.DataFrame) -> set[frozenset[Hashable]]:
    return {frozenset(pair) for pair in zip(edges["from"], edges["to"], strict=True)}


def comparable(text: str) -> Any:
    """Parse a result's JSON, less its times and what names its input."""
    unequal = {"data", "options", "trace", "search_seconds", "seconds"}
    return json.loads(text, object_hook=lambda each: {k: each[k] for k in each.keys() - unequal})


def assert_alike(found: Any, expected: Any, place: str = "") -> None:
    """Another build of BLAS may round otherwise."""
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), place
        for key in expected:
            assert_alike(found[key], expected[key], f"{place}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), place
        for i, item in enumerate(expected):
            assert_alike(found[i], item, f"{place}[{i}]")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-7, abs=1e-9), place
    else:
        assert found == expected, place
