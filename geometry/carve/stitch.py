"""Turns a section into the patch that closes one side of it."""

from typing import Any, NamedTuple

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, Ints, lengths, normalized, owners
from .anchors import anchor_nodes
from .boxes import boxes_around, overlapping_pairs
from .crossings import node_points
from .diagonals import dissolve, on_diagonals
from .outlines import HalfEdges, SurfaceCrossings, chain, half_edges, successors_of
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


class Caps(NamedTuple):
    """The brush's triangles that lie in a body. Those that have to be outlined come first."""

    copies: Ints  # of the brush: one for each of the section's bodies
    triangles: Ints
    corners: Ints  # (n, 3) nodes
    depths: Ints  # (outlined, 3)
    rows: Ints  # the crossings on them
    owners: Ints  # the cap of each of those


class Stitcher:
    """Nodes are the region's vertices, then the crossings, then copies of the brush's vertices."""

    def __init__(self, solid: Solid, section: Section) -> None:
        self.solid, self.section = solid, section
        region, crossings, brush = section.region, section.crossings, section.brush
        crossed = region.ids[crossings.target]
        self._face_rows = (crossed != LID).nonzero()[0]
        # The region's triangles whose faces the brush crosses.
        self.crossed = region.real_ids.searchsorted(solid.whole_faces(crossed[self._face_rows]))
        self._nodes = len(region.points) + crossings.nodes
        first_copy = len(region.points) + len(crossings.first_rows)
        true = brush.points - region.origin
        copies = int(np.abs(section.depths).max(initial=0)) * len(section.bodies)
        reach = SNAP_REACH * region.nudge
        on_rim = node_points(
            crossings, region.points, region.triangles, true, brush.triangles, reach
        )
        self._points = np.concatenate([region.points, on_rim, *[true] * copies])
        self._caps = caps = _caps_of(section, first_copy)
        self._needless = np.zeros(len(self._points), bool)
        self._needless[len(region.points) : first_copy] = on_diagonals(solid, section)

        self._corners = tri.gather(region.triangles, self.crossed)
        facets = tri.gather(brush.triangles, caps.triangles[: len(caps.depths)])
        frames = tri.gather(region.points, self._corners), tri.gather(section.brush_points, facets)
        self._frames = np.concatenate(frames)  # the corners of the triangles that are outlined
        self._normals = tri.normals_of(self._frames)

    @property
    def enclosed(self) -> Ints:
        """The region's triangles whose faces are wholly inside the brush."""
        region = self.section.region
        is_enclosed = self.section.inside.take(region.triangles[:, 0]) & (region.ids != LID)
        is_enclosed[self.crossed] = False
        return is_enclosed.nonzero()[0]

    def patch(self, *, inner: bool, merge: bool, join: bool = True) -> CutPatch:
        """What is left of the crossed faces outside the brush (or inside), with its caps.

        `merge` collapses edges that have no length, and `join` leaves no vertex on a diagonal.
        """
        nudge, frames, edges = self.section.region.nudge, self._frames, self._half_edges(inner)
        merges = self._merges(edges) if merge else np.arange(len(self._points))
        successors = successors_of(edges)
        laid_flat = _laid_flat(frames, self._normals, MIN_HEIGHT * nudge)
        groups: Ints = np.arange(len(frames))
        join = join and bool(self._needless.any())
        if join and (dissolved := dissolve(edges, successors, self._needless, len(frames))):
            edges, successors, groups = dissolved
            _lay_together(laid_flat, frames, self._normals, groups)
        nodes = merges[edges.starts]
        order, sizes, after = _without_repeats(*chain(successors, groups[edges.owners]), nodes)
        owner, nodes, weights = edges.owners[order], nodes[order], tri.gather(edges.weights, order)

        flat = (weights.T * laid_flat.take(owner, axis=1)).sum(axis=0)
        rings = groups[owner[sizes.cumsum() - 1]]
        corners = triangulate(flat, nodes, sizes, rings, STRAIGHT * nudge)
        on_ring = after[corners] == corners.take(tri.NEXT, axis=1)
        sides = np.where(owner < len(self.crossed), edges.sides[order], -1)
        whole = self._caps.corners[len(self._caps.depths) :]  # Nothing crosses these caps.
        whole_owners = (len(frames) + np.arange(len(whole))).repeat(3).reshape(-1, 3)
        return self._describe(
            np.concatenate([nodes[corners], merges[whole]]),
            np.concatenate([tri.gather(weights, corners), np.zeros((len(whole), 3, 3))]),
            np.concatenate([owner[corners], whole_owners]),
            np.concatenate([np.where(on_ring, sides[corners], -1), 0 * whole - 1]),
            inner,
        )

    def segments(self) -> Floats:
        """The rim, as (n, 2, 3) pairs of crossings."""
        return tri.gather(self._points, self._nodes).reshape(-1, 2, 3) + self.section.region.origin

    def _half_edges(self, inner: bool) -> HalfEdges:
        """The outlines of what is kept of the crossed faces, and then of the crossed caps."""
        section, caps, crossings = self.section, self._caps, self.section.crossings
        faces = self._face_rows ^ inner  # Inside the brush, segments run the other way.
        rows, steps = np.concatenate([faces, caps.rows]), np.where(crossings.leaving, 1, -1)
        face_steps = (-steps if inner else steps) * ~crossings.of_brush
        weights = crossings.target_weights, crossings.brush_weights
        hits = SurfaceCrossings(
            rows=rows,
            nodes=self._nodes[rows],
            owners=np.concatenate(
                [
                    self.crossed.searchsorted(crossings.target[faces]),
                    len(self.crossed) + caps.owners,
                ]
            ),
            weights=np.concatenate(list(map(tri.gather, weights, (faces, caps.rows)))),
            steps=np.concatenate([face_steps[faces], (-steps * crossings.of_brush)[caps.rows]]),
        )
        corners = np.concatenate([self._corners, caps.corners[: len(caps.depths)]])
        depths = np.concatenate([section.inside[self._corners] == inner, caps.depths])
        return half_edges(crossings, hits, corners, depths, section.depths.size)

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
        steps = tri.gather(self._points, a) - tri.gather(self._points, b)
        short = (tri.dot(steps, steps) < distance**2).nonzero()[0]
        merges = tri.components(len(self._points), a[short], b[short])
        merges[: len(region.points)] = np.arange(len(region.points))
        return merges

    def _describe(
        self, triangles: Ints, weights: Floats, owners: Ints, sides: Ints, inner: bool
    ) -> CutPatch:
        solid, section, region = self.solid, self.section, self.section.region
        if not (is_whole := tri.has_three_vertices(triangles)).all():
            triangles, weights = triangles[is_whole], weights[is_whole]
            owners, sides = owners[is_whole], sides[is_whole]
        faces, owner, caps = region.ids[self.crossed], owners[:, 0], self._caps
        if not inner:
            is_cap = owner[:, None] >= len(faces)
            triangles = np.where(is_cap, triangles.take(tri.REVERSED, axis=1), triangles)

        def of_owners(of_faces: Any, of_caps: Any) -> Any:
            return tri.gather(np.concatenate([of_faces, of_caps]), owner)

        of_fin, cap_bodies = np.divmod(section.bodies[caps.copies], len(solid.sheets))
        bodies = of_owners(solid.bodies.values[faces], cap_bodies)
        cap_normals = tri.gather(section.brush.normals, caps.triangles) * (1 if inner else -1)
        nodes, triangles = tri.renumbered(triangles, len(self._points))
        old = nodes[: nodes.searchsorted(len(region.points))]
        new = len(solid.points.values) + np.arange(len(nodes) - len(old))
        points = (tri.gather(self._points, nodes) + region.origin).astype(np.float32).astype(float)
        node_bodies = np.empty(len(nodes), int)
        node_bodies[triangles.T] = bodies
        anchors, anchor_weights = anchor_nodes(solid, section, nodes, points, node_bodies)
        return CutPatch(
            vertices=np.concatenate([region.vertices[old], new]),
            points=points,
            anchors=anchors,
            anchor_weights=anchor_weights,
            triangles=triangles,
            parents=np.concatenate([faces, 0 * caps.copies - 1]).take(owners),
            weights=weights,
            sides=sides,
            facets=of_owners(0 * faces - 1, section.brush.facets[caps.triangles]),
            normals=of_owners(normalized(self._normals[: len(faces)]), cap_normals),
            bodies=bodies,
            flipped=of_owners(solid.flipped.values[faces], solid.inside_out[cap_bodies]),
            extra=of_owners(solid.extra.values[faces], of_fin > 0),
        )


def _caps_of(section: Section, first_node: int) -> Caps:
    crossings, brush, region = section.crossings, section.brush, section.region
    rows, count = region.bounding[crossings.target].nonzero()[0], len(brush.triangles)
    copy = section.bodies.searchsorted(region.bodies[crossings.target[rows]])
    hit = copy * count + crossings.brush[rows]
    a, b, c = depths = (
        section.depths.take(brush.triangles.T, axis=1).transpose(1, 0, 2).reshape(3, -1)
    )
    is_whole = (a == 1) & (b == 1) & (c == 1)
    is_whole[hit] = False
    is_outlined = (a != 0) & ~is_whole
    is_outlined[hit] = True
    outlined = is_outlined.nonzero()[0]
    copies, triangles = np.divmod(np.concatenate([outlined, is_whole.nonzero()[0]]), count)
    corners = (
        tri.gather(brush.triangles, triangles) + (first_node + copies * len(brush.points))[:, None]
    )
    return Caps(
        copies,
        triangles,
        corners,
        depths.take(outlined, axis=1).T,
        rows,
        outlined.searchsorted(hit),
    )


def _without_repeats(order: Ints, sizes: Ints, nodes: Ints) -> tuple[Ints, Ints, Ints]:
    """Rings without the corners that merged with the next, and without spikes of no width.

    Gives their edges in order, their sizes, and the corner after each corner.
    """
    while True:
        ordered, (before, after) = nodes[order], ring_neighbors(sizes)
        dropped = ordered == ordered[after]
        if not dropped.any():
            tips = (ordered[before] == ordered[after]).nonzero()[0]
            if len(tips) == 0:
                return order, sizes, after
            dropped[tips[np.unique(owners(sizes)[tips], return_index=True)[1]]] = True
        rings = owners(sizes)
        sizes = np.bincount(rings[~dropped], minlength=len(sizes))
        order, sizes = order[~dropped & (sizes >= 3)[rings]], sizes[sizes >= 3]


def _laid_flat(corners: Floats, normals: Floats, min_height: float) -> Complexes:
    """The (3, n) corners in the plane, true to shape, except that slivers get some height."""
    base, other = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    flat, width = np.zeros((3, len(corners)), complex), np.maximum(lengths(base), min_height)
    flat.real[1], flat.real[2] = width, tri.dot(base, other) / width
    flat.imag[2] = np.maximum(lengths(normals) / width, min_height)
    return flat


def _lay_together(laid_flat: Complexes, corners: Floats, normals: Floats, groups: Ints) -> None:
    """Put the corners of triangles that share a group into one plane, in `laid_flat`."""
    members = (np.bincount(groups)[groups] > 1).nonzero()[0]
    if len(members):
        normals = normalized(tri.gather(tri.totals(groups, normals), groups[members]))
        aside = tri.gather(tri.CORNER_WEIGHTS, np.abs(normals).argmin(axis=1))
        across = normalized(tri.cross(normals, aside))
        axes = across + 1j * tri.cross(normals, across)
        laid_flat[:, members] = np.einsum("nkd,nd->kn", tri.gather(corners, members), axes)
