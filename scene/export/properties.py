"""The user's custom properties, in the types of JSON."""

from math import isfinite
from typing import Any

import bpy

_NOT_THE_USERS = ("stonewright", "_RNA_UI")  # how their names begin


def custom_properties(obj: Any) -> dict[str, Any]:
    """An object's own, without what Blender, Stonewright and other add-ons keep there."""
    return {
        name: _plain(value)
        for name, value in obj.items()
        if not (name.startswith(_NOT_THE_USERS) or _is_registered(obj, name))
    }


def _is_registered(obj: Any, name: str) -> bool:
    return name in obj.bl_rna.properties and obj.bl_rna.properties[name].is_runtime


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float):
        return value if isfinite(value) else str(value)
    if isinstance(value, str | int | None):
        return value
    if hasattr(value, "items"):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value]
