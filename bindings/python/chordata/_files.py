"""Writing a text that the library has already made."""

import os
from typing import TypeAlias

from . import _core
from ._session import Session

FilePath: TypeAlias = str | os.PathLike[str]


def write_text(path: FilePath, text: str, *, is_private: bool) -> None:
    """Replace a file whole or not at all. Only its owner can read a private one."""
    with Session({}) as session:
        _core.write_text(session.handle, text, os.fsencode(path), is_private)
