"""Which vertices, edges and triangles of a grid are next to each other."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, starts_of
from . import Grid


@dataclass(frozen=True, eq=False)
class Adjacency:
    """Adjacency as padded tables.

    Every table ends in one more row, index -1, that stands for "none" and leads only to itself.
    Round a vertex, slot j holds its j-th neighbor counter-clockwise.
    """

    ids: Ints  # (n,), each vertex's index in the whole grid
    xy: Floats  # (n, 2), in grid edges
    degree: Ints  # (n,)
    ring: Ints  # (n, slots), neighbors
    spokes: Ints  # (n, slots), the edges to them
    fan: Ints  # (n, slots), the triangle between each neighbor and the next
    edges: Ints  # (e, 2)
    wings: Ints  # (e, 2), the third vertex on the left and on the right of each edge
    wing_edges: Ints  # (e, 2 wings, 2 ends), the edge from each wing to each end
    triangles: Ints  # (m, 3)
    sides: Ints  # (m, 3), the edge opposite each corner

    @staticmethod
    def of(grid: Grid) -> Adjacency:
        count, triangles = len(grid.vertices), np.asarray(grid.triangles, np.int64)
        xy = grid.vertices / grid.edge_length
        tails, heads = triangles[:, [1, 2, 0]], triangles[:, [2, 0, 1]]
        keys = np.minimum(tails, heads) * count + np.maximum(tails, heads)
        keys, sides = np.unique(keys.ravel(), return_inverse=True)
        edges, sides = np.stack(np.divmod(keys, count), axis=1), sides.reshape(-1, 3)

        backward = (tails > heads).astype(np.int64)
        wings, beside = np.full((2, len(edges), 2), -1)
        wings[sides, backward] = triangles
        beside[sides, backward] = np.arange(len(triangles))[:, None]
        wing_edges = np.full((len(edges), 2, 2), -1)
        wing_edges[sides, backward, backward] = sides[:, [2, 0, 1]]
        wing_edges[sides, backward, 1 - backward] = sides[:, [1, 2, 0]]

        hubs, tips = edges.ravel(), edges[:, ::-1].ravel()
        x, y = (xy.take(tips, axis=0) - xy.take(hubs, axis=0)).T
        order = np.argsort(hubs * 8 + np.arctan2(y, x), kind="stable")  # by hub, then by angle
        degree = np.bincount(hubs, minlength=count)
        place = hubs[order], np.arange(len(order)) - starts_of(degree)[hubs[order]]
        ring, spokes, fan = np.full((3, count, degree.max()), -1)
        ring[place], spokes[place], fan[place] = tips[order], order // 2, beside.ravel()[order]

        tables = (ring, spokes, fan, edges, wings, wing_edges, triangles, sides)
        of_vertices = _padded(np.arange(count), -1), _padded(xy, 0), _padded(degree, 1)
        return Adjacency(*of_vertices, *(_padded(table, -1) for table in tables))

    def xy_of(self, vertices: Ints) -> Floats:
        return self.xy.take(vertices, axis=0)

    def ring_of(self, vertices: Ints) -> Ints:
        """The (slots, n) neighbors of some vertices."""
        return self.ring.take(vertices, axis=0).T

    def around(self, vertices: Ints, rings: int) -> Ints:
        """The vertices, and all that are within a number of edges of them, sorted."""
        reached = np.zeros(len(self.ids), bool)
        reached[vertices] = True
        for _ in range(rings):
            reached[self.ring.take(reached.nonzero()[0], axis=0)] = True
        return reached[:-1].nonzero()[0]

    def part(self, vertices: Ints) -> Adjacency:
        """The adjacency among some sorted vertices, numbered afresh. All else is "none"."""
        vertices = np.append(vertices, -1)
        ids, ring, spokes, fan = _rows(vertices, self.ids, self.ring, self.spokes, self.fan)
        (ring,) = self._renumbered(vertices, ring)
        # Each edge and each triangle is taken from its first vertex.
        edges = np.append(spokes[ring > np.arange(len(ring))[:, None]], -1)
        triangles = np.sort(fan[self.triangles[:, 0][fan] == ids[:, None]])
        (corners,) = self._renumbered(vertices, self.triangles.take(triangles, axis=0).T)
        triangles = np.append(triangles[corners.min(axis=0) >= 0], -1)

        ends, wings, wing_edges = _rows(edges, self.edges, self.wings, self.wing_edges)
        corners, sides = _rows(triangles, self.triangles, self.sides)
        ends, wings, corners = self._renumbered(vertices, ends, wings, corners)
        spokes, wing_edges, sides = self._renumbered(edges, spokes, wing_edges, sides)
        (fan,) = self._renumbered(triangles, fan)
        xy, degree = _rows(vertices, self.xy, self.degree)
        return Adjacency(
            ids, xy, degree, ring, spokes, fan, ends, wings, wing_edges, corners, sides
        )

    def _renumbered(self, kept: Ints, *tables: Ints) -> list[Ints]:
        """Tables with each entry replaced by its place in `kept`, which ends in "none"."""
        try:
            self._places[kept[:-1]] = np.arange(len(kept) - 1)
            return [self._places.take(table) for table in tables]
        finally:
            self._places[kept] = -1

    @cached_property
    def _places(self) -> Ints:
        """A table that is -1 between uses, and is kept so that a part costs only its own size."""
        return np.full(max(len(self.edges), len(self.ids)), -1, np.intp)


def _rows(rows: Ints, *tables: np.ndarray) -> list[np.ndarray]:
    return [table.take(rows, axis=0) for table in tables]


def _padded(table: np.ndarray, value: int) -> np.ndarray:
    return np.concatenate([table, np.full((1, *table.shape[1:]), value, table.dtype)])
