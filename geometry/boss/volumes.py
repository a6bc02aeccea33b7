"""How much stone a boss has, and which parts it belongs to.

Each vertex is labelled with a part. A point inside belongs to the part that it sees most of when
it looks along the six axes, and a point of a wound to the part of the wound's nearest vertex.
"""

import numpy as np

from ..carve import Plan, Solid
from ..carve.anchors import nearest_of
from ..carve.rays import line_hits, windings
from ..core.arrays import Floats, Ints, lengths
from ..core.triangles import cone_volumes, dot, gather, normals_of, totals

WHOLE_SAMPLES, WOUND_SAMPLES = 30_000, 160
# A solid flatter than this (volume over area to the power of 1.5) has no inside.
MIN_PLUMPNESS = 1e-6
# Steps that fill a cube evenly and line up with nothing: powers of the root of x^4 = x + 1.
_STRIDES = 1.2207440846057595 ** -np.arange(1.0, 4.0)


def skin_of(solid: Solid, triangles: Ints | None = None) -> Ints:
    """Those of some triangles (None: all) that bound a volume."""
    triangles = np.flatnonzero(solid.alive.values) if triangles is None else triangles
    is_thin = solid.extra.values.take(triangles)
    if solid.sheets.any():
        is_thin |= solid.sheets[solid.bodies.values[triangles]]
    return triangles[~is_thin]


def volume_of(solid: Solid) -> float:
    """Each body is measured about its own middle, where holes matter least."""
    skin = skin_of(solid)
    if len(skin) == 0:
        return 0.0
    corners, bodies = solid.corners(skin), solid.bodies.values.take(skin)
    middles = totals(bodies, corners[:, 0]) / np.maximum(np.bincount(bodies), 1)[:, None]
    return max(
        float(dot(corners[:, 0] - gather(middles, bodies), normals_of(corners)).sum() / 6), 0
    )


def has_volume(solid: Solid) -> bool:
    area = lengths(normals_of(solid.corners(skin_of(solid)))).sum() / 2
    return bool(volume_of(solid) > MIN_PLUMPNESS * area**1.5)


def part_shares(solid: Solid, labels: Ints, count: int) -> Floats:
    """The share of the volume that has each of `count` labels, given the label of each point."""
    triangles = solid.triangles.values[skin_of(solid)]
    tally = _one_sample(labels[triangles].ravel(), count)
    if np.count_nonzero(tally) > 1:
        corners = gather(solid.points.values, triangles)
        places, wraps = _inside(corners, corners.reshape(-1, 3), WHOLE_SAMPLES)
        votes = np.zeros((len(places), count))
        for axis in range(3 if len(places) else 0):
            place, triangle, _, distances = line_hits(places, corners, axis)
            order = np.argsort(np.abs(distances))
            for side in (order[distances[order] > 0], order[distances[order] <= 0]):
                first = side[np.unique(place[side], return_index=True)[1]]
                spots = places[place[first]] + distances[first, None] * np.eye(3)[axis]
                corner = lengths(corners[triangle[first]] - spots[:, None]).argmin(axis=1)
                votes[place[first], labels[triangles[triangle[first], corner]]] += 1
        tally += np.bincount(votes.argmax(axis=1), wraps, count)
    return tally / tally.sum()


def losses(solid: Solid, plan: Plan, labels: Ints, count: int) -> Floats:
    """The volume that a planned cut takes from each label, loose pieces included."""
    patch = plan.difference.patch
    staying = np.ones(len(patch.triangles), bool)
    for part in plan.leaving:
        staying[part.added] = False
    staying &= ~patch.extra & ~solid.sheets[patch.bodies]
    gone = skin_of(
        solid, np.concatenate([plan.difference.removed, *(p.whole for p in plan.leaving)])
    )
    if len(gone) == 0:
        return np.zeros(count)
    added = patch.triangles[staying]
    lost = np.vstack([solid.corners(gone), gather(patch.points, added[:, ::-1])])

    nodes = np.unique(added)
    vanished = np.setdiff1d(gather(solid.triangles.values, gone), patch.vertices[nodes])
    new = nodes[patch.vertices[nodes] >= len(solid.points.values)]
    heirs = solid.triangles.values[patch.anchors[new], patch.anchor_weights[new].argmax(axis=1)]
    points = np.vstack([solid.points.values[vanished], patch.points[new]])
    if len(points) == 0:
        return np.zeros(count)
    volume = max(float(cone_volumes(lost - points.mean(axis=0)).sum()), 0.0)
    touched = labels[np.append(vanished, heirs)]
    tally = _one_sample(touched, count)
    if np.count_nonzero(tally) > 1:
        places, wraps = _inside(lost, points, WOUND_SAMPLES)
        if len(places):
            tally += np.bincount(touched[nearest_of(places, points)], wraps, count)
    return volume * tally / tally.sum()


def _one_sample(labels: Ints, count: int) -> Floats:
    """Vertices together count as one sample, so that no label among them gets nothing."""
    return np.bincount(labels, minlength=count) / len(labels)


def _inside(corners: Floats, around: Floats, samples: int) -> tuple[Floats, Ints]:
    """Of places spread over the box around some points: those in a surface, and how many times."""
    low, high = around.min(axis=0), around.max(axis=0)
    places = low + (high - low) * ((np.arange(samples)[:, None] + 0.5) * _STRIDES % 1)
    wraps = windings(places, corners)
    return places[wraps > 0], wraps[wraps > 0]
