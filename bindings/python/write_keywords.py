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


def fields(options: Mapping[str, Described], *arguments: str) -> list[str]:
    """Spell those options that the function does not name itself."""
    return [
        f"    {key}: {type_of(each)}\n" for key, each in options.items() if key not in arguments
    ]


def module() -> str:
    """Spell the whole module. A class extends the largest earlier one whose fields it has."""
    learn = options_of("learn")
    jobs_on_data = {
        "Score": fields(options_of("score"), "graph"),
        "Learn": fields(learn),
        "Sample": fields(options_of("sample")),
        "Compare": fields(options_of("compare"), "by"),
        "Regress": fields(options_of("regress"), "response"),
        "Cluster": fields(options_of("cluster")),
        "CrossValidate": fields(options_of("cross-validate")),
    }
    classes = {
        "Data": [f for f in fields(learn) if all(f in own for own in jobs_on_data.values())],
        "Picture": fields({key: each for key, each in learn.items() if each.group == "picture"}),
        **jobs_on_data,
        "SimulateModel": fields(options_of("simulate-model"), "rows"),
        "Simulate": fields(options_of("simulate") | options_of("simulate-model")),
        "Predict": fields(options_of("predict"), "target"),
        "Query": fields(options_of("query"), "query", "given"),
    }
    text, written = HEAD, {"TypedDict": set[str]()}
    for name, own in classes.items():
        bases = [base for base, held in written.items() if held < set(own)]
        base = max(bases, key=lambda each: len(written[each]))
        text += f"\n\nclass {name}Options({base}, total=False):\n"
        text += "".join(field for field in own if field not in written[base])
        written[f"{name}Options"] = set(own)
    return text


if __name__ == "__main__":
    print(module(), end="")
