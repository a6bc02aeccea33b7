"""Finds the separate fragments that a cut leaves."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.triangles import areas_of, gather, renumbered, shells_of
from .bodies import find_bodies
from .patch import CutPatch
from .solid import Solid
from .subtract import Difference

# A closed fragment that is thinner, on average, than this many nudges is a film left by rounding.
FILM = 1.0


class Fragment(NamedTuple):
    """A connected piece: some triangles of the solid as they are, and some of a patch."""

    whole: Ints  # the solid's triangles
    added: Ints  # the patch's
    patch: CutPatch
    body: int
    size: tuple[float, float]  # volume, then area: sheets have only the second
    center: Floats
    is_film: bool


def split_bodies(solid: Solid, difference: Difference) -> Ints:
    """The bodies that may have fallen apart: nearby, their new faces do not hang together."""
    patch, region = difference.patch, difference.section.region
    counts = _shell_counts(patch.triangles, len(patch.points), patch.bodies)
    if (counts > 1).any():
        kept = solid.triangles.values[np.setdiff1d(region.real_ids, difference.removed)]
        triangles = np.vstack([patch.vertices[patch.triangles], kept])
        vertices, triangles = renumbered(triangles, triangles.max() + 1)
        counts = _shell_counts(triangles, len(vertices), patch.bodies)
    return np.flatnonzero(counts > 1)


def _shell_counts(triangles: Ints, vertex_count: int, bodies: Ints) -> Ints:
    """How many shells each body has, among the first triangles: those that `bodies` labels."""
    shells = shells_of(triangles, vertex_count)[: len(bodies)]
    of_shell = np.full(shells.max(initial=0) + 1, -1)
    of_shell[shells] = bodies
    return np.bincount(of_shell[of_shell >= 0])


def remaining_fragments(solid: Solid, difference: Difference, bodies: Ints) -> list[list[Fragment]]:
    """The fragments that are left of each of some bodies, largest first."""
    if len(bodies) == 0:
        return []
    return _fragments_by_body(solid, _left(solid, difference), difference, difference.patch, bodies)


def remainder(solid: Solid, difference: Difference) -> Fragment:
    """All that is left, as one fragment. Its center is its surface's, since it may well be open."""
    patch, whole = difference.patch, _left(solid, difference)
    corners = np.vstack([solid.corners(whole), patch.points[patch.triangles]])
    areas = areas_of(corners)
    area = float(areas.sum())
    center = areas @ corners.mean(axis=1) / (area or 1.0)
    added = np.arange(len(patch.triangles))
    return Fragment(whole, added, patch, 0, (0.0, area), center, area == 0)


def chips(solid: Solid, difference: Difference) -> list[Fragment]:
    """The fragments that were inside the brush."""
    patch = difference.stitcher.patch(inner=True, merge=True).without_folds()
    bodies = np.union1d(patch.bodies, solid.bodies.values[difference.enclosed])
    found = _fragments_by_body(solid, difference.enclosed, difference, patch, bodies)
    return [fragment for fragments in found for fragment in fragments if not fragment.is_film]


def _left(solid: Solid, difference: Difference) -> Ints:
    left = solid.alive.values.copy()
    left[difference.removed] = False
    return np.flatnonzero(left)


def _fragments_by_body(
    solid: Solid, whole: Ints, difference: Difference, patch: CutPatch, bodies: Ints
) -> list[list[Fragment]]:
    nudge = difference.section.region.nudge
    olds, news = _members(solid.bodies.values[whole], bodies), _members(patch.bodies, bodies)
    return [
        _fragments(solid, whole[old], patch, added, body, nudge)
        for old, added, body in zip(olds, news, bodies.tolist(), strict=True)
    ]


def _members(labels: Ints, wanted: Ints) -> list[Ints]:
    """The indices at which each wanted label occurs."""
    order = np.argsort(labels, kind="stable")
    spans = np.searchsorted(labels[order], np.column_stack([wanted, wanted + 1]))
    return [order[start:end] for start, end in spans]


def _fragments(
    solid: Solid, whole: Ints, patch: CutPatch, added: Ints, body: int, nudge: float
) -> list[Fragment]:
    if len(whole) + len(added) == 0:
        return []
    triangles = np.vstack(
        [gather(solid.triangles.values, whole), patch.vertices[patch.triangles[added]]]
    )
    vertices, triangles = renumbered(triangles, triangles.max() + 1)
    points = solid.points.values.take(vertices, axis=0, mode="clip")
    points[triangles[len(whole) :]] = patch.points[patch.triangles[added]]
    bounding = ~np.append(solid.extra.values[whole], patch.extra[added])
    found = find_bodies(points, triangles, bounding)
    members = _members(found.labels, np.arange(len(found.areas)))
    fragments = []
    for own, volume, area, sheet, center in zip(members, *found[1:], strict=True):
        old, fresh = whole[own[own < len(whole)]], added[own[own >= len(whole)] - len(whole)]
        flat = bool(sheet or abs(volume) <= FILM * nudge * area)
        # A film is capped; a leaf with a face on either side is as flat, and is no film.
        is_film = flat and not sheet and _cap_area(patch, fresh) > area / 4
        size = (0.0 if flat else abs(float(volume)), float(area))
        fragments.append(Fragment(old, fresh, patch, body, size, center, is_film))
    return sorted(fragments, key=lambda fragment: fragment.size, reverse=True)


def _cap_area(patch: CutPatch, triangles: Ints) -> float:
    caps = patch.triangles[triangles[patch.caps[triangles]]]
    return float(areas_of(patch.points[caps]).sum())
