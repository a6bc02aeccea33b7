"""A number that is typed while a tool runs, as in Blender's own Move and Rotate."""

from dataclasses import dataclass

import bpy

from .keys import ON_NUMPAD

_CHARACTERS = {key: numpad[-1] for digit, numpad in ON_NUMPAD.items() for key in (digit, numpad)}
_CHARACTERS |= dict.fromkeys(("PERIOD", "COMMA", "NUMPAD_PERIOD"), ".")
# The operators that have the numpad's keys, which a tool with a `TypedNumber` takes from them.
NUMPAD_VIEWS = tuple(
    f"view3d.view_{name}" for name in ("axis", "orbit", "camera", "persportho", "selected")
)
_LONGEST = 9


@dataclass
class TypedNumber:
    digits: str = ""
    is_negative: bool = False

    def __bool__(self) -> bool:
        return bool(self.digits)

    def __str__(self) -> str:
        return "-" * self.is_negative + self.digits

    @property
    def value(self) -> float:
        return float(f"0{self.digits}") * (-1 if self.is_negative else 1)

    def take(self, event: bpy.types.Event) -> bool:
        """Change the number by an event. Gives whether that was one of its keys."""
        if event.value != "PRESS":
            return False
        if character := _CHARACTERS.get(event.type):
            if len(self.digits) < _LONGEST and not (character == "." and "." in self.digits):
                self.digits += character
        elif event.type in ("MINUS", "NUMPAD_MINUS"):
            self.is_negative = not self.is_negative
        elif event.type == "BACK_SPACE":
            self.digits = self.digits[:-1]
        else:
            return False
        return True
