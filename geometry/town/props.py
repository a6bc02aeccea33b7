"""The props of a style, with the space that a rule must find for each."""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.mesh import Mesh
from ..core.sketch import Sketch

NO_PROP = -1


class Hole(NamedTuple):
    """What is cut out of a wall for a door or a window, from the prop's origin."""

    half_width: float = 0.0  # in grid edges, like the others
    below: float = 0.0
    above: float = 0.0
    sunk: float = 0.0  # how far a door that has no reveals of its own is set back, in a recess


class Prop(NamedTuple):
    """A rigid model in grid edges. It faces +y, and its origin is where a rule puts it."""

    draw: Callable[[Sketch], None]
    wall: float = 0.0  # the shortest facet that it fits on or against
    depth: float = 0.0  # how far it stands out from that facet
    room: float = 0.0  # the radius that it takes up when it stands free
    hole: Hole = Hole()
    collider: Callable[[Sketch], None] | None = None  # closed solids that a game gets in its place

    def model(self) -> Mesh:
        sketch = Sketch()
        self.draw(sketch)
        return sketch.model()


class Seat(Enum):
    """Where the artist can place a prop."""

    STOREY = "in a wall, level with the other windows"
    WALL_FOOT = "at the foot of a wall"
    WALL = "on a wall"
    FLOOR = "on a floor"
    ROOF = "on a roof"
    WATER = "on open water by a quay"
    STEP = "where a floor has a higher one beside it"


WALL_SEATS = Seat.STOREY, Seat.WALL_FOOT, Seat.WALL


class Family(NamedTuple):
    """Props that can take each other's places."""

    seat: Seat | None  # None for those that only the rules place
    names: tuple[str, ...]


class PropTable:
    """Props numbered in order, from groups that an artist's kit shows under their headings.

    Each column has one more row, at index NO_PROP, that needs no space.
    """

    def __init__(self, groups: Mapping[str, Mapping[str, Prop]]) -> None:
        self.groups = groups
        self.by_name = {name: prop for group in groups.values() for name, prop in group.items()}
        self.names = tuple(self.by_name)
        self._numbers = {name: number for number, name in enumerate(self.names)}
        rows = [*self.by_name.values(), Prop(lambda _: None)]
        self.wall, self.depth, self.room = np.array([row[1:4] for row in rows]).T
        self.holes: Floats = np.array([row.hole for row in rows], np.float32)
        # Numbers that a file can store, since they do not change when a prop is added.
        self.codes: Ints = np.array([crc32(name.encode()) >> 1 for name in self.names], np.int64)
        self._intervals = lru_cache(self._find_intervals)

    def __getitem__(self, name: str) -> int:
        return self._numbers[name]

    def pick(self, draws: Floats, chances: Mapping[str, float]) -> Ints:
        """A prop for each draw in [0, 1). What the chances leave over is NO_PROP."""
        numbers, ends = self._intervals(*chances.items())
        return numbers[ends.searchsorted(draws, side="right")]

    def _find_intervals(self, *chances: tuple[str, float]) -> tuple[Ints, Floats]:
        names, shares = zip(*chances, strict=True)
        ends = np.cumsum(shares)
        if ends[-1] > 1 + 1e-9:
            raise ValueError(f"The chances of {', '.join(names)} add up to more than 1.")
        return np.array([*map(self.__getitem__, names), NO_PROP]), ends
