"""What a cut sets loose from a rig. All that is still attached to a fragment falls with it."""

from functools import cache

import numpy as np

from ..carve.cuts import CutPlan
from ..carve.fragments import Fragment
from ..carve.solid import Solid
from ..core.arrays import Floats, Ints
from ..core.triangles import areas_of, components, gather
from .attachments import TOUCHING, UNATTACHED, Attachments, TriangleSet, box_gaps, rows_by_label


def drop_detached(
    solid: Solid, plan: CutPlan, attachments: Attachments, segments: Ints, size: float
) -> None:
    """Choose anew what a plan sets loose. What has most of the torso stays.

    The plan is for the solid at rest, whose whole size this is. `segments` labels its points.
    """
    remains = _Remains(solid, plan, attachments, segments, size)
    clusters = components(len(remains.rows), *remains.links())[remains.fragments]
    is_left = ~remains.is_film
    if not is_left.any():
        return
    torso = remains.areas * attachments.is_torso[remains.segments].mean(axis=1)
    main = np.lexsort([np.bincount(clusters, each * is_left) for each in (remains.areas, torso)])
    falls = is_left & (clusters != main[-1]) & ~remains.is_users
    plan.pieces = [
        remains.piece(np.flatnonzero(falls & (clusters == cluster)))
        for cluster in np.unique(clusters[falls])
    ]
    plan.detached = plan.pieces + [each for each in plan.detached if each.is_film]


class _Remains:
    """The triangles that a cut leaves: the solid's, then the patch's, each in a fragment."""

    def __init__(
        self, solid: Solid, plan: CutPlan, attachments: Attachments, segments: Ints, size: float
    ) -> None:
        self._attachments, self._size = attachments, size
        patch = self._patch = plan.difference.patch
        alive, removed = solid.alive.values.copy(), plan.difference.removed
        alive[removed] = False
        self._whole = np.flatnonzero(alive)
        old, old_count = solid.triangles.values, len(solid.points.values)
        sources = old[patch.anchors, patch.anchor_weights.argmax(axis=1)]
        self._points = np.vstack([solid.points.values, patch.points]) / size
        self._triangles = np.vstack([gather(old, self._whole), patch.triangles + old_count])
        self.segments = np.append(segments, segments[sources])[self._triangles]  # (n, 3)
        self.areas = areas_of(gather(self._points, self._triangles))

        labels = np.append(solid.bodies.values[self._whole], patch.bodies).astype(int)
        self.is_film = np.zeros(len(labels), bool)
        for number, each in enumerate(plan.detached, len(solid.sheets)):
            rows = np.append(
                np.searchsorted(self._whole, each.whole), len(self._whole) + each.added
            )
            labels[rows], self.is_film[rows] = number, each.is_film
        self.is_users = (self.segments[:, 0] == 0) & (labels < len(solid.sheets))
        found, self.fragments = np.unique(labels, return_inverse=True)
        self.rows = rows_by_label(self.fragments, len(found)) if len(found) else []
        self._surface = cache(lambda fragment: self._surface_of(self.rows[fragment]))
        self._target_surfaces = cache(self._surfaces_on)
        self._fragments_on = cache(self._find_fragments_on)

        cut = solid.corners(removed).reshape(-1, 3) / size
        self._cut_box = np.array(
            [cut.min(axis=0, initial=np.inf), cut.max(axis=0, initial=-np.inf)]
        )
        self._cut_bodies = set(attachments.bodies[segments[old[removed]]].ravel().tolist())

    def links(self) -> tuple[Ints, Ints]:
        """The fragments that are still attached, and the fragment that each hangs on."""
        bodies: dict[int, list[int]] = {}
        for fragment, rows in enumerate(self.rows):
            if not self.is_film[rows[0]]:
                body = self._attachments.bodies[self.segments[rows, 0]].min()
                bodies.setdefault(int(body), []).append(fragment)
        links = [link for body, own in bodies.items() for link in self._links_of(body, own)]
        hanging, holding = np.array(links, int).reshape(-1, 2).T
        return hanging, holding

    def piece(self, rows: Ints) -> Fragment:
        count, areas = len(self._whole), self.areas[rows] + 1e-30
        middles = gather(self._points, self._triangles[rows]).mean(axis=1)
        center = np.average(middles, axis=0, weights=areas) * self._size
        whole, added = self._whole[rows[rows < count]], rows[rows >= count] - count
        area = float(areas.sum()) * self._size**2
        return Fragment(whole, added, self._patch, 0, (0.0, area), center, False)

    def _links_of(self, body: int, own: list[int]) -> list[tuple[int, int]]:
        """Each fragment of a body's target, largest first, takes the nearest one of the body."""
        table = self._attachments
        segment = int((table.bodies == body).argmax())
        target, gap, slack = int(table.targets[segment]), table.gaps[segment], table.slacks[segment]
        if target == UNATTACHED:
            return []
        holders = self._fragments_on(target)
        if len(holders) == 1 and body not in self._cut_bodies:
            is_whole = table.bodies[target] not in self._cut_bodies
            if is_whole or all(self._gap_to_cut(each) > gap + slack for each in own):
                return [(each, holders[0]) for each in own]
        links, free = [], list(own)
        for holder, surface in zip(holders, self._target_surfaces(target), strict=True):
            gaps = np.array([self._surface(each).gap_to(surface) for each in free])
            if len(free) and gaps.min() <= gap + slack:
                areas = np.array([self.areas[self.rows[each]].sum() for each in free])
                links.append(
                    (free.pop(int((areas * (gaps <= gaps.min() + 1e-6)).argmax())), holder)
                )
            slack = TOUCHING  # A scrap holds only what it touches.
        return links

    def _find_fragments_on(self, segment: int) -> list[int]:
        """The fragments that have some of a segment, with the one that has most first."""
        rows = self._rows_on(segment)
        areas = np.bincount(self.fragments[rows], self.areas[rows])
        return np.argsort(-areas, kind="stable")[: np.count_nonzero(areas)].tolist()

    def _surfaces_on(self, segment: int) -> list[TriangleSet]:
        rows = self._rows_on(segment)
        fragments = self.fragments[rows]
        return [self._surface_of(rows[fragments == each]) for each in self._fragments_on(segment)]

    def _rows_on(self, segment: int) -> Ints:
        rows = np.unique(np.flatnonzero(self.segments.ravel() == segment) // 3)
        return rows[~self.is_film[rows]]

    def _gap_to_cut(self, fragment: int) -> Floats:
        low, high = self._surface(fragment).box
        return box_gaps(low, high, self._cut_box)

    def _surface_of(self, rows: Ints) -> TriangleSet:
        return TriangleSet(self._points, self._triangles[rows])
