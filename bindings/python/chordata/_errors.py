"""The package's exceptions and warnings."""

import inspect
import warnings
from collections.abc import Iterable


class ChordataError(Exception):
    """The base of the errors that chordata reports."""


class OptionError(ChordataError, ValueError):
    """A keyword has a bad value, or does not apply."""


class DataError(ChordataError, ValueError):
    """The data cannot be used as they are."""


class GraphError(ChordataError, ValueError):
    """The stated edges are unknown, have no fit, or contradict each other."""


class LimitError(ChordataError, ValueError):
    """The problem is past a documented limit."""


class FileError(ChordataError, OSError):
    """A file cannot be read or written, or a drawing program failed."""


class CancelledError(ChordataError):
    """A ``progress`` callback stopped the work before it had any result."""


class ChordataWarning(UserWarning):
    """Something that may make the result mislead."""


class ChordataNote(ChordataWarning):
    """Something that was done unasked, such as leaving a column out."""


# By the library's chd_status.
_ERRORS: dict[int, type[Exception]] = {
    1: OptionError,
    2: DataError,
    3: GraphError,
    4: LimitError,
    5: FileError,
    6: MemoryError,
    7: CancelledError,
}


def error_for(status: int, message: str) -> Exception:
    """Return the exception for a failure of the library."""
    return _ERRORS.get(status, ChordataError)(message or "out of memory")


def warn_of(notes: Iterable[tuple[bool, str]]) -> None:
    """Warn at the nearest caller outside this package, however deep we are in it."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for is_warning, text in notes:
        warnings.warn(text, ChordataWarning if is_warning else ChordataNote, stacklevel=level)
