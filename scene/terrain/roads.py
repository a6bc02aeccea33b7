"""Routes for a road from whatever the user has: an SVG, a curve object, or points."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.polylines import box_of, lines_along
from ...geometry.outlines.svg import read_svg
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.routes import MAX_POINTS, Route, route_through, routes_among
from ..common.meshes import read_attribute
from ..outlines.reading import bare_copy, user_path
from .images import is_path

# A route may pass the edge by this share of the size, as a spline does near a corner.
_OVERHANG = 0.02
_FITTED = 0.85
# A path that passes its page by no more than this share is nudged back, to just inside the edge.
_SLIP, _NUDGED = 0.15, 0.98


def read_routes(
    source: Any, ground: Heightfield, to_local: Callable[[Floats], Floats]
) -> list[Route]:
    """The loops of a source in the terrain's own space, the longest first."""
    if is_path(source):
        drawing = read_svg(user_path(source)).fitted(*ground.extent)
        return routes_among(drawing.lines, drawing.curved)
    routes = _of_object(source) if isinstance(source, bpy.types.ID) else [route_through(source)]
    return [Route(to_local(points), to_local(drawn), is_open) for points, drawn, is_open in routes]


def fitted(routes: list[Route], ground: Heightfield) -> list[Route]:
    """The loops, centered on the ground and as large as fits with a margin."""
    middle, size = box_of(np.concatenate([route.points for route in routes]))
    return _moved(routes, middle, np.zeros(2), _FITTED * (ground.extent / size).min())


def moved_onto_ground(routes: list[Route], number: int, ground: Heightfield) -> list[Route] | None:
    """The loops, moved so that the chosen one is on the ground. None if it is there already."""
    if number > len(routes) or (stray := _stray_point(routes[number - 1], ground)) is None:
        return None
    middle, size = box_of(routes[number - 1].points)
    largest = (ground.extent / size).min()
    if (np.abs(stray) - ground.half).max() > _SLIP * ground.size:
        return _moved(routes, middle, np.zeros(2), _FITTED * largest)
    scale = min(1.0, _NUDGED * largest)
    room = _NUDGED * ground.half - scale * size / 2
    return _moved(routes, middle, np.clip(middle, -room, room), scale)


def choose(routes: list[Route], number: int, ground: Heightfield) -> tuple[list[Floats], int, bool]:
    """The loops on the ground, the chosen one's number among them, and whether it was open."""
    if number > len(routes):
        raise StonewrightError(f"There is no route {number}. Choose one from 1 to {len(routes)}.")
    strays = [_stray_point(route, ground) for route in routes]
    if (stray := strays[number - 1]) is not None:
        raise StonewrightError(
            "The road runs off the terrain: it reaches ({:.0f}, {:.0f}) from the middle, and the "
            "edges are at ±{:.0f} and ±{:.0f}. Move it onto the terrain, or turn on Fit "
            "(fit=True).".format(*stray, *ground.half)
        )
    usable = [index for index, stray in enumerate(strays) if stray is None]
    loops = [routes[index].points for index in usable]
    return loops, usable.index(number - 1) + 1, routes[number - 1].was_open


def _moved(routes: list[Route], start: Floats, end: Floats, scale: float) -> list[Route]:
    return [
        Route((points - start) * scale + end, (drawn - start) * scale + end, was_open)
        for points, drawn, was_open in routes
    ]


def _stray_point(route: Route, ground: Heightfield) -> Floats | None:
    """The drawn point that lies farthest off the ground, if any does."""
    beyond = (np.abs(route.drawn) - ground.half).max(axis=1)
    return route.drawn[beyond.argmax()] if beyond.max() > _OVERHANG * ground.size else None


def _of_object(obj: Any) -> list[Route]:
    try:
        name = obj.name
    except ReferenceError:
        raise StonewrightError("The road's curve was deleted. Choose another.") from None
    if not isinstance(obj, bpy.types.Object) or obj.type != "CURVE":
        raise StonewrightError(f'"{name}" is not a curve object. Draw the road as one.')
    with bare_copy(obj) as copy:
        mesh, matrix = copy.to_mesh(), np.array(copy.matrix_world)
        if mesh is None or not 0 < len(mesh.edges) <= MAX_POINTS:
            raise StonewrightError(f'"{name}" must have from 3 to {MAX_POINTS:,} points. Edit it.')
        world = transformed(read_attribute(mesh, "position"), matrix)
        lines = lines_along(world[:, :2], read_attribute(mesh, ".edge_verts"))
    if not np.isfinite(world).all():
        raise StonewrightError(f'"{name}" has a point that is NaN or infinite. Correct it.')
    return routes_among(lines, [any(map(_is_curved, obj.data.splines))] * len(lines))


def _is_curved(spline: Any) -> bool:
    points = spline.bezier_points
    handles = {side for p in points for side in (p.handle_left_type, p.handle_right_type)}
    return spline.type == "NURBS" or bool(handles - {"VECTOR"})
