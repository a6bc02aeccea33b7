"""Routes from whatever the user has: an SVG, GeoJSON, a curve object, or points."""

from collections.abc import Callable
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.polylines import box_of, lines_along
from ...geometry.core.steps import Steps
from ...geometry.maps.anchors import MapAnchor
from ...geometry.maps.frames import DEGREES_ADVICE, MapFrame, is_far, looks_like_degrees
from ...geometry.maps.geojson import is_geojson, name_of, read_geojson
from ...geometry.outlines.svg import read_svg
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.paths.routes import (
    LOOP,
    MAX_POINTS,
    Route,
    RouteKind,
    route_through,
    routes_among,
)
from ..common.meshes import read_attribute
from ..outlines.objects import bare_copy
from ..outlines.reading import geojson_source, user_path
from ..store.wrapper import in_own_scene
from .anchors import terrain_anchor, town_anchors, why_apart
from .images import is_path

if TYPE_CHECKING:
    from .api import Terrain

# A route may pass the edge by this share of the size, as a spline does near a corner.
_OVERHANG = 0.02
_FITTED = 0.85
# A path that passes its page by no more than this share is nudged back, to just inside the edge.
_SLIP, _NUDGED = 0.15, 0.98


class RouteSource(NamedTuple):
    """The routes of a source, the longest first."""

    routes: list[Route]
    frame: MapFrame | None = None  # where their coordinates lie on a map
    notes: tuple[str, ...] = ()  # for the user


def read_routes(
    source: Any, terrain: "Terrain", number: int, kind: RouteKind = LOOP, fit: bool = False
) -> Steps[RouteSource]:
    """A source's routes in a terrain's own space, of which the one with `number` is to be used."""
    ground = terrain.ground
    if not isinstance(number, Integral) or number < 1:
        raise StonewrightError(f"The route is {number!r:.60}. Give a whole number from 1 up.")
    if is_path(source) and not is_geojson(source):
        return (yield from _of_svg(source, ground, number, kind, fit))
    if is_geojson(source):
        routes, frame, notes = yield from _of_geojson(source, kind)
    else:
        routes, frame, notes = _in_world(source, terrain, kind)
    if frame is None:
        if not fit and looks_like_degrees(routes[0].drawn):
            raise StonewrightError(f"The {kind.noun} is under a meter long. {DEGREES_ADVICE}")
        routes = _mapped(routes, lambda xy: terrain._under(xy)[:, :2])
        return RouteSource(
            _fitted(RouteSource(routes), ground).routes if fit else routes, None, notes
        )
    if fit:
        return _fitted(RouteSource(routes, frame, notes), ground)
    return _placed_by_map(RouteSource(routes, frame, notes), terrain, kind.noun)


def _of_svg(
    path: Any, ground: Heightfield, number: int, kind: RouteKind, fit: bool
) -> Steps[RouteSource]:
    drawing = (yield from read_svg.steps(user_path(path))).fitted(*ground.extent)
    found = RouteSource(routes_among(drawing.lines, drawing.curved, kind))
    if fit:
        return _fitted(found, ground)
    if moved := _moved_onto_ground(found.routes, number, ground):
        note = f"The {kind.noun}'s path runs off the SVG's page, so it was fitted onto the terrain."
        return RouteSource(moved, None, (note,))
    return found


def _of_geojson(source: Any, kind: RouteKind) -> Steps[RouteSource]:
    shapes = yield from read_geojson(source := geojson_source(source), prefer_lines=True)
    lines = shapes.lines()
    if sum(len(line.points) for line in lines) > MAX_POINTS:
        raise StonewrightError(
            f"{name_of(source)} passes a {kind.noun}'s limit of {MAX_POINTS:,} points. Export only "
            f"the {kind.noun} that you need."
        )
    # A map's lines are where the road is, so they are not rounded as a few typed points are.
    return RouteSource(routes_among(lines, [True] * len(lines), kind), shapes.frame, shapes.notes)


def _in_world(source: Any, terrain: "Terrain", kind: RouteKind) -> RouteSource:
    """The routes of an object or of points, which are a map's if they are far from everything."""
    is_object = isinstance(source, bpy.types.ID)
    routes = _of_object(source, kind) if is_object else [route_through(source, kind)]
    points = _points(routes)
    if not (is_far(points) and is_far(points - terrain.matrix[:2, 3])):
        return RouteSource(routes)
    frame = MapFrame.around(points)
    return RouteSource(_mapped(routes, frame.from_map), frame)


def _placed_by_map(found: RouteSource, terrain: "Terrain", noun: str) -> RouteSource:
    """The routes where a survey or a town on the terrain puts them, or else in the middle."""
    (routes, frame, notes), ground = found, terrain.ground
    assert frame
    survey = terrain_anchor(terrain) if terrain.georeference else None

    def by(anchor: MapAnchor) -> RouteSource | None:
        if not anchor.reaches(_points(routes), frame):
            return None
        laid = _mapped(routes, lambda xy: terrain._under(anchor.to_world(xy, frame))[:, :2])
        return RouteSource(laid, None, notes) if ground.holds(_points(laid)).any() else None

    with in_own_scene(terrain.object):
        anchors = [survey] if survey else town_anchors()
    if placed := next(filter(None, map(by, anchors)), None):
        return placed
    if survey:
        raise StonewrightError(
            f"The {noun} {why_apart(survey, frame)}. Turn on Fit (fit=True) to lay it all the same."
        )
    if all(_stray_point(route, ground) is None for route in routes):
        return found
    width = box_of(_points(routes))[1].max()
    note = f"The {noun}'s map is {width:,.0f} m across, so it was scaled down to fit the terrain."
    return _fitted(found._replace(notes=(*notes, note)), ground)


def _fitted(found: RouteSource, ground: Heightfield) -> RouteSource:
    """The routes, centered on the ground and as large as fits with a margin."""
    middle, size = box_of(_points(found.routes))
    scale = float(_FITTED * (ground.extent / np.maximum(size, 1e-9)).min())
    frame = found.frame and found.frame.moved(middle, scale)
    return RouteSource(_moved(found.routes, middle, np.zeros(2), scale), frame, found.notes)


def _moved_onto_ground(routes: list[Route], number: int, ground: Heightfield) -> list[Route] | None:
    """The routes, moved so that the chosen one is on the ground. None if it is there already."""
    if number > len(routes) or (stray := _stray_point(routes[number - 1], ground)) is None:
        return None
    middle, size = box_of(routes[number - 1].points)
    largest = (ground.extent / np.maximum(size, 1e-9)).min()
    if (np.abs(stray) - ground.half).max() > _SLIP * ground.size:
        return _moved(routes, middle, np.zeros(2), _FITTED * largest)
    scale = min(1.0, _NUDGED * largest)
    room = _NUDGED * ground.half - scale * size / 2
    return _moved(routes, middle, np.clip(middle, -room, room), scale)


def chosen(routes: list[Route], number: int, ground: Heightfield, kind: RouteKind = LOOP) -> Route:
    """The route with a number, which must lie on the ground."""
    if number > len(routes):
        raise StonewrightError(f"There is no route {number}. Choose one from 1 to {len(routes)}.")
    if (stray := _stray_point(routes[number - 1], ground)) is not None:
        raise StonewrightError(
            "The {} runs off the terrain: it reaches ({:.0f}, {:.0f}) from the middle, and the "
            "edges are at ±{:.0f} and ±{:.0f}. Move it onto the terrain, or turn on Fit "
            "(fit=True).".format(kind.noun, *stray, *ground.half)
        )
    return routes[number - 1]


def usable(routes: list[Route], number: int, ground: Heightfield) -> tuple[list[Route], int]:
    """The routes that lie on the ground, and the chosen one's number among them."""
    kept = [index for index, route in enumerate(routes) if _stray_point(route, ground) is None]
    return [routes[index] for index in kept], kept.index(number - 1) + 1


def _moved(routes: list[Route], start: Floats, end: Floats, scale: float) -> list[Route]:
    return _mapped(routes, lambda xy: (xy - start) * scale + end)


def _mapped(routes: list[Route], move: Callable[[Floats], Floats]) -> list[Route]:
    return [Route(move(points), move(drawn), was_open) for points, drawn, was_open in routes]


def _points(routes: list[Route]) -> Floats:
    return np.concatenate([route.points for route in routes])


def _stray_point(route: Route, ground: Heightfield) -> Floats | None:
    """The drawn point that lies farthest off the ground, if any does."""
    beyond = (np.abs(route.drawn) - ground.half).max(axis=1)
    return route.drawn[beyond.argmax()] if beyond.max() > _OVERHANG * ground.size else None


def _of_object(obj: Any, kind: RouteKind) -> list[Route]:
    try:
        name = obj.name
    except ReferenceError:
        raise StonewrightError(f"The {kind.noun}'s curve was deleted. Choose another.") from None
    if not isinstance(obj, bpy.types.Object) or obj.type != "CURVE":
        raise StonewrightError(f'"{name}" is not a curve object. Draw the {kind.noun} as one.')
    with bare_copy(obj) as copy:
        mesh, matrix = copy.to_mesh(), np.array(copy.matrix_world, float)
        if mesh is None or not 0 < len(mesh.edges) <= MAX_POINTS:
            raise StonewrightError(f'"{name}" must have from 2 to {MAX_POINTS:,} points. Edit it.')
        world = transformed(read_attribute(mesh, "position"), matrix)
        lines = lines_along(world[:, :2], read_attribute(mesh, ".edge_verts"))
    if not np.isfinite(world).all():
        raise StonewrightError(f'"{name}" has a point that is NaN or infinite. Correct it.')
    return routes_among(lines, [any(map(_is_curved, obj.data.splines))] * len(lines), kind)


def _is_curved(spline: Any) -> bool:
    points = spline.bezier_points
    handles = {side for p in points for side in (p.handle_left_type, p.handle_right_type)}
    return spline.type == "NURBS" or bool(handles - {"VECTOR"})
