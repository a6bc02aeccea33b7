"""The ground's material. Terrains with the same layers share one, and it is never changed."""

import zlib
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...geometry.core.palette import linear
from ...geometry.terrain import solid_chart, splat
from ...shaders.ground import GroundLayer, build_ground
from ...shaders.nodes import shader_group
from ..common.compat import nodes_of
from ..common.materials import new_material
from ..common.ownership import delete_unused, has_edited_nodes, record_nodes
from ..store.materials import MaterialKind, MaterialMark, find_material, material_kind
from ..store.terrain import TerrainSettings

PAINTED = " painted"  # ends the key of such a material
_CHART = "stonewright_layers"  # the custom property that marks a chart


def ground_key(settings: TerrainSettings) -> str:
    """A key that is equal for terrains with equal layers."""
    layers = (_layer(settings, name) for name in splat.LAYERS)
    facts = [(color, image and (image.name_full, tile)) for color, image, tile in layers]
    return f"{zlib.crc32(repr(facts).encode()):x}"


def ground_material(settings: TerrainSettings, *, is_painted: bool = False) -> bpy.types.Material:
    """The material for a ground's mesh. One that has paint needs more nodes and a larger chart."""
    layers = {name: _layer(settings, name) for name in splat.LAYERS}
    key = ground_key(settings) + PAINTED * is_painted
    while found := find_material(MaterialKind.GROUND, key):
        if _is_whole(found) and not _is_outdated(found):
            return found
        MaterialMark.of(found).key = ""
    chart = _chart(settings, is_painted)
    build = partial(build_ground, layers=layers, chart=chart, is_painted=is_painted)
    material = new_material("Ground", build, MaterialKind.GROUND, key=key)
    material.diffuse_color = layers["grass"].color
    record_nodes(material)
    return material


def discard_unused() -> None:
    ours = [each for each in bpy.data.materials if material_kind(each) == MaterialKind.GROUND]
    delete_unused(*ours)
    delete_unused(*(each for each in bpy.data.images if each.get(_CHART)))


def _is_whole(material: bpy.types.Material) -> bool:
    """Whether none of a material's node groups and images has been deleted."""
    groups, images = nodes_of(material, "GROUP"), nodes_of(material, "TEX_IMAGE")
    return all(node.node_tree for node in groups) and all(node.image for node in images)


def _is_outdated(material: bpy.types.Material) -> bool:
    """Whether a material has the rock of an earlier release, and is not the user's own by now."""
    groups = [node.node_tree for node in nodes_of(material, "GROUP")]
    return shader_group("Rock") in groups and not has_edited_nodes(material)


def _layer(settings: TerrainSettings, name: str) -> GroundLayer:
    color = linear(np.array(getattr(settings, f"{name}_color"))).tolist()
    return GroundLayer((*color, 1.0), getattr(settings, f"{name}_image"), settings.tile_size)


def _chart(settings: TerrainSettings, is_painted: bool) -> bpy.types.Image:
    """The layers' plain colors, blended for each altitude and steepness."""
    colors = [(*getattr(settings, f"{name}_color"), 1) for name in splat.LAYERS]
    pixels = solid_chart.chart(is_painted=is_painted) @ np.array(colors)
    image: Any = bpy.data.images.new("Ground Colors", pixels.shape[1], len(pixels))
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    image[_CHART] = True
    return image
