"""The keys of the toolbar's tools, which are in the user's keymap and yield to navigation.

Each key has a spare with Alt, which works only while the key itself moves the view.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy

from .hints import Hint, draw_hints
from .keymap import NAVIGATION, Shortcuts
from .keys import Key

SPARE = "alt"
_KEYMAP = "3D View Tool: Object,"  # which Blender follows with the tool's label


def keymap_items(operator: str, *keys: str, **properties: Any) -> list[tuple[Any, ...]]:
    """The entries of a `bl_keymap` for keys such as "ctrl+LEFTMOUSE", and for their spares."""
    plain = list(map(Key.parse, keys))
    return [
        (
            f"stonewright.{operator}",
            {"type": key.type, "value": "PRESS"} | dict.fromkeys(key.modifiers, True),
            {"properties": list(properties.items())},
        )
        for key in (*(key.plus(SPARE) for key in plain), *plain)  # Blender's menus name the last.
    ]


def is_in_hand(context: bpy.types.Context, tool_id: str) -> bool:
    tool = context.mode == "OBJECT" and context.workspace.tools.from_space_view3d_mode("OBJECT")
    return bool(tool and tool.idname == tool_id)


def shows_overlay(context: bpy.types.Context, tool_id: str) -> bool:
    """Whether a tool is in hand, and the viewport that is being drawn shows overlays."""
    space: Any = context.space_data
    return is_in_hand(context, tool_id) and bool(space.overlay.show_overlays)


def show_in_status_bar(
    undo: ExitStack, tool_id: str, hints: Callable[[bpy.types.Context], list[Hint]]
) -> None:
    """Have the status bar show a tool's hints while it is in hand, until `undo` is closed."""

    def draw(header: Any, context: bpy.types.Context) -> None:
        if is_in_hand(context, tool_id):
            draw_hints(header.layout, hints(context))

    bpy.types.STATUSBAR_HT_header.prepend(draw)
    undo.callback(bpy.types.STATUSBAR_HT_header.remove, draw)


class ToolKeys:
    """The keys of our tools as the user's keymap has them now."""

    def __init__(self, context: bpy.types.Context) -> None:
        self._taken = Shortcuts(context, NAVIGATION).keys
        self._items: dict[str, list[Any]] = {}
        for keymap in context.window_manager.keyconfigs.user.keymaps:
            for item in keymap.keymap_items if keymap.name.startswith(_KEYMAP) else ():
                if item.active:
                    self._items.setdefault(item.idname, []).append(item)

    def key(self, operator: str, **properties: Any) -> Key | None:
        """What to press for an operator with these properties; None if no key works."""
        items = self._items.get(f"stonewright.{operator}", [])
        keys = [
            Key.of(item).as_typed()
            for item in items
            if _has(item, properties) and self._works(Key.of(item), items)
        ]
        return min(keys, key=Key.awkwardness, default=None)

    def hint(self, text: str, operator: str, *, drag: bool = False, **properties: Any) -> Hint:
        key = self.key(operator, **properties)
        return Hint(text, (key,) if key else (), drag)

    def yields(self, operator: bpy.types.Operator, event: bpy.types.Event) -> bool:
        """Whether an operator was called by a key of its tool's that is Blender's to handle."""
        items = self._items.get(type(operator).bl_idname, [])
        key = Key.of(event)
        return event.value == "PRESS" and key in map(Key.of, items) and not self._works(key, items)

    def _works(self, key: Key, items: list[Any]) -> bool:
        if key in self._taken or key.as_received() != key:
            return False
        plain = key.minus(SPARE)
        return plain == key or plain in self._taken or plain not in map(Key.of, items)


def _has(item: Any, properties: dict[str, Any]) -> bool:
    # An item has none from when the extension is disabled until Blender renews the keymap.
    return all(getattr(item.properties, name, None) == value for name, value in properties.items())
