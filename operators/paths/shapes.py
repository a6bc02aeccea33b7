"""How a road or a river is shown before it is laid."""

from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.terrain.paths.lines import lefts_of, resampled, steps_of, with_return
from ...geometry.terrain.paths.path import DrawnPath
from ...geometry.terrain.roads.laying import lay_roads
from ...scene.terrain import Terrain
from ...scene.terrain.gates import TownGate
from ...shaders import overlay
from ...shaders.overlay import GOLD, SHADOW, WHITE, Color, Shape, with_alpha

COLORS = {"road": GOLD, "river": (0.3, 0.8, 1.0, 1.0)}
GATE = (1.0, 0.5, 0.2, 1.0)
PREVIEW_POINTS = 300
_DEEP = 1.0  # road widths between a road and the ground, from which the user is told


class RoadProfile(NamedTuple):
    """A road at the heights that its grade would give it. Points are in world space."""

    line: Floats  # (n, 3)
    feet: Floats  # (n, 3) on the ground or the water, under or over the line
    deep: float  # the least depth that is worth showing

    def posts(self) -> list[Shape]:
        """Lines from the road to the ground, where it needs a deep cutting or a high bank."""
        pairs = np.stack([self.line, self.feet], axis=1)[::4]
        pairs = pairs[np.ptp(pairs[..., 2], axis=1) > self.deep / 2]
        return [overlay.lines(pairs, GATE, 1.5)] if len(pairs) else []

    def words(self, context: bpy.types.Context) -> list[str]:
        rises = self.line[:, 2] - self.feet[:, 2]
        most = {"cuts {} deep": -rises.min(), "runs {} high": rises.max()}
        return [
            words.format(_in_words(context, round(depth)))
            for words, depth in most.items()
            if depth > max(self.deep, 1)
        ]


def profile_of(terrain: Terrain, path: DrawnPath) -> RoadProfile:
    """A road as it would be laid on the present ground, apart from any other."""
    ground, waters, _, clearings = terrain._land()
    settings = terrain.settings
    path, grade = path._replace(width=settings.built_width(path.width)), settings.grade / 100
    (road,) = lay_roads([path], ground, grade=grade, waters=waters, clearings=clearings)
    line = resampled(road.points, PREVIEW_POINTS, closed=path.closed)
    deep = _DEEP * path.width * terrain.object.matrix_world.median_scale
    return RoadProfile(terrain._to_world(line), _on_top(terrain, line[:, :2]), deep)


def draped(terrain: Terrain, line: Floats, *, closed: bool) -> Floats:
    """A line in the terrain's space as world points on its ground or its water."""
    return _on_top(terrain, resampled(line, PREVIEW_POINTS, closed=closed))


def _on_top(terrain: Terrain, plan: Floats) -> Floats:
    water = terrain.settings.read_waters().surface_at(plan)
    heights = np.maximum(terrain.ground.height_at(plan), water)
    return terrain._to_world(np.column_stack([plan, heights]))


def ribbon(line: Floats, width: float, color: Color, *, closed: bool) -> list[Shape]:
    """A strip along (n, 3) points, with its center line."""
    across = np.pad(lefts_of(line, closed=closed), ((0, 0), (0, 1))) * width / 2
    left, right = (with_return(line + side * across, closed=closed) for side in (1, -1))
    corners = np.stack([left[:-1], right[:-1], right[1:], left[:-1], right[1:], left[1:]], axis=1)
    strip = overlay.faces(corners.reshape(-1, 3, 3), with_alpha(color, 0.5))
    return [strip, overlay.polyline(line, color, 2.0, closed=closed)]


def dots(positions: Floats, color: Color = WHITE, size: float = 8.0) -> list[Shape]:
    """Points with a dark rim, which show on snow too."""
    return [overlay.points(positions, SHADOW, size + 3), overlay.points(positions, color, size)]


def gate_marks(gates: Sequence[TownGate]) -> list[Shape]:
    ways = np.reshape([(gate.position, gate.outside) for gate in gates], (-1, 2, 3))
    return [overlay.lines(ways, GATE, 3.0), *dots(ways[:, 0], GATE, 9.0)]


def length_in_words(context: bpy.types.Context, line: Floats, *, closed: bool) -> str:
    return _in_words(context, float(steps_of(line, closed=closed).sum()))


def _in_words(context: bpy.types.Context, length: float) -> str:
    return bpy.utils.units.to_string(context.scene.unit_settings.system, "LENGTH", length)
