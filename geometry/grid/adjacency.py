"""Which vertices, edges and triangles of a grid are next to each other."""

from __future__ import annotations

from dataclasses import dataclass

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
        order = np.lexsort((np.arctan2(*(xy[tips] - xy[hubs]).T[::-1]), hubs))
        degree = np.bincount(hubs, minlength=count)
        place = hubs[order], np.arange(len(order)) - starts_of(degree)[hubs[order]]
        ring, spokes, fan = np.full((3, count, degree.max()), -1)
        ring[place], spokes[place], fan[place] = tips[order], order // 2, beside.ravel()[order]

        tables = (ring, spokes, fan, edges, wings, wing_edges, triangles, sides)
        of_vertices = _padded(np.arange(count), -1), _padded(xy, 0), _padded(degree, 1)
        return Adjacency(*of_vertices, *(_padded(table, -1) for table in tables))

    def around(self, vertices: Ints, rings: int) -> Ints:
        """The vertices, and all that are within a number of edges of them, sorted."""
        reached = np.zeros(len(self.ids), bool)
        reached[vertices] = True
        for _ in range(rings):
            reached[self.ring[np.flatnonzero(reached)]] = True
        return np.flatnonzero(reached[:-1])

    def part(self, vertices: Ints) -> Adjacency:
        """The adjacency of some vertices, numbered afresh. The rest of the grid is "none"."""
        vertices = np.append(vertices, -1)
        edges, edge_of = _renumbered(self.spokes[vertices], len(self.edges))
        triangles, triangle_of = _renumbered(self.fan[vertices], len(self.triangles))
        _, vertex_of = _renumbered(vertices, len(self.ids))
        return Adjacency(
            ids=self.ids[vertices],
            xy=self.xy[vertices],
            degree=self.degree[vertices],
            ring=vertex_of[self.ring[vertices]],
            spokes=edge_of[self.spokes[vertices]],
            fan=triangle_of[self.fan[vertices]],
            edges=vertex_of[self.edges[edges]],
            wings=vertex_of[self.wings[edges]],
            wing_edges=edge_of[self.wing_edges[edges]],
            triangles=vertex_of[self.triangles[triangles]],
            sides=edge_of[self.sides[triangles]],
        )


def _padded(table: np.ndarray, value: int) -> np.ndarray:
    return np.concatenate([table, np.full((1, *table.shape[1:]), value, table.dtype)])


def _renumbered(used: Ints, count: int) -> tuple[Ints, Ints]:
    """The rows in use followed by "none", and the new number of every old row."""
    kept = np.zeros(count, bool)
    kept[used] = True
    rows = np.flatnonzero(kept[:-1])
    numbers = np.full(count, -1, np.int32)
    numbers[rows] = np.arange(len(rows))
    return np.append(rows, -1), numbers
