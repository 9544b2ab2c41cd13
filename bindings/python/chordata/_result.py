"""What every result can do."""

from __future__ import annotations

import copy
import html
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd

from . import _core
from ._errors import ChordataError, OptionError
from ._files import FilePath, write_text
from ._members import Member
from ._options import Setting, output_options_of, outputs_of, read_keywords
from ._schema import Schema
from ._session import Session


class Text(str):
    """A string that a prompt or a notebook shows as it would be printed."""

    __slots__ = ()

    def __repr__(self) -> str:
        return self.rstrip("\n")


class Result:
    """The outcome of a job.

    It has the members of the command's JSON, as attributes and as items: ``result.score`` is
    ``result["score"]``. Tables and matrices are frames, and ``keys()`` lists all there are.
    Each is converted when it is first used.

    A result can be pickled. The pickle holds its members and not the data, so its pictures are
    those that the job's own options give.
    """

    options: dict[str, Any]
    """The options that were set, as the command spells them."""
    seed: int
    notes: pd.DataFrame
    """The notes and warnings that the job gave."""

    # Outputs that a pickle keeps, besides those of the kind "text".
    _kept_outputs: tuple[str, ...] = ()

    def __init__(
        self,
        job: str,
        handle: _core.Result,
        settings: Mapping[str, Setting],
        schema: Schema,
        index: pd.Index[Any] | None = None,
    ) -> None:
        self._job = job
        self._handle: _core.Result | None = handle
        self._settings = dict(settings)
        self._schema = schema
        self._index = index  # of the caller's rows, if the result has answers for them
        self._names = _core.member_names(handle)
        self._members: dict[str, Member] = {}
        self._values: dict[str, Any] = {}
        self._texts: dict[str, str | ChordataError] = {}

    def keys(self) -> list[str]:
        """List the members."""
        return list(self._names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = self._convert(name)
        return self._values[name]

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self:
            return self[name]
        message = f"this {type(self).__name__} has no {name!r}"
        output = None if name.startswith("_") else outputs_of(self._job).get(name)
        if output and output.kind in ("table", "matrix") and self._handle is not None:
            try:  # the library knows what it would take
                self._render(name, {})
            except OptionError as reason:
                message += f": {reason}"
        raise AttributeError(message, name=name, obj=self)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._names})

    def _member(self, name: str) -> Member:
        if name in self._members or self._handle is None or name not in self:
            return self._members[name]
        return Member.of(_core.member(self._handle, name))

    def _convert(self, name: str) -> Any:
        return self._member(name).to_python(name, self._schema)

    def summary(self) -> str:
        """Say what was found, in the command's words."""
        return Text(self._render("summary", {}))

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.summary())}</pre>"

    def to_json(self) -> str:
        """Return the JSON object that the command prints."""
        return self._render("json", {})

    def write(self, output: str, path: FilePath, **options: Any) -> None:
        """Write one of the command's outputs to a file.

        Parameters
        ----------
        output : str
            Such as "edges", "graphml", "tree_plot" or "plot".
        path : str or path
            For a picture, its ending chooses the format.
        **options
            Those of pictures and matrices, in place of the job's.
        """
        name = self._output_named(output)
        if self._handle is None or name == "model":  # nothing says who may see a frame's counts
            is_svg = Path(path).suffix.lower() == ".svg"
            if outputs_of(self._job)[name.replace("-", "_")].kind == "picture" and not is_svg:
                raise OptionError("an unpickled result writes only SVG; use plot() and savefig()")
            write_text(path, self._render(name, options), is_private=name == "model")
            return
        with Session(self._settings_with("write", options)) as session:
            _core.result_write(session.handle, self._handle, name, os.fsencode(path))

    def _output_named(self, output: str) -> str:
        outputs = outputs_of(self._job)
        if output.replace("-", "_") not in outputs:
            raise OptionError(f"there is no output {output!r}; choose from {', '.join(outputs)}")
        return output.replace("_", "-")

    def _settings_with(self, caller: str, options: Mapping[str, Any]) -> dict[str, Setting]:
        known = output_options_of(self._job)
        changed = read_keywords(caller, known, options, self._schema)
        replaced = {known[keyword].name for keyword in options}
        return {key: each for key, each in self._settings.items() if key not in replaced} | changed

    def _render(self, output: str, options: Mapping[str, Any], caller: str = "write") -> str:
        name = self._output_named(output)
        settings = self._settings_with(caller, options)
        is_usual = settings == self._settings
        if is_usual and name in self._texts:
            text = self._texts[name]
            if isinstance(text, ChordataError):
                raise type(text)(*text.args)
            return text
        if self._handle is None:
            raise OptionError(
                f"an unpickled result has no data, so it cannot make {output!r}"
                + ("" if is_usual else f" with other options; give {', '.join(options)} to the job")
            )
        with Session(settings) as session:
            text = _core.result_text(session.handle, self._handle, name)
        if is_usual:
            self._texts[name] = text
        return text

    def __getstate__(self) -> dict[str, Any]:
        texts = dict(self._texts)
        for output in outputs_of(self._job).values():
            is_kept = output.kind == "text" or output.name in self._kept_outputs
            if is_kept and output.name not in texts and self._handle is not None:
                try:
                    with Session(self._settings) as session:
                        texts[output.name] = _core.result_text(
                            session.handle, self._handle, output.name
                        )
                        session.notes.clear()  # nobody asked for this output
                except ChordataError as error:  # it is raised if somebody does
                    texts[output.name] = type(error)(*error.args)
        members = {name: self._member(name) for name in self._names}
        used = [*members["variables"].columns[0].to_list()] if "variables" in members else []
        return self.__dict__ | {
            "_handle": None,
            "_schema": self._schema.of_variables(
                [*used, *self._settings.get("by", Setting()).texts]
            ),
            "_members": members,
            "_values": {},
            "_texts": texts,
        }

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Share the library's result, which never changes."""
        twin = copy.copy(self)
        twin._values = copy.deepcopy(self._values, memo)
        return twin
