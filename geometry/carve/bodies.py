"""Sorts triangles into bodies: a connected shell, together with the cavities inside it."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths
from ..core.triangles import cross_rows, gather, key_ends, pair_keys, shells_of, totals
from .rays import line_hits

# A shell whose openings, seen from one side, exceed this share of its area has no inside to find.
SHEET_OPENNESS = 0.25
NO_VOLUME = 1e-9  # of the area to the power of 1.5
TRIANGLES_AT_ONCE = 8192  # Their arrays fit the processor's cache.
# A point in a triangle that lines up with nothing, whatever symmetry the mesh has.
OFF_CENTER = np.array([0.3183098862, 0.2718281828, 0.409861931])


class Bodies(NamedTuple):
    labels: Ints  # per triangle; the rest are per body
    volumes: Floats  # negative for a body that is inside out
    areas: Floats
    sheets: Bools  # a terrain, a leaf, a cape
    centers: Floats  # of mass, or the middle of one that has no volume


def find_bodies(points: Floats, triangles: Ints, solid: Bools) -> Bodies:
    """The bodies of a mesh, in which `solid` marks the triangles that bound a volume."""
    shells = shells_of(triangles, len(points))
    middles, sums = _measured(points, triangles, solid, shells)
    areas, volumes = sums[0] / 2, sums[1] / 6
    sheets = lengths(sums[2:5].T) / 2 > SHEET_OPENNESS * areas
    moments = sums[5:].T / 24 + middles * volumes[:, None]
    if len(areas) > 1 and (volumes[~sheets] < 0).any() and (volumes[~sheets] > 0).any():
        corners = gather(points, triangles)
        outers = _outer_shells(corners, shells, np.where(sheets, 0, volumes), solid)
        outer, labels = np.unique(outers, return_inverse=True)
        volumes, areas, moments = (totals(labels, each) for each in (volumes, areas, moments))
        shells, sheets, middles = labels[shells], sheets[outer], middles[outer]
    has_mass = ~sheets & (np.abs(volumes) > NO_VOLUME * areas**1.5)
    np.divide(moments, volumes[:, None], out=middles, where=has_mass[:, None])
    return Bodies(shells, volumes, areas, sheets, middles)


def _measured(points: Floats, triangles: Ints, solid: Bools, shells: Ints) -> tuple[Floats, Floats]:
    """Each shell's middle, and (8, shells) sums: 2 areas, 6 volumes, normals, and 24 moments.

    About its own middle, a shell with holes still has nearly its true volume.
    """
    count, columns = int(shells.max(initial=0)) + 1, points.T.copy()

    def summed(rows: Floats, labels: Ints) -> Floats:
        if count == 1:
            return rows.sum(axis=1, keepdims=True)
        return np.array([np.bincount(labels, row, count) for row in rows])

    of_vertex = np.zeros(len(points), np.intp)
    of_vertex[triangles.T] = shells
    uses = np.bincount(triangles.ravel(), minlength=len(points))
    middles = summed(columns * uses, of_vertex) / np.maximum(summed(1.0 * uses[None], of_vertex), 1)
    columns -= middles.take(of_vertex, axis=1)
    sums, step = np.zeros((8, count)), max(TRIANGLES_AT_ONCE, count)
    for first in range(0, len(triangles), step):
        part = slice(first, first + step)
        a, b, c = columns.take(triangles[part].T, axis=1).transpose(1, 0, 2)
        normals = cross_rows(b - a, c - a) * solid[part]
        areas, cones = np.sqrt((normals * normals).sum(axis=0)), (a * normals).sum(axis=0)
        sums += summed(np.concatenate([[areas, cones], normals, (a + b + c) * cones]), shells[part])
    return middles.T.copy(), sums


def _outer_shells(corners: Floats, shells: Ints, volumes: Floats, solid: Bools) -> Ints:
    """The outer shell of each shell: the one around a cavity, and else the shell itself."""
    count = len(volumes)
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    for axis in range(3):
        np.minimum.at(low[:, axis], shells, corners[:, 0, axis])
        np.maximum.at(high[:, axis], shells, corners[:, 0, axis])
    samples = np.empty(count, int)
    samples[shells] = np.arange(len(shells))
    inner, hit, leaving, distances = line_hits(OFF_CENTER @ corners[samples], corners)
    pairs, pair = np.unique(pair_keys(inner, shells[hit]), return_inverse=True)
    wrapped = np.bincount(pair, leaving * (distances > 0) * solid[hit], len(pairs)) != 0
    inner, outer = key_ends(pairs[wrapped]).T
    sizes = np.abs(volumes)
    within = ((low[inner] >= low[outer]) & (high[inner] <= high[outer])).all(axis=1)
    within &= (sizes[inner] < sizes[outer]) & (volumes[inner] * volumes[outer] < 0)
    inner, outer = inner[within], outer[within]
    outers = np.arange(count)
    for pair in np.lexsort((sizes[outer], -sizes[inner])):
        if outers[inner[pair]] == inner[pair] and outers[outer[pair]] == outer[pair]:
            outers[inner[pair]] = outer[pair]
    # A shell that floats in a cavity is wound like the outermost one, so it stays its own body.
    return outers
