"""The post that stands in for a tree in a game's collision."""

import numpy as np

from ..core.arrays import Floats, lengths
from ..core.mesh import Mesh
from ..core.palette import WOOD
from ..core.sketch import Sketch, disc
from ..core.triangles import components

_SIDES = 5
_ABOVE_THE_FLARE, _TOP = 0.08, 0.35  # of the tree's height


def trunk_collider(tree: Mesh) -> Mesh | None:
    """A convex post that leans as a tree's lowest connected part does. None if that is flat."""
    starts, ends = tree.corners, tree.corners[tree.next_corners()]
    parts, heights = components(len(tree.points), starts, ends), tree.points[:, 2]
    is_trunk = parts[starts] == parts[starts[heights[starts].argmin()]]
    edges = tree.points[np.column_stack([starts, ends])[is_trunk]].astype(float)
    bottom, end = edges[..., 2].min(), edges[..., 2].max()
    foot = np.clip(0, bottom, (bottom + end) / 2)
    top = foot + min(_TOP * (heights.max() - foot), 0.9 * (end - foot))
    if top <= foot:
        return None
    low = foot + (top - foot) * _ABOVE_THE_FLARE / _TOP
    lower, upper = _section(edges, low), _section(edges, top)
    lower[:3] += (lower - upper)[:3] * (low - bottom) / (top - low)
    sketch, ring = Sketch(), np.pad(disc(1, sides=_SIDES), ((0, 0), (0, 1)))
    sketch.loft([each[:3] + ring * each[3] for each in (lower, upper)], WOOD, caps=(WOOD, WOOD))
    return sketch.model()


def _section(edges: Floats, height: float) -> Floats:
    """The center and the radius of where (n, 2, 3) edges pass a height."""
    first, second = edges[np.diff(edges[..., 2] > height, axis=1)[:, 0]].swapaxes(0, 1)
    points = first + (second - first) * ((height - first[:, 2:]) / (second - first)[:, 2:])
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.append(center, lengths(points - center).max())
