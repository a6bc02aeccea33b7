"""The ground in few triangles, within a known error: a right-triangulated irregular network.

A triangle is halved at the middle of its long side. Both triangles on that side ask the same
vertex whether to, so no crack opens.
"""

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.mesh import Mesh
from ..core.steps import Steps
from .heightfield import Heightfield


def coarse_ground(ground: Heightfield, tolerance: float) -> Steps[Mesh]:
    """A mesh on some of the ground's vertices, nowhere more than `tolerance` above or below it."""
    last = np.array(ground.heights.shape) - 1
    side = 2 ** max(int(last.max() - 1).bit_length(), 1)
    heights = np.pad(ground.heights, [(0, side - each) for each in last], mode="edge")
    twists = np.abs(np.diff(np.diff(heights, axis=0), axis=1)) / 2
    errors = yield from _errors(heights, twists, last)
    triangles = yield from _halved(errors > tolerance)
    # A twisted cell stays a quad, so that it is split the way that the shown ground is.
    is_twisted, lowest = twists > tolerance, triangles.min(axis=1)
    is_inside = (triangles.max(axis=1) <= last).all(axis=1)
    triangles = triangles[is_inside & ~is_twisted[tuple(lowest.T)]]
    quads = np.argwhere(is_twisted)[:, None] + [(0, 0), (0, 1), (1, 1), (1, 0)]
    vertices = np.vstack([triangles.reshape(-1, 2), quads.reshape(-1, 2)]) @ (side + 1, 1)
    used, corners = np.unique(vertices, return_inverse=True)
    row, column = np.divmod(used, side + 1)
    points = np.column_stack([ground.xs[column], ground.ys[row], heights[row, column]])
    return Mesh(points, corners, np.repeat([3, 4], [len(triangles), len(quads)]))


def _errors(heights: Floats, twists: Floats, last: Ints) -> Steps[Floats]:
    """For each vertex, the most that the triangles which it would halve are off the ground.

    It is infinite for those that lie across the ground's `last` row or column.
    """
    side, errors, step = len(heights) - 1, np.zeros_like(heights), 1
    of_squares = twists
    while step < side:
        yield 0
        level, found = heights[::step, ::step], errors[::step, ::step]
        is_across = np.abs(np.arange(0, side + 1, step) - last[:, None]) < step
        is_across &= (last % (2 * step) > 0)[:, None]
        is_new = np.ones(found.shape, bool)
        is_new[::2, ::2] = False
        found[is_new & (is_across[0, :, None] | is_across[1])] = np.inf
        padded = np.pad(of_squares, 1)
        around = _greatest(padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:])
        for own, values, halves in ((found, level, around), (found.T, level.T, around.T)):
            line = (values[::2, :-1:2] + values[::2, 2::2]) / 2
            own[::2, 1::2] += np.abs(values[::2, 1::2] - line) + halves[::2, 1::2]
        is_rising = np.indices(found[1::2, 1::2].shape).sum(axis=0) % 2 == 0
        rising, falling = level[:-1:2, :-1:2] + level[2::2, 2::2], level[:-1:2, 2::2]
        line = np.where(is_rising, rising, falling + level[2::2, :-1:2]) / 2
        sides = found[:-1:2, 1::2], found[2::2, 1::2], found[1::2, :-1:2], found[1::2, 2::2]
        of_squares = found[1::2, 1::2]
        of_squares += np.abs(level[1::2, 1::2] - line) + _greatest(*sides)
        step *= 2
    return errors


def _greatest(*tables: Floats) -> Floats:
    return np.max(tables, axis=0)


def _halved(is_needed: Bools) -> Steps[Ints]:
    """The (n, 3, 2) rows and columns of triangles, whose long side comes first."""
    side = len(is_needed) - 1
    triangles = side * np.array([[(1, 1), (0, 0), (0, 1)], [(0, 0), (1, 1), (1, 0)]], np.int32)
    whole = []
    while len(triangles):
        yield 0.5
        middles, odd = np.divmod(triangles[:, 0] + triangles[:, 1], 2)
        splits = is_needed[tuple(middles.T)] & ~odd.any(axis=1)
        whole.append(triangles[~splits])
        (first, second, apex), middles = triangles[splits].swapaxes(0, 1), middles[splits]
        halves = (apex, first, middles), (second, apex, middles)
        triangles = np.vstack([np.stack(half, axis=1) for half in halves])
    return np.vstack(whole)
