"""What a kit's collection stores: the designs as they were when it was last applied."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.core.mesh import Mesh
from ...geometry.house.marks import Marks
from ...geometry.kits.pieces import Design, Designs
from ..store.wrapper import read_array, write_array

KIT_FORMAT_VERSION = 1

# The arrays of a stored model: their type, and the shape of a row.
_ARRAYS: dict[str, tuple[type, tuple[int, ...]]] = {
    "points": (np.float64, (3,)),
    "corners": (np.int64, ()),
    "uvs": (np.float32, (2,)),
    "sizes": (np.int64, ()),
    "slots": (np.int64, ()),
    "smooth": (np.bool_, ()),
    "grassy": (np.bool_, ()),
}


def kit_settings(collection: bpy.types.Collection) -> Any:
    return collection.stonewright_kit  # type: ignore[attr-defined]


def kit_kind(collection: object) -> str:
    """The kind of root that a kit is for, such as "TOWN"; empty for anything that is no kit."""
    if isinstance(collection, bpy.types.Collection) and collection.is_property_set(
        "stonewright_kit"
    ):
        return kit_settings(collection).kind
    return ""


def digest_of(model: Mesh) -> str:
    """Equal for models that a mesh would store alike."""
    digest = hashlib.blake2b(digest_size=12)
    for name in _ARRAYS:
        # Adding zero turns -0.0 into 0.0.
        digest.update((getattr(model, name).astype(np.float32) + np.float32(0)).tobytes())
    return digest.hexdigest()


def write_snapshot(
    settings: Any, designs: Designs, materials: Sequence[bpy.types.Material]
) -> None:
    settings.designs.clear()
    settings.materials.clear()
    digest = hashlib.blake2b(digest_size=16)
    for name, variants in designs.items():
        for model, weight, marks in variants:
            stored = settings.designs.add()
            stored.name, stored.weight, stored.marks = name, weight, marks.text if marks else ""
            for array in _ARRAYS if model else ():
                write_array(stored, array, getattr(model, array))
            digest.update(f"{name} {weight} {model and digest_of(model)}{stored.marks}".encode())
    for material in materials:
        stored = settings.materials.add()
        stored.name, stored.material = material.name, material
    settings.digest = digest.hexdigest() if designs else ""


def read_snapshot(settings: Any) -> Designs:
    designs = defaultdict(list)
    for stored in settings.designs:
        model = _read_model(stored) if "points" in stored else None
        designs[stored.name].append(Design(model, stored.weight, Marks.from_text(stored.marks)))
    return dict(designs)


def lost_materials(collection: bpy.types.Collection) -> list[str]:
    """A message for each of the snapshot's materials that has been deleted."""
    return [
        f'The material "{stored.name}" of the kit "{collection.name}" was deleted, so its faces '
        "are built as walls. Give them another material, and apply the kit."
        for stored in kit_settings(collection).materials
        if stored.material is None
    ]


def _read_model(stored: Any) -> Mesh:
    arrays: dict[str, Any] = {
        name: read_array(stored, name).astype(dtype).reshape(-1, *row)
        for name, (dtype, row) in _ARRAYS.items()
    }
    return Mesh.painted(**arrays)
