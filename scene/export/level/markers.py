"""Empty nodes that tell a game where the spawn point, the doors, the lamps and the road are."""

from functools import partial
from typing import Any

import numpy as np
from mathutils import Matrix

from ....geometry.core.arrays import Floats, transformed
from ....geometry.core.markers import Marker, lights_in, moved
from ....geometry.core.steps import Steps, between
from ....geometry.terrain.road import Road
from ...building.api import building_of, is_building, whole_building
from ...carve.transforms import world_matrix
from ...common.chunks import Chunks
from ...common.model_meshes import read_model
from ...terrain import Terrain, is_terrain
from ...terrain.display import ROAD, ROADSIDE
from ..options import GLTF, ExportOptions
from ..scratch import ScratchData
from ..streams import Y_UP
from .collision import shortened
from .spawn import find_spawn

_NAME_BYTES = 34  # of a thing's name in its markers' names. Blender 4.5 cuts a name at 63.
_PATH_STEP = 0.5  # road widths between the points of its path


def add_markers(
    sources: list[Any], shift: Floats, scratch: ScratchData, options: ExportOptions
) -> Steps[None]:
    """Add a group of markers for each thing that has any, and the one spawn point."""
    found: dict[Any, list[Marker]] = {}
    for done, source in enumerate(sources):
        own = yield from between(0, 0, _markers_of(source, options))
        found[source] = moved(own, partial(transformed, matrix=world_matrix(source)))
        yield 0.5 * done / len(sources)
    spawn = yield from between(0.5, 1, find_spawn(found))
    to_file = partial(transformed, matrix=shift)
    _add_node("Spawn", moved([spawn], to_file)[0], None, scratch, options)
    for source, markers in found.items():
        road = Terrain(source).settings.read_road() if is_terrain(source) else None
        if not (markers or road):
            continue
        name = shortened(source.name, _NAME_BYTES)
        group = _add_empty(f"{name} Markers", None, scratch)
        for marker in moved(markers, to_file):
            _add_node(f"{name} {marker.kind.title()} {marker.key}", marker, group, scratch, options)
        if road:
            path = _add_empty(f"{name} Road Path", group, scratch)
            _describe_road(path, road, shift @ world_matrix(source), scratch, options)
        yield 1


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
    path: Any, road: Road, matrix: Floats, scratch: ScratchData, options: ExportOptions
) -> None:
    """Each reader of an FBX turns its axes in a way of its own, so there the points are nodes."""
    stride = max(int(_PATH_STEP * road.width / road.spacing), 1)
    points = transformed(road.points[::stride], matrix)
    width = road.width * np.sqrt(abs(np.linalg.det(matrix[:2, :2])))
    extras = scratch.extras[path] = {
        "stonewright": "road",
        "width": round(width * options.unit, 3),
        "closed": True,
    }
    if options.format in GLTF:
        extras["points"] = transformed(points * options.unit, Y_UP).astype(float).round(3).tolist()
        return
    for number, point in enumerate(points.tolist(), 1):
        _add_empty(f"{scratch.name_of(path)} {number:05}", path, scratch).location = point


def _add_node(
    name: str, marker: Marker, parent: Any, scratch: ScratchData, options: ExportOptions
) -> None:
    """Its facing is the axis that the engine calls forward."""
    node, (east, north) = _add_empty(name, parent, scratch), marker.facing.tolist()
    turn = Matrix.Rotation(
        np.arctan2(north, east) - np.arctan2(*options.engine.forward[::-1]), 4, "Z"
    )
    node.matrix_basis = Matrix.Translation(marker.position.tolist()) @ turn
    width = {"width": round(float(marker.width) * options.unit, 3)} if marker.width else {}
    scratch.extras[node] = {"stonewright": marker.kind, **marker.facts, **width}


def _add_empty(name: str, parent: Any, scratch: ScratchData) -> Any:
    node = scratch.add(name, None, parent)
    scratch.request_name(node, name)
    return node
