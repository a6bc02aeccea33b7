"""The stairs on a site, and the tables by which other things keep out of their way."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..grid.adjacency import Adjacency
from .ids import stairs_id
from .stairs import Stairs

_ELBOW_ROOM = 0.2  # between the head of stairs and the next ones


class SiteStairs:
    """`built` has the stairs that no better ones are in the way of, with the site's vertices."""

    def __init__(self, grid: Adjacency, found: list[Stairs], layers: int) -> None:
        self._grid = grid
        # (triangles, layers): the walls that any stairs found would hide, and the parapets that
        # the built ones open.
        self.covered, self.opened = np.zeros((2, len(grid.triangles), layers), bool)
        self.taken = np.zeros((len(grid.ids), layers), bool)  # the floors that any would lie on
        self.backing = np.zeros(len(grid.ids), bool)  # the vertices whose walls one would run along
        self.built: list[Stairs] = []
        if not found:
            return
        numbers = dict(zip(grid.ids.tolist(), range(len(grid.ids)), strict=True))
        here = [_renumbered(each, numbers) for each in found if numbers.keys() & each.taken]
        at_vertex = defaultdict(list)
        for stairs in here:
            for vertex in {stairs.upper, *stairs.taken, *grid.ring[stairs.vertex].tolist()} - {-1}:
                at_vertex[vertex].append(stairs)
        for stairs in here:
            self._claim(stairs)
            near = (other for each in (stairs.upper, *stairs.taken) for other in at_vertex[each])
            if not any(other.rank > stairs.rank and _clash(stairs, other, grid) for other in near):
                self._build(stairs)
        self.covered[-1] = self.opened[-1] = self.taken[-1] = self.backing[-1] = False

    def add(self, stairs: Stairs) -> None:
        """Add stairs that a rule has found, and that are in the way of none."""
        self._claim(stairs)
        self._build(stairs)

    def _claim(self, stairs: Stairs) -> None:
        triangles = [self._grid.fan[each] for each in stairs.covered]
        self.covered[triangles, stairs.layer + 1 : stairs.upper_layer + 1] = True
        self.taken[list(stairs.taken), stairs.layer : stairs.layer + 1] = True
        if not stairs.blocks:
            self.backing[self._grid.triangles[triangles]] = True

    def _build(self, stairs: Stairs) -> None:
        triangles = [self._grid.fan[each] for each in stairs.opened]
        self.opened[triangles, stairs.upper_layer : stairs.upper_layer + 1] = True
        self.built.append(stairs)

    def id_of(self, stairs: Stairs) -> int:
        return stairs_id(int(self._grid.ids[stairs.upper]), stairs.layer, self.slot_of(stairs))

    def slot_of(self, stairs: Stairs) -> int:
        """The slot round their upper floor in which stairs stand."""
        return int((self._grid.ring[stairs.upper] == stairs.vertex).argmax())

    def __iter__(self) -> Iterator[Stairs]:
        return iter(self.built)


def _renumbered(stairs: Stairs, numbers: dict[int, int]) -> Stairs:
    vertex, upper, foot, *taken = (
        numbers.get(each, -1) for each in (stairs.vertex, stairs.upper, stairs.foot, *stairs.taken)
    )
    opened, covered = (
        tuple((numbers.get(hub, -1), slot) for hub, slot in each)
        for each in (stairs.opened, stairs.covered)
    )
    return stairs._replace(
        vertex=vertex, upper=upper, foot=foot, opened=opened, covered=covered, taken=tuple(taken)
    )


def _clash(first: Stairs, second: Stairs, grid: Adjacency) -> bool:
    """Whether two stairs overlap, or one blocks the other's head or the way round it."""
    if first.layer != second.layer:
        lower, upper = sorted((first, second), key=lambda each: each.layer)
        is_blocked = upper.blocks and lower.upper == upper.vertex
        is_near = lower.upper in upper.taken and upper.distance_to(lower.exit) < _ELBOW_ROOM
        return lower.upper >= 0 and (is_blocked or is_near)
    overlap = set(first.taken) & set(second.taken) - {-1}
    return bool(overlap) or second.vertex in set(grid.ring[first.vertex].tolist()) - {-1}
