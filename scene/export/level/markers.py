"""Empty nodes that tell a game where the spawn point, the doors, the lamps and the road are."""

from functools import partial
from typing import Any

import numpy as np
from mathutils import Matrix

from ....geometry.core.arrays import Floats, transformed
from ....geometry.core.markers import NORTH, Marker, lights_in, moved
from ....geometry.core.steps import Steps, between
from ....geometry.terrain.paths.path import LaidRoad
from ...building.api import building_of, is_building, whole_building
from ...carve.transforms import world_matrix
from ...common.chunks import Chunks
from ...common.model_meshes import read_model
from ...terrain import Terrain, is_terrain
from ...terrain.display import ROAD, ROADSIDE
from ..choosing import is_bare_empty
from ..hierarchy import ParentCopy
from ..options import GLTF, ExportOptions
from ..scratch import ScratchData
from ..streams import Y_UP
from .names import fitted
from .spawn import find_spawn
from .unscaled import RestingWorlds, unscaling

_SPAWN = "Spawn"
_PATH_STEP = 0.5  # road widths between the points of its path


def add_markers(
    sources: list[Any],
    roots: dict[Any, Any],
    shift: Floats,
    scratch: ScratchData,
    options: ExportOptions,
) -> Steps[None]:
    """Add a group of markers to each thing that has any, and the one spawn point."""
    own: dict[Any, list[Marker]] = {}
    worlds = RestingWorlds(scratch)
    for done, (copy, (source, _)) in enumerate(scratch.things.items()):
        if source not in own:
            own[source] = yield from between(0, 0, _markers_of(source, options))
        _add_group(copy, own[source], worlds.of(copy), scratch, options)
        yield 0.5 * done / len(scratch.things)
    if chosen := next((obj for obj in roots if obj.name == _SPAWN and is_bare_empty(obj)), None):
        _mark_spawn(roots[chosen], scratch, options)
        return
    found = {obj: _moved(own.get(obj, []), world_matrix(obj)) for obj in sources}
    (spawn,) = _moved([(yield from between(0.5, 1, find_spawn(found)))], shift)
    _add_node(_SPAWN, spawn, ParentCopy(None, np.eye(4)), scratch, options)


def _add_group(
    copy: Any, markers: list[Marker], world: Floats, scratch: ScratchData, options: ExportOptions
) -> None:
    """Add a thing's markers under its copy, which has a matrix. Their group undoes its scale."""
    (source, shear), name = scratch.things[copy], scratch.name_of(copy)
    terrain = Terrain(source).settings if is_terrain(source) else None
    roads = list(zip(terrain.read_roads(), terrain.drawn_roads, strict=True)) if terrain else []
    if not (markers or roads):
        return
    node, basis = _add_empty(fitted(name, " Markers"), copy, scratch), unscaling(world)
    node.matrix_basis, group = Matrix(basis.tolist()), ParentCopy(node, world @ basis)
    for marker in _moved(markers, world @ shear):
        title = fitted(name, f" {marker.kind.title()} {marker.key}")
        _add_node(title, marker, group, scratch, options)
    for road, drawn in roads:
        path = _add_empty(fitted(name, f" {drawn.name} Path", room=6), node, scratch)
        path.matrix_basis = Matrix(np.linalg.inv(group.world).tolist())
        _describe_road(path, road, world @ shear, scratch, options)


def _mark_spawn(copy: Any, scratch: ScratchData, options: ExportOptions) -> None:
    """Make a marker of the user's empty, which faces along its Y axis."""
    extras = scratch.extras.get(copy, {}) | {"stonewright": "spawn"}
    is_turned = options.engine.forward != tuple(NORTH)
    if is_turned and (copy.children or any(track.obj == copy for track in scratch.tracks)):
        scratch.request_name(copy, f"{_SPAWN} Parent")  # Its keys and children need its own axes.
        copy = _add_empty(_SPAWN, copy, scratch)
    if is_turned:
        copy.matrix_basis = copy.matrix_basis @ _turn_to(NORTH, options)
    scratch.extras[copy] = extras


def _moved(markers: list[Marker], matrix: Floats) -> list[Marker]:
    return moved(markers, partial(transformed, matrix=matrix))


def _markers_of(source: Any, options: ExportOptions) -> Steps[list[Marker]]:
    """A thing's markers in its own space. Lamps that are not exported have none."""
    markers = []
    if is_building(source) and building_of(source).cells:
        whole = whole_building(building_of(source))
        markers = yield from whole.display.markers(whole.state)
    elif is_terrain(source):
        markers = _road_lamps(source)
    return [each for each in markers if each.kind != "lamp" or options.details is not False]


def _road_lamps(terrain: Any) -> list[Marker]:
    """The lamps on bridges and beside the road, each numbered as they are built."""
    markers = []
    for key, place in ((ROAD, "bridge"), (ROADSIDE, "road")):
        if (chunk := Chunks(terrain).part(key)) and chunk.data.polygons:
            lights = transformed(lights_in(read_model(chunk.data)), np.array(chunk.matrix_basis))
            markers += [
                Marker("lamp", f"{place}_{number}", light, facts={"prop": "lamp"})
                for number, light in enumerate(lights, 1)
            ]
    return markers


def _describe_road(
    path: Any, road: LaidRoad, matrix: Floats, scratch: ScratchData, options: ExportOptions
) -> None:
    """Each reader of an FBX turns its axes in a way of its own, so there the points are nodes."""
    stride = max(int(_PATH_STEP * road.width / road.spacing), 1)
    rows = np.arange(0, len(road.points), stride)
    rows = rows if road.closed else np.union1d(rows, len(road.points) - 1)
    points = transformed(road.points[rows], matrix)
    width = road.width * np.sqrt(abs(np.linalg.det(matrix[:2, :2])))
    extras = scratch.extras[path] = {
        "stonewright": "road",
        "width": round(width * options.unit, 3),
        "closed": road.closed,
        "surface": road.surface.lower(),
    }
    if options.format in GLTF:
        extras["points"] = transformed(points * options.unit, Y_UP).astype(float).round(3).tolist()
        return
    for number, point in enumerate(points.tolist(), 1):
        _add_empty(f"{scratch.name_of(path)} {number:05}", path, scratch).location = point


def _add_node(
    name: str, marker: Marker, parent: ParentCopy, scratch: ScratchData, options: ExportOptions
) -> None:
    node = _add_empty(name, parent.obj, scratch)
    pose = Matrix.Translation(marker.position.tolist()) @ _turn_to(marker.facing, options)
    node.matrix_basis = Matrix(np.linalg.solve(parent.world, np.array(pose)).tolist())
    width = {"width": round(float(marker.width) * options.unit, 3)} if marker.width else {}
    scratch.extras[node] = {"stonewright": marker.kind, **marker.facts, **width}


def _turn_to(facing: Floats, options: ExportOptions) -> Matrix:
    """The turn that gives a facing to the axis that the engine calls forward."""
    angle = np.arctan2(*facing[::-1]) - np.arctan2(*options.engine.forward[::-1])
    return Matrix.Rotation(angle, 4, "Z")


def _add_empty(name: str, parent: Any, scratch: ScratchData) -> Any:
    node = scratch.add(name, None, parent)
    scratch.request_name(node, name)
    return node
