"""The package as a guest in the interpreter: its lock, signals, streams and libraries."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import chordata
from chordata import _progress
from support import python

ENDLESS: dict[str, Any] = {"strategy": "anneal", "steps": 10**15, "threads": 2}


@pytest.fixture(scope="module")
def wide() -> pd.DataFrame:
    return chordata.simulate(variables=30, rows=200).data


class MallocInfo(ctypes.Structure):
    _fields_ = tuple((f"field{i}", ctypes.c_size_t) for i in range(10))


def bytes_in_use() -> int:
    gc.collect()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocInfo
    info = mallinfo()
    return int(info.field4 + info.field7)  # mapped, and allocated from the heap


def interrupt(data: pd.DataFrame) -> None:
    """Send Ctrl-C from another thread, which can run only if the search has let go of the lock."""
    has_begun = threading.Event()

    def send() -> None:
        has_begun.wait()
        os.kill(os.getpid(), signal.SIGINT)

    def progress(stage: str, done: float, best: float) -> None:
        if best == best:  # there is a graph to return
            has_begun.set()

    sender = threading.Thread(target=send)
    sender.start()
    with pytest.raises(KeyboardInterrupt):
        chordata.learn(data, progress=progress, **ENDLESS)
    sender.join()


def test_an_interrupt_leaks_nothing(wide: pd.DataFrame) -> None:
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    interrupt(wide)
    threads, used = len(list(Path("/proc/self/task").iterdir())), bytes_in_use()
    for _ in range(4):
        interrupt(wide)
    signal.signal(signal.SIGINT, before)
    assert len(list(Path("/proc/self/task").iterdir())) <= threads + 1  # the last may linger
    assert bytes_in_use() - used < wide.to_numpy().nbytes


def test_signals_are_heard_without_a_callback(wide: pd.DataFrame) -> None:
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    with pytest.raises(KeyboardInterrupt):
        chordata.learn(wide, progress=False, **ENDLESS)
    signal.signal(signal.SIGVTALRM, before)


def test_a_callback_can_stop_or_raise(wide: pd.DataFrame) -> None:
    fit = chordata.learn(wide, progress=lambda stage, done, best: best != best, **ENDLESS)
    assert fit.ending == "interrupted"
    fit = chordata.learn(wide, progress=lambda stage, done, best: np.isnan(best), **ENDLESS)
    assert fit.ending == "interrupted"
    with pytest.raises(ZeroDivisionError):
        chordata.learn(wide, progress=lambda *_: 1 / 0, **ENDLESS)


def test_progress_is_for_long_work(
    wide: pd.DataFrame, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    def shown(delay: float, **options: Any) -> str:
        monkeypatch.setattr(_progress, "DELAY", delay)
        chordata.learn(wide, steps=2000, **options)
        return capsys.readouterr().err

    assert shown(0) == shown(1e9, progress=True) == ""
    assert shown(0, progress=True).endswith(" \r")
    monkeypatch.setitem(sys.modules, "ipykernel", pytest)
    assert shown(0).startswith("\r")
    assert shown(0, progress=False) == ""


def test_threads_share_a_model(marks: pd.DataFrame) -> None:
    model = chordata.learn(marks).to_model()

    def work(_: int) -> tuple[float, float]:
        return chordata.learn(marks).score, model.score_rows(marks).sum()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(8))) == {work(0)}


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_send_results_back(wide: pd.DataFrame, method: str) -> None:
    options: dict[str, Any] = {"steps": 2000, "threads": 2}
    expected = chordata.learn(wide, **options)
    with multiprocessing.get_context(method).Pool(1) as pool:
        found = pool.apply(chordata.learn, (wide,), options)
    assert found.edges.equals(expected.edges)


# The extension alone is loaded first, since importing the package imports NumPy.
EXTENSION_FIRST = f"import ctypes; ctypes.CDLL({chordata._core.__file__!r})"


@pytest.mark.parametrize("first", ["import numpy, scipy.linalg", EXTENSION_FIRST])
def test_the_hosts_blas_is_left_as_it_was(first: str) -> None:
    run = python(f"""{first}
import chordata, numpy, sys, threadpoolctl
assert not {{"sklearn", "matplotlib", "networkx"}} & set(sys.modules)
rows = chordata.simulate(variables=40, rows=500).data
threadpoolctl.threadpool_limits(3)
before = threadpoolctl.threadpool_info()
fit = chordata.learn(rows, steps=2000, type="gaussian")
assert threadpoolctl.threadpool_info() == before
assert numpy.allclose(numpy.linalg.inv(fit.precision).diagonal(), rows.var(ddof=0))
""")
    assert run.returncode == 0, run.stderr
