"""The lines and control points that the Edit tool shows, and the one under the mouse."""

import zlib
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats, lengths, transformed
from ...geometry.core.polylines import offsets_from_segments
from ...geometry.terrain.paths.branches import index_between
from ...geometry.terrain.paths.lines import with_return
from ...geometry.terrain.paths.path import DrawnPath
from ...scene.store.cache import Cache
from ...scene.terrain import Terrain
from ...scene.terrain.display import TerrainDisplay
from ...scene.terrain.paths import River, Road, TerrainPath
from ...shaders.overlay import ui_scale
from ..terrain.base import TerrainOperator, current_terrain
from .active import active_index
from .pointing import pixels_from, pixels_of

POINT_REACH, LINE_REACH = 12, 9  # interface pixels
_LINE_POINTS = 400


class ShownPath(NamedTuple):
    """A road or a river, with its points in world space."""

    kind: type[TerrainPath]
    place: int  # in its list
    drawn: DrawnPath
    line: Floats  # (n, 3). A loop's ends with its first point.
    controls: Floats  # (k, 3)

    def is_active(self, terrain: Terrain) -> bool:
        return self.place == active_index(terrain, self.kind)


class PathHandle(NamedTuple):
    """A control point, or the place on a line where a new one would go."""

    path: ShownPath
    place: int  # among the control points
    position: Floats
    is_new: bool


_paths: Cache[list[ShownPath]] = Cache(1)


def shown_paths(context: bpy.types.Context) -> list[ShownPath]:
    """The current terrain's roads and rivers. None while it cannot be edited."""
    terrain = current_terrain(context)
    if TerrainOperator.disabled_reason(context) or not TerrainDisplay(terrain.settings).ground():
        return []
    arrays, counts = [terrain.matrix], []
    for kind in (Road, River):
        arrays += [each.controls for each in kind._items(terrain)]
        arrays += [each.points for each in kind._items(terrain, "laid")]
        counts.append(len(arrays))
    key = *counts, *(zlib.crc32(each.tobytes()) for each in arrays)
    return _paths.get(key, lambda: [*_read(terrain, Road), *_read(terrain, River)])


def handle_under(context: bpy.types.Context, mouse: Vector) -> PathHandle | None:
    """The nearest control point within reach, or else the nearest line."""
    terrain, points, lines = current_terrain(context), [], []
    for path in shown_paths(context):
        favor = path.is_active(terrain)  # by a pixel, where two ends are at one place
        gaps = pixels_from(context, mouse, path.controls) / ui_scale()
        if gaps.min() < POINT_REACH:
            index = int(gaps.argmin())
            points.append(
                (gaps.min() - favor, PathHandle(path, index, path.controls[index], False))
            )
        pixels = pixels_of(context, path.line)
        offsets, shares = offsets_from_segments(np.array(mouse), pixels[:-1], pixels[1:])
        gaps = lengths(offsets) / ui_scale()
        if gaps.min() < LINE_REACH:
            at = gaps.argmin()
            position = path.line[at] + shares[at] * (path.line[at + 1] - path.line[at])
            index = index_between(path.drawn, transformed(position, terrain._inverse_matrix())[:2])
            lines.append((gaps.min() - favor, PathHandle(path, index, position, True)))
    return min(points or lines, key=lambda each: each[0], default=(0, None))[1]


def _read(terrain: Terrain, kind: type[TerrainPath]) -> list[ShownPath]:
    paths = []
    for index, drawn in enumerate(kind._read(terrain)):
        drawn = kind(terrain, index)._drawn if drawn.from_spring else drawn
        laid = kind._items(terrain, "laid")[index].read()
        xy = drawn.control_points()
        controls = np.column_stack([xy, laid.points[laid.nearest(xy)[0], 2]])
        line = with_return(laid.points, closed=laid.closed)
        line = line[np.linspace(0, len(line) - 1, min(len(line), _LINE_POINTS)).astype(int)]
        paths.append(ShownPath(kind, index, drawn, *map(terrain._to_world, (line, controls))))
    return paths
