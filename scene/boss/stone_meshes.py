"""Meshes and materials made from heaps of stones: for the golem, the mason, chips and dust."""

from typing import Any

import bmesh
import bpy
import numpy as np

from ...geometry.boss import figures
from ...geometry.carve import shapes
from ...geometry.core.arrays import Floats
from ..common.materials import golem_material, marble
from ..common.meshes import write_attribute
from ..store.boss import BossSettings

STONE = "stone"  # a face attribute: which of the heap's stones it is from
# The center and radius of each ball in a puff of dust.
LOBES = (
    ((0, 0, 0), 0.8),
    ((0.65, 0.1, -0.1), 0.58),
    ((-0.5, 0.4, 0.1), 0.52),
    ((-0.2, -0.55, 0.25), 0.45),
)


def hulls(name: str, outlines: list[Floats]) -> Any:
    """A mesh with the convex hull of each set of points."""
    heap: Any = bmesh.new()
    stone_of = heap.faces.layers.int.new(STONE)
    for index, outline in enumerate(outlines):
        vertices = [heap.verts.new(point) for point in outline.tolist()]
        made = bmesh.ops.convex_hull(heap, input=vertices)
        for face in (each for each in made["geom"] if isinstance(each, bmesh.types.BMFace)):
            face[stone_of] = index
    bmesh.ops.delete(heap, geom=[v for v in heap.verts if not v.link_faces], context="VERTS")
    mesh = bpy.data.meshes.new(name)
    heap.to_mesh(mesh)
    heap.free()
    return mesh


def color_stones(mesh: bpy.types.Mesh, stones: list[figures.Stone], stone_of_face: Any) -> None:
    names = [name for name in figures.COLORS if any(stone.color == name for stone in stones)]
    mesh.materials.clear()
    for name in names:
        mesh.materials.append(golem_material(name))
    slots = np.array([names.index(stone.color) for stone in stones])
    write_attribute(mesh, "material_index", "INT", "FACE", slots[stone_of_face])


def mason_mesh() -> Any:
    mesh = hulls("Mason", list(figures.outlines(figures.MASON)))
    color_stones(mesh, figures.MASON, [each.value for each in mesh.attributes[STONE].data])
    mesh.attributes.remove(mesh.attributes[STONE])
    return mesh


def dust_mesh() -> Any:
    mesh = hulls("Dust", [shapes.fibonacci_sphere(32) * radius + place for place, radius in LOBES])
    mesh.materials.append(golem_material("Dust"))
    mesh.shade_smooth()
    return mesh


def chip_mesh(obj: bpy.types.Object) -> Any:
    """The shard that all of a boss's chips share: its surface on top, and its interior below."""
    settings = BossSettings.of(obj)
    if settings.chip is None:
        mesh = settings.chip = hulls(f"{obj.name} Chip", [shapes.named_brush("shard").points])
        mesh.materials.append(obj.material_slots[0].material if obj.material_slots else None)
        mesh.materials.append(settings.interior or marble())
        is_inside = [face.normal.z < 0.1 for face in mesh.polygons]
        write_attribute(mesh, "material_index", "INT", "FACE", is_inside)
    return settings.chip
