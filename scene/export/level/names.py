"""The names of nodes: how long they may be, and the suffixes by which Godot changes their type."""

import re
from collections.abc import Iterable
from typing import Any

import bpy

from ....shaders.marble import GRAIN_OFFSET
from ...carve.debris import ROLE
from ...store.wrapper import kind_of
from ..engines import GODOT
from ..options import ExportOptions

MOVING = ("rigid", "vehicle")  # the suffixes of what Godot's physics moves

_WORDS = "(?:conv)?col(?:only)?|navmesh|rigid|noimp|occ(?:only)?|vehicle|wheel"
_AS_UNDERSCORE = '_.:@/"%'  # in the name of a node in Godot
# Godot ignores case and a number at the end, and finds a suffix anywhere after a dollar sign.
_SUFFIX = re.compile(
    rf"(?i)\$(?=({_WORDS}))|[-{_AS_UNDERSCORE}](?=({_WORDS})[\d\s{_AS_UNDERSCORE}]*$)"
)


def fitted(name: str, ending: str = "", room: int = 0) -> str:
    """A name with an ending, short of its middle if Blender would cut it, or some more bytes."""
    name_property: Any = bpy.types.ID.bl_rna.properties["name"]
    size = name_property.length_max - len(f"{ending}.0000\0".encode()) - room
    if len(whole := name.encode()) > size:
        half = (size - 1) // 2
        name = (whole[:half] + b"~" + whole[-half:]).decode(errors="ignore")
    return name + ending


def chosen_suffix(obj: Any, options: ExportOptions) -> str:
    """The suffix that a user has given an object for Godot, or "" if it is there by chance."""
    suffix = _suffix_of(obj) if options.engine is GODOT else ""
    if not suffix or kind_of(obj) or ROLE in obj or GRAIN_OFFSET in obj:
        return ""
    if suffix == "wheel":
        return suffix if obj.parent and _suffix_of(obj.parent) == "vehicle" else ""
    return suffix if suffix != "vehicle" or "wheel" in map(_suffix_of, obj.children) else ""


def without_suffix(name: str) -> str:
    """A name that means nothing to Godot, such as "cart wheel" for "cart_wheel"."""
    return _SUFFIX.sub(" ", name)


def remove_suffixes(gltf: dict[str, Any], kept: Iterable[Any]) -> None:
    """Rename a glTF's meshes and nodes, but for its bones, our colliders and some other nodes."""
    bones = (gltf["nodes"][index] for skin in gltf.get("skins", ()) for index in skin["joints"])
    skipped = set(map(id, (*kept, *bones)))
    for each in (*gltf["nodes"], *gltf.get("meshes", ())):
        if id(each) not in skipped and not is_collider(each):
            each["name"] = without_suffix(each["name"])


def is_collider(node: dict[str, Any]) -> bool:
    return node.get("extras", {}).get("stonewright") == "collision"


def _suffix_of(obj: Any) -> str:
    return (found[1] or found[2]).lower() if (found := _SUFFIX.search(obj.name)) else ""
