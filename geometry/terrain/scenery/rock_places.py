"""Where single rocks lie: on the ribs of cliffs, at their feet, and on scree.

Each rock is hashed from its place on a fixed lattice, and depends only on the ground around it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, lengths, normalized, smoothstep, to_the_right
from ...core.hashing import hash01
from ...core.noise import perlin
from ..heightfield import Heightfield
from .rock_cover import RockCover
from .rocks import BOULDER, BUTTRESS, CRAG, STONE, Rocks, RockShape

# Lengths are in meters, times the unit.
_RIBS = 4.5  # between the places at which a buttress may stand
_FACE = 7.0  # up and down the slope, over which a cliff's height is measured


class Cliffs(NamedTuple):
    """The ground as rocks see it. `steep` is a cliff's least slope, and `unit` scales the rocks."""

    ground: Heightfield
    steep: float
    unit: float

    def lattice(self, steps: Floats) -> tuple[Ints, Floats]:
        """The (rows, columns, 2) whole numbers and places of a lattice on the ground."""
        counts = (self.ground.half / (steps * self.unit)).astype(np.int64)
        cells = np.stack(np.meshgrid(*(np.arange(-n, n + 1, dtype=np.int64) for n in counts)), -1)
        return cells, cells * steps * self.unit

    def fall(self, xy: Floats, reach: float) -> tuple[Floats, Floats]:
        """The way down at (n, 2) points, and the slope, over so many meters to each side."""
        offsets, height_at = np.eye(2) * reach * self.unit, self.ground.height_at
        drops = height_at(xy[:, None] - offsets) - height_at(xy[:, None] + offsets)
        return normalized(drops), lengths(drops) / (2 * reach * self.unit)

    def tallness(self, xy: Floats, outwards: Floats) -> Floats:
        """A share that is 0 on a small or gentle patch of rock, and 1 on a tall cliff."""
        reach = outwards * _FACE * self.unit
        drop = self.ground.height_at(xy - reach) - self.ground.height_at(xy + reach)
        return smoothstep(drop / (2 * _FACE * self.unit * self.steep), 0.75, 1.3)


def lattice_keys(cells: Ints) -> Ints:
    return (cells[:, 0] + 2048) * 4096 + cells[:, 1] + 2048


def rocks_on(cliffs: Cliffs, cover: RockCover) -> Iterator[tuple[RockShape, Rocks]]:
    """The rocks of each shape."""
    tall = _buttresses(cliffs, cover)
    is_pointed = hash01(0, "crag", tall.keys) < 0.6
    yield BUTTRESS, tall.take(~is_pointed)
    yield CRAG, tall.take(is_pointed)
    yield BOULDER, _fallen(cliffs, cover, 4.2, reach=11, radii=(0.7, 2.3), rarity=0.0)
    yield STONE, _fallen(cliffs, cover, 1.3, reach=6.5, radii=(0.3, 0.85), rarity=0.2)


def _buttresses(cliffs: Cliffs, cover: RockCover) -> Rocks:
    """Tall rocks, which stand in groups where a tall cliff bulges, as it does between gullies."""
    cells, xy = cliffs.lattice(np.full(2, _RIBS))
    ground, unit = cliffs.ground, cliffs.unit
    is_cliff = ground.slope_at(xy) > cliffs.steep
    keys, xy = lattice_keys(cells[is_cliff]), xy[is_cliff]
    x, y, size, luck, length, turn = (hash01(each, "buttress", keys) for each in range(6))
    xy = xy + (np.column_stack([x, y]) - 0.5) * 0.7 * _RIBS * unit
    outwards, slopes = cliffs.fall(xy, 4.0)
    along, places = to_the_right(outwards), np.column_stack([xy, ground.height_at(xy)])
    beside = sum(ground.height_at(xy + along * side * unit) for side in (-9, 9)) / 2
    bulge = np.clip((places[:, 2] - beside) / unit / np.maximum(slopes, 1) / 3, -1, 1)
    ribs = perlin(places / unit / (17, 17, 60), seed=5) + 0.5 * bulge
    stands = (cliffs.tallness(xy, outwards) > 0.85) & (ribs > 0.05 + 0.6 * luck)
    height = (7 + 10 * size**2) * np.clip(slopes / 1.6, 0.7, 1.3)
    jut = 0.6 * height / np.maximum(slopes, 1.3) + 3.2
    depth, length = 0.5 * jut + 1.0, 2.2 + 2.2 * length + 0.08 * height
    for side in (-1, 0, 1):
        stands &= cover.bears_ledges(places + np.pad(along, ((0, 0), (0, 1))) * side * 4 * unit)
        stands &= cliffs.tallness(xy + along * side * 7 * unit, outwards) > 0.5
    # It needs a cliff under it, or it would stand on the grass like a wall.
    stands &= cliffs.fall(xy + outwards * (0.7 * jut * unit)[:, None], 2.0)[1] > cliffs.steep
    places[:, :2] += outwards * ((jut - depth) * unit)[:, None]
    places[:, 2] += 0.15 * height * unit
    facing = normalized(outwards + along * (turn[:, None] - 0.5) * 0.8)
    rocks = Rocks(keys, places, facing, np.column_stack([length, depth, height]) * unit)
    return rocks.take(stands)


def _fallen(
    cliffs: Cliffs,
    cover: RockCover,
    spacing: float,
    reach: float,
    radii: tuple[float, float],
    rarity: float,
) -> Rocks:
    """Rocks that rolled from a cliff or down scree, and came to gentler ground within reach.

    Off scree they lie in heaps, where a noise is above `rarity`.
    """
    cells, xy = cliffs.lattice(np.full(2, spacing))
    ground, unit = cliffs.ground, cliffs.unit
    is_scree = cover.is_gravel(xy)
    sheds = is_scree | (ground.slope_at(xy) > 1.2 * cliffs.steep)
    keys, xy, is_scree = lattice_keys(cells[sheds]), xy[sheds], is_scree[sheds]
    x, y, far, size, turn, luck = (hash01(each, f"fallen {spacing}", keys) for each in range(6))
    xy = xy + (np.column_stack([x, y]) - 0.5) * spacing * unit
    xy += (
        cliffs.fall(xy, 2.0)[0] * ((1.5 + reach * far) * np.where(is_scree, 0.4, 1) * unit)[:, None]
    )
    slopes = ground.slope_at(xy)
    is_heap = np.where(is_scree, luck < 0.4, perlin(xy / unit / 14, seed=6) > 0.3 * luck + rarity)
    radius = (radii[0] + (radii[1] - radii[0]) * size**3) * np.where(is_scree, 0.75, 1) * unit
    places = np.column_stack([xy, ground.height_at(xy) - 0.25 * slopes * radius])
    ways = np.column_stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi)])
    rocks = Rocks(keys, places, ways, radius[:, None] * (1.2, 0.9, 1.1))
    return rocks.take(is_heap & (slopes < cliffs.steep) & cover.bears_boulders(places))
