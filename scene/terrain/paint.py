"""The layers that lie over those which altitude and steepness give: see `splat`."""

from itertools import chain

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.steps import Steps, between
from ...geometry.terrain import splat
from ...geometry.terrain.land import Land
from ...geometry.terrain.scenery.riverbanks import bank_patches
from ...geometry.terrain.scenery.scree import erosion_patches
from ...geometry.terrain.splat import LayerPatch
from ...shaders.ground import PAINT_LAYERS, SOLID_UV_MAP
from ..common.meshes import read_attribute, write_attribute
from ..store.terrain import TerrainSettings
from .replay import own_paint
from .source import source_erosion, source_ground


def laid_paint(settings: TerrainSettings, land: Land) -> Steps[Floats | None]:
    """The paint that rules lay, of which a later patch covers an earlier one. None without any."""
    patches: list[LayerPatch] = []
    if amount := settings.erosion:
        source = yield from between(0, 0.5, source_ground(settings))
        erosion = yield from between(0.5, 1, source_erosion(settings))
        patches += erosion_patches(erosion, amount, source, land.ground, settings.read_zones())
    banks = (bank_patches(river, land) for river in land.waters.rivers)
    return splat.paint_of(land.ground, chain(patches, *banks))


def whole_paint(settings: TerrainSettings, land: Land) -> Steps[Floats | None]:
    """The user's paint over that of the rules. None if there is neither."""
    own = yield from between(0, 0.5, own_paint(settings, land.ground))
    laid = yield from between(0.5, 1, laid_paint(settings, land))
    if own is None or laid is None:
        return laid if own is None else own
    return own + laid * (1 - own.sum(axis=-1, keepdims=True))


def is_painted(mesh: bpy.types.Mesh) -> bool:
    return all(name in mesh.attributes for name in PAINT_LAYERS)


def read_paint(mesh: bpy.types.Mesh) -> Floats | None:
    """The (n, 5) paint at a ground's vertices. None if it has none."""
    if not is_painted(mesh):
        return None
    first, second = (read_attribute(mesh, name) for name in PAINT_LAYERS)
    return np.hstack([first, second[:, :2]])


def paint_vectors(paint: Floats) -> Floats:
    """Some (..., 5) paint as the (2, ..., 3) values of its two attributes."""
    vectors = np.zeros((2, *paint.shape[:-1], 3), np.float32)
    vectors[0], vectors[1, ..., :2] = paint[..., :3], paint[..., 3:]
    return vectors


def write_paint_vectors(mesh: bpy.types.Mesh, vectors: Floats) -> None:
    for name, values in zip(PAINT_LAYERS, vectors, strict=True):
        write_attribute(mesh, name, "FLOAT_VECTOR", "POINT", values)


def write_solid_uvs(mesh: bpy.types.Mesh, uvs: Floats) -> None:
    write_attribute(mesh, SOLID_UV_MAP, "FLOAT2", "CORNER", uvs)
    mesh.uv_layers.active = mesh.uv_layers[SOLID_UV_MAP]  # Renders go on with the first.


def remove_paint(mesh: bpy.types.Mesh) -> None:
    for name in (*PAINT_LAYERS, SOLID_UV_MAP):
        if name in mesh.attributes:
            mesh.attributes.remove(mesh.attributes[name])
