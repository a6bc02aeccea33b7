"""Hollow rooms, and the empty windows and doorways in their walls."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..carve.polygons import ring_neighbors
from ..core.arrays import Floats, normalized, owners, ranges
from ..core.hashing import hash01
from ..core.mesh import Mesh
from ..core.sketch import arched
from ..core.solids import extruded, fan, spaced_apart, split_pinched_vertices
from ..core.triangles import boundary, components, dot, renumbered, sides_of, totals
from .columns import Column
from .skyline import Skyline
from .tiles import by_tile

_UP = np.array([0, 0, 1])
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

    def hollows(self, sky: float, levels: int) -> Iterator[Mesh]:
        """The air of every room, from its floor up to `sky`, for one tile's rooms at a time."""
        rooms = components(len(self.points), *sides_of(self.triangles))[self.triangles[:, 0]]
        for rows in by_tile(self.points[rooms]):
            used, triangles = renumbered(self.triangles[rows], len(self.points))
            rings = np.empty((levels, len(used), 3))
            rings[..., :2] = self.points[used]
            rings[..., 2] = np.linspace(self.floors[used], sky, levels)
            yield extruded(rings, triangles)

    def openings(self, seed: int, skyline: Skyline) -> Iterator[Mesh]:
        """Arches through the walls that still stand, for one tile at a time."""
        middles = self._middles[np.argsort(hash01(seed, "opening", self._middles))]
        sills = [self.columns[owner].sills for owner in self.owners[middles]]
        counts = np.array([len(heights) for heights in sills])
        at, storey = np.repeat(middles, counts), ranges(0 * counts, counts)
        feet = np.column_stack([self.points[at], np.concatenate(sills)])
        outward = np.pad(self.outward[at], ((0, 0), (0, 1)))
        draws = hash01(seed, "door", np.arange(len(at)))
        is_door = (storey == 0) & (draws > 1 - _DOOR_CHANCE)
        chosen = spaced_apart(feet + outward * np.mean(_OPENING_REACH), _OPENING_GAP)
        chosen = chosen[draws[chosen] > _BLIND_CHANCE]
        for tile in by_tile(feet[chosen]):
            rows = chosen[tile]
            outlines = np.where(is_door[rows, None, None], _DOOR, _WINDOW)
            stands = feet[rows, 2] + outlines[:, 0, 1] < skyline.heights_at(feet[rows, :2])
            if len(rows := rows[stands]):
                yield _through(outlines[stands], feet[rows], outward[rows])


def _through(outlines: Floats, feet: Floats, outward: Floats) -> Mesh:
    """A solid through a wall for each of (n, k, 2) upright outlines."""
    count, size, _ = outlines.shape
    across = np.cross(_UP, outward)
    faces = feet[:, None] + outlines[..., :1] * across[:, None] + outlines[..., 1:] * _UP
    rings = np.array([faces + outward[:, None] * reach for reach in _OPENING_REACH])
    triangles = fan(size) + size * np.arange(count)[:, None, None]
    return extruded(rings.reshape(2, -1, 3), triangles.reshape(-1, 3))
