"""Ambient occlusion, multiplied into the vertex colors of an export's meshes."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np

from ....geometry.core.arrays import Floats, normalized, owners, transformed
from ....geometry.core.batches import split
from ....geometry.core.mesh import Mesh
from ....geometry.core.steps import Steps, between, finish
from ....geometry.core.triangles import areas_of
from ....geometry.lighting.occlusion import LEVELS, OcclusionField, SurfaceSamples
from ...boss.rig import ancestry
from ...building.api import Building, building_of, is_building, whole_building
from ...carve.transforms import world_matrix
from ...common.compat import nodes_of
from ...common.meshes import read_attribute, read_triangulated, read_vectors
from ...common.model_meshes import read_model
from ...town.api import Town
from ..look.materials import PAINT, reads_paint, write_paint
from ..options import ExportOptions
from ..scratch import ScratchData, world_of
from ..streams import IS_OCCLUDED
from .shown import ShownMesh, scale_of, shown_meshes

_DARKEST = 0.45  # the share of its color that a corner keeps
_VOXEL = 0.7  # meters, at level 0
_FINEST = -10
_FREE_TRIANGLES = 20_000  # A mesh with fewer may cost as much as one with so many.


def add_occlusion(
    roots: dict[Any, Any], scratch: ScratchData, options: ExportOptions
) -> Steps[None]:
    """What stands still darkens everything else that does. What moves darkens only itself.

    A mesh at several places has one set of colors, so only its own faces darken it.
    """
    unit = options.unit / _VOXEL  # From here on, lengths are in voxels of level 0.
    meshes, movers = shown_meshes(roots, scratch, unit), {track.obj for track in scratch.tracks}
    fields: defaultdict[Any, OcclusionField] = defaultdict(OcclusionField)
    moves = {each.mesh: _moves(each.objects[0], movers, scratch) for each in meshes}
    field_of = {each.mesh: fields[each.source if moves[each.mesh] else None] for each in meshes}
    levels = _levels(meshes, scratch, unit)
    buildings = set()
    for done, shown in enumerate(meshes):
        share = partial(between, 0.6 * done / len(meshes), 0.6 * (done + 1) / len(meshes))
        field, level, source = field_of[shown.mesh], levels[shown.mesh], shown.source
        if shown.mesh not in scratch.streams:
            yield from share(_add(field, read_triangulated(shown.mesh), shown.places, level))
        elif is_building(source) and (root := _thing_of(shown, scratch)) not in buildings:
            buildings.add(root)
            place = np.diag([unit, unit, unit, 1]) @ world_of(root) @ scratch.things[root].shear
            yield from share(_add_building(field, building_of(source), place, level))
    for field in fields.values():
        yield from between(0.6, 0.6, field.blur(_around(max(levels.values()))[-1]))
    for done, shown in enumerate(meshes):
        yield 0.6 + 0.4 * done / len(meshes)
        scratch.change(shown.mesh, partial(_shade, shown, field_of[shown.mesh], levels[shown.mesh]))


def _thing_of(shown: ShownMesh, scratch: ScratchData) -> Any:
    return next(each for each in ancestry(shown.objects[0]) if each in scratch.things)


def _moves(obj: Any, movers: set[Any], scratch: ScratchData) -> bool:
    kinds = {scratch.extras.get(each, {}).get("stonewright") for each in ancestry(obj)}
    is_moved = any(each in movers or each.type == "ARMATURE" for each in ancestry(obj))
    return is_moved or bool(kinds & {"body", "boss"})


def _levels(meshes: list[ShownMesh], scratch: ScratchData, unit: float) -> dict[Any, int]:
    """The finest level for each mesh. The tiles of one thing share it, or a seam would show."""
    voxels, groups = {}, defaultdict(list)
    for shown in meshes:
        if shown.mesh not in scratch.streams:
            part = scratch.extras.get(shown.objects[0], {}).get("part")
            groups[(shown.source, part) if part else shown.mesh].append(shown)
        elif is_building(shown.source):
            scale = scale_of(world_matrix(shown.source)[None]) * unit
            voxels[shown.mesh] = building_of(shown.source).cell_size * scale / 4
        else:
            voxels[shown.mesh] = 1.0
    for group in groups.values():
        areas, counts, sizes = np.array([_measures(each) for each in group]).T
        voxel = _voxel_for(areas.sum(), counts.sum(), sizes.max())
        voxels |= {each.mesh: voxel for each in group}
    return {mesh: _level_of(voxel) for mesh, voxel in voxels.items()}


def _measures(shown: ShownMesh) -> tuple[float, int, float]:
    mesh, scale = read_triangulated(shown.mesh), scale_of(shown.places)
    area = float(areas_of(mesh.points[mesh.triangles]).sum(dtype=float))
    return area * scale**2, len(mesh.sizes), float(np.ptp(mesh.points, axis=0).max()) * scale


def _voxel_for(area: float, triangles: float, size: float) -> float:
    """As fine as a mesh's vertices can show, and no finer than its triangles pay for."""
    shows = min(max(size / 32, np.sqrt(area / triangles) / 4), 1.0)
    return max(shows, np.sqrt(area / max(triangles, _FREE_TRIANGLES)), size / 4096)


def _level_of(voxel: float) -> int:
    return round(np.log2(max(voxel, 2.0**_FINEST)))


def _around(level: int) -> range:
    """The levels that darken a mesh. Those of a small one reach up to the walls round it."""
    return range(level, max(level, 0) + LEVELS)


def _add(field: OcclusionField, mesh: Mesh, places: Floats, level: int) -> Steps[None]:
    scale = scale_of(places)
    if len(places) > 1:  # Many copies of a detailed mesh would cost too much.
        level = max(level, _level_of(np.ptp(mesh.points, axis=0).max() * scale / 8))
    for share, batch in split(mesh):
        corners = batch.points[batch.corners[batch.fans()[0]]].astype(float)
        samples = SurfaceSamples.of(corners * scale, level)
        step = 500_000 // len(samples.areas) + 1
        for first in range(0, len(places), step):
            field.add(
                samples.placed(places[first : first + step] / (scale, scale, scale, 1)), level
            )
            yield share


def _add_building(
    field: OcclusionField, building: Building, place: Floats, level: int
) -> Steps[None]:
    """A town's shell is enough, and its trim would only stain the walls. A house's has no roof."""
    whole = whole_building(building)
    if isinstance(building, Town):
        batches = split((yield from between(0, 0.5, whole.shell())))
    else:
        batches = whole.batches()
    for share, batch in batches:
        if len(batch.sizes):
            yield from between(
                (1 + share) / 2, (1 + share) / 2, _add(field, batch, place[None], level)
            )


def _shade(shown: ShownMesh, field: OcclusionField, level: int, mesh: Any) -> None:
    place = shown.places[0]
    if len(shown.places) > 1:
        field, place = OcclusionField(), np.diag([*[scale_of(shown.places)] * 3, 1])
        level = _level_of(_voxel_for(*_measures(shown)))
        finish(_add(field, read_triangulated(mesh), place[None], level))
        finish(field.blur(_around(level)[-1]))
    model = read_model(mesh)
    points = transformed(model.points, place)[model.corners]
    normals = normalized(
        read_vectors(mesh.corner_normals, "vector") @ np.linalg.pinv(place[:3, :3])
    )
    colors = _colors(mesh, model)
    colors[:, :3] *= 1 - (1 - _DARKEST) * field.occlusion(points, normals, _around(level))[:, None]
    if PAINT in mesh.attributes:  # It may be the user's, of another type.
        mesh.attributes.remove(mesh.attributes[PAINT])
    write_paint(mesh, colors)
    mesh[IS_OCCLUDED] = True


def _colors(mesh: Any, model: Mesh) -> Floats:
    """The (c, 4) vertex colors that each corner's material shows; white if it shows none."""
    colors, materials = np.ones((len(model.corners), 4), np.float32), list(mesh.materials) or [None]
    slots = np.minimum(model.slots, len(materials) - 1)[owners(model.sizes)]
    for slot, material in enumerate(materials):
        for name in _color_names(material, mesh.attributes.default_color_name):
            if attribute := mesh.color_attributes.get(name):
                own = read_attribute(mesh, name)
                own = own[model.corners] if attribute.domain == "POINT" else own
                np.copyto(colors, own, where=(slots == slot)[:, None])
    return colors


def _color_names(material: Any, default: str) -> list[str]:
    if material is None:
        return [default]
    names = [node.layer_name or default for node in nodes_of(material, "VERTEX_COLOR")]
    names += [node.attribute_name for node in nodes_of(material, "ATTRIBUTE")]
    return [PAINT] if reads_paint(material) else names
