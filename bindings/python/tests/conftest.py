"""The tests run on the installed package, beside the command of the same checkout."""

import numpy as np
import pandas as pd
import pytest

from support import EXAMPLES


@pytest.fixture
def marks() -> pd.DataFrame:
    return pd.read_csv(EXAMPLES / "marks.csv")


@pytest.fixture
def votes() -> pd.DataFrame:
    return pd.read_csv(EXAMPLES / "house_votes84.csv")


@pytest.fixture
def chain() -> pd.DataFrame:
    """300 rows whose graph is the path a, b, c, d, under an index that is no range."""
    noise = np.random.default_rng(1).normal(size=(300, 4))
    steps = np.linalg.qr(noise - noise.mean(axis=0))[0]  # exactly uncorrelated, whatever the seed
    values = steps.cumsum(axis=1) * np.sqrt(300)
    return pd.DataFrame(values, [f"row {i}" for i in range(300, 0, -1)], list("abcd"))
