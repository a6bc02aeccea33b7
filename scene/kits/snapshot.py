"""A kit's snapshot: its designs and materials as they were when it was last applied."""

import hashlib
from collections.abc import Sequence

import bpy
import numpy as np

from ...geometry.core.mesh import Mesh
from ...geometry.kits.pieces import Design, Designs
from ..store.kits import MODEL_ARRAYS, KitSettings


def digest_of(model: Mesh) -> str:
    """A digest that is equal for models that a mesh would store alike."""
    digest = hashlib.blake2b(digest_size=12)
    for name in MODEL_ARRAYS:
        # Adding zero turns -0.0 into 0.0.
        digest.update((getattr(model, name).astype(np.float32) + np.float32(0)).tobytes())
    return digest.hexdigest()


def write_snapshot(
    kit: KitSettings, designs: Designs, materials: Sequence[bpy.types.Material]
) -> None:
    kit.designs.clear()
    kit.materials.clear()
    digest = hashlib.blake2b(digest_size=16)
    for name, variants in designs.items():
        for design in variants:
            stored, model = kit.designs.add(), design.model and digest_of(design.model)
            stored.name = name
            stored.write(design)
            digest.update(f"{name} {design.weight} {model}{stored.marks}".encode())
    for material in materials:
        slot = kit.materials.add()
        slot.name, slot.material = material.name, material
    kit.digest = digest.hexdigest() if designs else ""


def read_snapshot(kit: KitSettings) -> Designs:
    designs: dict[str, list[Design]] = {}
    for stored in kit.designs:
        designs.setdefault(stored.name, []).append(stored.read())
    return designs


def lost_materials(kit: KitSettings) -> list[str]:
    """A message for each of the snapshot's materials that has been deleted."""
    return [
        f'The material "{stored.name}" of the kit "{kit.id_data.name}" was deleted, so its faces '
        "are built as walls. Give them another material, and apply the kit."
        for stored in kit.materials
        if stored.material is None
    ]
