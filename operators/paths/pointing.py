"""The place on a terrain that the mouse points at, snapped to a gate, a road or a river."""

from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats, lengths
from ...scene.terrain import Terrain, is_terrain
from ...scene.terrain.gates import TownGate
from ...scene.terrain.paths import TerrainPath
from ...shaders.overlay import ui_scale
from ..common.pen import SNAP
from ..common.picking import describe, ground_under, seen_under
from ..common.viewport import ray_through, view_region


class PathPoint(NamedTuple):
    """A point for a road or a river, in world space."""

    position: Floats
    snapped_to: str = ""  # in words for the user
    gate: TownGate | None = None


class SnapTargets:
    """What a point snaps to. It is read once, so it lasts only until the terrain changes."""

    def __init__(
        self, terrain: Terrain, paths: Sequence[TerrainPath] = (), gates: Sequence[TownGate] = ()
    ) -> None:
        self._terrain, self.gates = terrain, gates
        self._last: dict[object, PathPoint | None] = {}
        scale = terrain.object.matrix_world.median_scale
        laid = ((path, path._items(terrain, "laid")[path._index]) for path in paths)
        self._lines = [(path.name, path.points, each.width * scale / 2) for path, each in laid]

    def under(self, context: bpy.types.Context, mouse: Vector) -> PathPoint | None:
        """The point under a pixel. None if that is off the terrain."""
        key = mouse[:], np.array(view_region(context).data.perspective_matrix).tobytes()
        if key not in self._last:  # One redraw asks several times.
            self._last = {key: self._snapped(context, mouse)}
        return self._last[key]

    def _snapped(self, context: bpy.types.Context, mouse: Vector) -> PathPoint | None:
        reach = SNAP * ui_scale()
        if self.gates:
            gaps = pixels_from(context, mouse, np.array([gate.position for gate in self.gates]))
            if gaps.min() < reach:
                gate = self.gates[int(gaps.argmin())]
                return PathPoint(gate.position, f'Gate of "{gate.town.object.name}"', gate)
        if (ground := ground_point(context, self._terrain, mouse)) is None:
            return None
        found = []
        for name, line, half_width in self._lines:
            gaps = lengths(line[:, :2] - ground[:2])
            gap, near = gaps.min(), line[[0, -1, int(gaps.argmin())]]  # An end comes first.
            is_hit = pixels_from(context, mouse, near) < reach
            is_hit[-1] |= gap < half_width
            if is_hit.any():
                found.append((gap, PathPoint(near[is_hit.argmax()], f'On "{name}"')))
        return min(found, key=lambda each: each[0])[1] if found else PathPoint(ground)


def ground_point(context: bpy.types.Context, terrain: Terrain, mouse: Vector) -> Floats | None:
    """The point of a terrain that is seen at a pixel."""
    hit = ground_under(context, ray_through(context, mouse))
    if hit is None or hit.obj != terrain.object:
        return None
    # A sea reaches beyond the edge of the ground.
    is_offshore = hit.is_water and terrain.raycast(hit.point, (0, 0, -1)) is None
    return None if is_offshore else np.array(hit.point)


def why_off_terrain(context: bpy.types.Context, terrain: Terrain, mouse: Vector, noun: str) -> str:
    ray, root = ray_through(context, mouse), terrain.object
    hit = ground_under(context, ray)
    seen = hit.obj if hit else seen_under(context, ray)
    if not root.visible_get():
        return f'The {noun} is for "{root.name}", which is hidden. Show it, or select another.'
    if seen is None or seen == root:
        return f'That is off the terrain. Click on the ground of "{root.name}".'
    if is_terrain(seen):
        return f'The {noun} is for "{root.name}". Cancel, and select "{seen.name}" to draw there.'
    return f'{describe(seen)}. A {noun} can only be laid on a terrain: click on "{root.name}".'


def positions_of(points: Sequence[PathPoint]) -> Floats:
    """The (k, 3) control points of an open line. It meets a gate head-on."""
    positions = [point.position for point in points]
    if len(points) > 1 and (gate := points[-1].gate):
        positions.insert(-1, gate.outside)
    if len(points) > 1 and (gate := points[0].gate):
        positions.insert(1, gate.outside)
    return np.reshape(positions, (-1, 3))


def pixels_of(context: bpy.types.Context, points: Floats) -> Floats:
    """The (n, 2) pixels that show world points. Those behind the viewer are far off the screen."""
    region = view_region(context)
    clip = (
        np.pad(points, ((0, 0), (0, 1)), constant_values=1)
        @ np.array(region.data.perspective_matrix).T
    )
    shares = (clip[:, :2] / np.maximum(clip[:, 3:], 1e-9) + 1) / 2
    return np.where(clip[:, 3:] > 0, shares * (region.width, region.height), -1e9)


def pixels_from(context: bpy.types.Context, mouse: Vector, points: Floats) -> Floats:
    return lengths(pixels_of(context, points) - np.array(mouse))
