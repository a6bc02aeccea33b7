"""Laying out streets: lanes along the contours, and the cheapest ways that join them."""

from collections.abc import Collection, Iterator
from functools import cache
from heapq import heappop, heappush
from typing import TypeAlias

from ...core.steps import Steps
from ..stairs import seen_from, unit
from .distances import steps_from
from .draft import Draft

Place: TypeAlias = tuple[int, int]  # a vertex and a layer

_LANE_HALF_LENGTH = 7
_HIGHEST_FILL = 2  # layers over the ground
_GATES_APART = 8.0  # edges
# Costs, beside 1 for each cell of new street.
_OFF_THE_GROUND, _FLIGHT, _GATE, _BRIDGE = 1.6, 1.5, 5.0, 2.5
_BESIDE_A_STREET, _BESIDE_A_STEP = 1.2, 7.0
_MOST_FOR_A_LANE, _MOST_FOR_A_LOOP = 26.0, 12.0
# What a flight needs, whatever comes to stand beside it.
_STRAIGHTEST, _SHORTEST_FLIGHT, _NARROWEST_FLIGHT = 0.93, 1.36, 0.3


class StreetLayout:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._land = draft, draft.land
        self.network: set[int] = set()  # the streets that are joined
        self._flights = cache(self._find_flights)

    def join(self, starts: Collection[int], most: float = float("inf")) -> bool:
        """Build the cheapest way from some streets to the network, and add both to it."""
        is_joined = not self.network or self._build_way(starts, self.network, most)
        if is_joined:
            self.network.update(starts)
        return is_joined

    def lay_lanes(self, spacing: int) -> Steps[None]:
        """Lay lanes outwards from the network, wherever a street is `spacing` edges away."""
        draft, heights = self._draft, self._land.heights
        order = steps_from(draft.rings, self.network, heights)
        seeds = sorted(draft.shuffled(order), key=lambda each: order[each] // 3)
        for done, seed in enumerate(seeds):
            near = draft.is_free(seed) and steps_from(draft.rings, [seed], heights, spacing - 1)
            if near and seed not in draft.low and draft.streets.keys().isdisjoint(near):
                self._lay_lane(seed)
                yield done / len(seeds)

    def _lay_lane(self, seed: int) -> None:
        draft, layer = self._draft, self._land.level(seed)
        lane = [seed]
        for _ in range(2):
            lane = self._along_the_contour(lane[::-1], layer)
        if len(lane) < 3:
            return
        for vertex in lane:
            draft.pave(vertex, layer)
        if not self._build_way(lane, self.network, _MOST_FOR_A_LANE):
            for vertex in lane:
                del draft.streets[vertex], draft.columns[vertex]
            return
        # A way on from each end makes loops, so that few lanes are dead ends.
        for end in (lane[0], lane[-1]):
            near = steps_from(draft.rings, [end], draft.streets, _LANE_HALF_LENGTH)
            self._build_way([end], self.network, _MOST_FOR_A_LOOP, avoiding=near)
        self.network.update(lane)

    def _along_the_contour(self, lane: list[int], layer: int) -> list[int]:
        draft, heights = self._draft, self._land.heights

        def cost(vertex: int) -> float:
            turn = 1 - draft.straightness(lane[-2], lane[-1], vertex) if len(lane) > 1 else 0
            crowded = any(draft.among(each, draft.streets) for each in draft.rings[vertex])
            return (
                abs(heights[vertex] - layer)
                + 0.7 * turn
                + 0.25 * crowded
                + draft.random.random() / 5
            )

        def is_open(vertex: int) -> bool:
            beside = draft.among(vertex, draft.streets)
            return (
                draft.is_free(vertex)
                and self._suits(vertex, layer)
                and abs(heights[vertex] - layer) < 1
                and draft.among(vertex, lane) == lane[-1:]
                and all(
                    draft.streets[each] == layer and each not in draft.stairs for each in beside
                )
            )

        for _ in range(_LANE_HALF_LENGTH):
            steps = [each for each in draft.rings[lane[-1]] if each not in lane and is_open(each)]
            if not steps or draft.among(lane[-1], draft.streets):
                break
            lane.append(min(steps, key=cost))
        return lane

    def _build_way(
        self, starts: Collection[int], ends: set[int], most: float, avoiding: Collection[int] = ()
    ) -> bool:
        draft = self._draft
        before: dict[Place, tuple[Place, tuple[int, ...]]] = {}
        firsts = [(v, draft.streets[v]) for v in sorted(starts) if v not in draft.stairs]
        queue: list[tuple[float, Place, Place, tuple[int, ...]]] = [(0, p, p, ()) for p in firsts]
        while queue:
            total, place, last, flight = heappop(queue)
            if place in before or total > most:
                continue
            before[place] = last, flight
            if place[0] in ends and place[0] not in avoiding:
                return self._pave_back(place, before)
            for following, cost, flight in self._moves(place, last):
                if following not in before and following[0] not in avoiding:
                    heappush(queue, (total + cost, following, place, flight))
        return False

    def _pave_back(self, place: Place, before: dict[Place, tuple[Place, tuple[int, ...]]]) -> bool:
        draft, way, flights = self._draft, [place], []
        while (step := before[way[-1]])[0] != way[-1]:
            last, flight = step
            if flight:
                flights.append((flight[0], min(last[1], way[-1][1])))
            way.append(last)
        layers = dict(way + flights)
        if len(layers) < len(way + flights):  # It crosses itself.
            return False
        for vertex, layer in layers.items():
            draft.pave(vertex, layer)
        draft.stairs.update(vertex for vertex, _ in flights)
        self.network.update(layers)
        return True

    def _moves(self, place: Place, last: Place) -> Iterator[tuple[Place, float, tuple[int, ...]]]:
        """The places that a street can go on to, with their cost and any flight's vertex."""
        draft, (vertex, layer) = self._draft, place
        is_crossing = vertex in draft.wall or vertex in draft.canal
        for neighbor in draft.rings[vertex]:
            if is_crossing and vertex not in draft.streets:
                is_across = last != place and draft.straightness(last[0], vertex, neighbor) > 0.7
                if not is_across or neighbor in draft.wall:
                    continue
            if (cost := self._cost(neighbor, layer)) is not None:
                yield (neighbor, layer), cost, ()
            if (
                is_crossing
                or not draft.is_free(neighbor)
                or (last[0] in (neighbor, *draft.rings[neighbor]) and last != place)
            ):
                continue
            for foot, head in self._flights(neighbor):
                if vertex in (foot, head):
                    following = (head, layer + 1) if vertex == foot else (foot, layer - 1)
                    lower = min(layer, following[1])
                    costs = self._cost(*following), self._flight_cost(neighbor, foot, head, lower)
                    is_open = following[0] not in draft.wall and following[0] not in draft.canal
                    if is_open and costs[0] is not None and costs[1] is not None:
                        yield following, costs[0] + costs[1], (neighbor,)

    def _cost(self, vertex: int, layer: int) -> float | None:
        """The cost of a street in a layer, or None where it cannot be."""
        draft = self._draft
        if vertex in draft.streets:
            return 0.3 if draft.streets[vertex] == layer and vertex not in draft.stairs else None
        if vertex in draft.columns or vertex in self._land.road or not self._suits(vertex, layer):
            return None
        cost = 1 + _OFF_THE_GROUND * abs(layer - self._land.heights[vertex])
        for each in draft.among(vertex, draft.streets):
            if each in draft.stairs and draft.streets[each] == layer:
                return None
            cost += _BESIDE_A_STREET if draft.streets[each] == layer else _BESIDE_A_STEP / 3
        if vertex in draft.wall:
            gates = (
                each for each in draft.wall if each in draft.streets or each in self._land.road
            )
            if any(abs(draft.places[each] - draft.places[vertex]) < _GATES_APART for each in gates):
                return None
            cost += _GATE
        return cost + _BRIDGE * (vertex in draft.canal)

    def _flight_cost(self, vertex: int, foot: int, head: int, layer: int) -> float | None:
        draft = self._draft
        flanks = [each for each in draft.rings[vertex] if each not in (foot, head)]
        for each in flanks:
            floor = layer + (each not in draft.rings[foot])
            is_closed = each in draft.stairs or each in self._land.road or each in draft.wall
            if is_closed or draft.streets.get(each, floor) != floor:
                return None
        if not self._suits(vertex, layer):
            return None
        return 1 + _FLIGHT + _OFF_THE_GROUND * abs(layer + 0.5 - self._land.heights[vertex])

    def _suits(self, vertex: int, layer: int) -> bool:
        land = self._land
        return (
            vertex in land.lowest
            and land.lowest[vertex] <= layer <= land.level(vertex) + _HIGHEST_FILL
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
            sides = [
                (places[vertex] + places[each]) / 2 for each in ring if each not in (foot, head)
            ]
            down = unit(places[foot] - top)
            room = min(abs(seen_from(each, top, down).imag) for each in sides)
            if abs(places[foot] - top) > _SHORTEST_FLIGHT and room > _NARROWEST_FLIGHT:
                found.append((foot, head))
        return found
