"""What a town finds on a terrain: the water, the slope, and the roads and rivers that cross it."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ...geometry.core.arrays import Bools, Floats, transformed
from ...geometry.terrain.clearings import Clearing, levelled
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.land import Land
from ...geometry.terrain.paths.earthworks import cut_in, kept_under
from ...geometry.terrain.roads.arrivals import approach_in, arrivals_at
from ...geometry.terrain.roads.ramps import depth_under_streets
from ...geometry.town.corridors import Corridors
from ...geometry.town.paths import PathRole, TownPath
from ...geometry.town.slope import Slope, survey_slope
from ..town.api import Town
from ..town.stored import read_grid_cache, style_of
from . import following
from .stands import in_plan, outline_of, unit_of

# In the town's cells.
_SHALLOWEST = 0.08  # water that floats a boat
_BURIED = 0.3


class TownGround(NamedTuple):
    wet: Bools  # the vertices in a lake or the sea
    footing: float
    paths: list[TownPath]
    slope: Slope | None


class LandSurvey:
    """A land, and the same without the cuts that are to leave a town's levels alone."""

    def __init__(self, land: Land, natural: Callable[[], Heightfield]) -> None:
        self.land, self._natural = land, natural
        self._uncut: dict[tuple[int, ...], Heightfield] = {}  # by the roads that are left out

    def survey(
        self, town: Town, on_terrain: Floats, clearing: Clearing, *, follow: bool
    ) -> TownGround:
        """The ground under a town at a place. A slope that is too steep for it is refused."""
        clearing = clearing._replace(outline=outline_of(town, on_terrain))  # It may have moved.
        unit, water, origin = unit_of(town, on_terrain), self.land.waters.level, on_terrain[2, 3]
        places, paths = town.grid.vertices, list(self._paths(town, on_terrain, clearing))

        def rises(ground: Heightfield, step: float, xy: Floats) -> Floats:
            return (ground.height_at(in_plan(xy, on_terrain)) - origin) / step

        footing = max(0.0, float(np.ceil(_BURIED - rises(self.land.ground, unit, places).min())))
        wet, slope = np.zeros(len(places), bool), None
        if water is not None and abs(water - origin) < _SHALLOWEST * unit:
            wet = rises(self._uncut_for(clearing), unit, places) < -_SHALLOWEST
        if follow:
            layer, settings = town.layer_height * on_terrain[2, 2], town.settings
            grounds = self.land.ground, self._uncut_for(clearing)
            corridors = Corridors(read_grid_cache(settings), paths)
            heights = (partial(rises, each, layer) for each in grounds)
            slope = survey_slope(corridors, style_of(settings).measures, *heights)
            following.require_room(town, slope.levels)
        return TownGround(wet, footing, paths, slope)

    def _paths(self, town: Town, on_terrain: Floats, clearing: Clearing) -> Iterator[TownPath]:
        to_town, scale = np.linalg.pinv(on_terrain), float(np.linalg.norm(on_terrain[:3, 0]))
        unit, roads = unit_of(town, on_terrain), self.land.roads
        lift = np.array([0, 0, depth_under_streets(roads, clearing)])

        def local(points: Floats) -> Floats:
            return transformed(points, to_town) / (1, 1, town.layer_height)

        for road in roads:
            plan, width = road.points[:, :2], road.width / scale
            for rows, _ in arrivals_at(plan, road.closed, road.width, clearing):
                yield TownPath(local(road.points[rows]), width, role=PathRole.APPROACH)
            rest = road.points[~approach_in(road, clearing)]
            if clearing.holds(rest[:, :2], road.width / 2 + unit / 2).any():
                yield TownPath(local(rest + lift), width, road.closed)
        for river in self.land.waters.rivers:
            if clearing.holds(river.points[:, :2], river.width / 2 + unit).any():
                yield TownPath(local(river.points), river.width / scale, role=PathRole.RIVER)

    def _uncut_for(self, town: Clearing) -> Heightfield:
        """The ground without rivers, and without the roads that only end in a town."""
        roads = self.land.roads
        ending = tuple(
            index
            for index, road in enumerate(roads)
            if (is_approach := approach_in(road, town)).any()
            and not town.holds(road.points[~is_approach, :2], road.width / 2).any()
        )
        if not (ending or self.land.waters.rivers):
            return self.land.ground
        if ending not in self._uncut:
            others = [road for index, road in enumerate(roads) if index not in ending]
            self._uncut[ending] = kept_under(cut_in(self._levelled, others), others)
        return self._uncut[ending]

    @cached_property
    def _levelled(self) -> Heightfield:
        return levelled(self._natural(), self.land.clearings)
