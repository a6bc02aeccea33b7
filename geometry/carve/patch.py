"""The triangles that a cut puts in place of the faces it crossed."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.triangles import NEXT, renumbered

_PER_TRIANGLE = [
    "triangles",
    "parents",
    "weights",
    "sides",
    "facets",
    "normals",
    "bodies",
    "flipped",
    "extra",
]


@dataclass
class CutPatch:
    """Triangles face outwards. Vertices and parents are numbered as in the `Solid` that was cut."""

    # Per node. Its anchor is a place on the old surface, from which it takes its attributes.
    vertices: Ints  # past the solid's last vertex for a new one
    points: Floats  # (nodes, 3)
    anchors: Ints  # a triangle of the solid
    anchor_weights: Floats  # (nodes, 3), barycentric
    # Per triangle.
    triangles: Ints  # (n, 3) nodes
    parents: Ints  # (n, 3): the triangle that each corner lies in, or -1 in a cap
    weights: Floats  # (n, 3, 3): each corner's place in its parent
    sides: Ints  # (n, 3): the side of the corner's parent that its own side lies on, or -1
    facets: Ints  # the brush's facet that a cap is part of, or -1
    normals: Floats  # of the parent or of the brush's facet, so that slivers have good ones
    bodies: Ints
    flipped: Bools
    extra: Bools

    @property
    def caps(self) -> Bools:
        return self.facets >= 0

    @property
    def surface(self) -> Ints:
        """The (n, 3) vertices of the triangles that are no duplicates, fins or inner walls."""
        return self.vertices.take(self.triangles.compress(~self.extra, axis=0))

    def only(self, chosen: Bools | Ints) -> "CutPatch":
        """The patch with only some of its triangles."""
        if chosen.dtype == bool and chosen.all():
            return self
        return replace(self, **{name: getattr(self, name)[chosen] for name in _PER_TRIANGLE})

    def compacted(self) -> "CutPatch":
        """The patch without unused nodes. New vertices then have gaps in their numbers."""
        used, triangles = renumbered(self.triangles, len(self.points))
        names = ("vertices", "points", "anchors", "anchor_weights")
        nodes = {name: getattr(self, name)[used] for name in names}
        return replace(self, triangles=triangles, **nodes)

    def without_folds(self) -> "CutPatch":
        """The patch without caps and triangles that lie back to back on the same vertices.

        Old faces that lie so are the two sides of a leaf, and stay.
        """
        twins = np.unique(np.sort(self.triangles, axis=1), axis=0, return_inverse=True)[1].ravel()
        ways = np.sign(self.triangles - self.triangles[:, NEXT]).sum(axis=1) * ~self.extra
        folds = (np.bincount(twins, ways) == 0) & (np.bincount(twins, self.caps) > 0)
        return self.only(~folds[twins] | self.extra)
