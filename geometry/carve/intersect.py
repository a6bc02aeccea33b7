"""Finds what a solid has inside a brush, and checks that it is closed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Ints
from ..core.steps import finish
from .attempts import CutAttempt, first_clean
from .brush import Brush
from .patch import CutPatch
from .pinches import pinched_sides
from .solid import Solid
from .stitch import Stitcher


@dataclass
class Intersection(CutAttempt):
    whole: Ints  # the solid's triangles that are wholly inside

    @property
    def nudge(self) -> float:
        return self.section.region.nudge

    def is_closed(self) -> bool:
        return len(tri.boundary(self._surface)) == 0

    def pinches(self) -> Ints:
        return pinched_sides(self._surface)

    @cached_property
    def _surface(self) -> Ints:
        """The (n, 3) vertices of the triangles that bound a volume."""
        solid, patch = self.stitcher.solid, self.patch
        old = solid.surface(self.whole[~solid.sheets[solid.bodies.values[self.whole]]])
        new = patch.triangles[~(solid.sheets[patch.bodies] | patch.extra)]
        return np.vstack([tri.gather(solid.triangles.values, old), patch.vertices[new]])


def intersect(solid: Solid, brush: Brush) -> Intersection | None:
    """The part of a closed solid inside a brush, or None. A sheet is trimmed, and gets no cap."""

    def intersection(stitcher: Stitcher, patch: CutPatch) -> Intersection:
        region, is_thin = stitcher.section.region, solid.sheets[patch.bodies] | patch.extra
        whole = np.append(region.ids[stitcher.enclosed], region.beyond)
        return Intersection(stitcher, patch.only(~(patch.caps & is_thin)), whole)

    return finish(first_clean(solid, brush, intersection, inner=True, advice="Try another seed"))
