"""`Road` and `River`: what a script reads and changes of a terrain's paths."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ...geometry.core.arrays import Floats, lengths
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.steps import Steps, between
from ...geometry.terrain.paths.branches import with_branches
from ...geometry.terrain.paths.lines import steps_of
from ...geometry.terrain.paths.path import MAX_RIVERS, MAX_ROADS, SURFACES, DrawnPath
from ...geometry.terrain.paths.routes import Route, RouteKind, route_through
from ...geometry.terrain.rivers.checks import gorge_notes, require_way_down, shortening_notes
from ...geometry.terrain.rivers.courses import with_drop
from ...geometry.terrain.rivers.waters import Waters
from ..common import arguments
from ..common.progress import long_work
from ..store.paths import WIDTHS
from . import routes
from .build import natural_ground
from .road_warnings import warn_of_steep_land
from .source import source_ground

if TYPE_CHECKING:
    from .api import Terrain

_MOST_CONTROLS = 200  # A line through more is edited by fewer points that follow it.
_SHORTEST = 0.5  # widths
_UNMOVED = 1e-4  # of the terrain's size


class TerrainPath:
    """A road or a river of a terrain. Its points are in world space."""

    NOUN: ClassVar[str]
    LIMIT: ClassVar[int]

    def __init__(self, terrain: Terrain, index: int) -> None:
        self.terrain, self._serial = terrain, self._items(terrain)[index].serial

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._serial}>"

    @property
    def name(self) -> str:
        """The name in the panel's list, and in exports."""
        return self._items(self.terrain)[self._index].name

    @name.setter
    def name(self, name: str) -> None:
        self.terrain._require_editable()
        self._items(self.terrain)[self._index].name = str(name)

    @property
    def points(self) -> Floats:
        """(n, 3) evenly spaced points along the center line."""
        laid = self._items(self.terrain, "laid")
        return self.terrain._to_world(laid[self._index].points)

    @property
    def control_points(self) -> Floats:
        """(k, 3) points on the ground, through which the line is drawn."""
        xy = self._drawn.control_points()
        return self.terrain._to_world(np.column_stack([xy, self.terrain.ground.height_at(xy)]))

    @property
    def width(self) -> float:
        return self._drawn.width

    @width.setter
    def width(self, width: float) -> None:
        self.change(width=width)

    @long_work
    def change(self, *, points: Any = None, width: float | None = None) -> Steps[None]:
        """Draw the line through other points, or give it another width."""
        yield from self._change(
            points, False, {} if width is None else {"width": checked_width(width)}
        )

    def _change(self, points: Any, closed: bool, fields: dict[str, Any]) -> Steps[None]:
        terrain, index = self.terrain, self._index
        with terrain._changing():
            paths = self._read(terrain)
            path = paths[index]._replace(**fields)
            if points is not None:
                kind = RouteKind(self.NOUN, closed)
                found = yield from between(0, 0, routes.read_routes(points, terrain, 1, kind))
                route = routes.chosen(found.routes, 1, terrain.ground, kind)
                path = yield from self._redrawn(path, route, kind)
            elif closed != path.closed:
                kind = RouteKind(self.NOUN, closed)
                path = along(path, route_through(path.control_points(), kind), kind)
            if path.line is not paths[index].line:
                self._forget_routes()
            notes = yield from self._lay(terrain, with_branches(paths, index, path), index)
        warn(notes)

    def _redrawn(self, path: DrawnPath, route: Route, kind: RouteKind) -> Steps[DrawnPath]:
        return (yield from self._checked(self.terrain, along(path, route, kind)))

    @classmethod
    def _lay(cls, terrain: Terrain, paths: Sequence[DrawnPath], index: int) -> Steps[list[str]]:
        """Store and build the paths, of which one is new or changed. Gives what to warn of."""
        cls._write(terrain, paths)
        yield from terrain._build(make_way=True)
        return []

    def _remove(self) -> Steps[None]:
        terrain, index = self.terrain, self._index
        with terrain._changing():
            paths = self._read(terrain)
            self._forget_routes()
            self._write(terrain, paths[:index] + paths[index + 1 :])
            terrain.settings.holds_forest &= bool(terrain.settings.drawn_roads)
            yield from terrain._build()

    def _forget_routes(self) -> None:
        """Drop the other lines of the drawing that the first road came from, if this is it."""

    @property
    def _key(self) -> tuple[int, int]:
        return self.terrain.object.session_uid, self._serial

    @property
    def _index(self) -> int:
        serials = [each.serial for each in self._items(self.terrain)]
        if self._serial not in serials:
            raise StonewrightError(f"That {self.NOUN} was removed. Undo, or add another.")
        return serials.index(self._serial)

    @property
    def _drawn(self) -> DrawnPath:
        return self._read(self.terrain)[self._index]

    @classmethod
    def _checked(cls, terrain: Terrain, path: DrawnPath) -> Steps[DrawnPath]:
        """A path with a new line, unless this kind of path cannot take it."""
        yield 0
        return path

    @classmethod
    def _items(cls, terrain: Terrain, state: str = "drawn") -> Any:
        return getattr(terrain.settings, f"{state}_{cls.NOUN}s")

    @classmethod
    def _read(cls, terrain: Terrain) -> list[DrawnPath]:
        return getattr(terrain.settings, f"read_drawn_{cls.NOUN}s")()

    @classmethod
    def _write(cls, terrain: Terrain, paths: Sequence[DrawnPath]) -> None:
        getattr(terrain.settings, f"write_drawn_{cls.NOUN}s")(paths)


class Road(TerrainPath):
    """One of `terrain.roads`."""

    NOUN, LIMIT = "road", MAX_ROADS

    @property
    def closed(self) -> bool:
        return self._drawn.closed

    @closed.setter
    def closed(self, closed: bool) -> None:
        self.change(closed=closed)

    @property
    def surface(self) -> str:
        """One of "cobbles", "dirt" and "footpath"."""
        return self._drawn.surface.lower()

    @surface.setter
    def surface(self, surface: str) -> None:
        self.change(surface=surface)

    @long_work
    def change(
        self,
        *,
        points: Any = None,
        width: float | None = None,
        closed: bool | None = None,
        surface: str | None = None,
    ) -> Steps[None]:
        """Change any of these in one rebuild. `points` takes whatever `add_road` does."""
        fields: dict[str, Any] = {} if width is None else {"width": checked_width(width)}
        fields |= {} if surface is None else {"surface": surface_named(surface)}
        yield from self._change(points, self.closed if closed is None else bool(closed), fields)
        warn_of_steep_land(self.terrain, [self._index], was_found=False)

    def _forget_routes(self) -> None:
        if self._index == 0:
            self.terrain.settings.write_routes([])


class River(TerrainPath):
    """One of `terrain.rivers`. Its points lie on the water, from the source to the mouth."""

    NOUN, LIMIT = "river", MAX_RIVERS

    @property
    def from_spring(self) -> bool:
        """Whether it finds its own way. It stops doing so when it is given points."""
        return self._drawn.from_spring

    @property
    def _drawn(self) -> DrawnPath:
        path = super()._drawn
        if path.from_spring:  # which may have left its first line
            return path._replace(line=self.terrain.settings.laid_rivers[self._index].points[:, :2])
        return path

    @classmethod
    def _checked(cls, terrain: Terrain, path: DrawnPath) -> Steps[DrawnPath]:
        ground = yield from between(0, 0, natural_ground.steps(terrain.settings))
        require_way_down(path, ground, terrain.water_level)
        source = yield from between(0, 0, source_ground(terrain.settings))
        pairs = zip(cls._read(terrain), terrain.settings.read_rivers(), strict=False)
        others = [laid for each, laid in pairs if each.serial != path.serial]
        ends, waters = path.line[[0, -1]], Waters(terrain.water_level, others)
        in_rivers = waters.river_at(ends, path.width / 2)
        on_land = np.maximum(ground.height_at(ends), waters.surface_at(ends))
        first, last = np.where(np.isfinite(in_rivers), in_rivers, on_land).tolist()
        return with_drop(path, source, first - last)

    def _redrawn(self, path: DrawnPath, route: Route, kind: RouteKind) -> Steps[DrawnPath]:
        """A river keeps its direction unless an end moves, and its own points are never refused."""
        old = self._drawn._replace(width=path.width)
        controls, near = self._drawn.control_points(), _UNMOVED * self.terrain.size
        if (lengths(route.drawn[[0, -1]] - controls[[0, -1]]) > near).any():
            return (yield from super()._redrawn(path, route, kind))
        if route.drawn.shape == controls.shape and (lengths(route.drawn - controls) <= near).all():
            path = old._replace(controls=controls)
        else:
            require_way_down(path := along(path, route, kind), self.terrain.ground, None)
        if not old.from_spring:
            return path
        source = yield from between(0, 0, source_ground(self.terrain.settings))
        first, last = source.height_at(path.line[[0, -1]]).tolist()
        return with_drop(path, source, max(first - last, 0))

    @classmethod
    def _lay(cls, terrain: Terrain, paths: Sequence[DrawnPath], index: int) -> Steps[list[str]]:
        settings, path = terrain.settings, paths[index]
        told = shortening_notes(cls._read(terrain), settings.read_rivers())
        told.pop(path.serial, None)
        yield from super()._lay(terrain, paths, index)
        rivers = settings.read_rivers()
        notes = [note for key, note in shortening_notes(paths, rivers).items() if key not in told]
        if path.from_spring:
            return notes
        ground = yield from between(1, 1, natural_ground.steps(settings))
        return gorge_notes(rivers[index], ground) + notes


def warn(notes: Sequence[str]) -> None:
    for note in notes:
        warnings.warn(note, StonewrightWarning, stacklevel=3)


def surface_named(surface: object) -> str:
    if not (isinstance(surface, str) and surface.upper() in SURFACES):
        choices = ", ".join(f'"{each.lower()}"' for each in SURFACES)
        raise StonewrightError(f"The surface cannot be {surface!r:.60}. Give one of {choices}.")
    return surface.upper()


def checked_width(width: float) -> float:
    return arguments.in_range(width, "width", *WIDTHS)


def along(path: DrawnPath, route: Route, kind: RouteKind) -> DrawnPath:
    closed = kind.closes(route.was_open)
    if (length := steps_of(route.points, closed=closed).sum()) < _SHORTEST * path.width:
        raise StonewrightError(
            f"The {kind.noun} is {length:.2g} m long and {path.width:g} m wide. Make it longer."
        )
    return path._replace(line=route.points, controls=controls_of(route), closed=closed)


def controls_of(route: Route) -> Floats:
    is_spline = len(route.points) > len(route.drawn)
    return route.drawn if is_spline and len(route.drawn) <= _MOST_CONTROLS else np.zeros((0, 2))
