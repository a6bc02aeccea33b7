"""The Perlin field that bends a house. Lengths are in cells.

It is three shears in a row: x slides by noise of y and z, then y by noise of x and z, then z by
noise of x and y. None can fold space however strong it is, and each is undone by sliding back.

Coordinates travel as *jets*: (4, n) arrays of a value and its derivatives by the unbent x, y and z.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .hashing import hash01

MIN_SCALE, MAX_SCALE = 1.5, 12.0

_SWAY = 1.1  # at full strength, as a share of the scale
_SAG = 1.2  # cells at full strength. Below _HALF_HEIGHT, so heights keep their order.
_HALF_HEIGHT = 1.6  # the height at which the bending has half its strength
_ASPECT = 1.35  # how much wider than tall the noise's hills are
_PERIOD = 64  # hills, after which the noise repeats


@dataclass(frozen=True)
class Wobble:
    strength: float = 0.5
    scale: float = 2.6  # the height of the noise's hills
    seed: int = 0
    sags: bool = True

    def bend(self, points: Floats) -> Floats:
        x, y, z = np.asarray(points, float).T
        rise = _rise(z)
        x = x + rise * self._sway(0, y, z).values
        y = y + rise * self._sway(1, x, z).values
        return np.column_stack([x, y, z + rise * self._sag(x, y).values])

    def bend_jets(self, jets: Floats) -> Floats:
        """Bend (3, 4, n) jets in place. Nothing may have moved their z."""
        x, y, z = jets
        rise, rise_slope = _rise(z[0]), _HALF_HEIGHT / (np.maximum(z[0], 0) + _HALF_HEIGHT) ** 2
        for axis, (moved, across) in enumerate([(x, y), (y, x)]):
            sway = self._sway(axis, across[0], z[0])
            by_across, by_z = sway.slopes() * rise
            moved[0] += rise * sway.values
            moved[1:] += by_across * across[1:]
            moved[3] += by_z + rise_slope * sway.values
        sag = self._sag(x[0], y[0])
        by_x, by_y = sag.slopes() * rise
        z[0] += rise * sag.values
        z[1:] += by_x * x[1:] + by_y * y[1:]
        z[3] += rise_slope * sag.values
        return jets

    def unbend(self, points: Floats) -> Floats:
        x, y, height = np.asarray(points, float).T
        # The root of z + sag * z / (z + _HALF_HEIGHT) = height.
        half = (height - _HALF_HEIGHT - self._sag(x, y).values) / 2
        above = half + np.sqrt(half**2 + _HALF_HEIGHT * np.maximum(height, 0))
        z = np.where(height > 0, above, height)
        y = y - _rise(z) * self._sway(1, x, z).values
        return np.column_stack([x - _rise(z) * self._sway(0, y, z).values, y, z])

    def _sway(self, axis: int, across: Floats, z: Floats) -> "_Noise":
        table = _table(self.seed, axis, self.strength * _SWAY * self.scale)
        return _Noise(table, (across, z), (self.scale * _ASPECT, self.scale))

    def _sag(self, x: Floats, y: Floats) -> "_Noise":
        table = _table(self.seed, 2, self.strength * _SAG * self.sags)
        return _Noise(table, (x, y), (self.scale * _ASPECT,) * 2)


class _Table(NamedTuple):
    """In a square, the noise is A + pB + qC + pqD, where p and q are the eased coordinates."""

    planes: Floats  # (3, 4, squares): the constant and the two slopes of each of A to D
    origin: Floats  # (2, 1)


class _Noise:
    """Perlin noise at some places, from a table: `noise.perlin` is too slow for a click."""

    def __init__(self, table: _Table, places: Sequence[Floats], hill: Sequence[float]) -> None:
        within = np.stack(places)
        self._hill = np.array(hill, within.dtype)[:, None]
        within /= self._hill
        within += table.origin.astype(within.dtype)
        square = np.floor(within)
        within -= square
        column, row = square.astype(np.intp) & _PERIOD - 1
        planes = table.planes.take(column * _PERIOD + row, axis=2, mode="clip")
        self._within, self._eased = within, within * within * (3 - 2 * within)
        self._slopes = planes[1:]
        self._terms = planes[0] + planes[1] * within[0] + planes[2] * within[1]
        self.values = self._blend(self._terms)

    def slopes(self) -> Floats:
        """The (2, n) derivatives by the two coordinates."""
        slopes = 6 * self._within * (1 - self._within)
        slopes *= self._terms[1:3] + self._eased[::-1] * self._terms[3]
        for slope, terms in zip(slopes, self._slopes, strict=True):
            slope += self._blend(terms)
        return slopes / self._hill

    def _blend(self, terms: Floats) -> Floats:
        (a, b, c, d), (p, q) = terms, self._eased
        return a + p * b + q * (c + p * d)


def jets_of(points: Floats) -> Floats:
    """The (3, 4, n) jets of (n, 3) points that nothing has moved yet."""
    jets = np.zeros((3, 4, len(points)), points.dtype)
    jets[:, 0] = points.T
    jets[:, 1:] = np.eye(3)[..., None]
    return jets


def values_of(jets: Floats) -> Floats:
    return np.stack(list(jets[:, 0]), axis=1)


def cofactors_of(jets: Floats) -> Floats:
    """The (3, 3, n) cofactors of the Jacobian, which carry normals."""
    rows, cofactors = jets[:, 1:], np.empty_like(jets[:, 1:])
    for i, j in np.ndindex(3, 3):
        np.multiply(rows[i - 2, j - 2], rows[i - 1, j - 1], out=cofactors[i, j])
        cofactors[i, j] -= rows[i - 2, j - 1] * rows[i - 1, j - 2]
    return cofactors


def bent_normals(cofactors: Floats, normals: Floats, points: np.ndarray) -> Floats:
    """The unit (c, 3) normals that (3, c) normals at these of the points are bent to."""
    bent = np.einsum("ijc,jc->ic", cofactors.take(points, axis=2, mode="clip"), normals)
    bent /= np.maximum(np.sqrt(np.einsum("ic,ic->c", bent, bent)), 1e-12)
    return np.stack(list(bent), axis=1)


def _rise(z: Floats) -> Floats:
    """The share of the bending at each height: 0 on the ground, rising towards 1."""
    height = np.maximum(z, 0)
    return height / (height + _HALF_HEIGHT)


@lru_cache(maxsize=48)
def _table(seed: int, channel: int, amplitude: float) -> _Table:
    squares = np.arange(_PERIOD**2).reshape(_PERIOD, -1)
    angles = 2 * np.pi * hash01(seed, f"wobble {channel}", squares)
    planes = []
    for s, t in ((0, 0), (1, 0), (0, 1), (1, 1)):
        angle = np.roll(angles, (-s, -t), axis=(0, 1)).ravel()
        by_s, by_t = np.cos(angle), np.sin(angle)
        planes.append(amplitude * np.stack([-s * by_s - t * by_t, by_s, by_t]))
    a, b, c, d = planes
    terms = np.stack([a, b - a, c - a, a - b - c + d], axis=1).astype(np.float32)
    return _Table(terms, hash01(seed, f"origin {channel}", [[0], [1]]))
