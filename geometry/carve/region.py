"""The part of a solid that lies near a brush."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.triangles import boundary, components, edge_keys, gather, renumbered, totals
from .boxes import box_of
from .brush import Brush
from .solid import Solid

# The nudge that breaks ties, as a share of the coordinates: about ten steps of a float32.
NUDGE_SHARE = 1e-6
MAX_NUDGE_OF_BRUSH = 1e-3
# The box is wider than the brush by this many nudges.
MARGIN = 32
LID = -1


@dataclass
class Region:
    """Whole faces, with vertices numbered afresh and measured from `origin`."""

    box: Floats  # (2, 3)
    origin: Floats
    nudge: float
    vertices: Ints  # (v,), each one's index in the solid, or LID for the middle of a lid
    points: Floats  # (v, 3)
    ids: Ints  # (t,), each triangle's index in the solid, or LID
    triangles: Ints  # (t, 3)
    bodies: Ints  # A body's fins that need a cap are numbered past the solid's last body.
    bounding: Bools  # whether a triangle has the solid on one side, and so needs a cap
    beyond: Ints  # the solid's triangles that it leaves out, since a half-space plainly holds them

    @cached_property
    def real_ids(self) -> Ints:
        """The solid's triangles that it holds, ascending. They come before the lids'."""
        return self.ids[self.ids != LID]

    @classmethod
    def around(cls, solid: Solid, brush: Brush) -> "Region":
        margin = MARGIN * NUDGE_SHARE * np.abs(brush.box).max()
        box = brush.box + np.array([[-margin], [margin]])
        if brush.plane is None:
            ids, beyond = solid.whole_faces(solid.near(box)), np.empty(0, int)
        else:
            ids, beyond = _at_plane(solid, brush.plane, margin)
        vertices, triangles = renumbered(
            gather(solid.triangles.values, ids), len(solid.points.values)
        )
        points = gather(solid.points.values, vertices)
        own = box_of(points) if len(points) else brush.box
        origin = np.minimum(np.maximum(brush.box, own[0]), own[1]).sum(axis=0) / 2
        size = (brush.box[1] - brush.box[0]).max()
        nudge = min(NUDGE_SHARE * np.abs(own).max(), MAX_NUDGE_OF_BRUSH * size)
        bodies, bounding = solid.bodies.values[ids].astype(int), ~solid.extra.values[ids]
        points -= origin
        return cls(box, origin, nudge, vertices, points, ids, triangles, bodies, bounding, beyond)

    def with_lids(self, solid: Solid, bodies: Ints, open_edges: Ints) -> "Region":
        """Add a fan over each hole of some bodies that has one of the (n, 2) edges on its border.

        A lid is cut like any face, so the section closes and gets its cap. It is never written.
        """
        sheets = solid.sheets[bodies]
        bounding = self.bounding & ~np.isin(self.bodies, bodies[sheets])
        if sheets.all():
            return replace(self, bounding=bounding)
        chosen = np.zeros(len(solid.sheets), bool)
        chosen[bodies[~sheets]] = True
        whole = solid.surface(np.flatnonzero(chosen[solid.bodies.values] & solid.alive.values))
        triangles = gather(solid.triangles.values, whole)
        border = boundary(triangles)
        owners = np.empty(len(solid.points.values), int)
        owners[triangles] = solid.bodies.values[whole, None]
        holes = components(len(solid.points.values), *border.T)[border[:, 0]]
        crossed = np.isin(edge_keys(*border.T), edge_keys(*self.vertices[open_edges].T))
        chosen = np.isin(holes, holes[crossed])
        border, holes = border[chosen], np.unique(holes[chosen], return_inverse=True)[1]
        lid_bodies = owners[border[:, 0]]

        added = np.setdiff1d(border, self.vertices)
        vertices = np.append(self.vertices, added)
        order = np.argsort(vertices)
        border = order[np.searchsorted(vertices[order], border)]
        points = np.vstack([self.points, solid.points.values[added] - self.origin])
        middles = totals(holes, points[border[:, 0]]) / np.bincount(holes)[:, None]
        fans = np.column_stack([border[:, ::-1], len(points) + holes])
        return replace(
            self,
            vertices=np.append(vertices, np.full(len(middles), LID)),
            points=np.vstack([points, middles]),
            ids=np.append(self.ids, np.full(len(fans), LID)),
            triangles=np.vstack([self.triangles, fans]),
            bodies=np.append(self.bodies, lid_bodies),
            bounding=np.append(bounding, np.ones(len(fans), bool)),
        )


def _at_plane(solid: Solid, plane: Floats, margin: float) -> tuple[Ints, Ints]:
    """The triangles of the faces that come near a plane, and the others that are ahead of it."""
    heights = solid.points.values @ plane[:3] + plane[3]
    sides = (heights > margin).view(np.int8) - (heights < -margin).view(np.int8)
    a, b, c = sides.take(solid.triangles.values).T
    sums, alive = a + b + c, solid.alive.values
    near = solid.whole_faces(np.flatnonzero((np.abs(sums) < 3) & alive))
    is_beyond = (sums == 3) & alive
    is_beyond[near] = False
    return near, np.flatnonzero(is_beyond)
