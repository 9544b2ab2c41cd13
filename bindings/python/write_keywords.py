"""Print chordata/_keywords.py, which tells type checkers and editors of the library's options.

After a change to the options, install the package and run, in this folder:

    python -P write_keywords.py >new.py && mv new.py chordata/_keywords.py
"""

from collections.abc import Mapping

from chordata._options import Described, options_of

HEAD = '''\
"""The keywords of each function, for type checkers. Written by write_keywords.py: do not edit."""

from typing import Literal, SupportsInt, TypedDict

from numpy.random import Generator, RandomState

from ._options import Edges
'''

TYPES = {
    "switch": "bool",
    "whole": "SupportsInt",
    "number": "float",
    "size": "int | str",
    "edges": "Edges",
}


def type_of(option: Described) -> str:
    """Spell the type of an option's value."""
    if option.kind == "choice":
        words = ", ".join(f'"{word}"' for word in (option.argument or "").split("|"))
        return f"Literal[{words}] | None"
    if option.name == "seed":
        return "SupportsInt | Generator | RandomState | None"
    return f"{TYPES[option.kind]} | None" if option.kind in TYPES else "object"


def typed_dict(name: str, options: Mapping[str, Described], *arguments: str) -> str:
    """Spell the class for those options that the function does not name itself."""
    lines = [
        f"    {key}: {type_of(each)}\n" for key, each in options.items() if key not in arguments
    ]
    return f"\n\nclass {name}Options(TypedDict, total=False):\n{''.join(lines)}"


def module() -> str:
    """Spell the whole module."""
    pictures = {key: each for key, each in options_of("learn").items() if each.group == "picture"}
    return HEAD + "".join(
        [
            typed_dict("Learn", options_of("learn")),
            typed_dict("Score", options_of("score"), "graph"),
            typed_dict("Sample", options_of("sample")),
            typed_dict("Compare", options_of("compare"), "by"),
            typed_dict("Regress", options_of("regress"), "response"),
            typed_dict("Cluster", options_of("cluster")),
            typed_dict("CrossValidate", options_of("cross-validate")),
            typed_dict("Simulate", options_of("simulate") | options_of("simulate-model")),
            typed_dict("SimulateModel", options_of("simulate-model"), "rows"),
            typed_dict("Predict", options_of("predict"), "target"),
            typed_dict("Query", options_of("query"), "query", "given"),
            typed_dict("Picture", pictures),
        ]
    )


if __name__ == "__main__":
    print(module(), end="")
