"""Find Road: from the two places that the user names to new roads between them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...geometry.core.arrays import Floats, lengths, normalized, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.markers import moved
from ...geometry.core.steps import Steps, between
from ...geometry.terrain.clearings import Clearing
from ...geometry.terrain.paths.branches import through
from ...geometry.terrain.paths.path import grade_of
from ...geometry.terrain.roads.search import RouteEnd, find_route
from ..building.api import Building, whole_building
from ..town.api import Town
from . import changes, residents
from .gates import gates_of
from .new_paths import new_path, require_room
from .paths import Road, checked_width, surface_named
from .road_warnings import warn_of_steep_land

if TYPE_CHECKING:
    from .api import Terrain

_NEAREST = 2.0  # road widths between two places


def find_road(
    terrain: Terrain, start: Any, end: Any, *, width: float, surface: str
) -> Steps[list[Road]]:
    terrain._require_editable()
    require_room(terrain, Road)
    width, surface = checked_width(width), surface_named(surface)
    settings, built = terrain.settings, terrain.settings.built_width(width)
    first = yield from between(0, 0, _end_at(terrain, start, "start", built))
    last = yield from between(0, 0, _end_at(terrain, end, "end", built))
    if lengths(first.points[:, None, :2] - last.points[:, :2]).min() < _NEAREST * built:
        raise StonewrightError("The start and the end are one place. Choose two that lie apart.")
    plots = [each for name, each in terrain.clearings.items() if name.startswith(residents.PREFIX)]
    grade = grade_of(surface, settings.grade / 100)
    search = find_route(terrain._land(), first, last, plots, width=built, grade=grade)
    if not (lines := (yield from between(0, 0.4, search))):
        raise StonewrightError("A road joins those two places already. To add another, draw it.")
    roads = settings.read_drawn_roads()
    with terrain._changing():
        for controls in lines:
            require_room(terrain, Road)
            roads.append(through(new_path(terrain, Road, width, surface), controls))
            settings.write_drawn_roads(roads)
        yield from between(0.4, 1, terrain._build(make_way=True))
    warn_of_steep_land(terrain, range(-len(lines), 0), was_found=True)
    return terrain.roads[-len(lines) :]


def _end_at(terrain: Terrain, place: Any, what: str, width: float) -> Steps[RouteEnd]:
    if not isinstance(place, Building):
        point = _on_dry_ground(terrain, place, what)
        return RouteEnd(point, point[:, :2])
    if residents.terrain_under(place.object) != terrain.object:
        raise StonewrightError(
            f'"{place.object.name}" does not stand on "{terrain.object.name}". Settle it first.'
        )
    plot = terrain.clearings[place.settings.clearing]
    if isinstance(place, Town):
        if not (gates := gates_of(terrain, place)):
            return RouteEnd(*_round(terrain, plot, width), plot)
        ways = np.array([(gate.position, gate.outside) for gate in gates])
        ways = transformed(ways, terrain._inverse_matrix())
        return RouteEnd(ways[:, 0], ways[:, 1, :2], plot)
    whole = whole_building(place)
    markers = (yield from whole.display.markers(whole.state)) if place.cells else []
    on_terrain = residents.to_terrain(place.object, terrain.object)
    doors = [
        each
        for each in moved(markers, lambda points: transformed(points, on_terrain))
        if each.kind == "door" and each.facts["cell"][2] == 0
    ]
    if not doors:
        return RouteEnd(*_round(terrain, plot, width))
    headings = np.array([door.facing for door in doors])
    steps = np.array([_doorstep(plot, door.position[:2], door.facing, width) for door in doors])
    return RouteEnd(_on_ground(terrain, steps), steps + width * headings)


def _on_dry_ground(terrain: Terrain, place: Any, what: str) -> Floats:
    """The (1, 3) point in the terrain's space that lies under a world (x, y)."""
    try:
        (xy,) = changes.plan_points(place, what).reshape(-1, 2)
    except (StonewrightError, ValueError):
        raise StonewrightError(
            f"The {what} is {place!r:.60}. Give a finite (x, y), a Town or a House."
        ) from None
    point, land, where = terrain._under(xy[None]), terrain._land(), "({:.0f}, {:.0f})".format(*xy)
    if not land.ground.holds(point[0, :2]):
        raise StonewrightError(f"The {what}, at {where}, is off the terrain. Choose a place on it.")
    if land.waters.surface_at(point[:, :2])[0] > point[0, 2]:
        raise StonewrightError(f"The {what}, at {where}, is under water. Choose dry ground.")
    return point


def _on_ground(terrain: Terrain, xy: Floats) -> Floats:
    return np.column_stack([xy, terrain.ground.height_at(xy)])


def _round(terrain: Terrain, plot: Clearing, width: float) -> tuple[Floats, Floats]:
    """Places just outside the corners of a plot, and places farther out from those."""
    headings = normalized(plot.outline - plot.outline.mean(axis=0))
    return _on_ground(terrain, plot.outline + width * headings), plot.outline + 2 * width * headings


def _doorstep(plot: Clearing, door: Floats, facing: Floats, width: float) -> Floats:
    """The first place before a door at which a road is clear of the house."""
    places = (
        door + np.linspace(0, np.ptp(plot.outline, axis=0).sum() + width, 200)[:, None] * facing
    )
    return places[np.argmax(plot._replace(radius=0).distances(places) > 0.55 * width)]
