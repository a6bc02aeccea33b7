"""Where convex hulls touch or overlap. A hull is its (n, 3, 3) triangles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, normalized
from ..core.steps import Steps
from ..core.triangles import areas_of, blend, components, dot, normals_of

SAMPLES = 200  # on each hull
MAX_PLANES = 300  # A hull with more faces is bounded by its largest.
# Of the smaller hull's size: the gap across which two touch, and the depth from which they overlap.
TOUCHING, OVERLAPPING = 0.004, 0.002

_WEIGHTS = np.random.default_rng(0).dirichlet((1, 1, 1), SAMPLES)


class Contact(NamedTuple):
    first: int
    second: int
    point: Floats
    area: float
    overlaps: bool


class _Hull:
    def __init__(self, corners: Floats) -> None:
        areas, points = areas_of(corners), np.unique(corners.reshape(-1, 3), axis=0)
        self.box = np.array([points.min(axis=0), points.max(axis=0)])
        self.size = float(np.ptp(points, axis=0).max())
        self.sample_area = float(areas.sum()) / SAMPLES
        rows = np.searchsorted(np.cumsum(areas), (np.arange(SAMPLES) + 0.5) * self.sample_area)
        self.points = np.vstack([blend(_WEIGHTS, corners[rows]), points])
        largest = corners[np.argsort(-areas)[:MAX_PLANES]]
        normals = normalized(normals_of(largest[areas_of(largest) > 0]))
        normals[dot(normals, largest[: len(normals), 0] - points.mean(axis=0)) < 0] *= -1
        self._normals = np.vstack([normals, np.eye(3), -np.eye(3)]).T
        self._offsets = (points @ self._normals).max(axis=0)

    def depths(self, points: Floats) -> Floats:
        """How far inside the hull each point is. Outside, that is negative."""
        return (self._offsets - points @ self._normals).min(axis=1)


def find_contacts(hulls: Sequence[Floats]) -> Steps[list[Contact]]:
    """Each pair that shares some of its surface or volume. An edge in common is not enough."""
    shapes = [_Hull(corners) for corners in hulls]
    boxes = np.array([shape.box for shape in shapes])
    contacts = []
    for first, shape in enumerate(shapes):
        yield first / len(shapes)
        low, high = shape.box + np.array([[-1], [1]]) * TOUCHING * shape.size
        is_near = ((boxes[:first, 0] <= high) & (boxes[:first, 1] >= low)).all(axis=1)
        for second in np.flatnonzero(is_near).tolist():
            small, large = sorted((shape, shapes[second]), key=lambda hull: hull.sample_area)
            depths = large.depths(small.points) / small.size
            deepest = max(depths.max(), small.depths(large.points).max() / small.size)
            shared = small.points[:SAMPLES][depths[:SAMPLES] > -TOUCHING]
            if len(shared) > 1 or deepest > OVERLAPPING:
                point = shared.mean(axis=0) if len(shared) else small.points[depths.argmax()]
                area = len(shared) * small.sample_area
                contacts.append(Contact(first, second, point, area, bool(deepest > OVERLAPPING)))
    return contacts


def groups_of(hulls: Sequence[Floats], contacts: list[Contact]) -> Ints:
    """For each hull, the first of those that are joined to it, or lie within the same bounds."""
    labels = components(len(hulls), *_pairs(contacts))
    lows, highs = np.full((len(hulls), 3), np.inf), np.full((len(hulls), 3), -np.inf)
    np.minimum.at(lows, labels, [hull.min(axis=(0, 1)) for hull in hulls])
    np.maximum.at(highs, labels, [hull.max(axis=(0, 1)) for hull in hulls])
    reaches = (lows[:, None] <= highs).all(axis=2)
    return components(len(hulls), *np.nonzero(reaches & reaches.T))[labels]


def borne_volumes(volumes: Floats, contacts: list[Contact]) -> Floats:
    """About how much weighs on each contact. A `second` past the last piece is a floor.

    The load flows to the floors as a current does, with the contacts' areas for conductances.
    """
    count = len(volumes)
    first, second = _pairs(contacts).clip(0, count)
    areas = np.array([contact.area for contact in contacts])
    network = np.zeros((count + 1, count + 1))
    np.subtract.at(network, (first, second), areas)
    network += network.T
    # A faint leak takes the load of what stands on no floor.
    np.fill_diagonal(network, 1e-6 * np.append(volumes, 0) ** (2 / 3) - network.sum(axis=1) + 1e-30)
    levels = np.append(np.linalg.solve(network[:count, :count], volumes), 0)
    return np.abs(levels[first] - levels[second]) * areas


def _pairs(contacts: list[Contact]) -> Ints:
    return np.array([contact[:2] for contact in contacts], np.int64).reshape(-1, 2).T
