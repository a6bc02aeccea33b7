"""Hollow rooms, and the empty windows and doorways in their walls."""

from collections.abc import Sequence

import numpy as np

from ..carve.polygons import ring_neighbors
from ..core.arrays import Floats, normalized, owners, ranges
from ..core.hashing import hash01
from ..core.mesh import Mesh
from ..core.sketch import arched
from ..core.solids import extruded, fan, spaced_apart, split_pinched_vertices
from ..core.triangles import boundary, dot, totals
from .columns import Column

_BLUNTEST_MITRE = 0.6
_OPENING_GAP = 0.56  # more than an opening's diagonal, so that no two brushes touch
_OPENING_REACH = (-0.06, 0.3)  # from a wall's inner face
_WINDOW, _DOOR = arched(0.105, 0.27, 0.7), arched(0.14, 0.085, 0.66)
_DOOR_CHANCE, _BLIND_CHANCE = 0.45, 0.12


class Rooms:
    """The floor plan inside the walls. Each point belongs to one column."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        sizes = np.array([len(column.outline) for column in columns])
        owner, following = owners(sizes), ring_neighbors(sizes)[1]
        storeys = np.array([column.storeys for column in columns])[owner]
        names = np.column_stack([storeys, np.concatenate([column.names for column in columns])])
        _, first, same = np.unique(names, axis=0, return_index=True, return_inverse=True)
        welded = first[same.ravel()]
        fans = np.column_stack([len(owner) + owner, welded, welded[following]])
        sources, self.triangles = split_pinched_vertices(fans)
        none = np.zeros(len(columns), int)
        points = np.vstack([*(c.outline for c in columns), [c.center for c in columns]])[sources]
        thickness = np.concatenate([*(c.thickness for c in columns), none])[sources]
        self.owners = np.append(owner, np.arange(len(columns)))[sources]
        self.floors = np.array([column.floor for column in columns])[self.owners]

        sides = boundary(self.triangles)
        normals = normalized(points[sides[:, 1]] - points[sides[:, 0]])[:, ::-1] * (1, -1)
        self.walls = np.sort(sides[:, 0])  # the points along them
        self.outward = np.zeros_like(points)
        self.outward[self.walls] = totals(sides.ravel(), np.repeat(normals, 2, axis=0))[self.walls]
        squareness = np.maximum(dot(self.outward, self.outward) / 2, _BLUNTEST_MITRE)
        self.points = points - self.outward * (thickness / squareness)[:, None]
        self.outward = normalized(self.outward)
        is_middle = np.append(ranges(none, sizes) % 2, none)[sources] == 1
        self._middles = self.walls[is_middle[self.walls]]

    def hollows(self, sky: float, levels: int) -> Mesh:
        """The air of every room, from its floor up to `sky`."""
        rings = np.empty((levels, len(self.points), 3))
        rings[..., :2], rings[..., 2] = self.points, np.linspace(self.floors, sky, levels)
        return extruded(rings, self.triangles)

    def openings(self, seed: int) -> list[Mesh]:
        """Arches through the walls, one above the other."""
        middles = self._middles[np.argsort(hash01(seed, "opening", self._middles))]
        sills = [self.columns[owner].sills for owner in self.owners[middles]]
        counts = np.array([len(heights) for heights in sills])
        at, storey = np.repeat(middles, counts), ranges(0 * counts, counts)
        feet = np.column_stack([self.points[at], np.concatenate(sills)])
        centers = feet + np.pad(self.outward[at], ((0, 0), (0, 1))) * np.mean(_OPENING_REACH)
        draws = hash01(seed, "door", np.arange(len(at)))
        is_door = (storey == 0) & (draws > 1 - _DOOR_CHANCE)
        return [
            _through(_DOOR if is_door[row] else _WINDOW, feet[row], self.outward[at[row]])
            for row in spaced_apart(centers, _OPENING_GAP)
            if draws[row] > _BLIND_CHANCE
        ]


def _through(outline: Floats, foot: Floats, outward: Floats) -> Mesh:
    x, y = outward
    face = foot + outline @ np.array([(-y, x, 0), (0, 0, 1)])
    return extruded(face + np.outer(_OPENING_REACH, (x, y, 0))[:, None], fan(len(outline)))
