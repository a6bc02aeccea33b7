"""Gives each new vertex a place on the old surface, from which it takes weights and colors."""

import numpy as np
from mathutils.kdtree import KDTree

from ..core.arrays import Floats, Ints
from ..core.triangles import dot
from .region import LID
from .section import Section
from .solid import Solid

ALL_AGAINST_ALL = 1 << 21
# Of the surface that is not near a cavity, about so many triangles are searched.
FAR_TRIANGLES = 1000


def anchor_nodes(
    solid: Solid, section: Section, nodes: Ints, points: Floats, bodies: Ints
) -> tuple[Ints, Floats]:
    """A triangle and weights for each node: its own, or else those of the nearest on the rim."""
    region, crossings = section.region, section.crossings
    real = np.flatnonzero(np.repeat(region.ids != LID, 3))
    corners = np.zeros(len(region.points), int)
    corners[region.triangles.ravel()[real]] = real
    rows = crossings.first_rows
    known = region.ids[np.append(corners // 3, crossings.target[rows])]
    known_weights = np.vstack([np.eye(3)[corners % 3], crossings.target_weights[rows]])

    anchors, weights = np.full(len(nodes), LID), np.zeros((len(nodes), 3))
    placed = nodes < len(known)
    anchors[placed], weights[placed] = known[nodes[placed]], known_weights[nodes[placed]]
    unanchored = anchors == LID
    nearest: Ints
    for body in np.unique(bodies[unanchored]):
        missing = np.flatnonzero(unanchored & (bodies == body))
        rim = np.flatnonzero(~unanchored & (bodies == body) & (nodes >= len(region.points)))
        if len(rim):
            nearest = rim[nearest_indices(points[missing], points[rim])]
            anchors[missing], weights[missing] = anchors[nearest], weights[nearest]
        else:  # A cavity has no rim.
            surface = np.flatnonzero((solid.bodies.values == body) & solid.alive.values)
            near = region.ids[(region.bodies == body) & (region.ids != LID)]
            surface = np.append(near, surface[:: len(surface) // FAR_TRIANGLES + 1])
            nearest = nearest_indices(points[missing], solid.corners(surface).reshape(-1, 3))
            anchors[missing], weights[missing] = surface[nearest // 3], np.eye(3)[nearest % 3]
    return anchors, weights


def nearest_indices(points: Floats, candidates: Floats) -> Ints:
    """The index of the candidate that is nearest to each point."""
    middle = points.mean(axis=0)
    points, candidates = points - middle, candidates - middle
    squares = dot(candidates, candidates)
    reach = np.sqrt(squares.min()) + 2 * np.sqrt(dot(points, points).max())
    near = np.flatnonzero(squares <= reach**2 * 1.001)
    if len(points) * len(near) <= ALL_AGAINST_ALL:
        products = points @ (-2 * candidates[near].T)
        return near[(products + squares[near]).argmin(axis=1)]
    tree = KDTree(len(near))
    for index, place in zip(near.tolist(), candidates[near].tolist(), strict=True):
        tree.insert(place, index)
    tree.balance()
    return np.array([tree.find(place)[1] for place in points.tolist()])
