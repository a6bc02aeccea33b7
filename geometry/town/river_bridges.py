"""Choosing where bridges cross a town's rivers. Lengths are in grid edges."""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Ints
from .bridge import HALF_WIDTH, TownBridge
from .corridors import Corridors
from .joined_streets import NO_PART, JoinedStreets
from .paths import Corridor
from .stairs import seen_from, unit

_FEWEST_STREETS = 5  # cells that are worth a bridge
_APART, _NEEDED_APART = 7.0, 2.0
_MOST_SKEW = 1.3  # along the river, from one end to the other
_SHORTEST, _SHORTEST_CLIMBING, _ON_THE_QUAY = 1.7, 2.2, 0.06
_LINES = np.array([0, -HALF_WIDTH, HALF_WIDTH])[:, None]
_BEHIND_THE_QUAY, _CLEAR_OF_STAIRS = 0.3, 0.65
_CLEAR_OF_WALLS = 1.0  # from the center line to the vertex of a building or a road
# Costs, beside 1 for each edge of a bridge's length.
_NO_STREET, _CLIMB, _SKEW, _UNEVEN_QUAY, _AT_THE_RIM, _BY_A_WALL = 2.0, 2.5, 1.5, 3.0, 4.0, 1.0


def choose_bridges(
    corridors: Corridors, streets: JoinedStreets, was_street: Ints
) -> list[TownBridge]:
    """The best crossings that join parted streets, and more where those lie far apart.

    `was_street` has the vertices of the streets that the rivers took. Bridges join `streets`.
    """
    places, chosen = corridors.cache.places, []
    found = (_BridgeSearch(corridors, river, streets, was_street) for river in corridors.rivers)
    bridges = [
        bridge for _, bridge in sorted((b for each in found for b in each), key=lambda b: b[0])
    ]
    taken = [places[each] for each in corridors.on_road & corridors.in_river]
    for only_needed in (True, False):
        for bridge in bridges:
            ends, middle = (bridge.vertex, bridge.far_vertex), (bridge.start + bridge.end) / 2
            is_needed = streets.parts[ends[0]] != streets.parts[ends[1]]
            gap = min((abs(middle - each) for each in taken), default=np.inf)
            is_wanted = gap > _NEEDED_APART if is_needed else gap > _APART and not only_needed
            if is_wanted and min(map(streets.size_at, ends)) >= _FEWEST_STREETS:
                chosen.append(bridge)
                taken.append(middle)
                streets.join(*ends)
    return chosen


class _BridgeSearch:
    """The bridges that fit over one river, each with its cost."""

    def __init__(
        self, corridors: Corridors, river: Corridor, streets: JoinedStreets, was_street: Ints
    ) -> None:
        cache, plan = corridors.cache, streets.plan
        self._river, self._streets, self._places = river, streets, np.array(cache.places)
        vertices = np.arange(len(plan.floors))
        is_wet = np.isin(vertices, list(corridors.in_river))
        on_road = np.isin(vertices, list(corridors.on_road))
        self._is_quay = plan.is_street & (streets.parts != NO_PART) & ~is_wet & ~on_road
        # A quay's wall cuts the odd corner off each triangle that is partly in the river.
        corners = cache.grid.triangles[np.isin(cache.grid.triangles, list(river.vertices)).any(1)]
        corners = corners[~is_wet[corners].all(axis=1)]
        odd = (is_wet[corners] == (is_wet[corners].sum(axis=1) == 1)[:, None]).argmax(axis=1)
        corners = np.take_along_axis(corners, (odd[:, None] + np.arange(3)) % 3, axis=1)
        self._walls = (self._places[corners[:, :1]] + self._places[corners[:, 1:]]) / 2
        self._behind = np.where(is_wet[corners[:, :1]], corners[:, 1:], corners[:, :1])
        is_near = river.distances < river.distances[list(river.vertices)].max() + 2
        is_built = (plan.buildings >= 0) | plan.is_gateway
        self._obstacles = self._places[is_near & (is_built | on_road & is_wet)]
        self._rim, self._crossed = (
            self._places[cache.grid.outer & is_near],
            self._places[was_street],
        )

    def __iter__(self) -> Iterator[tuple[float, TownBridge]]:
        river = self._river
        quays = np.array([each for each in sorted(river.banks) if self._is_quay[each]], np.int64)
        lefts, rights = quays[river.is_left[quays]], quays[~river.is_left[quays]]
        for left in lefts.tolist():
            for right in rights[abs(river.along[rights] - river.along[left]) < _MOST_SKEW].tolist():
                ends = sorted((left, right), key=self._streets.plan.floors.__getitem__)
                if found := self._between(*ends):
                    yield found

    def _between(self, near: int, far: int) -> tuple[float, TownBridge] | None:
        floors, (first, last) = self._streets.plan.floors, self._places[[near, far]].tolist()
        middle, heading, climb = (first + last) / 2, unit(last - first), floors[far] - floors[near]
        # Where its center line and its two faces meet the quays' walls, from its middle.
        one, other = seen_from(self._walls, middle, heading).T
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = (_LINES - one.imag) / (other.imag - one.imag)
            meets = np.where((shares >= 0) & (shares <= 1), (one + shares * (other - one)).real, 0)
        reaches, uneven, half = [], 0.0, abs(last - first) / 2
        for vertex, way in ((near, -1), (far, 1)):
            gaps = np.where(way * meets > 0, way * meets, np.inf)
            behind, gaps = self._behind[gaps.argmin(axis=1)], gaps.min(axis=1)
            is_level = self._is_quay[behind].all() and (floors[behind] == floors[vertex]).all()
            if not is_level or gaps.max() > half - _ON_THE_QUAY:
                return None
            reaches.append(way * (gaps.max() + _ON_THE_QUAY))
            uneven += np.ptp(gaps)
        start, end = (complex(middle + each * heading) for each in reaches)
        bridge = TownBridge(near, int(floors[near]), far, int(floors[far]), start, end)
        if climb > 1 or bridge.length < (_SHORTEST_CLIMBING if climb else _SHORTEST):
            return None
        room = bridge.distance_to(self._obstacles).min(initial=np.inf)
        landings = np.array(
            [start, start - _BEHIND_THE_QUAY * heading, end, end + _BEHIND_THE_QUAY * heading]
        )
        stairs = (each for each in self._streets.stairs if abs(each.top - middle) < half + 4)
        if room < _CLEAR_OF_WALLS or any(
            min(each.distance_to(landings).min(), abs(landings - each.exit).min())
            < _CLEAR_OF_STAIRS
            for each in stairs
        ):
            return None
        cost = bridge.length + _CLIMB * climb + _UNEVEN_QUAY * uneven
        cost += _SKEW * np.ptp(self._river.along[[near, far]])
        cost += _NO_STREET * (not (bridge.distance_to(self._crossed) < 1).any())
        cost += _AT_THE_RIM * (bridge.distance_to(self._rim) < 2).any()
        cost += _BY_A_WALL * (bridge.distance_to(self._obstacles) < 1.8).sum()
        return float(cost), bridge
