"""Writing a text that the library has already made."""

import os
from typing import TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]


def write_text(path: FilePath, text: str, *, is_private: bool) -> None:
    """Write UTF-8. A private file that is new can be read by its owner alone."""
    mode = 0o600 if is_private else 0o666
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(text.encode())
