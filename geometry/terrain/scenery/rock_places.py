"""Where rocks lie: along the beds of cliffs, and at their feet.

Each rock is hashed from its place on a fixed lattice, and depends only on the ground around it.
"""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import (
    Floats,
    Ints,
    lengths,
    normalized,
    owners,
    ranges,
    smoothstep,
    to_the_right,
)
from ...core.hashing import hash01
from ...core.noise import perlin
from .. import strata
from ..heightfield import Heightfield
from .rocks import BLOCK, BOULDER, LEDGE, STONE, Rocks, RockShape

# Lengths are in meters, times the unit.
_LINES, _SAMPLES = 3.0, 1.5  # between the lines along which beds are sought, and along each
_MOST_BEDS = 8  # between two samples
_THINNEST = 2.0  # of the beds that make ledges
_BUTTRESS = 15.0  # the most by which a block is taller than its bed


class RockPlaces:
    """Finds the places of rocks. `steep` is a cliff's least slope, and `unit` scales the rocks."""

    def __init__(self, ground: Heightfield, steep: float, unit: float) -> None:
        self._ground, self._steep, self._unit = ground, steep, unit

    def rocks(self, summits: float) -> Iterator[tuple[RockShape, Rocks]]:
        """The rocks of each shape. Deep blocks are ledges, as are all above `summits`."""
        blocks = self._blocks()
        is_grassy = hash01(0, "turf", blocks.keys) * 3 + 1.4 < blocks.sizes[:, 1] / self._unit
        is_grassy |= blocks.places[:, 2] > summits
        yield LEDGE, blocks.take(is_grassy)
        yield BLOCK, blocks.take(~is_grassy)
        boulders = self._fallen("boulder", spacing=3.6, reach=11, radii=(0.8, 2.6), rarity=-0.15)
        yield BOULDER, boulders
        yield STONE, self._fallen("stone", spacing=1.15, reach=6.5, radii=(0.35, 0.9), rarity=0.1)

    def _blocks(self) -> Rocks:
        """Blocks whose tops lie where the top of a bed comes out of a cliff."""
        unit, crossings = self._unit, [self._crossings(axis) for axis in (0, 1)]
        keys, xy, beds = (np.concatenate(each) for each in zip(*crossings, strict=True))
        shift, size, jut, lift, luck, length, turn = (hash01(n, "block", keys) for n in range(7))
        outwards, slopes = self._fall(xy, 2.5)
        along, height_at = to_the_right(outwards), self._ground.height_at
        xy = xy + along * ((shift - 0.5) * 2.5 * unit)[:, None]
        places = np.column_stack([xy, height_at(xy)])
        beside = sum(height_at(xy + along * side * unit) for side in (-6, 6)) / 2
        bulge = np.clip((places[:, 2] - beside) / unit / np.maximum(slopes, 1), -1, 0.6)
        # Tall buttresses stand in ribs, with low ledges between them and none in the gullies.
        ribs = perlin(places / unit / (15, 15, 45), seed=5) + 0.2 * bulge
        tallness = smoothstep(size + 0.7 * ribs, 0.55, 1.25) * smoothstep(slopes, 0.7, 2.0)
        height = np.take(strata.THICKNESSES, beds, mode="wrap") + _BUTTRESS * tallness
        jut = (0.62 * height / np.maximum(slopes, 1.3) + 1.7) * (0.8 + 0.45 * jut)
        depth, length = 0.55 * jut + 1.4, 3.6 + 3.8 * length + 1.5 * tallness
        places[:, :2] += outwards * ((jut - depth) * unit)[:, None]
        places[:, 2] += (lift - 0.5) * (0.6 + 4 * tallness) * unit
        sizes = np.column_stack([length, depth, height]) * unit
        facing = normalized(
            outwards + along * (turn[:, None] - 0.5) * (0.3 + 0.6 * tallness[:, None])
        )
        # A block needs a cliff under it, or it would stand on the grass like a wall.
        below = self._fall(xy + outwards * (0.5 * jut * unit)[:, None], 1.5)[1]
        stands = (below > self._steep) & (luck + 0.3 * ribs + 0.3 * bulge > 0.63)
        return Rocks(keys, places, facing, sizes).take(stands)

    def _crossings(self, axis: int) -> tuple[Ints, Floats, Ints]:
        """The keys, points and beds at which lines along an axis cross the top of a bed."""
        steps = np.array([_SAMPLES, _LINES])[:: 1 - 2 * axis]
        cells, xy = self._lattice(steps)
        if axis:
            cells, xy = cells.swapaxes(0, 1), xy.swapaxes(0, 1)
        levels = self._ground.height_at(xy) / self._unit + strata.fold_at(xy / self._unit)
        is_steep = np.abs(np.diff(levels, axis=1)) > 0.5 * self._steep * _SAMPLES
        line, sample = np.nonzero(is_steep)
        first, second = (np.floor(strata.beds_at(levels[line, sample + end])) for end in (0, 1))
        counts = np.minimum(np.abs(second - first), _MOST_BEDS).astype(np.int64)
        beds = ranges(np.minimum(first, second).astype(np.int64), counts)
        line, sample = line[owners(counts)], sample[owners(counts)]
        repeats, kinds = np.divmod(beds, len(strata.TOPS))
        start, end = levels[line, sample], levels[line, sample + 1]
        shares = (repeats * strata.PERIOD + strata.TOPS[kinds] - start) / (end - start)
        xy, cells = xy[line, sample], cells[line, sample]
        xy[:, axis] += shares * _SAMPLES * self._unit
        # Beds take turns on the lines, so their joints do not line up.
        kept = (cells[:, 1 - axis] + beds) % 2 == 0
        kept &= np.take(strata.THICKNESSES, kinds) > _THINNEST
        kept &= np.abs(self._fall(xy, 2.0)[0][:, axis]) > 0.66  # The other lines cross the rest.
        return (_keys(cells) * 2 + axis + (beds << 26))[kept], xy[kept], beds[kept]

    def _fallen(
        self, salt: str, spacing: float, reach: float, radii: tuple[float, float], rarity: float
    ) -> Rocks:
        """Rocks that rolled from a cliff, and came to gentler ground within reach.

        They lie in heaps, where a noise is above `rarity`.
        """
        cells, xy = self._lattice(np.full(2, spacing))
        is_cliff, unit = self._ground.slope_at(xy) > 1.1 * self._steep, self._unit
        keys, xy = _keys(cells[is_cliff]), xy[is_cliff]
        x, y, far, size, turn, luck = (hash01(each, salt, keys) for each in range(6))
        xy = xy + (np.column_stack([x, y]) - 0.5) * spacing * unit
        xy += self._fall(xy, 2.0)[0] * ((1.5 + reach * far) * unit)[:, None]
        slopes = self._ground.slope_at(xy)
        is_heap = perlin(xy / unit / 14, seed=6) > 0.3 * luck + rarity
        has_fallen = is_heap & (slopes < self._steep)
        radius = (radii[0] + (radii[1] - radii[0]) * size**3) * unit
        places = np.column_stack([xy, self._ground.height_at(xy) - 0.25 * slopes * radius])
        ways = np.column_stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi)])
        sizes = radius[:, None] * (1.2, 0.9, 1.1)
        return Rocks(keys, places, ways, sizes).take(has_fallen)

    def _lattice(self, steps: Floats) -> tuple[Ints, Floats]:
        """The (rows, columns, 2) whole numbers and places of a lattice on the ground."""
        counts = (self._ground.half / (steps * self._unit)).astype(np.int64)
        cells = np.stack(np.meshgrid(*(np.arange(-n, n + 1, dtype=np.int64) for n in counts)), -1)
        return cells, cells * steps * self._unit

    def _fall(self, xy: Floats, reach: float) -> tuple[Floats, Floats]:
        """The way down at (n, 2) points, and the slope, over so many meters to each side."""
        offsets, height_at = np.eye(2) * reach * self._unit, self._ground.height_at
        drops = height_at(xy[:, None] - offsets) - height_at(xy[:, None] + offsets)
        return normalized(drops), lengths(drops) / (2 * reach * self._unit)


def _keys(cells: Ints) -> Ints:
    return (cells[:, 0] + 2048) * 4096 + cells[:, 1] + 2048
