"""One conversation with the library: options go in, and notes and failures come out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import TracebackType
from typing import Self, TypeAlias

import numpy as np

from . import _core
from ._errors import error_for, warn_of
from ._options import Setting
from ._progress import ProgressLine, is_watched

Callback: TypeAlias = Callable[[str, float, float], object]
Progress: TypeAlias = bool | Callback | None


def _with_plain_answer(progress: Callback) -> Callback:
    """Let NumPy's False, which any comparison with one of its numbers gives, stop the work too."""
    return lambda *state: False if (answer := progress(*state)) is np.False_ else answer


class Session:
    """A context of the library, for one ``with`` block.

    Notes wait for the end of the block, since a filter may turn a warning into an exception, and
    that cannot pass through the library.
    """

    def __init__(self, settings: Mapping[str, Setting], progress: Progress = None) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError(f"progress= takes True, False or a function, not {progress!r}")
        is_shown = progress is True or (progress is None and is_watched())
        self._line = ProgressLine() if is_shown else None
        self._settings = settings
        self.notes: list[tuple[bool, str]] = []
        callback = _with_plain_answer(progress) if callable(progress) else self._line
        self.handle = _core.session_new(self.notes, callback)

    def __enter__(self) -> Self:
        try:
            for name, setting in self._settings.items():
                setting.apply(self.handle, name)
        except _core.StatusError as failure:
            raise error_for(*failure.args) from None
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._line:
            self._line.clear()
        if isinstance(error, _core.StatusError):
            failure = error_for(*error.args)
            for _, text in self.notes:  # they may explain it
                failure.add_note(text)
            raise failure from None
        if error is None:
            warn_of(self.notes)
