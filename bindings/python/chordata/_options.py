"""Keywords into the library's options. What there is, and of what kind, the library says."""

from __future__ import annotations

import difflib
import functools
import itertools
import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
import pandas as pd

from . import _core
from ._errors import OptionError
from ._schema import Schema, text_of


class HasGraph(Protocol):
    """A result that can stand for its graph."""

    def _graph_edges(self) -> pd.DataFrame: ...


# A frame, an array and a networkx graph are iterable.
Edges: TypeAlias = str | os.PathLike[str] | Iterable[Any] | HasGraph

# What scikit-learn, SciPy and networkx call the same things.
_SYNONYMS = {
    "random_state": "seed",
    "rng": "seed",
    "n_jobs": "threads",
    "workers": "threads",
    "criterion": "score",
    "cv": "folds",
    "sample_weight": "weights",
    "pos": "layout_from",
}


class Described(NamedTuple):
    """An option or an output of a job, as the library describes it."""

    name: str
    kind: str
    help: str
    group: str | None
    argument: str | None
    default: str | None


def _described(describe: Callable[[str, int], Any], job: str) -> dict[str, Described]:
    entries = itertools.takewhile(bool, (describe(job, index) for index in itertools.count()))
    return {entry[0].replace("-", "_"): Described(*entry) for entry in entries}


@functools.cache
def options_of(job: str) -> dict[str, Described]:
    """Return a job's options, by keyword."""
    return _described(_core.describe_option, job)


@functools.cache
def outputs_of(job: str) -> dict[str, Described]:
    """Return a job's outputs, by keyword."""
    return _described(_core.describe_output, job)


@functools.cache
def output_options_of(job: str) -> dict[str, Described]:
    """Return those options of a job that can still be changed when an output is made."""
    return {
        keyword: option
        for keyword, option in options_of(job).items()
        if option.group in ("picture", "matrices")
    }


def in_python(text: str) -> str:
    """Spell the flags in a line of help as keywords."""
    return re.sub(r"--([a-z][a-z-]*)", lambda flag: flag[1].replace("-", "_"), text)


@dataclass(frozen=True)
class Setting:
    """The value of one option in plain strings and numbers, so that it can be set again."""

    texts: tuple[str, ...] = ()
    edges: tuple[tuple[str, str], ...] = ()
    entries: tuple[tuple[str, str], ...] = ()
    positions: tuple[tuple[str, float, float], ...] = ()

    def apply(self, session: _core.Session, name: str) -> None:
        """Set it on a context."""
        for text in self.texts:
            _core.set_option(session, name, text.encode(errors="surrogateescape"))
        for first, second in self.edges:
            _core.add_edge(session, name, first, second)
        for variable, text in self.entries:
            _core.add_entry(session, name, variable, text)
        for variable, x, y in self.positions:
            _core.add_position(session, variable, x, y)


def read_keywords(
    caller: str, known: Mapping[str, Described], keywords: Mapping[str, Any], schema: Schema
) -> dict[str, Setting]:
    """Convert the keywords of a call. None leaves an option at its default."""
    settings = {}
    for keyword, value in keywords.items():
        if keyword not in known:
            meant = difflib.get_close_matches(_SYNONYMS.get(keyword, keyword), known, 1)
            hint = "".join(f". Did you mean {near!r}?" for near in meant)
            raise TypeError(f"{caller}() got an unexpected keyword argument {keyword!r}{hint}")
        if value is not None:
            try:
                settings[known[keyword].name] = _setting(known[keyword], value, schema)
            except _FormError as error:
                raise OptionError(f"{keyword}= takes {error}") from None
    return settings


class _FormError(Exception):
    """Says what an option takes, in words that follow its keyword."""


def _setting(option: Described, value: Any, schema: Schema) -> Setting:
    if isinstance(value, os.PathLike):
        return Setting((os.fsdecode(value),))
    if option.name == "seed" and isinstance(value, np.random.Generator):
        value = value.integers(2**53)
    if option.name == "seed" and isinstance(value, np.random.RandomState):
        value = value.randint(2**31)
    if isinstance(value, bool | np.bool_) and option.kind == "switch":
        return Setting(("true" if value else "false",))
    if option.kind == "switch":
        raise _FormError(f"True or False, not {value!r}")
    if isinstance(value, str):
        return Setting((_checked(value),))
    if option.kind == "edges":
        edges = tuple(_pair(edge) for edge in _edges(value, schema))
        return Setting(edges=edges) if edges else Setting(("[]",))
    if option.name == "layout-from":
        return Setting(positions=_positions(value))
    if option.group == "picture" and option.argument == "FILE":
        return Setting(entries=_entries(value))
    if option.kind == "list":
        return Setting(tuple(_items(option, value, schema)))
    if _is_single(value, schema):
        return Setting((_checked(value),))
    if option.argument and "," in option.argument:
        return Setting((",".join(map(_checked, value)),))
    what = "the label of a column" if option.argument == "COLUMN" else "one value"
    raise _FormError(f"{what}, not a {type(value).__name__}")


def _checked(value: object) -> str:
    text = text_of(value)
    if "\0" in text:
        raise _FormError(f"no text with a null character, as in {text!r}")
    return text


def _is_single(value: Any, schema: Schema) -> bool:
    if isinstance(value, tuple):
        return schema.labels.get(text_of(value)) == value
    if isinstance(value, np.ndarray):
        return value.ndim == 0
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)


def _items(option: Described, value: Any, schema: Schema) -> Iterable[str]:
    """Spell a repeatable option: ``{"a": "ordinal"}`` is the command's ``a=ordinal``."""
    is_scale = option.name == "levels"  # its list is one value
    if isinstance(value, pd.Series) and "=" in (option.argument or ""):
        value = value.to_dict()
    if isinstance(value, Mapping):
        for key, item in value.items():
            parts = [_checked(part) for part in ([item] if _is_single(item, schema) else item)]
            if option.name == "na" and not _is_single(item, schema):
                _refuse_commas(parts)
            for part in ["|".join(parts)] if is_scale else parts:
                yield f"{_checked(key)}={part}"
        return
    items = [_checked(item) for item in ([value] if _is_single(value, schema) else value)]
    if option.name == "na":
        _refuse_commas(items)
    if not items and option.name == "columns":  # which would otherwise mean all
        raise _FormError("at least one column")
    yield from ["|".join(items)] if is_scale and items else items


def _refuse_commas(codes: list[str]) -> None:
    """Refuse what the library would take for several codes. A phrase stays whole."""
    for code in codes:
        if re.search(r",(?! [^-\d])", code):
            raise _FormError(f"no list with a code such as {code!r}; replace that by NaN")


def _edges(value: Any, schema: Schema) -> Iterable[Any]:
    if hasattr(value, "toarray"):  # a sparse adjacency matrix
        value = value.toarray()
    elif (
        isinstance(value, list) and len(schema.labels) > 2 and _is_square(value, len(schema.labels))
    ):
        value = np.array(value)
    if hasattr(value, "_graph_edges"):  # a result
        value = value._graph_edges()
    elif hasattr(value, "adj") and hasattr(value, "edges"):  # a networkx graph
        return list(value.edges())
    elif isinstance(value, np.ndarray) and _is_adjacency(value, len(schema.labels)):
        labels = schema.index(schema.labels)
        value = pd.DataFrame(value, index=labels, columns=labels)
    if not isinstance(value, pd.DataFrame):
        is_dict = isinstance(value, Mapping) and not isinstance(value, Set)  # graph.edges is both
        if is_dict or not isinstance(value, Iterable):
            raise _FormError(f"pairs, a frame, a graph or a result, not a {type(value).__name__}")
        return list(value)
    if set(value.index) == set(value.columns) and (
        len(value) != 2 or _is_adjacency(value.to_numpy(), 2)
    ):
        rows, columns = np.nonzero(value.fillna(0).to_numpy())
        pairs = zip(value.index[rows], value.columns[columns], strict=True)
        return [(first, second) for first, second in pairs if first != second]
    for ends in (("from", "to"), ("source", "target")):
        if all(end in value.columns for end in ends):
            return zip(value[ends[0]], value[ends[1]], strict=True)
    if value.shape[1] == 2:
        return value.itertuples(index=False)
    raise _FormError("a frame with the columns 'from' and 'to', or a labelled adjacency matrix")


def _is_square(rows: list[Any], size: int) -> bool:
    return len(rows) == size and all(isinstance(row, list) and len(row) == size for row in rows)


def _is_adjacency(array: Any, variables: int) -> bool:
    if array.shape != (variables, variables) or array.dtype.kind not in "biuf":
        return False
    return variables != 2 or not array.diagonal().any()  # two pairs have this shape too


def _pair(edge: Any) -> tuple[str, str]:
    ends = [] if isinstance(edge, str) or not isinstance(edge, Iterable) else list(edge)
    if len(ends) != 2:
        raise _FormError(f"pairs of variables, as in [('a', 'b')], and {edge!r} is no pair")
    return _checked(ends[0]), _checked(ends[1])


def _entries(value: Any) -> tuple[tuple[str, str], ...]:
    """Read ``{variable: text}``, or ``{text: [variable, ...]}``."""
    if not isinstance(value, Mapping | pd.Series):
        raise _FormError(f"a dict or a Series by variable, not a {type(value).__name__}")
    entries: list[tuple[Hashable, Hashable]] = []
    for key, item in value.items():
        if not _is_single(item, Schema()):
            entries += [(variable, key) for variable in item]
        elif not pd.isna(item):
            entries.append((key, item))
    return tuple((_checked(variable), _checked(text)) for variable, text in entries)


def _positions(value: Any) -> tuple[tuple[str, float, float], ...]:
    if hasattr(value, "positions"):  # a result
        value = value.positions()
    try:
        if isinstance(value, pd.DataFrame):
            value = dict(zip(value.index, value[["x", "y"]].to_numpy(), strict=True))
        return tuple((_checked(key), float(x), float(y)) for key, (x, y) in value.items())
    except (AttributeError, KeyError, TypeError, ValueError):
        raise _FormError("a result, its positions(), or a dict of (x, y) by variable") from None
