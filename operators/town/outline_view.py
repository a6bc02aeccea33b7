"""How an outline looks while it is being drawn."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector
from mathutils.geometry import tessellate_polygon

from ...geometry.outlines.drawn import CROSSING, DrawnOutline, Point
from ...geometry.outlines.shapes import CRAMPED_CELLS, cell_count
from ...shaders import overlay
from ...shaders.overlay import GOLD, RED, WHITE, Shape, with_alpha

LAND = (0.33, 0.76, 0.74, 0.3)
FAINT = 0.35
SIXTHS = np.exp(1j * np.pi / 3 * np.arange(6))


class Pen(NamedTuple):
    """Where the next point would go, and why it cannot."""

    point: Point | None
    refusal: str | None
    closes: bool = False  # it is on the first point
    rests: bool = False  # it is still on the last point

    @property
    def next_point(self) -> Point | None:
        return None if self.closes or self.rests or self.refusal else self.point


def draw_view(drawn: DrawnOutline, pen: Pen, edge_length: float) -> None:
    """Draw the land, its edges and points, the next edge, and cells at their true size."""
    path = drawn.path
    ahead = DrawnOutline(drawn.loops, path + ([pen.next_point] if pen.next_point else []))
    can_close = ahead.closing_refusal() is None
    shapes = [_land(ahead.loops + ([ahead.path] if can_close else []))]
    shapes += [overlay.polyline(loop, WHITE, 2.5, closed=True) for loop in drawn.loops]
    if len(ahead.path) >= 3:
        is_blocked = ahead.closing_refusal() == CROSSING
        color = with_alpha(RED if is_blocked else WHITE, FAINT)
        shapes.append(overlay.polyline([ahead.path[-1], path[0]], color))
    if pen.point and not pen.closes:
        shapes.append(_cells(pen.point, edge_length))
    if path:
        shapes.append(overlay.polyline(path, WHITE, 2.5))
    if path and pen.point:
        shapes.append(overlay.polyline([path[-1], pen.point], RED if pen.refusal else GOLD, 3.0))
    shapes.append(overlay.points([point for loop in (*drawn.loops, path) for point in loop], WHITE))
    shapes.append(overlay.points(path[:1], GOLD, 16.0 if pen.closes else 10.0))
    overlay.draw(shapes)


def caption(context: bpy.types.Context, drawn: DrawnOutline, pen: Pen, edge_length: float) -> str:
    if pen.closes:
        return "Click to finish"
    cells = cell_count(drawn.area(pen.next_point), edge_length)
    if cells <= 0:
        system = context.scene.unit_settings.system
        return f"One cell: {bpy.utils.units.to_string(system, 'LENGTH', edge_length)}"
    return f"About {cells:,.0f} cells" + (", go wider" if cells < CRAMPED_CELLS else "")


def advice(drawn: DrawnOutline) -> str:
    if drawn.loops and len(drawn.path) < 3:
        return "Click round a hole" + ("" if drawn.path else ", or press Enter to finish")
    if len(drawn.path) < 3:
        return "Click round the shore of your town"
    return "Press Enter or click the first point to finish. Press H to go on with a hole"


def _land(loops: list[list[Point]]) -> Shape:
    points = np.array([point for loop in loops for point in loop])
    triangles = tessellate_polygon([[Vector(point).to_3d() for point in loop] for loop in loops])
    return overlay.faces(points[np.array(triangles, dtype=int)], LAND)


def _cells(point: Point, edge_length: float) -> Shape:
    """One cell round the pen, and its six neighbors more faintly."""
    centers = complex(*point) + np.r_[0.0, SIXTHS] * edge_length
    corners = centers[:, None] + SIXTHS * 1j * edge_length / 3**0.5
    ends = np.stack([corners, np.roll(corners, 1, axis=1)], axis=-1).reshape(-1, 2)
    colors = [GOLD] * len(SIXTHS) + [with_alpha(GOLD, FAINT / 2)] * len(SIXTHS) ** 2
    return overlay.lines(np.stack([ends.real, ends.imag], axis=-1), colors)
