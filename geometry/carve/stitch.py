"""Turns a section into the patch that closes one side of it."""

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, Ints, lengths, normalized, owners
from .anchors import anchor_nodes
from .boxes import boxes_around, overlapping_pairs
from .crossings import node_points
from .diagonals import dissolve, on_diagonals
from .outlines import HalfEdges, SurfaceCrossings, chain, kept_sides, successors_of
from .patch import CutPatch
from .polygons import Complexes, ring_neighbors, triangulate
from .region import LID
from .section import Section
from .solid import Solid

# All in nudges.
SNAP_REACH = 16.0
MERGE_DISTANCE = 2.0
STRAIGHT = 3.0  # Merging moves corners, so one this near to a line may be on either side of it.
MIN_HEIGHT = 4.0


class Stitcher:
    """Nodes are the region's vertices, then the crossings, then copies of the brush's vertices."""

    def __init__(self, solid: Solid, section: Section) -> None:
        self.solid, self.section = solid, section
        region, crossings, brush = section.region, section.crossings, section.brush
        crossed = region.ids[crossings.target]
        # The region's triangles whose faces the brush crosses.
        self.crossed = np.searchsorted(region.real_ids, solid.whole_faces(crossed[crossed != LID]))
        self._nodes = len(region.points) + crossings.nodes
        self._first_copy = len(region.points) + len(crossings.first_rows)
        self._corners = tri.gather(region.points, region.triangles)
        true = brush.points - region.origin
        copies = int(np.abs(section.depths).max(initial=0)) * len(section.bodies)
        reach = SNAP_REACH * region.nudge
        on_rim = node_points(crossings, self._corners, tri.gather(true, brush.triangles), reach)
        self._points = np.vstack([region.points, on_rim, np.tile(true, (copies, 1))])
        self._copies, self._facets, self._cap_edges = self._outline_caps()
        self._needless = np.zeros(len(self._points), bool)
        self._needless[len(region.points) : self._first_copy] = on_diagonals(solid, section)

    def patch(self, *, inner: bool, merge: bool, join: bool = True) -> CutPatch:
        """What is left of the crossed faces outside the brush (or inside), with its caps.

        `merge` collapses edges that have no length, and `join` leaves no vertex on a diagonal.
        """
        section, nudge = self.section, self.section.region.nudge
        edges = HalfEdges.joined(self._outline_faces(inner), self._cap_edges)
        facets = tri.gather(section.brush_points, section.brush.triangles[self._facets])
        frames = np.vstack([self._corners[self.crossed], facets])
        merges = self._merges(edges) if merge else np.arange(len(self._points))
        successors, laid_flat = successors_of(edges), _laid_flat(frames, MIN_HEIGHT * nudge)
        groups: Ints = np.arange(len(frames))
        join = join and bool(self._needless.any())
        if join and (dissolved := dissolve(edges, successors, self._needless, len(frames))):
            edges, successors, groups = dissolved
            _lay_together(laid_flat, frames, groups)
        order, sizes = chain(successors, groups[edges.owners])
        nodes = merges[edges.starts]
        order, sizes = _without_repeats(order, sizes, nodes)
        owner, nodes, weights = edges.owners[order], nodes[order], tri.gather(edges.weights, order)

        flat = (weights * laid_flat[owner]).sum(axis=1)
        rings = groups[owner[sizes.cumsum() - 1]]
        corners = triangulate(flat, nodes, sizes, rings, STRAIGHT * nudge)
        corners = corners[tri.has_three_vertices(tri.gather(nodes, corners))]
        is_cap = owner[corners[:, :1]] >= len(self.crossed)
        on_ring = ring_neighbors(sizes)[1][corners] == corners[:, tri.NEXT]
        sides = np.where(on_ring & ~is_cap, edges.sides[order[corners]], -1)
        if not inner:
            corners = np.where(is_cap, corners[:, tri.REVERSED], corners)
        weights = tri.gather(weights, corners)
        return self._describe(nodes[corners], weights, owner[corners], sides, inner)

    def segments(self) -> Floats:
        """The rim, as (n, 2, 3) pairs of crossings."""
        return self._points[self._nodes].reshape(-1, 2, 3) + self.section.region.origin

    def _outline_faces(self, inner: bool) -> HalfEdges:
        section = self.section
        crossings, triangles = section.crossings, section.region.triangles[self.crossed]
        rows = np.flatnonzero(section.region.ids[crossings.target] != LID)
        on_side = np.flatnonzero(~crossings.of_brush[rows])
        hits = SurfaceCrossings(
            rows=rows,
            nodes=self._nodes[rows],
            owners=np.searchsorted(self.crossed, crossings.target[rows]),
            weights=crossings.target_weights[rows],
            on_side=on_side,
            steps=np.where(crossings.leaving[rows[on_side]] != inner, 1, -1),
        )
        depths = (section.inside[triangles] == inner).astype(int)
        sides = kept_sides(crossings, hits, triangles, depths)
        return HalfEdges.joined(sides, hits.segments(backwards=inner))

    def _outline_caps(self) -> tuple[Ints, Ints, HalfEdges]:
        section = self.section
        crossings, brush = section.crossings, section.brush
        rows = np.flatnonzero(section.region.bounding[crossings.target])
        copy = np.searchsorted(section.bodies, section.region.bodies[crossings.target[rows]])
        depths = section.depths[:, brush.triangles]
        needed = depths[..., 0] != 0
        needed[copy, crossings.brush[rows]] = True
        copies, facets = np.nonzero(needed)
        on_side = np.flatnonzero(crossings.of_brush[rows])
        hits = SurfaceCrossings(
            rows=rows,
            nodes=self._nodes[rows],
            owners=np.cumsum(needed)[copy * len(brush.triangles) + crossings.brush[rows]] - 1,
            weights=crossings.brush_weights[rows],
            on_side=on_side,
            steps=np.where(crossings.leaving[rows[on_side]], -1, 1),
        )
        corners = self._first_copy + copies[:, None] * len(brush.points) + brush.triangles[facets]
        sides = kept_sides(crossings, hits, corners, depths[needed], stride=section.depths.size)
        edges = HalfEdges.joined(sides, hits.segments(backwards=False))
        return copies, facets, edges._replace(owners=edges.owners + len(self.crossed))

    def _merges(self, edges: HalfEdges) -> Ints:
        """The node that replaces each one, once edges that a tie left without length collapse."""
        region, crossings = self.section.region, self.section.crossings
        a, b = edges.starts, edges.ends
        distance = MERGE_DISTANCE * region.nudge
        if len(twins := self._nodes[~region.bounding[crossings.target] & crossings.of_brush]):
            # A duplicate face has crossings of its own, at the same places as its twin's.
            near_twins = boxes_around(self._points[twins], distance)
            twin, other = overlapping_pairs(near_twins, boxes_around(self._points[self._nodes]))
            a, b = np.append(a, twins[twin]), np.append(b, self._nodes[other])
        short = lengths(tri.gather(self._points, a) - tri.gather(self._points, b)) < distance
        merges = tri.components(len(self._points), a[short], b[short])
        merges[: len(region.points)] = np.arange(len(region.points))
        return merges

    def _describe(
        self, triangles: Ints, weights: Floats, owners: Ints, sides: Ints, inner: bool
    ) -> CutPatch:
        solid, section, region = self.solid, self.section, self.section.region
        faces, owner = region.ids[self.crossed], owners[:, 0]
        of_fin, cap_bodies = np.divmod(section.bodies[self._copies], len(solid.sheets))
        bodies = np.append(solid.bodies.values[faces], cap_bodies)[owner]
        face_normals = normalized(tri.normals_of(self._corners[self.crossed]))
        cap_normals = section.brush.normals[self._facets] * (1 if inner else -1)
        nodes, triangles = tri.renumbered(triangles, len(self._points))
        old = nodes < len(region.points)
        vertices = len(solid.points.values) + np.cumsum(~old) - 1
        vertices[old] = region.vertices[nodes[old]]
        points = (self._points[nodes] + region.origin).astype(np.float32).astype(float)
        node_bodies = np.empty(len(nodes), int)
        node_bodies[triangles] = bodies[:, None]
        anchors, anchor_weights = anchor_nodes(solid, section, nodes, points, node_bodies)
        return CutPatch(
            vertices=vertices,
            points=points,
            anchors=anchors,
            anchor_weights=anchor_weights,
            triangles=triangles,
            parents=np.append(faces, np.full(len(self._facets), -1))[owners],
            weights=weights,
            sides=sides,
            facets=np.append(np.full(len(faces), -1), section.brush.facets[self._facets])[owner],
            normals=tri.gather(np.vstack([face_normals, cap_normals]), owner),
            bodies=bodies,
            flipped=np.append(solid.flipped.values[faces], solid.inside_out[cap_bodies])[owner],
            extra=np.append(solid.extra.values[faces], of_fin > 0)[owner],
        )


def _without_repeats(order: Ints, sizes: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    """Rings without the corners that merged with the next, and without spikes of no width."""
    while True:
        ordered, (before, after) = nodes[order], ring_neighbors(sizes)
        dropped = ordered == ordered[after]
        if not dropped.any():
            is_tip = ordered[before] == ordered[after]
            if not is_tip.any():
                return order, sizes
            tips = is_tip.nonzero()[0]
            dropped[tips[np.unique(owners(sizes)[tips], return_index=True)[1]]] = True
        rings = owners(sizes)
        sizes = np.bincount(rings[~dropped], minlength=len(sizes))
        order, sizes = order[~dropped & (sizes >= 3)[rings]], sizes[sizes >= 3]


def _laid_flat(corners: Floats, min_height: float) -> Complexes:
    """The (n, 3) corners in the plane, true to shape, except that slivers get some height."""
    base, other = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    width = np.maximum(lengths(base), min_height)
    height = np.maximum(lengths(tri.normals_of(corners)) / width, min_height)
    return np.column_stack([0 * width, width, tri.dot(base, other) / width + 1j * height])


def _lay_together(laid_flat: Complexes, corners: Floats, groups: Ints) -> None:
    """Put the (n, 3) corners of triangles that share a group into one plane, in `laid_flat`."""
    members = (np.bincount(groups)[groups] > 1).nonzero()[0]
    if len(members):
        corners, groups = tri.gather(corners, members), groups[members]
        normals = normalized(tri.totals(groups, tri.normals_of(corners))[groups])
        across = normalized(tri.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)]))
        laid_flat[members] = (corners @ (across + 1j * tri.cross(normals, across))[..., None])[
            ..., 0
        ]
