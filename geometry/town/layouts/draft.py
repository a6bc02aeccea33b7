"""A town while it is being laid out: what stands at each vertex."""

from collections.abc import Collection, Container, Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from ...cells.table import CellKind, Cells
from ..cells import MAX_LAYERS, ROOFED_KINDS, keys_of
from ..grid_cache import GridCache
from ..stairs import unit
from .land import TownLand

ARCH = 2  # layers from a street to the cell over it

_STRAIGHT_ON = 0.8  # the cosine of the sharpest turn that a row takes
_STEEP = 1.3  # layers between neighbors, past which bare ground is rock
_MASONRY = 2  # layers of retaining wall. Under them, a hill of the town's own is rock.


class Stack(NamedTuple):
    """A floor in layer `base`, and any building on it up to layer `top`."""

    kind: CellKind  # of its highest cell
    base: int
    top: int
    color: int = 0


class Draft:
    def __init__(self, cache: GridCache, land: TownLand, seed: int) -> None:
        self.rings, self.places, self.land = cache.rings, cache.places, land
        self.random = Random(seed)
        self.draws = {vertex: self.random.random() for vertex in land.heights}
        summit = self.places[land.summit]
        toward = sum(self.places[each] - summit for each in land.front)
        self.downhill = toward / abs(toward) if abs(toward) > 1e-6 else -1j  # toward the harbor
        self.columns: dict[int, Stack] = {}
        self.streets: dict[int, int] = {}  # the layer of each
        self.arches: dict[int, Stack] = {}  # over streets, from `base` to `top`
        self.wall: set[int] = set()  # kept for a rampart and its gates
        self.wall_tops: dict[int, int] = {}  # once the main street has its gates
        self.inside: set[int] = set()  # of that wall
        self.forecourt: set[int] = set()  # the streets beside the hall, for its portal
        self.canal: set[int] = set()
        self.low: set[int] = set()  # kept free of houses, so that a landmark shows
        self.ceilings: dict[int, int] = {}  # the highest layer of a house in front of one
        self.stairs: set[int] = set()  # the streets that a flight is to stand on

    def is_free(self, vertex: int) -> bool:
        """Whether a vertex is land that nothing has a claim on."""
        is_kept = vertex in self.wall or vertex in self.canal or vertex in self.land.road
        return vertex in self.land.heights and vertex not in self.columns and not is_kept

    def invites(self, vertex: int) -> bool:
        """Whether a lane may run over a vertex with no need to."""
        if not self.is_free(vertex) or vertex in self.low:
            return False
        return self.land.is_terrain or not self.is_steep(vertex)

    def gates(self) -> set[int]:
        return {each for each in self.wall if each in self.streets or each in self.land.road}

    def among(self, vertex: int, group: Container[int]) -> list[int]:
        return [neighbor for neighbor in self.rings[vertex] if neighbor in group]

    def beside(self, vertices: Collection[int]) -> set[int]:
        """The neighbors of some vertices, without those."""
        return {each for vertex in vertices for each in self.rings[vertex]}.difference(vertices)

    def distance(self, first: int, second: int) -> float:
        return abs(self.places[first] - self.places[second])

    def is_steep(self, vertex: int) -> bool:
        heights = self.land.heights
        outside = heights[vertex] if self.land.is_terrain else -0.5
        return heights[vertex] - min(heights.get(n, outside) for n in self.rings[vertex]) > _STEEP

    def is_downhill(self, vertex: int, neighbor: int) -> bool:
        """Whether a neighbor lies toward the harbor."""
        return (unit(self.places[neighbor] - self.places[vertex]) / self.downhill).real > 0.6

    def shuffled(self, vertices: Iterable[int]) -> list[int]:
        listed = sorted(vertices)
        self.random.shuffle(listed)
        return listed

    def straightness(self, last: int, here: int, following: int) -> float:
        """The cosine of the turn between two steps."""
        places = self.places
        turn = (places[following] - places[here]) / (places[here] - places[last])
        return turn.real / abs(turn)

    def ahead(self, last: int, here: int) -> int | None:
        """The neighbor that lies straight on."""
        best = max(self.rings[here], key=lambda each: self.straightness(last, here, each))
        return best if self.straightness(last, here, best) > _STRAIGHT_ON else None

    def pave(self, vertex: int, layer: int) -> None:
        self.streets[vertex] = layer
        self.lay(vertex, CellKind.STREET, layer)

    def lay(self, vertex: int, kind: CellKind, layer: int) -> None:
        self.columns[vertex] = Stack(kind, layer, layer)

    def cells(self) -> Cells:
        rows = [
            (vertex, layer, arch.color, arch.kind)
            for vertex, arch in self.arches.items()
            for layer in range(arch.base, arch.top + 1)
        ]
        for vertex, stack in self.columns.items():
            rows += [
                (vertex, layer, stack.color * (kind == CellKind.RAMPART), kind)
                for layer, kind in self._ground(vertex, stack)
            ]
            storeys = range(stack.base + 1, stack.top + 1)
            rows += [(vertex, layer, stack.color, stack.kind) for layer in storeys]
        table = np.array(rows, np.int64).reshape(-1, 4)
        vertices, layers, colors, kinds = table[table[:, 1] < MAX_LAYERS].T
        return Cells.of(keys_of(vertices, layers), colors, kinds)

    def _ground(self, vertex: int, stack: Stack) -> Iterator[tuple[int, CellKind]]:
        """The layer and the kind of a stack's floor, and of each cell under that."""
        kind = CellKind.STREET if stack.kind in ROOFED_KINDS else stack.kind
        lowest = self.land.lowest.get(vertex, 0) if self.land.is_terrain else 0
        masonry = MAX_LAYERS if self.land.is_terrain else _MASONRY - (kind == CellKind.GARDEN)
        is_bridge = vertex in self.canal
        for layer in range(stack.base if is_bridge else min(lowest, stack.base), stack.base + 1):
            yield layer, kind if stack.base - layer < masonry else CellKind.ROCK
