"""What stands in the statue and shatter demos: the hare, the tools, and the quay."""

from collections.abc import Sequence
from math import radians
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ..geometry.core.arrays import Floats
from ..geometry.outlines.shapes import ready_made
from ..scene.carve import carve_brush
from ..scene.common.compat import node_tree_of
from ..scene.common.materials import marble
from ..scene.common.ownership import delete_temporary
from ..scene.grid.api import make_grid
from ..scene.town.api import Town
from ..shaders.nodes import Tree
from .rendering import add_object, paving_height

Point = Sequence[float]

# The hare's right half, facing -Y, as eggs: center, radii, and turns in degrees.
HARE = (
    ((0, 0.25, 1.05), (0.86, 0.95, 0.92), (0, 0, 0)),  # body
    ((0, -0.2, 1.42), (0.62, 0.6, 0.8), (8, 0, 0)),  # chest
    ((0.62, 0.2, 0.75), (0.46, 0.72, 0.6), (0, 0, 8)),  # haunch
    ((0.76, -0.55, 0.39), (0.23, 0.5, 0.19), (0, 0, 14)),  # hind foot
    ((0.27, -0.66, 0.9), (0.18, 0.2, 0.66), (-8, 0, 0)),  # foreleg
    ((0.27, -0.88, 0.39), (0.2, 0.28, 0.17), (0, 0, 0)),  # paw
    ((0, -0.42, 2.4), (0.58, 0.62, 0.54), (0, 0, 0)),  # head
    ((0.25, -0.55, 2.24), (0.42, 0.42, 0.33), (0, 0, 0)),  # cheek
    ((0, -0.82, 2.34), (0.29, 0.3, 0.27), (20, 0, 0)),  # snout
    ((0.12, -1.0, 2.2), (0.17, 0.15, 0.13), (0, 0, 0)),  # lip
    ((0.38, -0.22, 3.3), (0.25, 0.15, 0.72), (-6, 13, 12)),  # ear
)
FEATURES = (
    ((0.35, -0.85, 2.52), (0.095, 0.095, 0.12), (0, 0, 0)),  # eye
    ((0, -1.11, 2.34), (0.1, 0.07, 0.065), (0, 0, 0)),  # nose
)
EAR_HOLLOW = ((0.42, -0.35, 3.33), (0.15, 0.12, 0.54), (-6, 13, 12))
VOXEL = 0.035
FACET_SHARE = 0.06
SOLE = 0.28
PLINTH_STEPS = ((0, 0.2, 1.55), (0.2, 0.82, 1.15), (0.82, 1, 1.38))  # from, to, and the radius
LINK = 0.26
LINK_OUTLINE = ((0, 0.25), (0.35, 0), (0.35, -1), (0, -1.25), (-0.35, -1), (-0.35, 0))

WOOD, OAK = (0.56, 0.30, 0.14), (0.30, 0.13, 0.07)
RED, IRON = (0.72, 0.09, 0.10), (0.08, 0.11, 0.15)
STEEL, TEAL = (0.2, 0.19, 0.19), (0.05, 0.36, 0.4)
VIOLET, LILAC = (0.13, 0.02, 0.36), (0.7, 0.42, 0.95)


def hare() -> bpy.types.Object:
    """One closed mesh of small facets, as if pared smooth."""
    figure = _eggs("Hare", HARE)
    figure.modifiers.new("Remesh", "REMESH").voxel_size = VOXEL
    figure.modifiers.new("Smooth", "SMOOTH").iterations = 8
    facets = figure.modifiers.new("Facets", "DECIMATE")
    facets.ratio, facets.use_collapse_triangulate = FACET_SHARE, True
    rough, depsgraph = figure.data, bpy.context.evaluated_depsgraph_get()
    figure.data = bpy.data.meshes.new_from_object(figure.evaluated_get(depsgraph))
    figure.modifiers.clear()
    hollows = _eggs("Hollows", [EAR_HOLLOW])
    carve_brush(figure, hollows)
    delete_temporary(rough, hollows, hollows.data)
    return figure


def face() -> bpy.types.Object:
    """Eyes and a nose of dark stone."""
    features = _eggs("Eyes and Nose", FEATURES)
    features.data.materials.append(_paint("Slate", IRON))
    features.data.shade_smooth()
    return features


def standing_hare(height: float) -> bpy.types.Object:
    """The hare with its face as one white object, cut flat below to stand at a height."""
    figure, features = hare(), face()
    figure.data.materials.clear()
    figure.data.materials.append(marble())
    below = box("Below", np.array([(-9, -9, -9), (9, 9, SOLE)]), None)
    carve_brush(figure, below, interior=marble())
    delete_temporary(below, below.data)
    with bpy.context.temp_override(
        active_object=figure, selected_editable_objects=[figure, features]
    ):
        bpy.ops.object.join()
    figure.location.z = height - SOLE
    return figure


def amethyst() -> bpy.types.Material:
    """Crystals of many shades, each of which catches the light at its own angle."""
    material: Any = bpy.data.materials.new("Amethyst")
    material.diffuse_color = (*VIOLET, 1)
    with Tree(node_tree_of(material)) as tree:
        place = tree.add("ShaderNodeTexCoord")["Object"]
        crystal = tree.add("ShaderNodeTexVoronoi", Vector=place, Scale=13)["Color"]
        shade = tree.add("ShaderNodeValToRGB", {0: crystal})
        dark, light = shade.node.color_ramp.elements
        dark.color, dark.position, light.color = (*VIOLET, 1), 0.25, (*LILAC, 1)
        facing = tree.add("ShaderNodeNewGeometry")["Normal"]
        tilted = tree.add("ShaderNodeVectorMath", {0: crystal, 1: (-0.5,) * 3}).out + facing
        shine = {"Roughness": 0.18, "Metallic": 0.35, "Normal": tilted}
        tree.output(tree.bsdf(Base_Color=shade.out, **shine))
    return material


def plinth(height: float) -> bpy.types.Object:
    steps = [((0, 0, low * height), (0, 0, high * height), r, r) for low, high, r in PLINTH_STEPS]
    return _rods("Plinth", steps, _paint("Teal", TEAL))


def wrecking_ball(length: float, radius: float) -> Any:
    """A ball whose parent is the chain that it hangs on, with its origin at the upper end."""
    iron = _steel()
    links = []
    for index, top in enumerate(np.arange(0, radius - length, -LINK)):
        across = np.roll((1, 0), index % 2)
        ring = [(*across * x * LINK, top + z * LINK) for x, z in LINK_OUTLINE]
        links += [
            (a, b, LINK / 8, LINK / 8) for a, b in zip(ring, ring[1:] + ring[:1], strict=True)
        ]
    ball = _eggs("Ball", [((0, 0, 0), (radius, radius, radius), (0, 0, 0))])
    ball.data.materials.append(iron)
    ball.data.shade_smooth()
    ball.parent, ball.location.z = _rods("Chain", links, iron), -length
    return ball


def box(name: str, corners: Floats, material: bpy.types.Material | None) -> Any:
    mesh = bmesh.new()
    center, size = corners.mean(axis=0).tolist(), np.ptp(corners, axis=0).tolist()
    bmesh.ops.create_cube(mesh, size=1, matrix=Matrix.LocRotScale(center, None, size))
    return _object(name, mesh, material)


def workshop() -> list[bpy.types.Object]:
    """A ladder against the block, and the mallet and chisel that were put down for lunch."""
    wood, oak, red, iron = map(_paint, ("Wood", "Oak", "Red", "Iron"), (WOOD, OAK, RED, IRON))
    foot, top = Vector((2.5, 0.75, 0)), Vector((1.42, 0.75, 4.3))
    half = Vector((0, 0.3, 0))
    rails = [(foot + half * side, top + half * side, 0.05, 0.05) for side in (-1, 1)]
    steps = (foot.lerp(top, share) for share in np.linspace(0.08, 0.92, 10))
    rungs = [(step - half * 1.3, step + half * 1.3, 0.034, 0.034) for step in steps]
    near, far = Vector((2.15, -1.3, 0.24)), Vector((2.35, -0.7, 0.24))  # the mallet's faces
    bands = [(near.lerp(far, t), near.lerp(far, t + 0.1), 0.25, 0.25) for t in (0.08, 0.82)]
    return [
        _rods("Ladder", rails, red),
        _rods("Rungs", rungs, wood),
        _rods("Mallet", [(near, far, 0.24, 0.24)], wood),
        _rods("Bands", bands, iron),
        _rods("Handle", [((2.25, -1.0, 0.25), (3.3, -1.35, 0.07), 0.05, 0.07)], oak),
        _rods("Chisel", [((1.6, -2.45, 0.03), (2.1, -2.2, 0.07), 0.015, 0.055)], iron),
        _rods("Grip", [((2.1, -2.2, 0.07), (2.5, -2.0, 0.09), 0.07, 0.09)], red),
    ]


def harbor() -> float:
    """Build a bare quay to work on, and a town across the water. Returns the paving's height."""
    shore = np.array([(-46, 15), (46, 15), (46, 44), (-46, 44)]) - (20, 0)
    town = Town.create(make_grid(shore, edge_length=3.2, seed=2), seed=5)
    town.settings.water = "SEA"
    town.generate(density=0.8, height=2)
    town.object.location, town.object.rotation_euler.z = (13.5, 3.4, 0), radians(14)

    yard = Town.create(make_grid(ready_made("CIRCLE", 25), edge_length=3.2), name="Yard")
    yard.settings.water, yard.settings.skipped_rules = "NONE", {"LIFE", "GARDENS"}
    yard.fill((vertex, 0) for vertex in np.flatnonzero(~yard.grid.outer).tolist())
    return paving_height(yard)


def _eggs(name: str, eggs: Sequence[tuple[Point, Point, Point]]) -> Any:
    mesh = bmesh.new()
    for (x, y, z), radii, (pitch, roll, yaw) in eggs:
        for side in (1, -1) if x else (1,):
            turn = Euler(np.radians((pitch, roll * side, yaw * side)).tolist())
            place = Matrix.LocRotScale((x * side, y, z), turn, radii)
            bmesh.ops.create_icosphere(mesh, subdivisions=3, radius=1, matrix=place)
    return _object(name, mesh, None)


def _rods(name: str, rods: Sequence[tuple[Any, ...]], paint: bpy.types.Material) -> Any:
    """An object of rods, each given by its two ends and its radius at each."""
    mesh = bmesh.new()
    for start, end, first, second in rods:
        along = Vector(end) - Vector(start)
        place = Matrix.LocRotScale(Vector(start) + along / 2, along.to_track_quat("Z", "Y"), None)
        size = {"radius1": first, "radius2": second, "depth": along.length}
        bmesh.ops.create_cone(mesh, cap_ends=True, segments=10, matrix=place, **size)
    return _object(name, mesh, paint)


def _object(name: str, mesh: Any, material: bpy.types.Material | None) -> Any:
    data = bpy.data.meshes.new(name)
    mesh.to_mesh(data)
    mesh.free()
    if material:
        data.materials.append(material)
    return add_object(data)


def _steel() -> bpy.types.Material:
    """Worn metal, which is duller in patches."""
    material: Any = bpy.data.materials.new("Steel")
    material.diffuse_color, material.metallic = (*STEEL, 1), 1
    with Tree(node_tree_of(material)) as tree:
        place = tree.add("ShaderNodeTexCoord")["Object"]
        wear = tree.add("ShaderNodeTexNoise", Vector=place, Scale=5, Detail=6).out
        roughness = tree.smoothstep(wear, 0.35, 0.7, 0.16, 0.4)
        tree.output(tree.bsdf(Base_Color=(*STEEL, 1), Metallic=1, Roughness=roughness))
    return material


def _paint(name: str, color: Point) -> bpy.types.Material:
    material: Any = bpy.data.materials.new(name)
    material.diffuse_color = (*color, 1)
    with Tree(node_tree_of(material)) as tree:
        tree.output(tree.bsdf(Base_Color=(*color, 1), Roughness=0.6))
    return material
