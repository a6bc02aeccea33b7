"""What each separate body of a rig hangs on: a sword on a hand, and an arm on the chest.

A *segment* is the share of one body that one bone moves. Each body but the first is attached to a
segment of an earlier body, and stays for as long as it is within its *reach* of that.
"""

from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from ..core.arrays import Bools, Floats, Ints, lengths
from ..core.errors import StonewrightError
from ..core.steps import Steps
from ..core.triangles import key_ends, pair_keys
from .skeleton import Skeleton, Skin

MAX_BODIES = 20_000
# In the rig's size: gaps that differ by less are alike, and a prop's may grow by PROP_SLACK.
TOUCHING, PROP_SLACK = 0.008, 0.06
CANDIDATES = 6  # the segments that are measured exactly for each body
UNATTACHED = 0


class Attachments(NamedTuple):
    """A row for each segment. Segment 0 and body 0 stand for what a user adds later."""

    bodies: Ints  # numbered so that each comes after the one that it hangs on
    targets: Ints  # the segment that its body hangs on, or UNATTACHED
    is_torso: Bools
    gaps: Floats  # from its body to the target, at rest, in the rig's size
    slacks: Floats  # how much wider that gap may get


class TriangleSet:
    """Some triangles, to measure gaps to."""

    def __init__(self, points: Floats, triangles: Ints) -> None:
        used, corners = np.unique(triangles, return_inverse=True)
        self.points, self._triangles = points[used], corners.reshape(-1, 3)
        self.box = np.array([self.points.min(axis=0), self.points.max(axis=0)])

    @cached_property
    def _tree(self) -> Any:
        return BVHTree.FromPolygons(self.points.tolist(), self._triangles.tolist())

    def gap_to(self, other: "TriangleSet") -> float:
        """Zero if the two cross, and else the least distance from a vertex to the other."""
        if self._tree.overlap(other._tree):
            return 0.0
        gap = np.inf
        for one, two in sorted(
            [(self, other), (other, self)], key=lambda pair: len(pair[0].points)
        ):
            bounds = box_gaps(one.points, one.points, two.box)
            for index in np.argsort(bounds).tolist():
                if bounds[index] >= gap:
                    break
                distance = two._tree.find_nearest(one.points[index].tolist())[3]
                gap = gap if distance is None else min(gap, distance)
        return float(gap)


def box_gaps(lows: Floats, highs: Floats, box: Floats) -> Floats:
    """The distance from each of (n, 3) boxes to one (2, 3) box."""
    return lengths(np.maximum(np.maximum(lows - box[1], box[0] - highs), 0))


def rows_by_label(labels: Ints, count: int) -> list[Ints]:
    """The indices at which each of `count` labels occurs."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(1, count)))


def find_attachments(
    skeleton: Skeleton, skin: Skin, triangles: Ints, bodies: Ints, torso: list[int]
) -> Steps[tuple[Ints, Attachments]]:
    """Each vertex's segment, and the attachments.

    `skin` is in units of the rig's size, `bodies` labels its vertices, and `torso` lists bones.
    """
    if (count := int(bodies.max()) + 1) > MAX_BODIES:
        raise StonewrightError(
            f"The rig has {count:,} separate pieces of mesh, and a boss takes up to "
            f"{MAX_BODIES:,}. Hide its hair or fur, or merge vertices by distance."
        )
    bones = skeleton.vertex_bones
    keys, segments = np.unique(pair_keys(bodies, bones), return_inverse=True)
    table = _Segments(skeleton, skin, triangles, segments, *key_ends(keys).T)
    is_torso = np.isin(table.bones, torso) & (table.props == 0)
    order = table.order(is_torso)
    ranks = np.argsort(order)[table.bodies]
    targets, gaps = np.full(count, -1), np.zeros(count)
    for rank, body in enumerate(order[1:].tolist(), 1):
        targets[body], gaps[body] = table.target_of(body, ranks < rank)
        yield rank / count
    is_carried = (table.props > 0) & (table.props[targets[table.bodies]] != table.props)
    slacks = np.where(is_carried, PROP_SLACK, TOUCHING)
    columns = ranks + 1, targets[table.bodies] + 1, is_torso, gaps[table.bodies], slacks
    return segments + 1, Attachments(*(np.insert(column, 0, 0) for column in columns))


class _Segments:
    """The segments of a whole rig, with the body, the bone and the prop of each."""

    def __init__(
        self,
        skeleton: Skeleton,
        skin: Skin,
        triangles: Ints,
        labels: Ints,
        bodies: Ints,
        bones: Ints,
    ) -> None:
        self._skeleton, self.bodies, self.bones = skeleton, bodies, bones
        count = len(bodies)
        self.areas = np.bincount(labels, skin.areas, count)
        self.props = np.zeros(count, int)
        self.props[labels] = skin.props
        depths = {bone: len(skeleton.lineage(bone)) for bone in skeleton.used}
        self._depths = np.array([depths[bone] for bone in bones.tolist()])
        self._of_body = rows_by_label(bodies, int(bodies.max()) + 1)
        self._points, self._triangles = skin.points, triangles
        # A triangle belongs to the segment of each of its corners.
        self._rows = [rows // 3 for rows in rows_by_label(labels[triangles].ravel(), count)]
        self._surface = cache(lambda segment: self._surface_of([segment]))
        self._boxes = np.array([self._surface(segment).box for segment in range(count)])

    def order(self, is_torso: Bools) -> Ints:
        """The bodies: the torso, then skin from the root outwards, then props from their grips."""
        areas, torso = (np.bincount(self.bodies, self.areas * each) for each in (1, is_torso))
        first = np.lexsort([areas, torso])[-1]

        def place(body: int) -> tuple[float, ...]:
            own = self._of_body[body]
            top = self._top(body)
            grip = self._gap_to_skin(top) if self.props[top] else 0.0
            return body != first, self.props[top], self._depths[top], grip, -len(own), -areas[body]

        return np.array(sorted(range(len(areas)), key=place))

    def target_of(self, body: int, is_earlier: Bools) -> tuple[int, float]:
        """The segment that a body hangs on, and the gap between them."""
        own, top = self._of_body[body], self._top(body)
        is_skin = is_earlier & (self.props == 0)
        lineage = self._skeleton.lineage(int(self.bones[top]))
        if len(own) == 1:  # What is rigid goes with its own bone.
            fits = self._on_first(lineage, is_skin)
        else:
            fits = self._on_first(lineage[1:], is_skin) | (
                is_skin & np.isin(self.bones, self.bones[own])
            )
        fits = fits if fits.any() else is_skin if is_skin.any() else is_earlier
        if self.props[top]:
            fits = fits | (is_earlier & (self.props == self.props[top]))
        surface, found = self._surface_of(own.tolist()), np.flatnonzero(fits)
        bounds = box_gaps(self._boxes[found, 0], self._boxes[found, 1], surface.box)
        found = found[np.lexsort([-self.areas[found], bounds // TOUCHING])[:CANDIDATES]]
        gaps = np.array([surface.gap_to(self._surface(each)) for each in found.tolist()])
        best = np.lexsort([-self.areas[found], self.props[found] > 0, gaps // TOUCHING])[0]
        return int(found[best]), float(gaps[best])

    def _top(self, body: int) -> int:
        """A body's segment that is nearest to the root."""
        own = self._of_body[body]
        return int(own[self._depths[own].argmin()])

    def _on_first(self, bones: list[int], among: Bools) -> Bools:
        """Those of some segments that are on the first of these bones to have any."""
        found = (among & (self.bones == bone) for bone in bones)
        return next((each for each in found if each.any()), np.zeros_like(among))

    def _gap_to_skin(self, segment: int) -> float:
        lineage = self._skeleton.lineage(int(self.bones[segment]))
        found = np.flatnonzero(self._on_first(lineage, self.props == 0))
        if not len(found):
            return 0.0
        largest = int(found[self.areas[found].argmax()])
        return self._surface(segment).gap_to(self._surface(largest))

    def _surface_of(self, segments: list[int]) -> TriangleSet:
        rows = np.unique(np.concatenate([self._rows[segment] for segment in segments]))
        return TriangleSet(self._points, self._triangles[rows])
