"""The Perlin field that bends a house. Lengths are in cells.

It is three shears in a row: x slides by noise of y and z, then y by noise of x and z, then z by
noise of x and y. None can fold space however strong it is, and each is undone by sliding back.

Coordinates travel as *jets*: (4, n) arrays of a value and its derivatives by the unbent x, y and z.
"""

from dataclasses import dataclass
from functools import lru_cache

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
        return values_of(self.bend_jets(jets_of(np.asarray(points, float))))

    def bend_jets(self, jets: Floats) -> Floats:
        x, y, z = jets
        rise = _rise(z)
        x = x + _product(rise, self._sway(0, y, z))
        y = y + _product(rise, self._sway(1, x, z))
        return np.stack([x, y, z + _product(rise, self._sag(x, y))])

    def unbend(self, points: Floats) -> Floats:
        x, y, z = jets_of(np.asarray(points, float))
        # The root of z + sag * z / (z + _HALF_HEIGHT) = height.
        height = z[0].copy()
        half = (height - _HALF_HEIGHT - self._sag(x, y)[0]) / 2
        above = half + np.sqrt(half**2 + _HALF_HEIGHT * np.maximum(height, 0))
        z[0] = np.where(height > 0, above, height)
        y = y - _product(_rise(z), self._sway(1, x, z))
        x = x - _product(_rise(z), self._sway(0, y, z))
        return values_of(np.stack([x, y, z]))

    def _sway(self, axis: int, across: Floats, z: Floats) -> Floats:
        noise = _perlin(self.seed, axis, across / (self.scale * _ASPECT), z / self.scale)
        return noise * (self.strength * _SWAY * self.scale)

    def _sag(self, x: Floats, y: Floats) -> Floats:
        width = self.scale * _ASPECT
        return _perlin(self.seed, 2, x / width, y / width) * (self.strength * _SAG * self.sags)


def jets_of(points: Floats) -> Floats:
    """The (3, 4, n) jets of (n, 3) points that nothing has moved yet."""
    jets = np.zeros((3, 4, len(points)), points.dtype)
    jets[:, 0] = points.T
    jets[:, 1:] = np.eye(3)[..., None]
    return jets


def values_of(jets: Floats) -> Floats:
    return np.ascontiguousarray(jets[:, 0].T)


def bent_normals(jets: Floats, normals: Floats, points: np.ndarray) -> Floats:
    """Unit (c, 3) normals at these of the points, carried by the Jacobian's cofactors."""
    rows = jets[:, 1:]
    after, last = [1, 2, 0], [2, 0, 1]
    first, second = rows[after], rows[last]
    cofactors = first[:, after] * second[:, last] - first[:, last] * second[:, after]
    x, y, z = np.ascontiguousarray(normals.T)
    bent = np.stack(
        [a.take(points) * x + b.take(points) * y + c.take(points) * z for a, b, c in cofactors]
    )
    bent /= np.maximum(np.sqrt(np.einsum("ij,ij->j", bent, bent)), 1e-12)
    return bent.T


def _rise(z: Floats) -> Floats:
    """The share of the bending at each height: 0 on the ground, rising towards 1."""
    height = np.maximum(z[0], 0)
    jet = z * (_HALF_HEIGHT / (height + _HALF_HEIGHT) ** 2)
    jet[0] = height / (height + _HALF_HEIGHT)
    return jet


def _product(a: Floats, b: Floats) -> Floats:
    jet = a * b[0]
    jet[1:] += b[1:] * a[0]
    return jet


def _perlin(seed: int, channel: int, u: Floats, v: Floats) -> Floats:
    """Noise with its derivatives, from a table: `noise.perlin` is too slow for a click."""
    gradients, shift = _table(seed, channel)
    s, t = u[0] + shift[0], v[0] + shift[1]
    column, row = np.floor(s), np.floor(t)
    s, t = s - column, t - row
    square = (column.astype(np.intp) & _PERIOD - 1) * _PERIOD + (row.astype(np.intp) & _PERIOD - 1)
    (ax, bx, cx, dx), (ay, by, cy, dy) = gradients.take(square, axis=2)
    a, b = ax * s + ay * t, bx * (s - 1) + by * t
    c, d = cx * s + cy * (t - 1), dx * (s - 1) + dy * (t - 1)
    (p, dp), (q, dq) = _fade(s), _fade(t)
    low, high = a + p * (b - a), c + p * (d - c)
    low_s, high_s = ax + p * (bx - ax) + dp * (b - a), cx + p * (dx - cx) + dp * (d - c)
    low_t, high_t = ay + p * (by - ay), cy + p * (dy - cy)
    by_s, by_t = low_s + q * (high_s - low_s), low_t + q * (high_t - low_t) + dq * (high - low)
    jet = u * by_s + v * by_t
    jet[0] = low + q * (high - low)
    return jet


def _fade(t: Floats) -> tuple[Floats, Floats]:
    return t * t * (3 - 2 * t), 6 * t * (1 - t)


@lru_cache(maxsize=48)
def _table(seed: int, channel: int) -> tuple[Floats, list[float]]:
    """The (2, 4, squares) gradients at each square's corners, and where the origin lies in them."""
    squares = np.arange(_PERIOD**2).reshape(_PERIOD, -1)
    angles = 2 * np.pi * hash01(seed, f"wobble {channel}", squares)
    shifts = ((0, 0), (-1, 0), (0, -1), (-1, -1))
    corners = np.stack([np.roll(angles, shift, axis=(0, 1)).ravel() for shift in shifts])
    gradients = np.stack([np.cos(corners), np.sin(corners)]).astype(np.float32)
    return gradients, hash01(seed, f"origin {channel}", [0, 1]).tolist()
