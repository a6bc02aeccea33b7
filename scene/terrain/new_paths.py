"""Adding roads and rivers to a terrain."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ...geometry.terrain.paths.path import SURFACES, DrawnPath
from ...geometry.terrain.paths.routes import Route, RouteKind
from ...geometry.terrain.rivers.descent import from_spring, rerouted
from ...geometry.terrain.roads.valleys import valley_loop
from ..common import arguments
from ..store.map_frames import write_map_frame
from . import changes, routes
from .build import natural_ground
from .paths import River, Road, TerrainPath, along, checked_width, controls_of, surface_named, warn
from .road_warnings import warn_of_steep_land

if TYPE_CHECKING:
    from .api import Terrain


def add(
    terrain: Terrain,
    kind: type[TerrainPath],
    source: Any,
    *,
    width: float,
    closed: bool | None = False,
    surface: str = SURFACES[0],
    route: int = 1,
    fit: bool = False,
) -> Steps[None]:
    """Add a road or a river along a line of a source. It comes last in its list."""
    with terrain._changing():
        paths, wanted = kind._read(terrain), RouteKind(kind.NOUN, closed)
        require_room(terrain, kind)
        path = new_path(terrain, kind, checked_width(width), surface_named(surface))
        found = yield from between(0, 0, routes.read_routes(source, terrain, route, wanted, fit))
        path = along(path, routes.chosen(found.routes, route, terrain.ground, wanted), wanted)
        path = yield from kind._checked(terrain, path)
        notes = yield from kind._lay(terrain, [*paths, path], len(paths))
    if found.frame:
        write_map_frame(terrain.object, found.frame, terrain.size)
    warn([*found.notes, *notes])
    if kind is Road:
        warn_of_steep_land(terrain, [-1], was_found=False)


def add_spring(terrain: Terrain, spring: Any, *, width: float) -> Steps[int]:
    """Add a river that finds its own way down from a place, and give its index."""
    with terrain._changing():
        require_room(terrain, River)
        settings, xy = terrain.settings, changes.plan_points(spring, "The spring's coordinates")
        if xy.shape != (2,):
            raise StonewrightError(f"The spring is {spring!r:.60}. Give one (x, y).")
        if not terrain.ground.holds(place := terrain._under(xy)[:2]):
            raise StonewrightError("The spring is off the terrain. Put it on a slope.")
        others = River._read(terrain)
        path = new_path(terrain, River, checked_width(width), SURFACES[0])._replace(
            line=place[None]
        )
        ground = yield from between(0, 0, natural_ground.steps(settings))
        level, built = settings.water_level, path._replace(width=settings.built_width(path.width))
        courses = yield from between(0, 0, rerouted(others, ground, level))
        found = yield from between(0, 0, from_spring(built, ground, level, courses))
        paths = [*others, found._replace(width=path.width)]
        notes = yield from River._lay(terrain, paths, len(others))
    warn(notes)
    return len(others)


def set_first_road(
    terrain: Terrain, source: Any, *, width: float, route: int, fit: bool, seed: int
) -> Steps[None]:
    """Lay a loop in place of the first road, and keep the source's other loops to choose from."""
    was_open, found, settings = False, routes.RouteSource([]), terrain.settings
    with terrain._changing():
        changes.assign(settings, road_width=width, route=route)
        paths = settings.read_drawn_roads()
        path = paths[0] if paths else new_path(terrain, Road, settings.road_width, SURFACES[0])
        if source is None:
            ground = yield from between(0, 0, natural_ground.steps(settings))
            line = valley_loop(ground, terrain.water_level, arguments.seed(seed))
            loops, settings.route = [Route(line, line, was_open=False)], 1
        else:
            found = yield from between(0, 0, routes.read_routes(source, terrain, route, fit=fit))
            was_open = routes.chosen(found.routes, route, terrain.ground).was_open
            loops, settings.route = routes.usable(found.routes, route, terrain.ground)
        settings.write_routes(loop.points / settings.size for loop in loops)
        path = path._replace(line=loops[0].points, controls=controls_of(loops[0]), closed=True)
        settings.write_drawn_roads([path, *paths[1:]])
        settings.holds_forest &= len(paths) > 1  # It follows an only road that is replaced.
        yield from terrain._build(make_way=True)
    if found.frame or len(paths) < 2:
        write_map_frame(terrain.object, found.frame, terrain.size)
    note = "The road's path is open, so its two ends were joined to make a loop."
    warn([*found.notes, *[note] * was_open])


def require_room(terrain: Terrain, kind: type[TerrainPath]) -> None:
    if len(kind._items(terrain)) >= kind.LIMIT:
        raise StonewrightError(
            f'"{terrain.object.name}" has {kind.LIMIT} {kind.NOUN}s, which is the limit. '
            "Remove one first."
        )


def new_path(terrain: Terrain, kind: type[TerrainPath], width: float, surface: str) -> DrawnPath:
    """A path with no line yet, under a name that is free."""
    title, taken, nowhere = kind.NOUN.title(), kind._items(terrain).keys(), np.zeros((0, 2))
    names = (f"{title} {number}" if number > 1 else title for number in count(1))
    name = next(each for each in names if each not in taken)
    terrain.settings.last_serial += 1
    return DrawnPath(name, nowhere, nowhere, False, width, surface, terrain.settings.last_serial)
