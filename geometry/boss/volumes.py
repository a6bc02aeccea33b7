"""How much stone a boss has, and which parts it belongs to.

Each vertex is labelled with a part. A body with one label, such as a helmet, is all of that part.
In the others, a point belongs to the part that it sees most of when it looks along the six axes,
and a point that is cut out to the part of the cut's nearest vertex.
"""

import numpy as np

from ..carve.anchors import nearest_indices
from ..carve.rays import line_hits, windings
from ..carve.solid import Solid
from ..core.arrays import Floats, Ints, lengths
from ..core.triangles import areas_of, cone_volumes, dot, gather, normals_of, totals

WHOLE_SAMPLES, CUT_SAMPLES = 30_000, 160
# A solid flatter than this (volume over area to the power of 1.5) has no inside.
MIN_THICKNESS = 1e-6
# Steps that fill a cube evenly and line up with nothing: powers of the root of x^4 = x + 1.
_STRIDES = 1.2207440846057595 ** -np.arange(1.0, 4.0)


def surface_of(solid: Solid, triangles: Ints | None = None) -> Ints:
    """Those of some triangles (None: all) that bound a volume."""
    triangles = np.flatnonzero(solid.alive.values) if triangles is None else triangles
    is_thin = solid.extra.values.take(triangles)
    if solid.sheets.any():
        is_thin |= solid.sheets[solid.bodies.values[triangles]]
    return triangles[~is_thin]


def volume_of(solid: Solid, surface: Ints | None = None) -> float:
    """The volume, with each body measured about its own middle, where holes matter least."""
    surface = surface_of(solid) if surface is None else surface
    if len(surface) == 0:
        return 0.0
    corners, bodies = solid.corners(surface), solid.bodies.values.take(surface)
    middles = totals(bodies, corners[:, 0]) / np.maximum(np.bincount(bodies), 1)[:, None]
    cones = dot(corners[:, 0] - gather(middles, bodies), normals_of(corners))
    return max(float(cones.sum() / 6), 0)


def has_volume(solid: Solid) -> bool:
    area = areas_of(solid.corners(surface_of(solid))).sum()
    return bool(volume_of(solid) > MIN_THICKNESS * area**1.5)


def part_shares(solid: Solid, labels: Ints, count: int) -> Floats:
    """The share of the volume that has each of `count` labels, given the label of each point."""
    surface, shares = surface_of(solid), np.zeros(count)
    groups = _groups(solid, surface, labels)[solid.bodies.values[surface]]
    for group in np.unique(groups):
        own = surface[groups == group]
        shares += _shares(solid, own, labels, count) * max(volume_of(solid, own), 1e-300)
    return shares / shares.sum()


def _groups(solid: Solid, triangles: Ints, labels: Ints) -> Ints:
    """For each body, the label of all its corners among some triangles, or -1 if they differ."""
    found, bodies = labels[solid.triangles.values[triangles]], solid.bodies.values[triangles]
    groups = np.full(len(solid.sheets), -1)
    groups[bodies] = found[:, 0]
    groups[bodies[(found != groups[bodies, None]).any(axis=1)]] = -1
    return groups


def _shares(solid: Solid, surface: Ints, labels: Ints, count: int) -> Floats:
    triangles = solid.triangles.values[surface]
    tally = _one_sample(labels[triangles].ravel(), count)
    if np.count_nonzero(tally) > 1:
        corners = gather(solid.points.values, triangles)
        places, depths = _inside(corners, corners.reshape(-1, 3), WHOLE_SAMPLES)
        votes = np.zeros((len(places), count))
        for axis in range(3 if len(places) else 0):
            place, triangle, _, distances = line_hits(places, corners, axis)
            order = np.argsort(np.abs(distances))
            for side in (order[distances[order] > 0], order[distances[order] <= 0]):
                first = side[np.unique(place[side], return_index=True)[1]]
                spots = places[place[first]] + distances[first, None] * np.eye(3)[axis]
                corner = lengths(corners[triangle[first]] - spots[:, None]).argmin(axis=1)
                votes[place[first], labels[triangles[triangle[first], corner]]] += 1
        tally += np.bincount(votes.argmax(axis=1), depths, count)
    return tally / tally.sum()


def losses(solid: Solid, removed: Ints, added: Ints, labels: Ints, count: int) -> Floats:
    """The volume that each label has lost, now that some triangles replace some others."""
    removed, added = surface_of(solid, removed), surface_of(solid, added)
    groups, found = _groups(solid, removed, labels), np.zeros(count)
    old, new = (groups[solid.bodies.values[each]] for each in (removed, added))
    for group in np.unique(old):
        gone, made = (
            gather(solid.triangles.values, each)
            for each in (removed[old == group], added[new == group])
        )
        found += _losses(solid, gone, made, labels, count)
    return found


def _losses(solid: Solid, gone: Ints, made: Ints, labels: Ints, count: int) -> Floats:
    if len(changed := np.setxor1d(gone, made)) == 0:
        return np.zeros(count)
    lost = gather(solid.points.values, np.vstack([gone, made[:, ::-1]]))
    points, touched = gather(solid.points.values, changed), labels[changed]
    volume = max(float(cone_volumes(lost - points.mean(axis=0)).sum()), 0.0)
    tally = _one_sample(touched, count)
    if np.count_nonzero(tally) > 1:
        places, depths = _inside(lost, points, CUT_SAMPLES)
        if len(places):
            tally += np.bincount(touched[nearest_indices(places, points)], depths, count)
    return volume * tally / tally.sum()


def _one_sample(labels: Ints, count: int) -> Floats:
    """Each label's share of one sample, so that no label among the vertices gets nothing."""
    return np.bincount(labels, minlength=count) / len(labels)


def _inside(corners: Floats, around: Floats, samples: int) -> tuple[Floats, Ints]:
    """The samples of the box around some points that lie in a surface, and their windings."""
    low, high = around.min(axis=0), around.max(axis=0)
    places = low + (high - low) * ((np.arange(samples)[:, None] + 0.5) * _STRIDES % 1)
    depths = windings(places, corners)
    return places[depths > 0], depths[depths > 0]
