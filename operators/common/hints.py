"""The help that a tool shows: what a key does, as icons in the status bar or as words."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy

from .keys import DIGITS, Key, icon_of, name_of

# Some keys' icons are wider than the room that a layout gives them.
_WIDE_KEYS = ("ESC", "CTRL", "ALT", "OS", "BACKSPACE", "DEL", "TAB", "PAGEUP", "PAGEDOWN")
_ICON_OVERHANG = {"EVENT_SPACEKEY": 3.0} | {f"EVENT_{key}": 1.5 for key in _WIDE_KEYS}
_TO = "\N{EN DASH}"


class Hint(NamedTuple):
    """What happens, and the keys that do it. They all have the same modifiers."""

    text: str
    keys: tuple[Key, ...]
    drag: bool = False

    @property
    def words(self) -> str:
        """The keys as in "W A S D" or "Shift+Enter"."""
        if not self.keys:
            return ""
        *modifiers, _ = self.keys[0].parts
        names = dict.fromkeys(part if part == _TO else name_of(part) for part in self._types())
        words = "+".join([*map(name_of, modifiers), " ".join(names)])
        return words.replace("Click", "Drag") if self.drag else words

    def draw(self, layout: bpy.types.UILayout) -> None:
        row: Any = layout.row(align=True)
        parts = (*self.keys[0].parts[:-1], *self._types())
        for shown in dict.fromkeys(icon_of(part) or part for part in parts):
            if shown in parts:
                row.label(text=shown if shown == _TO else name_of(shown))
                continue
            is_dragged = self.drag and shown in ("MOUSE_LMB", "MOUSE_MMB", "MOUSE_RMB")
            row.label(icon=shown + "_DRAG" * is_dragged)
            row.separator(factor=_ICON_OVERHANG.get(shown, 0.0))
        row.label(text=self.text)

    def _types(self) -> tuple[str, ...]:
        types = tuple(key.type for key in self.keys)
        return (types[0], _TO, types[-1]) if types[2:] and types == DIGITS[: len(types)] else types


def draw_hints(layout: bpy.types.UILayout, hints: Iterable[Hint]) -> None:
    """Lay out hints as Blender's status bar shows its own. Those without a key are left out."""
    for hint in hints:
        if hint.keys:
            hint.draw(layout)
            layout.separator()


def draw_key_table(layout: bpy.types.UILayout, hints: Iterable[Hint]) -> None:
    """Lay out hints in words, as a box in a panel."""
    column = layout.box().column(align=True)
    column.scale_y = 0.9
    for hint in hints:
        row = column.split(factor=0.5)
        row.label(text=hint.words)
        row.label(text=hint.text)


def in_words(hints: Iterable[Hint]) -> str:
    """Hints as one line of text, to draw over the scene."""
    return "      ".join(f"{hint.words}: {hint.text.lower()}" for hint in hints if hint.keys)
