"""Parts two sheets of a surface that meet along an edge, as blocks do that touch diagonally."""

from dataclasses import replace

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, Ints, lengths
from .patch import CutPatch
from .solid import Solid

MAX_SPLITS = 200


def pinched_sides(triangles: Ints) -> Ints:
    """The key of each side that an earlier one repeats: more than two faces meet there."""
    keys = np.sort(tri.pair_keys(*tri.sides_of(triangles)))
    return keys[1:][keys[1:] == keys[:-1]]


def without_pinches(solid: Solid, patch: CutPatch, keys: Ints, least: float) -> CutPatch | None:
    """The patch with a vertex in the middle of one of the two edges at each pinch.

    None unless each is between triangles that are `least` high: other pinches are folds.
    """
    if len(keys) > MAX_SPLITS or len(tri.distinct(keys)) < len(keys):
        return None
    for a, b in (ends for ends in tri.key_ends(keys).tolist() if ends[0] < ends[1]):
        starts, ends = tri.sides_of(patch.vertices[patch.triangles])
        bounding = np.repeat(~patch.extra, 3)
        forth, back = (
            np.flatnonzero((starts == u) & (ends == v) & bounding) for u, v in ((a, b), (b, a))
        )
        around = patch.triangles[np.append(forth, back) // 3]
        corners = patch.points[around]
        longest = lengths(corners - corners[:, tri.NEXT]).max(axis=1, initial=0)
        is_folded = (
            tri.twin_ranks(around).any() or (2 * tri.areas_of(corners) <= least * longest).any()
        )
        if is_folded or not (len(forth) and len(back)):
            return None
        patch = _split(solid, patch, np.array([forth[0], back[0]]))
    return patch


def _split(solid: Solid, patch: CutPatch, sides: Ints) -> CutPatch:
    """The patch with a vertex in the middle of two opposite sides."""
    rows, first, second = sides // 3, sides % 3, tri.NEXT[sides % 3]
    ends, count = patch.triangles[rows, first], len(patch.triangles)
    middle = patch.points[ends].mean(axis=0).astype(np.float32).astype(float)
    parents = patch.parents[rows, first]
    weights = _weights_in(solid.corners(parents), middle)
    anchor = patch.anchors[ends[:1]], patch.anchor_weights[ends[:1]]
    if parents.max() >= 0:
        anchor = parents.max(keepdims=True), weights[[parents.argmax()]]

    split = patch.only(np.append(np.arange(count), rows))
    halves = np.append(rows, count + np.arange(2)), np.append(second, first)
    split.triangles[halves], split.parents[halves] = len(patch.points), np.tile(parents, 2)
    split.weights[halves] = np.tile(weights, (2, 1))
    split.sides[rows, second] = split.sides[count + np.arange(2), tri.PREVIOUS[first]] = -1
    return replace(
        split,
        vertices=np.append(patch.vertices, max(patch.vertices.max() + 1, len(solid.points.values))),
        points=np.vstack([patch.points, middle]),
        anchors=np.append(patch.anchors, anchor[0]),
        anchor_weights=np.vstack([patch.anchor_weights, anchor[1]]),
    )


def _weights_in(corners: Floats, point: Floats) -> Floats:
    """The barycentric weights of a point in each of some triangles, or of a place near it."""
    arms = corners - point
    areas = tri.cross(arms[:, tri.NEXT], arms[:, tri.PREVIOUS]) @ tri.normals_of(corners)[..., None]
    weights = areas[..., 0].clip(1e-300)
    return weights / weights.sum(axis=1, keepdims=True)
