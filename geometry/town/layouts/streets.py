"""A network of streets that grows by the cheapest ways, with their flights and gates."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from heapq import heappop, heappush
from typing import TypeAlias

from ..stairs import seen_from, unit
from .distances import steps_from
from .draft import ARCH, Draft

Place: TypeAlias = tuple[int, int]  # a vertex and a layer

_TRIES = 6  # to find a way that does not cross itself
_BANK_LENGTH = 3  # edges to each side
_GATES_APART = 8.0  # edges
# Costs, beside 1 for each cell of new street.
_OFF_THE_GROUND, _FLIGHT, _GATE, _BRIDGE = 1.6, 1.5, 5.0, 12.0
_BESIDE_A_STREET, _BESIDE_A_STEP, _UNINVITED = 1.2, 2.3, 1.5
_TURNED_AWAY, _BANK = 60.0, 6.0
_MOST_FOR_A_CLIMB = 45.0
_USUAL = 1.9  # for each edge of a long way
# What a flight needs, whatever comes to stand beside it.
_STRAIGHTEST, _RUN, _HALF_A_LANDING, _NARROWEST_FLIGHT = 0.92, 1.16, 0.23, 0.32


class StreetNetwork:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._land = draft, draft.land
        self.joined: set[int] = set()
        self._flights = cache(self._find_flights)

    def join(self, streets: Collection[int], most: float = float("inf")) -> None:
        """Build the cheapest way from some streets to the network, and add both to it."""
        if not self.joined or self.lead_from(streets, most):
            self.joined.update(streets)

    def lead_from(
        self, streets: Collection[int], most: float, avoiding: Collection[int] = ()
    ) -> bool:
        """Build a way from some streets to the network, if one costs at most so much."""
        layers = self._draft.streets
        starts = [
            (each, layers[each]) for each in sorted(streets) if each not in self._draft.stairs
        ]
        return self._build_way(starts, most, avoiding)

    def climb_to(self, vertices: Collection[int], layer: int) -> None:
        """Build a short way from the network up to one of some vertices."""
        places = [(each, layer) for each in sorted(vertices)]
        self._build_way([p for p in places if self._cost(*p) is not None], _MOST_FOR_A_CLIMB)

    def _build_way(self, starts: list[Place], most: float, avoiding: Collection[int] = ()) -> bool:
        draft = self._draft
        for _ in range(_TRIES):
            way, flights = self._cheapest_way(starts, most, avoiding)
            counts = Counter(vertex for vertex, _ in way)
            if crossed := [vertex for vertex, count in counts.items() if count > 1]:
                avoiding = {*avoiding, *crossed}
                continue
            for vertex, layer in way:
                draft.pave(vertex, layer)
            draft.stairs.update(flights)
            self.joined.update(counts)
            if len(way) > 1 and way[0][0] in self._land.flush and way[1][1] > way[0][1]:
                self._pave_bank(*way[1])
            return bool(way)
        return False

    def _pave_bank(self, start: int, layer: int) -> None:
        """Pave the top of a road's cutting, so that stairs find room on the verge below it."""
        draft = self._draft
        near = steps_from(draft.rings, [start], self._land.heights, _BANK_LENGTH)
        bank = (
            each for each in near if draft.among(each, self._land.flush) and draft.is_free(each)
        )
        fitting = {each for each in bank if self._cost(each, layer) is not None}
        for vertex in steps_from(draft.rings, [start], fitting):
            draft.pave(vertex, layer)
            self.joined.add(vertex)

    def _cheapest_way(
        self, starts: list[Place], most: float, avoiding: Collection[int]
    ) -> tuple[list[Place], list[int]]:
        """The places from a start to the network, and the vertices among them with a flight."""
        before: dict[Place, tuple[Place, tuple[int, ...]]] = {}
        # A search with no bound is drawn toward the network, or it would cover the whole land.
        is_long = most == float("inf")
        far = steps_from(self._draft.rings, self.joined, self._land.heights) if is_long else {}
        queue: list[tuple[float, float, Place, Place, tuple[int, ...]]]
        queue = [(0, 0, place, place, ()) for place in starts]
        while queue and queue[0][0] <= most:
            _, total, place, last, flight = heappop(queue)
            if place in before:
                continue
            before[place] = last, flight
            if place[0] in self.joined and place[0] not in avoiding:
                way: list[Place] = [place]
                flights: list[int] = []
                while (step := before[place])[0] != place:
                    way += [step[0], *((each, min(place[1], step[0][1])) for each in step[1])]
                    place, flights = step[0], [*flights, *step[1]]
                return way, flights
            came_from = flight[0] if flight else last[0]
            for following, cost, flight in self._moves(place, came_from):
                is_avoided = following[0] in avoiding or any(v in avoiding for v in flight)
                if following not in before and not is_avoided:
                    estimate = total + cost + _USUAL * far.get(following[0], 0)
                    heappush(queue, (estimate, total + cost, following, place, flight))
        return [], []

    def _moves(self, place: Place, last: int) -> Iterator[tuple[Place, float, tuple[int, ...]]]:
        """The places that a street can go on to, with their cost and any flight's vertex."""
        draft, (vertex, layer) = self._draft, place
        is_crossing = self._is_crossing(vertex)
        for neighbor in draft.rings[vertex]:
            if last != vertex and (last == neighbor or last in draft.rings[neighbor]):
                continue
            if is_crossing and vertex not in draft.streets and self._is_crossing(neighbor):
                continue
            if (cost := self._cost(neighbor, layer)) is not None:
                yield (neighbor, layer), cost, ()
            if neighbor in self._land.flush and draft.streets[neighbor] == layer - 1:
                yield (neighbor, layer - 1), _BANK, ()
            if not is_crossing and draft.is_free(neighbor):
                yield from self._climbs(place, neighbor)

    def _climbs(self, place: Place, flight: int) -> Iterator[tuple[Place, float, tuple[int, ...]]]:
        vertex, layer = place
        for foot, head in self._flights(flight):
            following = (head, layer + 1) if vertex == foot else (foot, layer - 1)
            if vertex in (foot, head) and not self._is_crossing(following[0]):
                climb = self._flight_cost(flight, foot, head, min(layer, following[1]))
                if climb is not None and (cost := self._cost(*following)) is not None:
                    yield following, cost + climb, (flight,)

    def _is_crossing(self, vertex: int) -> bool:
        return vertex in self._draft.wall or vertex in self._draft.canal

    def _cost(self, vertex: int, layer: int) -> float | None:
        """The cost of a street in a layer, or None where it cannot be."""
        draft = self._draft
        if vertex in draft.streets:
            return 0.3 if draft.streets[vertex] == layer and vertex not in draft.stairs else None
        if (
            vertex in draft.columns
            or vertex in self._land.road
            or not self._land.suits(vertex, layer)
        ):
            return None
        cost = (
            0.7
            + 0.6 * draft.draws[vertex]
            + _OFF_THE_GROUND * abs(layer - self._land.heights[vertex])
        )
        for each in draft.among(vertex, draft.streets):
            if each in draft.stairs and draft.streets[each] >= layer:
                return None
            cost += _BESIDE_A_STREET if draft.streets[each] == layer else _BESIDE_A_STEP
        if vertex in draft.wall:
            gates = draft.gates()
            if layer + ARCH > draft.wall_tops.get(vertex, layer + ARCH):
                return None
            if any(draft.distance(each, vertex) < _GATES_APART for each in gates):
                return None
            # The first gate faces the harbor.
            outward = unit(draft.places[vertex] - draft.places[self._land.summit] or 1)
            cost += _GATE + (not gates) * _TURNED_AWAY * (1 - (outward / draft.downhill).real)
        return cost + (
            _BRIDGE if vertex in draft.canal else _UNINVITED * (not draft.invites(vertex))
        )

    def _flight_cost(self, vertex: int, foot: int, head: int, layer: int) -> float | None:
        draft = self._draft
        flanks = [each for each in draft.rings[vertex] if each not in (foot, head)]
        for each in flanks:
            floor = layer + (each not in draft.rings[foot])
            if each in self._land.road:
                is_open = self._land.road[each] < layer - 0.5
            else:
                is_open = draft.streets.get(each, floor) == floor
            if not is_open or each in draft.stairs or each in draft.wall:
                return None
        if not self._land.suits(vertex, layer) or foot in self._land.road:
            return None
        return (
            1
            + 2 * _FLIGHT * draft.draws[vertex]
            + _OFF_THE_GROUND * abs(layer + 0.5 - self._land.heights[vertex])
        )

    def _find_flights(self, vertex: int) -> list[tuple[int, int]]:
        """The foot and the head of each flight that is sure to fit on a vertex."""
        draft, found = self._draft, []
        places, ring = draft.places, draft.rings[vertex]
        for head in ring:
            foot = draft.ahead(head, vertex)
            if foot is None or draft.straightness(head, vertex, foot) < _STRAIGHTEST:
                continue
            top = (places[vertex] + places[head]) / 2
            down = unit(places[foot] - top)
            flanks = [(hub, n) for hub in (vertex, foot) for n in draft.among(hub, ring)]
            corners = {
                each: seen_from((places[each[0]] + places[each[1]]) / 2, top, down)
                for each in flanks
                if each[1] not in (foot, head)
            }
            if min(abs(each.imag) for each in corners.values()) > _NARROWEST_FLIGHT:
                # Walls that come forward beside the head push the top step out.
                wings = (corners[vertex, each] for each in draft.among(head, ring))
                pushed = max(each.real / abs(each.imag) for each in wings) * _HALF_A_LANDING
                if abs(places[foot] - top) > _RUN + pushed:
                    found.append((foot, head))
        return found
