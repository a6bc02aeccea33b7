"""A level's ground: cut along its layers' borders, with a repeating image on each layer.

The borders and the patches are those of shaders/ground.py, whose noise Geometry Nodes read out.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....geometry.core.arrays import Bools, Floats, Ints, normalized, smoothstep
from ....geometry.core.mesh import NORMALS, Attribute, Mesh
from ....geometry.core.noise import perlin
from ....geometry.core.palette import linear, srgb
from ....geometry.core.seamless import box_projection
from ....geometry.core.steps import Steps, between
from ....geometry.core.triangles import normals_of
from ....geometry.terrain import splat, strata
from ....geometry.terrain.borders import cut_into_layers
from ....shaders import ground
from ....shaders.nodes import Socket, Tree, new_geometry_group
from ...common.meshes import read_attribute, read_tessellation, read_vectors
from ...common.model_meshes import read_model
from ...common.ownership import delete_temporary, has_edited_nodes
from ...store.materials import MaterialKind, MaterialMark, material_kind
from ...store.terrain import TerrainSettings
from ...terrain import is_terrain
from ...terrain.materials import PAINTED, ground_key
from ...terrain.paint import read_paint
from . import textures

# Each covers those before it. Rock comes twice: its mossy border, and the rest.
_LAYERS = ("wet", "sand", "grass", "heath", "snow", "rock", "rock", "foam")
_WARP, _WARP_SIZE = 9.0, 70.0  # meters by which an image is shifted, so that no repeat shows
_SAND_GRAIN = 4  # times as fine as turf's
_MOSS = 0.03  # the steepness, to either side of its border, over which rock loses the turf's color
_ROCK_GRAY = (float(srgb(np.array(1 / textures.ROCK_HEADROOM))),) * 3
# Where each plain layer lies on the strip of `textures.shore`.
_ON_THE_STRIP = {"foam": (0.0, 0.072), "wet": (0.09, 0.09), "sand": (0.3, 0.3), "snow": (0.9, 0.9)}

# Gives the material of a name. It shows an image or sRGB pixels, times vertex colors if asked.
MakeMaterial = Callable[[str, Any, bool], bpy.types.Material]


class PaintedGround(NamedTuple):
    model: Mesh
    materials: list[bpy.types.Material]
    colors: Floats  # (c, 4), linear


class _Points(NamedTuple):
    places: Floats  # (n, 3)
    normals: Floats  # (n, 3)
    altitudes: Floats  # (n,), as in `splat`
    heights: Floats  # (n,), the altitudes with their noise
    patches: Floats  # (n,), the noise that chooses a green
    bareness: Floats  # (n,), how much steeper the ground is than rock's border


def layers_of(mesh: Any) -> TerrainSettings | None:
    """The settings that a ground shows. None for any other mesh, or if its nodes were edited."""
    material = mesh.materials[0] if len(mesh.materials) == 1 else None
    if not material or material_kind(material) != MaterialKind.GROUND or has_edited_nodes(material):
        return None
    key = MaterialMark.of(material).key.removesuffix(PAINTED)
    terrains = (TerrainSettings.of(obj) for obj in bpy.data.objects if is_terrain(obj))
    return next((each for each in terrains if ground_key(each) == key), None)


def paint_layers(
    mesh: Any, settings: TerrainSettings, make: MakeMaterial, *, by_vertex: bool
) -> Steps[PaintedGround]:
    """A ground's mesh in its layers. By vertex, all of them but rock share one material."""
    points, triangles, layers = yield from between(0, 0.5, _cut(mesh))
    flat = points.places[:, :2]
    shifts = np.column_stack([perlin(flat / _WARP_SIZE + 0.4, seed=seed) for seed in (3, 4)])
    warped, count = flat + shifts * _WARP, len(triangles)
    uvs, colors = np.zeros((count, 3, 2), np.float32), np.ones((count, 3, 4), np.float32)
    slots = np.zeros(count, np.int32)
    slot_of: dict[Any, int] = {}
    for layer in np.flatnonzero(np.bincount(layers)).tolist():
        yield 0.5 + 0.4 * layer / len(_LAYERS)
        name, faces = _LAYERS[layer], np.flatnonzero(layers == layer)
        corners, role = triangles[faces], "sand" if name == "wet" else name
        if image := getattr(settings, f"{role}_image", None):
            material = make(role.title(), image, False)
            uvs[faces] = _boxed(points.places[corners], (1, 1, 1)) / settings.tile_size
        elif name == "rock":
            color = _ROCK_GRAY if by_vertex else settings.rock_color[:]
            material = make("Rock", textures.rock(color), by_vertex)
            uvs[faces] = _along_beds(points.places[corners])
            if by_vertex:
                colors[faces, :, :3] = _rock_colors(settings, points)[corners]
        elif by_vertex:
            material = make("Ground", textures.grain(), True)
            fineness = _SAND_GRAIN if name in _ON_THE_STRIP else 1
            uvs[faces] = warped[corners] * (fineness / textures.GRAIN_SIZE)
            colors[faces, :, :3] = _colors(name, settings, points)[corners]
        elif name in _ON_THE_STRIP:
            material = make("Sand and Snow", _strip(settings), False)
            uvs[faces, :, 0] = np.clip(points.altitudes[corners], *_ON_THE_STRIP[name])
        else:
            turf = textures.turf(getattr(settings, f"{name}_color")[:])
            material = make(name.title(), turf, False)
            uvs[faces] = warped[corners] / textures.TURF_SIZE
        slots[faces] = slot_of.setdefault(material, len(slot_of))
    yield 0.9
    is_smooth, sizes = mesh.polygons[0].use_smooth, np.full(count, 3, np.int32)
    model = Mesh.painted(
        points.places, triangles.ravel(), sizes, uvs.reshape(-1, 2), slots=slots, smooth=is_smooth
    )
    if is_smooth:  # The cuts would dent the shading.
        normals = Attribute("POINT", "FLOAT_VECTOR", normalized(points.normals))
        model = model.with_attributes({NORMALS: normals})
    return PaintedGround(model, list(slot_of), colors.reshape(-1, 4))


def _cut(mesh: Any) -> Steps[tuple[_Points, Ints, Ints]]:
    """A ground's points, its triangles, and the place in `_LAYERS` of each triangle."""
    model = read_model(mesh)
    coordinates = np.zeros((len(model.points), 2), np.float32)
    coordinates[model.corners] = model.uvs
    (altitude, steepness), (swell, patches, ragged) = coordinates.T, _noises(mesh).T
    yield 0.3
    height = altitude * (1 + swell * ground.SWELL)
    grip = smoothstep(height, *splat.SNOW) * splat.SNOW_GRIP
    bareness = steepness + ragged * ground.RAGGEDNESS - grip - sum(splat.CLIFF) / 2
    borders = (ground.DRYING, splat.GRASS, splat.HEATH, splat.SNOW)
    covers = (
        *(height - sum(border) / 2 for border in borders),
        *(bareness + side * _MOSS for side in (1, -1)),
        sum(ground.SURF) / 2 - altitude,
    )
    normals, paints = read_vectors(mesh.vertex_normals, "vector"), _paint_covers(mesh, ragged)
    if paints:  # Painted rock has no mossy border.
        bareness = np.where(paints[splat.LAYERS.index("rock")] > 0, 1, bareness)
    rest = altitude, height, patches, bareness
    table = np.column_stack([*paints, *covers, model.points, normals, *rest])
    triangles, count = model.corners[read_tessellation(mesh)], len(paints) + len(covers)
    cut = yield from between(0.4, 1, cut_into_layers(table, triangles, count))
    layers, own = np.maximum(cut.layers - len(paints), 0), cut.table[:, count:]
    if paints:
        layers = _under_paint(layers, cut.table[:, : len(paints)][cut.triangles].sum(axis=1) > 0)
    return _Points(own[:, :3], own[:, 3:6], *own[:, 6:].T), cut.triangles, layers


def _paint_covers(mesh: Any, ragged: Floats) -> list[Floats]:
    """Values that are above zero where there is paint, and where each later layer of it leads."""
    if (paint := read_paint(mesh)) is None:
        return []
    painted = paint.sum(axis=1) + ragged * ground.FRAYING - sum(splat.PAINTED) / 2
    return [painted, *(splat.paint_leads(paint) - sum(splat.PAINT_LEAD) / 2).T]


def _under_paint(layers: Ints, is_covered: Bools) -> Ints:
    """Triangles' layers, given which of `_paint_covers` are above zero in each."""
    last = is_covered.shape[1] - 1 - is_covered[:, ::-1].argmax(axis=1)
    own = np.array([_LAYERS.index(name) for name in splat.LAYERS])[last]
    stays = (layers == _LAYERS.index("foam")) | ((layers == _LAYERS.index("wet")) & (last == 0))
    return np.where(is_covered[:, 0] & ~stays, own, layers)


def _noises(mesh: Any) -> Floats:
    """For each point, the noises of its altitude, its green and its steepness."""

    def build(tree: Tree, geometry: Socket) -> Socket:
        noises = ground.mottle(tree, tree.add("GeometryNodeInputPosition").out)
        wanted = tree.vector(*noises["Soft"].xyz()[:2], noises["Hard"].xyz()[2])
        return tree.add("GeometryNodeSetPosition", Geometry=geometry, Position=wanted).out

    group, obj = new_geometry_group("Noises", {}, build), bpy.data.objects.new("Noises", mesh)
    try:
        modifier: Any = obj.modifiers.new("Noises", "NODES")
        modifier.node_group = group
        bpy.context.scene.collection.objects.link(obj)
        evaluated: Any = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return read_attribute(evaluated.data, "position")
    finally:
        delete_temporary(obj, group)


def _colors(name: str, settings: TerrainSettings, points: _Points) -> Floats:
    """The (n, 3) colors that a layer has at each point, to be darkened by the grain."""
    if name in _ON_THE_STRIP:
        strip = linear(_strip(settings)[0])
        colors = strip[(np.clip(points.altitudes, *_ON_THE_STRIP[name]) * len(strip)).astype(int)]
    else:
        grass, heath = linear(np.array([settings.grass_color, settings.heath_color]))
        share = smoothstep(points.heights, *splat.HEATH)[:, None]
        if name != "turf":  # which is either. Far from its own altitudes, a layer is paint.
            share = np.where(share == (name == "grass"), name == "heath", share)
        colors = (grass + (heath - grass) * share) * textures.greens(points.patches)
    return np.minimum(colors * textures.GRAIN_HEADROOM, 1)


def _rock_colors(settings: TerrainSettings, points: _Points) -> Floats:
    """The (n, 3) colors of rock, which at its border are those of the turf that it runs into."""
    rock = linear(np.array(settings.rock_color))
    turf = _colors("turf", settings, points) / textures.GRAIN_HEADROOM
    is_green = (points.heights > splat.GRASS[0]) & (points.heights < splat.SNOW[0])
    moss = (smoothstep(points.bareness, _MOSS, -_MOSS) * is_green)[:, None]
    return np.minimum((rock + (turf - rock) * moss) * textures.ROCK_HEADROOM, 1)


def _along_beds(corners: Floats) -> Floats:
    """The (n, 3, 2) UVs of triangles of rock. Flat ones are seen from above, to stay sharp."""
    folded = corners.copy()
    folded[..., 2] += strata.fold_at(corners[..., :2])
    return _boxed(folded, (1, 1, 0.4)) / textures.ROCK_SIZE


def _strip(settings: TerrainSettings) -> Floats:
    return textures.shore(settings.sand_color[:], settings.snow_color[:])


def _boxed(corners: Floats, axes: tuple[float, ...]) -> Floats:
    """The (n, 3, 2) places of triangles, each seen along the nearest of some axes."""
    facing = (normals_of(corners) * axes).repeat(3, axis=0)
    return box_projection(corners.reshape(-1, 3), facing).reshape(-1, 3, 2)
