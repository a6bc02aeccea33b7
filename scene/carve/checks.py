"""Which objects can be carved, and which numbers describe a cut."""

from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, lengths, normalized
from ...geometry.core.errors import StonewrightError
from ..common import arguments
from ..common.meshes import triangle_count

# Sine of the least angle between a blade's edge and its direction.
MIN_EDGE_SINE = 1e-4
MAX_NUMBER = 1e15
MAX_TRIANGLES = 6_000_000  # A cut through so many fits in 8 GB.


def check_mesh_object(obj: Any, role: str) -> None:
    try:
        if not isinstance(obj, bpy.types.Object):
            raise StonewrightError(f"The {role} must be a mesh object, not {obj!r}.")
        if obj.type != "MESH":
            raise StonewrightError(
                f"The {role} '{obj.name}' is not a mesh. Use Object > Convert > Mesh on it first."
            )
    except ReferenceError:
        raise StonewrightError(f"The {role} has been deleted. Use an object that exists.") from None


def check_modifiers(modifiers: object) -> None:
    if not isinstance(modifiers, str) or modifiers not in ("keep", "apply"):
        raise StonewrightError(f'The modifiers are {modifiers!r:.60}. Give "keep" or "apply".')


def check_target(obj: Any, modifiers: str = "keep") -> None:
    """Refuse an object that cannot be carved, and say why."""
    check_modifiers(modifiers)
    check_mesh_object(obj, "target")
    if any(data.library or data.override_library for data in (obj, obj.data)):
        raise StonewrightError(
            f"'{obj.name}' is linked from a library. Use Object > Relations > Make Local first."
        )
    if obj.data.is_editmode or obj.mode == "SCULPT":
        mode = "Edit" if obj.data.is_editmode else "Sculpt"
        raise StonewrightError(
            f"'{obj.name}' is in {mode} Mode. Switch to Object Mode to carve it."
        )
    detailed = [each for each in obj.modifiers if each.type == "MULTIRES" and each.total_levels]
    if any(
        modifiers == "keep" or not each.show_viewport or each.levels < each.total_levels
        for each in detailed
    ):
        raise StonewrightError(
            f"'{obj.name}' has Multiresolution detail, which a cut would lose. Apply it first."
        )
    check_size(obj, obj.data)


def check_size(obj: Any, data: Any) -> None:
    if (triangles := triangle_count(data)) > MAX_TRIANGLES:
        raise StonewrightError(
            f"'{obj.name}' has {triangles:,} triangles, and carving takes up to {MAX_TRIANGLES:,}. "
            "Apply a Decimate modifier, or separate the part that you want to carve."
        )


def check_across(edge: Floats, direction: Floats) -> None:
    if lengths(np.cross(direction, edge)) < MIN_EDGE_SINE:
        raise StonewrightError(
            "The blade's edge lies along its direction. Give an edge that runs across it."
        )


def vector(name: str, value: Any) -> Floats:
    numbers = arguments.vector(value, name)
    if np.abs(numbers).max() >= MAX_NUMBER:
        raise StonewrightError(f"The {name} is too large. Keep its numbers below {MAX_NUMBER:g}.")
    return numbers


def direction(name: str, value: Any) -> Floats:
    numbers = vector(name, value)
    if not numbers.any():
        raise StonewrightError(f"The {name} is zero. Give a vector that points somewhere.")
    return normalized(numbers / np.abs(numbers).max())


def positive(name: str, value: Any, *, or_zero: bool = False) -> float:
    is_number = isinstance(value, int | float | np.integer | np.floating)
    if not (is_number and (0 < value < MAX_NUMBER or (or_zero and value == 0))):
        least = "zero or more" if or_zero else "above zero"
        raise StonewrightError(f"The {name} must be a finite number {least}, not {value!r}.")
    return float(value)
