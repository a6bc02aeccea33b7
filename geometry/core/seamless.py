"""Noise as square images that repeat without a seam. An image's rows go up, its columns right."""

import numpy as np

from .arrays import Floats, Ints


def waves(pixels: int, hills: float, *, roughness: float = 0.0, seed: int = 0) -> Floats:
    """Smooth noise whose deviation is 1, with about so many hills across.

    `roughness`, 0..1, is how much of its strength each finer octave keeps, for three octaves.
    """
    reach = int(hills * (8 if roughness else 2)) + 1
    counts = np.arange(-reach, reach + 1)
    octave = np.hypot(*np.meshgrid(counts, counts)) / hills
    strengths = sum(
        (roughness / 2) ** level * (octave / 2**level) * np.exp(-2 * (octave / 2**level) ** 2)
        for level in range(4 if roughness else 1)
    )
    weights = strengths * np.exp(2j * np.pi * np.random.default_rng(seed).random(octave.shape))
    turns = np.exp(2j * np.pi * np.outer(np.arange(pixels) / pixels, counts)).astype(np.complex64)
    image = (turns @ weights.astype(np.complex64) @ turns.T).real
    return image / image.std()


def cells(pixels: int, rows: int, columns: int, *, seed: int = 0) -> Ints:
    """The Voronoi cell of each pixel, of `rows * columns` with one in each square of a lattice."""
    jitter = np.random.default_rng(seed).random((2, rows, columns), np.float32)
    along = (np.arange(pixels, dtype=np.float32) + 0.5) / pixels
    y, x = along[:, None] * rows, along * columns
    least, nearest = np.full((pixels, pixels), np.inf, np.float32), np.zeros((pixels, pixels), int)
    for up, across in np.array(list(np.ndindex(3, 3)), np.float32) - 1:
        row, column = np.floor(y) + up, np.floor(x) + across
        cell = (row % rows).astype(int) * columns + (column % columns).astype(int)
        away = (row - y + jitter[0].take(cell)) ** 2 + (column - x + jitter[1].take(cell)) ** 2
        nearest, least = np.where(away < least, cell, nearest), np.minimum(away, least)
    return nearest


def box_projection(places: Floats, normals: Floats) -> Floats:
    """The (n, 2) coordinates of places, each seen along the axis that is nearest to its normal."""
    axis = np.abs(normals).argmax(axis=1)
    x, y, z = places.T
    return np.column_stack([np.where(axis == 0, y, x), np.where(axis == 2, y, z)])
