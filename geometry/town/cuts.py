"""Cutting the holes of the artist's doors and windows, anywhere along a wall.

A hole spans the middle of its storey, where two prisms meet. So it is a notch in the edge of each
face that it touches, and no face is added or parted.
"""

import numpy as np

from ..core.arrays import Floats, Ints, starts_of
from ..core.mesh import Mesh

CUT_WIDTH = 7  # a point (x, y) on the wall, its normal, a half width, a bottom and a top
MOST_CUTS = 2  # in one facet
_ON_THE_WALL, _LEVEL = 0.045, 1e-4  # in grid edges
_FAR = 0.4  # from the hole's plane, which a facet that bends away from it may reach
_LEFT_OVER = 1e-3  # of a face that a hole would cut through


def with_cuts(model: Mesh, face_counts: Ints, cuts: Floats, middles: Floats) -> Mesh:
    """Copies of modules with their (p, 2, MOST_CUTS, CUT_WIDTH) cuts, at heights of (p, 2)."""
    firsts, starts = starts_of(face_counts), model.starts
    faces: dict[int, Floats] = {}  # each with rows of x, y, z, u, v, and the number of its point
    for prism, side, index in np.argwhere(cuts[..., 4]).tolist():
        for face in range(firsts[prism], firsts[prism] + face_counts[prism]):
            rows = slice(starts[face], starts[face] + model.sizes[face])
            points = model.corners[rows]
            whole = np.column_stack([model.points[points], model.uvs[rows], points])
            cut, middle = cuts[prism, side, index], middles[prism, side]
            notched = _notched(faces.get(face, whole), cut, middle)
            if notched is not None:
                faces[face] = notched
    return _replaced(model, faces)


def _notched(face: Floats, cut: Floats, middle: float) -> Floats | None:
    """A face with a notch in its edge at the height `middle`. None if the hole misses it."""
    x, y, east, north, half, bottom, top = cut.tolist()
    across, out = ((face[:, :2] - (x, y)) @ [[north, east], [-east, north]]).T
    on_edge = (np.abs(face[:, 2] - middle) < _LEVEL) & (np.abs(out) < _FAR)
    low, high = face[:, 2].min() + _LEFT_OVER, face[:, 2].max() - _LEFT_OVER
    rise = (min(top, high) if high > middle else max(bottom, low)) - middle
    following = np.roll(np.arange(len(face)), -1)
    for first in np.flatnonzero(on_edge & on_edge[following]):
        start, end = across[first], across[following[first]]
        if abs(rise) < _LEVEL or abs(np.diff(np.clip([start, end], -half, half))) < _LEVEL:
            continue
        # The face is turned so that the edge comes first.
        in_hole = (np.abs(across) < half + _LEVEL) & (np.abs(face[:, 2] - middle) < abs(rise))
        face, in_hole = np.roll(face, -first, axis=0), np.roll(in_hole, -first)
        shares = (np.clip([start, end], -half, half) - start) / (end - start)
        mouth = face[0] + np.outer(shares, face[1] - face[0])
        if np.abs((mouth[:, :2] - (x, y)) @ (east, north)).max() > _ON_THE_WALL:
            return None
        mouth[:, 5] = -1
        inner = mouth + (0, 0, rise, 0, 0, 0)
        before = [face[0], mouth[0]] if shares[0] > _LEVEL else []
        after = [mouth[1], face[1]] if shares[1] < 1 - _LEVEL else []
        return np.array([*before, *inner, *after, *face[2:][~in_hole[2:]]])
    return None


def _replaced(model: Mesh, faces: dict[int, Floats]) -> Mesh:
    """A mesh with new corners for some faces. A corner with no point gets its own."""
    if not faces:
        return model
    numbers, sizes = sorted(faces), model.sizes.copy()
    rows = np.concatenate([faces[each] for each in numbers])
    is_new, corners = rows[:, 5] < 0, rows[:, 5].astype(np.int64)
    corners[is_new] = len(model.points) + np.arange(is_new.sum())
    sizes[numbers] = [len(faces[each]) for each in numbers]
    is_cut = np.isin(np.arange(len(sizes)), numbers)
    was_kept, is_kept = ~is_cut.repeat(model.sizes), ~is_cut.repeat(sizes)
    all_corners, uvs = np.empty(len(is_kept), np.int64), np.empty((len(is_kept), 2), np.float32)
    all_corners[is_kept], all_corners[~is_kept] = model.corners[was_kept], corners
    uvs[is_kept], uvs[~is_kept] = model.uvs[was_kept], rows[:, 3:5]
    points = np.concatenate([model.points, rows[is_new, :3]], dtype=np.float32)
    return Mesh(points, all_corners, sizes, model.attributes).with_values(uvs=uvs)
