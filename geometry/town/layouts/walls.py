"""A town wall: its line is kept free while streets are laid, and then it is built round them."""

from cmath import phase
from math import ceil

from ...cells.table import CellKind
from .distances import parts_of, steps_from
from .draft import ARCH, Draft, Stack
from .streets import StreetNetwork

_TOWERS_APART = 4.6  # edges
_LARGE = 200  # vertices within its radius
_SHORTEST_RUN = 1  # edges to each side of a wall's high point that stay at its height
_FEWEST_INSIDE = 24
_FORESHORE = 2  # edges from the harbor that stay outside, for its quay and a row of houses
_MOST_OF_IT = 0.6
_SHORTEST_WALK = 4  # cells of wall-walk that get a way up


class TownWall:
    def __init__(self, draft: Draft, radius: float) -> None:
        """Keep a ring free round the summit, if there is room for one."""
        rings, land, center = draft.rings, draft.land, draft.places[draft.land.summit]
        dry = land.heights.keys() - draft.canal - (land.diggable if land.is_terrain else set())
        dry -= steps_from(rings, land.front, dry, _FORESHORE if land.sea else 0).keys()
        near = {v for v in dry if abs(draft.places[v] - center) < radius}
        # A road that would cut off only a little of the town stays outside it.
        aside = near - draft.beside(land.road) - land.road.keys()
        largest = parts_of(rings, aside)[0] if aside else []
        near = set(largest) if len(largest) > _MOST_OF_IT * len(near) else near
        # Shrunk and grown again, the town inside has no spurs.
        # A large one is shrunk once more, which leaves room outside for tall towers all round.
        is_large = len(near) >= _LARGE
        for _ in range(2 + is_large):
            near = {v for v in near if near.issuperset(rings[v])}
        kernel = parts_of(rings, near)[0] if near else []
        inside = set(steps_from(rings, kernel, dry, 1))
        self._tower_storeys = 1 + is_large  # over the wall-walk
        draft.inside = inside if len(inside) >= _FEWEST_INSIDE else set()
        draft.wall = draft.beside(draft.inside)
        self._draft, self._foot = draft, draft.beside(draft.wall) - draft.inside
        self._towers: list[int] = []
        draft.low.update(self._foot)

    def place_towers(self) -> None:
        """Keep places for towers against the outside: beside the gates, and then all round."""
        draft, gates = self._draft, self._draft.gates()
        center = draft.places[draft.land.summit]
        for gate in sorted(gates):
            for post in draft.among(gate, draft.wall - gates):
                places = filter(self._has_room, draft.among(post, self._foot))
                for vertex in sorted(places, key=lambda each: draft.distance(each, gate))[:1]:
                    self._place_tower(vertex)
            draft.low.update(
                steps_from(draft.rings, [gate], draft.land.heights, 2).keys() - draft.inside
            )
        for vertex in sorted(self._foot, key=lambda each: phase(draft.places[each] - center)):
            is_apart = all(draft.distance(vertex, each) > _TOWERS_APART for each in self._towers)
            if is_apart and self._has_room(vertex) and len(draft.among(vertex, draft.wall)) <= 2:
                self._place_tower(vertex)

    def plan_walk(self, streets: StreetNetwork) -> None:
        """Choose the wall's heights, and build a street up to each level stretch of it."""
        draft, gates = self._draft, self._draft.gates()
        least = {each: self._least_top(each, each in gates) for each in sorted(draft.wall)}
        runs = {each: steps_from(draft.rings, [each], least, _SHORTEST_RUN) for each in least}
        tops = draft.wall_tops = {v: max(least[each] for each in run) for v, run in runs.items()}
        for top in sorted(set(tops.values())):
            for walk in parts_of(draft.rings, [each for each in tops if tops[each] == top]):
                if len(walk) >= _SHORTEST_WALK:
                    streets.climb_to(draft.beside(walk) & draft.inside, top)

    def build(self, color: int) -> None:
        """Build the wall, its gates and its towers."""
        draft, gates, tops = self._draft, self._draft.gates(), self._draft.wall_tops
        for vertex, top in tops.items():
            if vertex in gates:
                base = self._ground(vertex) + ARCH
                draft.arches[vertex] = Stack(CellKind.RAMPART, base, top, color)
            else:
                draft.columns[vertex] = Stack(CellKind.RAMPART, self._ground(vertex), top, color)
        for vertex in self._towers:
            top = max(tops[each] for each in draft.among(vertex, draft.wall)) + self._tower_storeys
            draft.columns[vertex] = Stack(CellKind.RAMPART, self._ground(vertex), top, color)

    def _has_room(self, vertex: int) -> bool:
        draft = self._draft
        is_alone = not (draft.among(vertex, draft.stairs) or draft.among(vertex, self._towers))
        return draft.is_free(vertex) and is_alone

    def _place_tower(self, vertex: int) -> None:
        self._towers.append(vertex)
        self._draft.lay(vertex, CellKind.RAMPART, self._ground(vertex))

    def _least_top(self, vertex: int, is_gate: bool) -> int:
        """A wall stands two layers over the ground outside it, and one over that inside."""
        draft = self._draft
        inside, outside = (draft.among(vertex, each) for each in (draft.inside, self._foot))
        return max(
            self._ground(vertex) + (ARCH if is_gate else 1),
            *(self._ground(each) + 1 for each in inside),
            *(self._ground(each) + 2 for each in outside),
        )

    def _ground(self, vertex: int) -> int:
        land = self._draft.land
        if vertex in land.road:
            return max(ceil(land.road[vertex] - 0.1), 0)
        return self._draft.streets.get(vertex, land.level(vertex) if vertex in land.heights else 0)
