"""Print what a call on the marks costs beyond the library's own time. Run it at the root."""

import time
from collections.abc import Callable
from typing import Any

import pandas as pd

import chordata
from chordata import _core

REPEATS = 200
inside = 0.0


def timed(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the time of each call to ``inside``."""

    def call(*arguments: Any) -> Any:
        global inside
        began = time.thread_time()
        value = function(*arguments)
        inside += time.thread_time() - began
        return value

    return call


for name in ("data_new", "run_job"):
    setattr(_core, name, timed(getattr(_core, name)))

marks = pd.read_csv("examples/marks.csv")
model = chordata.learn(marks).to_model()
calls: dict[str, Callable[[], object]] = {
    "learn(marks)": lambda: chordata.learn(marks, threads=1),
    "learn(marks).edges": lambda: chordata.learn(marks, threads=1).edges,
    "model.predict(marks, 'algebra')": lambda: model.predict(marks, "algebra"),
    "model.impute(marks)": lambda: model.impute(marks),
}
print(f"{'CPU milliseconds a call':<32} library  package")
for name, call in calls.items():
    inside, began = 0.0, time.thread_time()
    for _ in range(REPEATS):
        call()
    outside = time.thread_time() - began - inside
    print(f"{name:<32} {1000 * inside / REPEATS:7.2f}  {1000 * outside / REPEATS:7.2f}")
