"""How an outline looks while it is being drawn."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector
from mathutils.geometry import tessellate_polygon

from ...geometry.outlines.drawn import CROSSING, DrawnOutline, Point
from ...geometry.outlines.shapes import CRAMPED_CELLS, cell_count
from ...shaders import overlay
from ...shaders.overlay import GOLD, RED, WHITE, Color, Shape, with_alpha

LAND = (0.33, 0.76, 0.74, 0.3)
REFUSED_LAND = with_alpha(RED, 0.35)
FAINT = 0.35
SIXTHS = np.exp(1j * np.pi / 3 * np.arange(6))


class Spot(NamedTuple):
    """A point of the outline where it is seen."""

    point: Point
    height: float = 0.0
    ground: str = ""  # the name of the object that it lies on

    @property
    def position(self) -> tuple[float, float, float]:
        return (*self.point, self.height)


class Pen(NamedTuple):
    """Where the next point would go, and why it cannot."""

    spot: Spot | None
    refusal: str | None
    closes: bool = False  # it is on the first point
    rests: bool = False  # it is still on the last point

    @property
    def next_point(self) -> Point | None:
        is_new = self.spot and not (self.closes or self.rests or self.refusal)
        return self.spot.point if is_new else None


def draw_view(
    drawn: DrawnOutline, spots: dict[Point, Spot], pen: Pen, edge_length: float, *, is_refused: bool
) -> None:
    """Draw the land, its edges and points, the next edge, and cells at their true size."""
    spots = spots | ({pen.spot.point: pen.spot} if pen.spot else {})
    ahead = DrawnOutline(drawn.loops, drawn.path + ([pen.next_point] if pen.next_point else []))
    *loops, path, path_ahead = (
        [spots[point].position for point in line] for line in (*drawn.loops, drawn.path, ahead.path)
    )
    can_close = ahead.closing_refusal() is None
    shapes = [
        _land(loops + ([path_ahead] if can_close else []), REFUSED_LAND if is_refused else LAND)
    ]
    shapes += [overlay.polyline(loop, WHITE, 2.5, closed=True) for loop in loops]
    if len(path_ahead) >= 3:
        is_blocked = ahead.closing_refusal() == CROSSING
        color = with_alpha(RED if is_blocked else WHITE, FAINT)
        shapes.append(overlay.polyline([path_ahead[-1], path[0]], color))
    if pen.spot and not pen.closes:
        shapes.append(_cells(pen.spot, edge_length))
    if path:
        shapes.append(overlay.polyline(path, WHITE, 2.5))
    if path and pen.spot:
        color = RED if pen.refusal else GOLD
        shapes.append(overlay.polyline([path[-1], pen.spot.position], color, 3.0))
    shapes.append(overlay.points([point for loop in (*loops, path) for point in loop], WHITE))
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


def advice(drawn: DrawnOutline, at_first: str, finish_key: str, hole_key: str) -> str:
    if drawn.loops and len(drawn.path) < 3:
        return "Click round a hole" + ("" if drawn.path else f", or press {finish_key} to finish")
    if len(drawn.path) < 3:
        return at_first
    return f"Press {finish_key} or click the first point to finish. Press {hole_key} to add a hole"


def _land(loops: list[list[tuple[float, float, float]]], color: Color) -> Shape:
    points = np.array([point for loop in loops for point in loop])
    triangles = tessellate_polygon([[Vector((x, y, 0.0)) for x, y, _ in loop] for loop in loops])
    return overlay.faces(points[np.array(triangles, dtype=int)], color)


def _cells(spot: Spot, edge_length: float) -> Shape:
    """One cell round the pen, and its six neighbors more faintly."""
    centers = complex(*spot.point) + np.r_[0.0, SIXTHS] * edge_length
    corners = centers[:, None] + SIXTHS * 1j * edge_length / 3**0.5
    ends = np.stack([corners, np.roll(corners, 1, axis=1)], axis=-1).reshape(-1, 2)
    colors = [GOLD] * len(SIXTHS) + [with_alpha(GOLD, FAINT / 2)] * len(SIXTHS) ** 2
    heights = np.full(ends.shape, spot.height)
    return overlay.lines(np.stack([ends.real, ends.imag, heights], axis=-1), colors)
