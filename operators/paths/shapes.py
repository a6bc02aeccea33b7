"""How a road or a river is shown before it is laid."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.terrain.paths.lines import lefts_of, resampled, steps_of, with_return
from ...scene.terrain import Terrain
from ...scene.terrain.gates import TownGate
from ...shaders import overlay
from ...shaders.overlay import GOLD, SHADOW, WHITE, Color, Shape, with_alpha

COLORS = {"road": GOLD, "river": (0.3, 0.8, 1.0, 1.0)}
GATE = (1.0, 0.5, 0.2, 1.0)
PREVIEW_POINTS = 300


def draped(terrain: Terrain, line: Floats, *, closed: bool) -> Floats:
    """A line in the terrain's space as world points on its ground, or on a lake or the sea."""
    plan, level = resampled(line, PREVIEW_POINTS, closed=closed), terrain.water_level
    heights = np.maximum(terrain.ground.height_at(plan), -np.inf if level is None else level)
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
    length = float(steps_of(line, closed=closed).sum())
    return bpy.utils.units.to_string(context.scene.unit_settings.system, "LENGTH", length)
