"""How high the walls still stand: a stepped surface, above which everything has fallen."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats
from ..core.hashing import hash01
from ..core.mesh import Mesh
from ..core.noise import fractal
from ..core.solids import extruded, lattice_triangles
from .columns import Column

_BLOCK = 0.2
_RISER = 0.006  # a step leans by this much, so that the surface never folds
_MOST_BLOCKS = 60_000  # past this they grow, to keep the brush small
_REACH = 1.0  # of a column's walls from its center
_SHELTER = 0.78
_BUTTRESS = 2.2  # the slope at which a high wall runs down into a low one
_BREACH_WIDTH = 2.3
_CONTRAST = 2.6


def fallen(
    columns: Sequence[Column],
    roofed: Sequence[Column],
    weathering: float,
    seed: int,
    sky: float,
    course: float,
) -> Mesh:
    """The air between `sky` and the skyline, which steps by courses. Roofed columns are spared."""
    centers = np.array([column.center for column in columns])
    axes = [_blocks(along, _BLOCK) for along in centers.T]
    if (excess := len(axes[0]) * len(axes[1]) / _MOST_BLOCKS) > 1:
        axes = [_blocks(along, _BLOCK * np.sqrt(excess)) for along in centers.T]
    middles: list[Floats] = [(axis[1:] + axis[:-1]) / 2 for axis in axes]
    heights = np.minimum(_heights(columns, middles, weathering, seed, course), sky - course)
    for column in roofed:
        window, away = _around(column, middles, _SHELTER)
        heights[window][away < _SHELTER] = sky - course

    x, y = (np.column_stack([axis[:-1] + _RISER, axis[1:]]).ravel() for axis in axes)
    rings = np.empty((2, len(y), len(x), 3))
    rings[..., 0], rings[..., 1] = x, y[:, None]
    rings[0, ..., 2], rings[1, ..., 2] = heights.T.repeat(2, axis=0).repeat(2, axis=1), sky
    return extruded(rings.reshape(2, -1, 3), lattice_triangles(len(y), len(x)))


def _blocks(centers: Floats, width: float) -> Floats:
    """Where blocks meet along one axis. One long block spans any stretch with no column."""
    span = np.arange(-np.ceil(_REACH / width), np.ceil(_REACH / width) + 2)
    return (np.unique(np.floor(centers / width)[:, None] + span) + 0.37) * width


def _around(column: Column, axes: list[Floats], radius: float) -> tuple[tuple[slice, ...], Floats]:
    """The blocks near a column, and their distances from it."""
    window = tuple(
        slice(*np.searchsorted(axis, (middle - radius, middle + radius)))
        for axis, middle in zip(axes, column.center, strict=True)
    )
    x, y = (
        axis[part] - middle for axis, part, middle in zip(axes, window, column.center, strict=True)
    )
    return window, np.hypot(x[:, None], y)


def _heights(
    columns: Sequence[Column], axes: list[Floats], weathering: float, seed: int, course: float
) -> Floats:
    places = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    ground = min(column.floor for column in columns)
    built = np.zeros(places.shape[:2])
    for column in columns:
        window, away = _around(column, axes, _REACH + (column.top - ground) / _BUTTRESS)
        height = column.top - ground - _BUTTRESS * np.maximum(away - _REACH / 2, 0)
        built[window] = np.maximum(built[window], height)
    decay = 0.5 + _CONTRAST / 2 * fractal(places / _BREACH_WIDTH + 0.31, octaves=2, seed=seed)
    standing = 1.3 - 1.25 * np.sqrt(weathering) * (decay.clip(0, 1.2) + 0.35 * weathering)
    standing = np.minimum(standing, 1.5 - 1.1 * min(weathering, 0.5) - 0.15 * decay)
    chips = hash01(seed, "chip", np.arange(built.size).reshape(built.shape)) * 1.6
    courses = np.maximum((ground + built * standing) / course, ground / course + 1.2) + chips
    # Just below a joint, and so never level with a floor or a sill.
    return (np.floor(courses) - 0.07) * course
