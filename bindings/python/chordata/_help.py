"""Signatures and docstrings that list the library's options, for help() and tab completion."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ._options import Described, in_python

Function = TypeVar("Function", bound=Callable[..., Any])

_KINDS = {
    "switch": "bool",
    "whole": "int",
    "number": "float",
    "size": "int or str",
    "edges": "pairs, DataFrame, networkx graph, result, path or bracket form",
}


def _form(option: Described) -> str:
    argument = option.argument or ""
    if option.kind == "choice":
        return "{" + ", ".join(map(repr, argument.split("|"))) + "}"
    if option.kind in _KINDS:
        return _KINDS[option.kind]
    if option.kind == "list":
        return "dict, list or str" if "=" in argument else "one value or a list"
    if argument == "FILE":
        return "dict or path" if option.group == "picture" else "path"
    return "label" if argument in ("COLUMN", "VARIABLE", "CLASS") else argument


def _entry(keyword: str, option: Described) -> str:
    default = f", default {option.default}" if option.default else ""
    words = in_python(option.help).partition("; FILE is")[0]
    body = textwrap.fill(words, 88, initial_indent="    ", subsequent_indent="    ")
    return f"{keyword} : {_form(option)}{default}\n{body}"


def takes(options: Mapping[str, Described]) -> Callable[[Function], Function]:
    """List the options that a function's ``**options`` stands for."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        others = {key: each for key, each in options.items() if key not in signature.parameters}
        # Most of those about files mean nothing for a frame, so they come last.
        others = dict(sorted(others.items(), key=lambda item: item[1].group == "file"))
        added = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None) for key in others
        ]
        function.__dict__["__signature__"] = signature.replace(parameters=own + added)
        entries = "\n".join(_entry(keyword, option) for keyword, option in others.items())
        text = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = f"{text}\n\nOther Parameters\n----------------\n{entries}\n"
        return function

    return describe
