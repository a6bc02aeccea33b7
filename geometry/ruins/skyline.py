"""How high the walls still stand: a stepped surface, above which everything has fallen."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths
from ..core.hashing import hash01
from ..core.mesh import Mesh
from ..core.noise import fractal
from ..core.solids import extruded, lattice_triangles
from ..core.triangles import has_three_vertices, renumbered
from .columns import Column
from .tiles import TILE, tiles_of

_BLOCKS = 30, 40  # along a tile's side: in a large building, and in a small one
_FEW_BLOCKS = 60_000  # past this they grow, to keep the mesh light
_RISER = 0.006  # a step leans by this much, so that the surface never folds
_OVERLAP = 0.03  # of two tiles' brushes
_SHIFT = _RISER / 4  # between neighboring tiles, so that none of their faces are flush
_REACH = 1.0  # of a column's walls from its center
_SHELTER = 0.78
_BUTTRESS = 2.2  # the slope at which a high wall runs down into a low one
_BREACH_WIDTH = 2.3
_CONTRAST = 2.6


class Skyline:
    """The skyline steps by courses of masonry, and spares the columns that are roofed."""

    def __init__(
        self,
        columns: Sequence[Column],
        roofed: Bools,
        raised: Floats,
        weathering: float,
        seed: int,
        course: float,
    ) -> None:
        """`raised` has the (n, 3) tops of any ground above the lowest, which never falls."""
        self._centers = np.array([column.center for column in columns])
        self._ground = min(column.floor for column in columns)
        self._raised, under = raised, {(x, y): z for x, y, z in raised.tolist()}
        feet = [
            min(under.get(tuple(each.center.tolist()), self._ground), each.floor)
            for each in columns
        ]
        self._heights = np.array([column.top for column in columns]) - feet
        self._roofed, self._weathering, self._seed, self._course = roofed, weathering, seed, course
        around = self._centers[:, None] + _REACH * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
        self.tiles = np.unique(tiles_of(around.reshape(-1, 2)), axis=0)
        self._blocks = int(np.clip(np.sqrt(_FEW_BLOCKS / len(self.tiles)), *_BLOCKS))

    def fallen(self, tile: Ints, sky: float) -> Mesh:
        """The air over a tile, between the skyline and `sky`."""
        width, count = TILE / self._blocks, self._blocks
        near = self._centers[(np.abs(self._centers - tile * TILE) <= TILE / 2 + _REACH).all(axis=1)]
        box = np.array([near.min(axis=0) - _REACH, near.max(axis=0) + _REACH + width]) + TILE / 2
        ends = (box // width).astype(np.int64).clip(tile * count, (tile + 1) * count)
        columns, rows = (np.arange(min(first, end - 1), end) for first, end in ends.T)  # of blocks
        lows = [(numbers + 0.37) * width - TILE / 2 for numbers in (columns, rows)]
        places = np.stack(np.meshgrid(*lows), axis=-1).reshape(-1, 2) + width / 2
        chips = hash01(self._seed, "chip", columns + (rows[:, None] << 32)) * 1.6
        courses = self.heights_at(places).reshape(chips.shape) / self._course + chips
        # Just below a joint, and so never level with a floor or a sill.
        heights = np.minimum((np.floor(courses) - 0.07) * self._course, sky - self._course)

        x, y = (np.column_stack([low + _RISER, low + width]).ravel() for low in lows)
        x[0], y[0] = x[0] - _OVERLAP, y[0] - _OVERLAP
        rings = np.empty((2, len(y), len(x), 3))
        rings[..., 0], rings[..., 1] = x, y[:, None]
        rings[0, ..., 2], rings[1, ..., 2] = heights.repeat(2, axis=0).repeat(2, axis=1), sky
        brush = _flat_topped(rings)
        return brush.at(brush.points - _SHIFT * (tile % 2 @ (1, 2)))

    def heights_at(self, places: Floats) -> Floats:
        """The skyline over (n, 2) places of a tile, before it is stepped. Infinite on a roof."""
        weathering, seed, ground = self._weathering, self._seed, self._ground_at(places)
        outside = self._centers - self._centers.clip(places.min(axis=0), places.max(axis=0))
        near = lengths(outside) < _REACH + self._heights / _BUTTRESS
        away = np.hypot(*(places.T[..., None] - self._centers[near].T[:, None]))  # (n, columns)
        slopes = self._heights[near] - _BUTTRESS * np.maximum(away - _REACH / 2, 0)
        built = slopes.max(axis=-1, initial=0)
        decay = 0.5 + _CONTRAST / 2 * fractal(places / _BREACH_WIDTH + 0.31, octaves=2, seed=seed)
        standing = 1.3 - 1.25 * np.sqrt(weathering) * (decay.clip(0, 1.2) + 0.35 * weathering)
        standing = np.minimum(standing, 1.5 - 1.1 * min(weathering, 0.5) - 0.15 * decay)
        is_sheltered = (away[:, self._roofed[near]] < _SHELTER).any(axis=1)
        return np.where(
            is_sheltered, np.inf, ground + np.maximum(built * standing, 1.2 * self._course)
        )

    def _ground_at(self, places: Floats) -> Floats:
        xy = self._raised[:, :2]
        near = self._raised[
            lengths(xy - xy.clip(places.min(axis=0), places.max(axis=0))) < _SHELTER
        ]
        is_over = lengths(places[:, None] - near[:, :2]) < _SHELTER
        return np.where(is_over, near[:, 2], self._ground).max(axis=1, initial=self._ground)


def _flat_topped(rings: Floats) -> Mesh:
    """The solid between (2, rows, columns, 3) lattices, without the upper one's inner points."""
    solid = extruded(rings.reshape(2, -1, 3), lattice_triangles(*rings.shape[1:3]))
    merged = np.arange(len(solid.points)).reshape(rings.shape[:3])
    merged[1, 1:-1, 1:-1] = merged[1, 1:-1, :1]
    collapsed = merged.ravel()[solid.triangles]
    used, triangles = renumbered(collapsed[has_three_vertices(collapsed)], merged.size)
    return Mesh.of_triangles(solid.points[used], triangles)
