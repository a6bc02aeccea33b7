"""Ambient occlusion from how much surface lies in front of a point.

Surfaces are blurred into sparse grids, whose voxels at level k are 2 ** k wide. Occlusion depends
only on a point and its normal, and smoothly, so it has no noise and no seam where a mesh is cut.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, lengths, owners, ranges
from ..core.steps import Steps
from ..core.triangles import areas_of

LEVELS = 3  # that count at each point

_AHEAD = 1.9  # voxels from a point to where it looks, which is clear of its own surface's blur
_OWN_SURFACE, _WALL = 0.06, 0.55  # how dense they are there, in areas for each square voxel
_DENSEST = 1.5  # so that a heap of small faces counts as little more than one wall
_BITS = 20  # of each coordinate in a key
_STEPS = 1 << 2 * _BITS, 1 << _BITS, 1
_SPLINE = np.array([[5, 10, 1], [1, 10, 5]]) / 16  # an even and an odd voxel's shares of 3 parents
_AT_ONCE = 400_000


class SurfaceSamples(NamedTuple):
    """A surface as points, each with the area that it stands for."""

    points: Floats  # (n, 3)
    areas: Floats

    @staticmethod
    def of(corners: Floats, level: int) -> "SurfaceSamples":
        """Enough samples of (n, 3, 3) triangles for a level, and at most one in each half voxel."""
        width, areas = 2.0 ** (level - 1), areas_of(corners)
        first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        longest = np.maximum(lengths(first), lengths(second))
        counts = (np.maximum(2.5 * areas / width**2, longest / width) + 1).astype(int)
        owner, number = owners(counts), ranges(np.zeros(len(counts), int), counts)
        # A Fibonacci lattice, which is even at any count.
        along, across = np.sqrt((number + 0.5) / counts[owner]), (number * 0.618034 + 0.5) % 1
        points = corners[owner, 0] + first[owner] * (along * across)[:, None]
        points += second[owner] * (along * (1 - across))[:, None]
        areas = (areas / counts)[owner]
        _, voxel = np.unique(_keys(np.floor(points / width)), return_inverse=True)
        sums = np.maximum(np.bincount(voxel, areas), 1e-30)
        middles = np.column_stack([np.bincount(voxel, each * areas) / sums for each in points.T])
        return SurfaceSamples(middles, np.minimum(sums, _DENSEST * width**2))

    def placed(self, places: Floats) -> "SurfaceSamples":
        """The samples of copies at (n, 4, 4) places."""
        points = self.points @ places[:, :3, :3].transpose(0, 2, 1) + places[:, None, :3, 3]
        scales = np.abs(np.linalg.det(places)) ** (2 / 3)
        return SurfaceSamples(points.reshape(-1, 3), np.outer(scales, self.areas).ravel())


class _Voxels(NamedTuple):
    keys: Ints  # ascending
    areas: Floats


class OcclusionField:
    """Surfaces that darken what is near them. Add them all, then blur, and then ask."""

    def __init__(self) -> None:
        self._added: defaultdict[int, list[_Voxels]] = defaultdict(list)
        self._grids: dict[int, _Voxels] = {}

    def add(self, samples: SurfaceSamples, level: int) -> None:
        """Add a surface, which levels finer than this one do not see."""
        keys = _keys(np.floor(samples.points / 2.0 ** (level - 1)))
        self._added[level].append(_halved(_summed([_Voxels(keys, samples.areas)])))

    def blur(self, coarsest: int) -> Steps[None]:
        levels = range(min(self._added, default=coarsest + 1), coarsest + 1)
        finer: list[_Voxels] = []
        for done, level in enumerate(levels):
            yield done / len(levels)
            self._grids[level] = _summed(self._added.pop(level, []) + finer)
            finer = [_halved(self._grids[level])]

    def occlusion(self, points: Floats, normals: Floats, levels: range) -> Floats:
        """For each point, from 0 in the open to 1 in a corner, by its darkest levels."""
        found = np.zeros((len(levels), len(points)), np.float32)
        for row, level in zip(found, levels, strict=True):
            for first in range(0, len(points) * (level in self._grids), _AT_ONCE):
                some = slice(first, first + _AT_ONCE)
                places = points[some] / 2.0**level + _AHEAD * normals[some]
                row[some] = _interpolated(self._grids[level], places) / 4.0**level
        found = np.clip((found - _OWN_SURFACE) / (_WALL - _OWN_SURFACE), 0, 1)
        return np.sort(found, axis=0)[-LEVELS:].mean(axis=0)


def _keys(voxels: Floats) -> Ints:
    """The keys of (n, 3) whole numbers. They repeat after a million voxels, which does no harm."""
    wrapped = (voxels.astype(np.int64) + (1 << _BITS - 1)) & (1 << _BITS) - 1
    return wrapped[:, 0] * _STEPS[0] + wrapped[:, 1] * _STEPS[1] + wrapped[:, 2]


def _summed(parts: list[_Voxels]) -> _Voxels:
    keys, areas = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(keys, kind="stable")  # which is quick on runs that are in order already
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return _Voxels(keys[firsts], np.add.reduceat(areas[order], firsts).astype(np.float32))


def _halved(voxels: _Voxels) -> _Voxels:
    """The next coarser level, blurred along each axis in turn."""
    for step in _STEPS:
        along = voxels.keys // step % (1 << _BITS)
        parents = voxels.keys + (along // 2 + (1 << _BITS - 2) - along) * step
        shares = _SPLINE[along % 2].T * voxels.areas
        voxels = _summed([_Voxels(parents + k * step, shares[k + 1]) for k in (-1, 0, 1)])
    return voxels


def _interpolated(voxels: _Voxels, places: Floats) -> Floats:
    lows = np.floor(places - 0.5)
    cells, cell_of = np.unique(_keys(lows), return_inverse=True)
    offsets = np.indices((2, 2, 2), np.int64).reshape(3, 8).T @ np.array(_STEPS, np.int64)
    wanted = offsets[:, None] + cells
    rows = np.searchsorted(voxels.keys, wanted).clip(max=len(voxels.keys) - 1)
    values = np.where(voxels.keys[rows] == wanted, voxels.areas[rows], 0).take(cell_of, axis=1)
    for share in (places - 0.5 - lows).astype(np.float32).T:
        low, high = np.split(values, 2)
        values = low + (high - low) * share
    return values[0]
