"""Perlin noise on arrays, in any number of dimensions."""

import itertools

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, normalized

GRADIENT_BITS = 16
MAX_DIMENSIONS = 64 // GRADIENT_BITS


def perlin(points: ArrayLike, *, seed: int = 0) -> Floats:
    """Smooth noise in -1..1 at (..., 2) or (..., 3) points, with hills about one unit wide.

    It is zero at whole coordinates and never repeats. A value depends only on its point and seed.
    """
    places = np.asarray(points, dtype=float)
    dimensions = places.shape[-1]
    if dimensions > MAX_DIMENSIONS:
        raise ValueError(f"Noise has at most {MAX_DIMENSIONS} dimensions, not {dimensions}.")
    flat = places.reshape(-1, dimensions)
    cell = np.floor(flat).astype(np.int64)
    local = flat - cell
    fade = _fade(local)
    total = np.zeros(len(flat))
    for corner in itertools.product((0, 1), repeat=dimensions):
        slope = np.einsum("ij,ij->i", _gradients(cell + corner, seed), local - corner)
        total += slope * np.where(corner, fade, 1 - fade).prod(axis=1)
    return (total * 2 / np.sqrt(dimensions)).reshape(places.shape[:-1])


def fractal(points: ArrayLike, *, octaves: int = 4, gain: float = 0.5, seed: int = 0) -> Floats:
    """Layers of `perlin`, each twice as fine as the last and `gain` times as strong; in -1..1."""
    places = np.asarray(points, dtype=float)
    strengths = gain ** np.arange(octaves)
    layers = [perlin(places * 2**k, seed=seed * octaves + k) for k in range(octaves)]
    return np.tensordot(strengths / strengths.sum(), layers, axes=1)


class PerlinGrid:
    """`perlin` at every (x, y) of a grid, in single precision, as `grid[rows]`.

    On a grid the blend of gradients separates by axis, which leaves a small product of matrices.
    """

    def __init__(self, xs: Floats, ys: Floats, seed: int = 0) -> None:
        (columns, left, x_weights), (rows, self._below, self._weights) = _axis(xs), _axis(ys)
        cells = np.empty((len(rows), len(columns), 2), np.int64)
        cells[..., 0], cells[..., 1] = columns, rows[:, None]
        gradients = (_gradients(cells.reshape(-1, 2), seed) * np.sqrt(2)).astype(np.float32)
        gradients = gradients.reshape(cells.shape).transpose(0, 2, 1)
        # An x gradient takes the ramp along x and the plain fade along y; a y gradient the reverse.
        across = gradients.take(left, axis=2) * x_weights[1::-1]
        across += gradients.take(left + 1, axis=2) * x_weights[:1:-1]
        self._across = across.reshape(-1, len(xs))

    def __getitem__(self, rows: slice) -> Floats:
        starts = 2 * self._below[rows, None]
        first, last = starts.min(), starts.max() + 4
        down = np.zeros((len(starts), last - first), np.float32)
        down[np.arange(len(starts))[:, None], starts - first + np.arange(4)] = self._weights.T[rows]
        return down @ self._across[first:last]


def _axis(places: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64], Floats]:
    """The lattice lines near some places, the index of the one before each, and (4, n) weights.

    The weights are that line's fade, its fade times the offset, and the same two for the next line.
    """
    before = np.floor(places).astype(np.int64)
    offsets = (places - before).astype(np.float32)
    fade = _fade(offsets)
    weights = np.array([1 - fade, (1 - fade) * offsets, fade, fade * (offsets - 1)])
    return np.arange(before.min(), before.max() + 2), before - before.min(), weights


def _fade(share: Floats) -> Floats:
    return share * share * share * (share * (share * 6 - 15) + 10)


def _gradients(cells: NDArray[np.int64], seed: int) -> Floats:
    """A unit vector hashed from each cell."""
    bits = _scramble(np.array([int(seed) % 2**64], dtype=np.uint64))
    for coordinate in cells.astype(np.uint64).T:
        bits = _scramble(bits ^ coordinate)
    shifts = GRADIENT_BITS * np.arange(cells.shape[1], dtype=np.uint64)
    fields = (bits[:, None] >> shifts) & np.uint64(2**GRADIENT_BITS - 1)
    return normalized(fields - (2**GRADIENT_BITS - 1) / 2)


def _scramble(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One step of SplitMix64: every bit of the result depends on every bit given."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
