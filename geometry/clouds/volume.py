"""The clouds' shape: tiling 3D Worley noise, whose cells Perlin noise swells into puffs.

Plain Worley noise is the distance to the nearest of some scattered points. Here each point has a
radius, so a voxel holds how deep it lies in the nearest puff: negative in clear air, where it tells
a ray how far it may safely step. Lengths are in cloud units; a large puff has a radius of about 1.
"""

from functools import lru_cache

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.noise import perlin

VOXELS_PER_UNIT = 8
TILE = 24  # the volume repeats after this in x and y
THICKNESS = 5
FLOOR = 0.9  # the level of the clouds' flat bases in the volume
REACH = 0.75  # distances beyond this are not told apart

_WEATHER_SCALE = 0.85  # the radius of the circles that a tile's sides are bent into, in noise space
_LARGE_CELL, _SMALL_CELL = 1.0, 0.5
_RADII = (0.42, 1.05)
_TALLEST = 2.3  # of a large puff's center above the floor
_CORE = 0.16  # how much the weather must exceed the threshold for a cloud to reach full size
_NEIGHBOR_DISTANCE, _FEWEST_NEIGHBORS = 1.5, 3  # a puff with fewer this near would be a stray ball
_ON_THE_SURFACE = (0.0, 0.2)  # the depths at which a small puff may sit in a large one
_SMALL_RADII = (0.27, 0.46)
_FLATTENING = 0.25  # the radius of the rim of a base


@lru_cache(maxsize=2)
def cloud_volume(coverage: float, seed: int) -> Floats:
    """(z, y, x) depths, with the first row and column repeated at the end."""
    random = np.random.default_rng(seed % 2**32)
    side = TILE * VOXELS_PER_UNIT
    volume = np.full((THICKNESS * VOXELS_PER_UNIT + 1, side, side), -REACH, np.float32)

    centers = _scatter(random, _LARGE_CELL)
    weather = _tiling_perlin(centers, seed)
    lowest = np.quantile(weather, 1 - (0.1 + 0.6 * coverage) * min(coverage * 10, 1))
    strength = np.tanh((weather - lowest) / _CORE / 2)
    rise = centers[:, 2] / _TALLEST
    keep = np.flatnonzero(rise < strength)
    keep = keep[_neighbor_counts(centers[keep]) >= _FEWEST_NEIGHBORS]
    radii = np.interp(strength - 0.6 * rise, (0, 0.8), _RADII)
    radii *= random.uniform(0.85, 1.1, len(rise))
    _add_puffs(volume, (centers + np.array([0, 0, FLOOR]))[keep], radii[keep])

    centers = _scatter(random, _SMALL_CELL) + np.array([0, 0, FLOOR])
    radii = random.uniform(*_SMALL_RADII, len(centers))
    x, y, z = np.round(centers * VOXELS_PER_UNIT).astype(int).T
    depths = volume[z, y % side, x % side]
    keep = (depths > _ON_THE_SURFACE[0]) & (depths < _ON_THE_SURFACE[1])
    _add_puffs(volume, centers[keep], radii[keep])

    above_floor = np.arange(len(volume), dtype=np.float32)[:, None, None] / VOXELS_PER_UNIT - FLOOR
    volume = np.maximum(_smooth_minimum(volume, above_floor + _FLATTENING), -REACH)
    return np.pad(volume, ((0, 0), (0, 1), (0, 1)), mode="wrap")


def _scatter(random: np.random.Generator, cell: float) -> Floats:
    """One point in each cell of a lattice that fills the tile up to the tallest puff."""
    counts = (round(TILE / cell), round(TILE / cell), round((_TALLEST + 0.7) / cell))
    corners = np.indices(counts).reshape(3, -1).T
    return (corners + random.uniform(0.1, 0.9, corners.shape)) * cell


def _neighbor_counts(centers: Floats) -> Ints:
    """How many of the other (n, 3) points are near each."""
    apart = np.abs(centers[:, None] - centers)
    apart = np.minimum(apart, TILE - apart)
    return (np.square(apart).sum(axis=2) < _NEIGHBOR_DISTANCE**2).sum(axis=1) - 1


def _tiling_perlin(points: Floats, seed: int) -> Floats:
    """Noise that repeats, since x and y each go round a circle. Height shifts it a little."""
    angles = points[:, :2] * 2 * np.pi / TILE
    on_circles = np.hstack([np.cos(angles), np.sin(angles)]) * _WEATHER_SCALE
    return perlin(on_circles + points[:, 2:] * 0.03, seed=seed)


def _add_puffs(volume: Floats, centers: Floats, radii: Floats) -> None:
    layers, side, _ = volume.shape
    for center, radius in zip(centers * VOXELS_PER_UNIT, radii.tolist(), strict=True):
        span = (radius + REACH) * VOXELS_PER_UNIT
        x, y, z = (np.arange(int(np.ceil(at - span)), int(at + span) + 1) for at in center)
        z = z[(z >= 0) & (z < layers)]
        dx, dy, dz = (
            np.square((voxels - at) / VOXELS_PER_UNIT, dtype=np.float32)
            for voxels, at in zip((x, y, z), center, strict=True)
        )
        depths = radius - np.sqrt(dz[:, None, None] + dy[:, None] + dx)
        window = (slice(z[0], z[-1] + 1), y[:, None] % side, x % side)
        volume[window] = np.maximum(volume[window], depths)


def _smooth_minimum(first: Floats, second: Floats) -> Floats:
    overlap = np.maximum(2 * _FLATTENING - np.abs(first - second), 0)
    return np.minimum(first, second) - overlap * overlap / (8 * _FLATTENING)
