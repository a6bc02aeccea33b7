"""Remake docs/images/kit-town.jpg, a town restyled by a kit, and kit-layout.jpg.

python3 scripts/dev.py python scripts/make_kit_pictures.py town|layout [--draft]
"""

import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy  # isort: skip  (first: bpy provides bmesh and mathutils)
import bmesh
import numpy as np
import stonewright as sw
from mathutils import Matrix, Vector
from stonewright.demos import rendering
from stonewright.demos.town import skyline
from stonewright.geometry.core import palette
from stonewright.geometry.outlines.shapes import ready_made
from stonewright.scene.common.compat import node_tree_of

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
TIMEOUT = 300

# Lengths are in meters, in a kit with 4 m edges. A lathe's profile is (radius, z).
DRUM = [(0.95, -2.6), (0.95, 0.1), (1.15, 0.2), (1.15, 0.35), (0.9, 0.4)]
ONION = [(0.9, 0.35), (1.35, 0.7), (1.6, 1.2), (1.62, 1.6), (1.42, 2.1), (0.95, 2.6), (0.45, 3.05)]
TIP = [(0.16, 3.6), (0.07, 4.1), (0.2, 4.25), (0.2, 4.4), (0.05, 4.55), (0.01, 5.3)]
DOMES = {"finial": (0.95, 0.58, 0.1), "weathervane": (0.1, 0.5, 0.4), "pennant": (0.06, 0.2, 0.62)}
MERLON = (0.55, 0.36, 0.85)
TIMBER = 0.13


def material(name: str, color: tuple[float, ...], metallic: float = 0.0) -> Any:
    made = bpy.data.materials.new(name)
    (shader,) = (node for node in node_tree_of(made).nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = made.diffuse_color = (*color, 1)
    shader.inputs["Metallic"].default_value = metallic
    shader.inputs["Roughness"].default_value = 0.8 - metallic
    return made


def add_lathe(mesh: Any, profile: list[tuple[float, float]], sides: int, slot: int) -> None:
    turns = [Matrix.Rotation(2 * np.pi * side / sides, 3, "Z") for side in range(sides)]
    rings = [[mesh.verts.new(turn @ Vector((r, 0, z))) for turn in turns] for r, z in profile]
    for low, high in pairwise(rings):
        for side in range(sides):
            face = mesh.faces.new([low[side - 1], low[side], high[side], high[side - 1]])
            face.material_index, face.smooth = slot, bool(slot)


def add_box(mesh: Any, center: Vector, along: Vector, size: tuple[float, ...], slot: int) -> None:
    turn = along.to_track_quat("X", "Z")
    made = bmesh.ops.create_cube(mesh, size=1, matrix=Matrix.LocRotScale(center, turn, size))
    for face in {face for vertex in made["verts"] for face in vertex.link_faces}:
        face.material_index = slot


def paint_of(mesh: Any, face: Any) -> int:
    return int(palette.paints_at(np.array([face.loops[0][mesh.loops.layers.uv[0]].uv]))[0])


def add_domes(kit: sw.Kit) -> None:
    for name, color in DOMES.items():
        data, mesh = kit.props[name][0].data, bmesh.new()
        data.materials.append(material(f"{name} dome", color, metallic=0.45))
        add_lathe(mesh, DRUM, 8, 0)
        add_lathe(mesh, ONION + TIP, 20, 2)
        mesh.to_mesh(data)


def add_battlements(mesh: Any, slot: int) -> None:
    """On each edge where paving meets the quay's wall."""
    for edge in list(mesh.edges):
        paints = sorted(paint_of(mesh, face) for face in edge.link_faces)
        start, end = (vertex.co for vertex in edge.verts)
        if paints == [palette.STONE, palette.PAVING] and edge.calc_length() > MERLON[0]:
            add_box(mesh, (start + end) / 2 + Vector((0, 0, 0.35)), end - start, MERLON, slot)


def add_timbers(mesh: Any, slot: int) -> None:
    """Along the creases of the walls, apart from where windows go."""
    for edge in list(mesh.edges):
        start, end = (vertex.co for vertex in edge.verts)
        is_crease = len(edge.link_faces) == 2
        if is_crease and all(paint_of(mesh, face) == palette.WALL for face in edge.link_faces):
            size = (edge.calc_length(), TIMBER, TIMBER)
            add_box(mesh, (start + end) / 2, end - start, size, slot)


def restyle(kit: sw.Kit) -> None:
    oak, sandstone = material("Oak", (0.16, 0.07, 0.03)), material("Sandstone", (0.72, 0.62, 0.48))
    for (obj,) in kit.modules.values():
        mesh = bmesh.new()
        mesh.from_mesh(obj.data)
        for add, its_material in ((add_timbers, oak), (add_battlements, sandstone)):
            obj.data.materials.append(its_material)
            add(mesh, len(obj.data.materials) - 1)
        mesh.to_mesh(obj.data)
    add_domes(kit)


def picture_town(draft: bool) -> Path:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    town = sw.Town.create(sw.make_grid(ready_made("ISLAND", 76, seed=1), seed=1), seed=1)
    town.settings.water = "SEA"
    town.generate()
    for color, xy in enumerate([(-13, -6), (2, 9), (14, -3), (-8, 13)]):
        town.fill(
            [(town.grid.nearest(xy), layer) for layer in range(4 + color % 2)], 9 - 4 * (color % 3)
        )
    kit = sw.Kit.create(town)
    restyle(kit)
    assert not kit.check()
    kit.apply()
    rendering.add_daylight()
    rendering.add_camera(skyline(town), margin=1.1)
    rendering.prepare_render(draft=True)
    if not draft:
        bpy.context.scene.render.resolution_percentage = 175
    rendering.render(ROOT / "out" / "kit-town.png")
    return ROOT / "out" / "kit-town.png"


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    from stonewright.panels import kits

    panels = kits.STONEWRIGHT_PT_kit, kits.STONEWRIGHT_PT_house_kit
    ui.unfold(panels, *panels)
    with ui.in_viewport():
        bpy.ops.stonewright.town_from_shape(shape="SQUARE", size=32)
        bpy.ops.screen.screen_full_area()
    yield from ui.redraw()
    yield from ui.open_sidebar()
    with ui.in_viewport():
        bpy.ops.stonewright.edit_kit()
    yield from ui.screenshot("kit-layout")


def picture_layout() -> Path:
    from window import play

    play(__file__, TIMEOUT)
    return ROOT / "out" / "gui" / "kit-layout.png"


def main() -> None:
    from PIL import Image

    path = picture_layout() if "layout" in sys.argv else picture_town("--draft" in sys.argv)
    Image.open(path).convert("RGB").save(IMAGES / f"{path.stem}.jpg", quality=85)


if __name__ == "__main__":
    main()
