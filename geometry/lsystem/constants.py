"""A grammar's constants, and the settings of the whole tree that some of them are."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import islice
from random import Random

from ..core.errors import StonewrightError
from .expressions import FUNCTION_NAMES, NAME, error_message, read_expression, value_of
from .scanner import MAX_NOTES, Scanner
from .turtle import COLOR_NAMES

MAX_STEPS = 1000
# Each setting's default, least and greatest value.
SETTINGS = {
    "steps": (4, 0, MAX_STEPS),
    "angle": (25, -360, 360),
    "height": (8, 0.01, 1000),
    "tropism": (0, -10, 10),
    "leaves": (1, 0, 10),
}
_AS_IN_THE_BOOK = {"n": "steps", "δ": "angle"}  # under its figures
_OTHER_STEPS = (
    *("iterations", "iteration", "number of iterations", "generations", "derivation length"),
    *("recursion", "recursions", "depth", "order", "levels"),
)
# The setting that each name stands for, in lower case.
_SPELLINGS = {
    **{name: name for name in SETTINGS},
    **_AS_IN_THE_BOOK,
    **dict.fromkeys(_OTHER_STEPS, "steps"),
    **dict.fromkeys(("delta", "theta", "θ", "angle increment", "turning angle"), "angle"),
}
_DOUBTFUL = ("delta", "theta", "θ", "depth", "order", "levels")  # as often mean something else


class ConstantTable(Mapping[str, float]):
    """The constants that expressions can use. Given ones overrule a text's own, and colors."""

    def __init__(self, given: Mapping[str, float]) -> None:
        self._given = dict(given)
        self._own: dict[str, float] = {}
        self._lines: dict[str, Scanner] = {}  # each stands at its constant's name
        self._used: set[str] = set()

    def __getitem__(self, name: str) -> float:
        for values in (self._given, self._own, COLOR_NAMES):
            if name in values:
                self._used.add(name)
                return values[name]
        if name in SETTINGS and (meant := [each for each in self if _setting_of(each) == name]):
            return (self._own | self._given)[meant[-1]]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._own | self._given)

    def __len__(self) -> int:
        return len(self._own | self._given)

    def is_defined_by(self, line: Scanner) -> bool:
        """Whether "a = b" or "a: b" defines a constant. If not, it is meant as a rule."""
        found = line.peek(rf"(?s)({NAME}(?: {NAME})*)\s*[:=][\s(+-]*(({NAME})?(\()?.*)")
        assert found
        name, value, first, is_call = found.groups()
        if re.match(r"[0-9]|\.[0-9]", value):
            return "[" not in value
        if first in self or (is_call and first in FUNCTION_NAMES):
            return True
        return len(name) > 1 and not re.search(r"[F\[]|^_", value + " ") and name[1] != "_"

    def define(self, line: Scanner) -> None:
        """Read the rest of a line such as `#define r 0.9`, `n = 5` or `Angle: 25 degrees`."""
        start = line.part(line.here, line.end)
        try:
            self._define_one(line)
        except StonewrightError:
            if start.peek(rf"{NAME}\s*:") and not self.is_defined_by(start):
                raise start.error(
                    'A rule needs an arrow in place of this colon. Write it like "F -> F[+F]F".'
                ) from None
            raise
        while line.take(","):
            self._define_one(line)

    def _define_one(self, line: Scanner) -> None:
        place = line.part(line.here, line.end)
        title = line.take(rf"{NAME}(?: {NAME})+(?=\s*[:=]|\s+[0-9.]+\s*$)")
        name = title or line.expect(NAME, "a name")
        line.take("[:=]")
        if remark := re.search(r"//|;(?= *(?://|$))", line.rest):
            line.end = line.position + remark.start()
        expression = read_expression(line, (), self)
        line.take(r"deg(?:rees)?\b")
        if not line.peek(rf",\s*{NAME}"):
            line.expect_end()
        try:
            value = value_of(expression, (), Random(0))
        except (ArithmeticError, ValueError) as fault:
            raise place.error(error_message(fault)) from None
        if self._own.get(name, value) != value:
            place.warn(f'"{name:.40}" is set again, and {value:g} replaces {self._own[name]:g}.')
        self._own[name], self._lines[name] = value, place

    def resolved(self, text: Scanner) -> dict[str, float]:
        """All the constants, and each setting under its own name. Call it after the last rule."""
        values = self._own | self._given
        setters: dict[str, str] = {}
        for name in sorted(values, key=lambda each: (each in self._own, each not in SETTINGS)):
            if self._sets(name):
                setters.setdefault(_setting_of(name), name)
        notes = ((name, self._note(name, setters, values)) for name in values)
        for name, note in islice((each for each in notes if each[1]), MAX_NOTES):
            self._lines.get(name, text).warn(note, is_placed=name in self._lines)
        return values | {setting: values[name] for setting, name in setters.items()}

    def _sets(self, name: str) -> bool:
        """Whether a constant is a setting. Under another name, one that rules use is theirs."""
        is_exact = name in SETTINGS or name in _AS_IN_THE_BOOK
        return is_exact or (bool(_setting_of(name)) and name not in self._used)

    def _note(self, name: str, setters: dict[str, str], values: dict[str, float]) -> str:
        """What to tell the user of a constant. `setters` has the constant behind each setting."""
        setting, value, is_used = _setting_of(name), values[name], name in self._used
        if not setting:
            return "" if is_used else _unused(name)
        if (rival := setters.get(setting, name)) != name:
            is_lost = not is_used and values[rival] != value and rival not in self._given
            return f'"{name}" is left out, since "{rival}" sets the {setting}.' * is_lost
        if not self._sets(name):
            return (
                f'The rules use "{name}" as a number, so it does not set the {setting}. '
                f'Add "{setting} = {value:g}" if it should.'
            )
        if name.lower() in _DOUBTFUL or (is_used and name == "n"):
            return f'"{name}" sets the {setting} to {value:g}. Write "{setting} = ..." to be sure.'
        if setting == "steps" and value != round(value):
            return f"Steps are whole, so {value:g} is rounded to {round(value)}."
        return ""


def _setting_of(name: str) -> str:
    return _SPELLINGS.get(name.lower().replace("_", " "), "")


def _unused(name: str) -> str:
    close = get_close_matches(name.lower(), _SPELLINGS, 1, 0.75)
    advice = f'Is "{_SPELLINGS[close[0]]}" meant?' if close else "Remove it."
    return f'"{name:.40}" does nothing: it is no setting, and no rule uses it. {advice}'
