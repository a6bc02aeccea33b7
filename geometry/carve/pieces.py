"""Finds the pieces that a solid has within one cell."""

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, Ints, lengths
from .boxes import boxes_of, overlapping_pairs
from .fragments import FILM, Fragment
from .patch import CutPatch
from .solid import Solid

# Parts hold each other if their boxes come within this share of the size of all in the cell.
CONTACT = 0.005


def pieces_of(solid: Solid, whole: Ints, patch: CutPatch, nudge: float) -> list[Fragment]:
    """The pieces that some triangles of the solid make with a patch.

    Shells of different bodies that touch are one piece. A cavity or a sheet joins the nearest.
    """
    if len(whole) + len(patch.triangles) == 0:
        return []
    triangles = np.vstack(
        [tri.gather(solid.triangles.values, whole), patch.vertices[patch.triangles]]
    )
    vertices, triangles = tri.renumbered(triangles, triangles.max() + 1)
    shells = tri.shells_of(triangles, len(vertices))
    corners = np.vstack([solid.corners(whole), tri.gather(patch.points, patch.triangles)])
    bodies = np.empty(shells.max() + 1, int)
    bodies[shells] = np.append(solid.bodies.values[whole], patch.bodies)
    bounding = ~np.append(solid.extra.values[whole], patch.extra) & ~solid.sheets[bodies][shells]

    boxes = _shell_boxes(corners, shells)
    middles = boxes.mean(axis=0).T
    corners -= tri.gather(middles, shells)[:, None]
    normals = tri.normals_of(corners)
    cones = tri.dot(corners[:, 0], normals) * bounding / 6
    volumes, areas = tri.totals(shells, cones), tri.totals(shells, lengths(normals)) / 2
    sums = corners[:, 0] + corners[:, 1] + corners[:, 2]
    moments = tri.totals(shells, sums * cones[:, None]) / 4 + middles * volumes[:, None]
    # A film is capped; a leaf with a face on either side is as flat, and is no film.
    caps = tri.totals(shells, lengths(normals) * np.pad(patch.caps, (len(whole), 0))) / 2
    is_film = (caps > areas / 4) & (np.abs(volumes) <= FILM * nudge * areas)

    groups = _groups(boxes, bodies, volumes > FILM * nudge * areas)
    groups[is_film] = -1
    labels, pieces = groups[shells], []
    for group in np.unique(groups[~is_film]).tolist():
        members, own = groups == group, np.flatnonzero(labels == group)
        volume = float(volumes[members].sum())
        center = moments[members].sum(axis=0) / volume if volume > 0 else middles[members][0]
        old, added = whole[own[own < len(whole)]], own[own >= len(whole)] - len(whole)
        size = volume, float(areas[members].sum())
        pieces.append(Fragment(old, added, patch, int(bodies[group]), size, center, False))
    return pieces


def _shell_boxes(corners: Floats, shells: Ints) -> Floats:
    order = np.argsort(shells, kind="stable")
    low, high = boxes_of(tri.gather(corners, order))
    starts = np.searchsorted(shells[order], np.arange(shells.max() + 1))
    return np.array([np.minimum.reduceat(low, starts, 1), np.maximum.reduceat(high, starts, 1)])


def _groups(boxes: Floats, bodies: Ints, is_solid: np.ndarray) -> Ints:
    """The piece of each shell, named by one of its shells."""
    solids = np.flatnonzero(is_solid)
    if len(solids) < 2:
        return np.zeros(len(bodies), int)
    margin = CONTACT * (boxes[1].max(axis=1) - boxes[0].min(axis=1)).max()
    grown = boxes[:, :, solids] + np.array([-margin, margin])[:, None, None] / 2
    a, b = overlapping_pairs(grown, grown)
    a, b = solids[a], solids[b]
    apart = bodies[a] != bodies[b]
    groups = tri.components(len(bodies), a[apart], b[apart])
    for shell in np.flatnonzero(~is_solid).tolist():
        low, high = boxes[:, :, shell, None]
        overhangs = np.maximum(boxes[0][:, solids] - low, high - boxes[1][:, solids]).clip(0)
        groups[shell] = groups[solids[overhangs.sum(axis=0).argmin()]]
    return groups
