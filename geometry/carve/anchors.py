"""Gives each new vertex a place on the old surface, from which it takes weights and colors."""

import numpy as np
from mathutils.kdtree import KDTree

from ..core.arrays import Floats, Ints
from ..core.triangles import CORNER_WEIGHTS, distinct_of, dot, gather
from .region import LID
from .section import Section
from .solid import Solid

ALL_AGAINST_ALL = 1 << 21
# Of the surface that is not near a cavity, about so many triangles are searched.
FAR_TRIANGLES = 1000


def anchor_nodes(
    solid: Solid, section: Section, nodes: Ints, points: Floats, bodies: Ints
) -> tuple[Ints, Floats]:
    """A triangle and weights for each of ascending nodes: its own, or the nearest on the rim's."""
    region, crossings = section.region, section.crossings
    real, rows = 3 * len(region.real_ids), crossings.first_rows
    corners = np.zeros(len(region.points), int)
    corners[region.triangles.ravel()[:real]] = np.arange(real)
    olds, placed = nodes.searchsorted([len(corners), len(corners) + len(rows)])
    corners, rows = corners[nodes[:olds]], rows[nodes[olds:placed] - len(corners)]
    anchors, weights = np.full(len(nodes), LID), np.zeros((len(nodes), 3))
    anchors[:placed] = region.ids[np.concatenate([corners // 3, crossings.target[rows]])]
    weights[:olds] = gather(CORNER_WEIGHTS, corners % 3)
    weights[olds:placed] = gather(crossings.target_weights, rows)
    unanchored = anchors == LID
    nearest: Ints
    for body in distinct_of(bodies[unanchored]).tolist():
        is_own = bodies == body
        missing = (unanchored & is_own).nonzero()[0]
        rim = olds + (~unanchored & is_own)[olds:].nonzero()[0]
        if len(rim):
            nearest = rim[nearest_indices(gather(points, missing), gather(points, rim))]
            anchors[missing], weights[missing] = anchors[nearest], gather(weights, nearest)
        else:  # A cavity has no rim.
            surface = np.flatnonzero((solid.bodies.values == body) & solid.alive.values)
            near = region.ids[(region.bodies == body) & (region.ids != LID)]
            surface = np.append(near, surface[:: len(surface) // FAR_TRIANGLES + 1])
            nearest = nearest_indices(points[missing], solid.corners(surface).reshape(-1, 3))
            anchors[missing], weights[missing] = surface[nearest // 3], np.eye(3)[nearest % 3]
    return anchors, weights


def nearest_indices(points: Floats, candidates: Floats) -> Ints:
    """The index of the candidate that is nearest to each point."""
    points, candidates = points - points[0], candidates - points[0]
    squares = dot(candidates, candidates)
    near = np.arange(len(candidates))
    if len(points) * len(near) > ALL_AGAINST_ALL // 16:
        reach = np.sqrt(squares.min()) + 2 * np.sqrt(dot(points, points).max())
        near = np.flatnonzero(squares <= reach**2 * 1.001)
    if len(points) * len(near) <= ALL_AGAINST_ALL:
        products = points @ (-2 * gather(candidates, near).T)
        products += squares[near]
        return near[products.argmin(axis=1)]
    tree = KDTree(len(near))
    for index, place in zip(near.tolist(), candidates[near].tolist(), strict=True):
        tree.insert(place, index)
    tree.balance()
    return np.array([tree.find(place)[1] for place in points.tolist()])
