"""Pairing the slots round one vertex with those round another, which may have more or fewer."""

from collections.abc import Collection
from functools import cache
from itertools import combinations
from math import pi, tau
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from .grid_cache import GridCache

UNMATCHED = -1
_OTHER_WALL, _NEEDED = 1.5, 3.0  # what these count for in a match, as radians


class SlotFan(NamedTuple):
    """The triangles round one column of a region."""

    angles: Floats  # toward each
    walls: Ints  # for each, bits for its other corners that are in the region

    @staticmethod
    def of(cache: GridCache, vertex: int, region: Collection[int], turn: float = 0.0) -> "SlotFan":
        """The fan of a vertex, seen as it was before the region was turned."""
        ring, places = cache.rings[vertex], cache.places
        pairs = list(zip(ring, [*ring[1:], ring[0]], strict=True))
        angles = np.angle([places[a] + places[b] - 2 * places[vertex] for a, b in pairs])
        return SlotFan(
            angles - turn, np.array([(a in region) + 2 * (b in region) for a, b in pairs])
        )

    def gaps_to(self, other: "SlotFan") -> Floats:
        """The angle between each slot and each of another fan."""
        return np.abs((self.angles[:, None] - other.angles + pi) % tau - pi)

    def matched(self, other: "SlotFan", needed: Collection[int]) -> Ints:
        """For each slot, the other fan's that it stands for. The `needed` of those are kept."""
        costs = self.gaps_to(other) + _OTHER_WALL * np.not_equal.outer(self.walls, other.walls)
        costs -= _NEEDED * np.isin(np.arange(len(other.angles)), list(needed))
        ours, theirs = _matchings(*costs.shape)
        best, matches = costs[ours, theirs].sum(axis=1).argmin(), np.full(len(costs), UNMATCHED)
        matches[ours[best]] = theirs[best]
        return matches


@cache
def _matchings(first: int, second: int) -> tuple[Ints, Ints]:
    """Every way to pair the slots of two rings in their order, leaving some of the larger out."""
    fewer, more = sorted((first, second))
    subsets = np.array(list(combinations(range(more), fewer)))
    kept = np.vstack([np.roll(subsets, shift, axis=1) for shift in range(fewer)])
    every = np.broadcast_to(np.arange(fewer), kept.shape)
    return (every, kept) if first <= second else (kept, every)
