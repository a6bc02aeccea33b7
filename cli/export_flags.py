"""The options of `sw.export` as flags. They are read from its signature and its docstring."""

import inspect
import re
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any, get_args

from ..scene.export import export

_PREFIX = "export_"  # of the names under which the flags' values are kept
_FLAGS = {"size": "print-size"}  # `make` has a size of its own.


def add_export_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("options of an export")
    texts = dict(re.findall(r"(?m)^(\w+): (.+(?:\n .+)*)", inspect.getdoc(export) or ""))
    for name, parameter in inspect.signature(export).parameters.items():
        if parameter.kind != parameter.KEYWORD_ONLY or name == "progress":
            continue
        types = get_args(parameter.annotation) or [parameter.annotation]
        kind = next((each for each in (bool, float, int) if each in types), str)
        value = {"type": kind, "metavar": "NAME" if kind is str else "NUMBER"}
        group.add_argument(
            flag_of(name),
            dest=_PREFIX + name,
            default=SUPPRESS,
            help=texts.get(name, "").replace("%", "%%").replace(" None ", " The default "),
            **({"action": BooleanOptionalAction} if kind is bool else value),
        )


def flag_of(name: str) -> str:
    return f"--{_FLAGS.get(name, name).replace('_', '-')}"


def export_keywords(options: Namespace) -> dict[str, Any]:
    """The arguments for the flags that were given."""
    given = vars(options).items()
    return {name.removeprefix(_PREFIX): value for name, value in given if name.startswith(_PREFIX)}
