"""A town's props and the user's objects as colored triangles, for pictures and ghosts."""

from typing import Any

import bpy
import numpy as np

from ...geometry.core import palette
from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.mesh import Mesh
from ...geometry.core.pictures import ColoredTriangles
from ...scene.common.compat import nodes_of
from ...scene.common.meshes import read_triangles, triangle_count
from ...scene.kits import kit_in_use
from ...scene.town.api import Town
from ...scene.town.objects import family_of

WALL_COLOR = 1  # of a prop that has no cell
MAX_GHOST_TRIANGLES = 20_000  # A ghost is sorted at each move of the mouse.
CLAY = (0.85, 0.85, 0.85)


def colored(town: Town, mesh: Mesh) -> ColoredTriangles:
    """A mesh in the town's palette, and in one color for each material of its kit."""
    image = palette.pixels(town.settings.palette.colors())
    return ColoredTriangles.of(mesh, image, material_colors(town))


def prop_model(town: Town, name: str) -> ColoredTriangles:
    """The first design that the town's kit has for a prop, in grid edges."""
    kit = kit_in_use(town.settings).compiled
    design = kit.prop_choices.pick(np.array([kit.style.props[name]]), np.zeros(1))
    paints = np.array([[palette.hue_of(palette.WALL, WALL_COLOR), *palette.TINTS[1:]]])
    return colored(town, kit.props.copy(design, paints).mesh)


def object_model(context: bpy.types.Context, obj: bpy.types.Object) -> ColoredTriangles:
    """The meshes of an object and its children, turned and scaled. Heavy ones are left out."""
    depsgraph, corners = context.evaluated_depsgraph_get(), np.zeros((0, 3, 3))
    for each, place in family_of(obj).items():
        mesh: Any = each.evaluated_get(depsgraph).data
        if each.type == "MESH" and len(corners) + triangle_count(mesh) <= MAX_GHOST_TRIANGLES:
            points, triangles = read_triangles(mesh)
            posed = transformed(points, place) @ np.array(obj.matrix_world)[:3, :3].T
            corners = np.concatenate([corners, posed[triangles]])
    return ColoredTriangles(corners, np.tile(CLAY, (len(corners), 1)))


def material_colors(town: Town) -> Floats:
    """The (k, 3) sRGB colors of the artist's materials in a town's kit."""
    colors = [_color_of(each) if each else CLAY for each in kit_in_use(town.settings).materials]
    return palette.srgb(np.reshape(colors, (-1, 3)).clip(0, 1))


def _color_of(material: bpy.types.Material) -> Any:
    bases = (node.inputs["Base Color"] for node in nodes_of(material, "BSDF_PRINCIPLED"))
    plain = (base.default_value for base in bases if not base.is_linked)
    return next(plain, material.diffuse_color)[:3]
