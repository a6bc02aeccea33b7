"""Vertex colors that look alike in all of Godot's renderers.

glTF's are linear, but the Compatibility renderer takes any for sRGB. So they are written in sRGB,
and a mark in their material's name tells the other renderers.
"""

from typing import Any

import bpy
import numpy as np

from ....geometry.core.palette import srgb
from ...common.meshes import read_attribute, write_attribute
from ..look.materials import FINISH
from ..scratch import ScratchData

_SRGB_SUFFIX = "-vcol"


def encode_colors(scratch: ScratchData) -> None:
    """Change every mesh's colors so that a writer of linear colors writes sRGB."""
    for mesh in {obj.data for obj in scratch.collection.objects if obj.type == "MESH"}:
        scratch.change(mesh, _encode)


def mark_finishes(document: dict[str, Any]) -> None:
    """Mark a glTF's materials for stonewright_look.gd, while Blender's have the same names."""
    for entry in document.get("materials", ()):
        material = bpy.data.materials.get((entry["name"], None))
        if material and FINISH in material:
            entry["extras"] = {"stonewright": material[FINISH]}


def mark_colors(document: dict[str, Any]) -> None:
    """Mark the material of each primitive that has colors in a glTF's JSON, or give it one."""
    primitives = [each for mesh in document.get("meshes", ()) for each in mesh["primitives"]]
    painted = [each for each in primitives if "COLOR_0" in each["attributes"]]
    if any("material" not in each for each in painted):
        plain = {"name": "Vertex Colors", "pbrMetallicRoughness": {"metallicFactor": 0}}
        document.setdefault("materials", []).append(plain)
    for index in {each.setdefault("material", len(document["materials"]) - 1) for each in painted}:
        material = document["materials"][index]
        material["name"] = material["name"].removesuffix(_SRGB_SUFFIX) + _SRGB_SUFFIX


def _encode(mesh: Any) -> None:
    for name, kind, domain in [(a.name, a.data_type, a.domain) for a in mesh.color_attributes]:
        colors = read_attribute(mesh, name)
        colors[:, :3] = srgb(np.maximum(colors[:, :3], 0))
        write_attribute(mesh, name, kind, domain, colors)
