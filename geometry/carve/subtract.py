"""Takes a brush away from a solid, and checks the result before anything is changed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Ints
from ..core.steps import Steps, finish, stepwise
from .attempts import CutAttempt, first_clean
from .brush import Brush
from .patch import CutPatch
from .pinches import pinched_sides
from .region import Region
from .section import find_section
from .solid import Solid
from .stitch import Stitcher

# A cut that goes no deeper than this many nudges only touches the surface.
TOUCH_DEPTH = 8.0


@dataclass
class Difference(CutAttempt):
    """A cut that has not been applied yet."""

    crossed: Ints  # triangles of the solid that the patch replaces
    enclosed: Ints  # triangles wholly inside the brush
    volume: float  # without what the region leaves out

    @cached_property
    def removed(self) -> Ints:
        return np.concatenate([self.crossed, self.enclosed])

    def only_touches(self, region: Region, seed: int) -> bool:
        """Whether next to nothing went, and a slightly smaller brush would miss."""
        if len(region.beyond):
            return False
        if not self.section.is_open:
            patch, area = self.patch, abs(self.volume) / (TOUCH_DEPTH * region.nudge)
            # The patch's span bounds the area of each triangle, and is quick to find.
            span = np.abs(patch.points - region.origin).max(initial=0)
            if area > 6 * span**2 * len(patch.triangles):
                return False
            if area > tri.areas_of(tri.gather(patch.points, patch.triangles)).sum():
                return False
        solid, brush = self.stitcher.solid, self.section.brush
        return finish(find_section(solid, region, brush, seed, growth=-TOUCH_DEPTH)).misses

    def is_closed(self) -> bool:
        """Whether the patch has the same boundary as what it replaces."""
        solid, section = self.stitcher.solid, self.section
        if section.is_open:
            return True  # The hole's border changes; chaining has checked each polygon.
        removed = self.removed[: len(self.removed) - len(section.region.beyond)]
        old = tri.gather(solid.triangles.values, solid.surface(removed))
        border = tri.boundary(np.concatenate([old[:, ::-1], self.patch.surface]))
        # A hole that lies wholly inside the brush takes its border with it, as the region's does.
        return not len(border) or bool(
            np.isin(border, section.region.vertices[section.inside]).all()
        )

    def pinches(self) -> Ints:
        solid = self.stitcher.solid
        near = solid.surface(self.section.region.real_ids)
        kept = near[~tri.is_among(near, self.removed, len(solid.alive.values))]
        old = tri.gather(solid.triangles.values, kept)
        return pinched_sides(np.concatenate([old, self.patch.surface]))


@stepwise
def subtract(solid: Solid, brush: Brush) -> Steps[Difference | None]:
    """The solid without the brush; None if the brush misses it or only touches it."""
    return first_clean(solid, brush, _difference, inner=False, advice="Move the cut a little")


def _difference(stitcher: Stitcher, patch: CutPatch) -> Difference:
    solid, region, enclosed = stitcher.solid, stitcher.section.region, stitcher.enclosed
    gone = np.concatenate([stitcher.crossed, enclosed])
    old = tri.gather(region.triangles, gone[~solid.extra.values[region.ids[gone]]])
    new = patch.triangles.compress(~patch.extra, axis=0)[:, ::-1] + len(region.points)
    points = np.concatenate([region.points, patch.points - region.origin])
    a, b, c = points.T.take(np.concatenate([old, new]).T, axis=1).transpose(1, 0, 2)
    volume = float((a * tri.cross_rows(b, c)).sum()) / 6
    enclosed = np.concatenate([region.ids[enclosed], region.beyond])
    return Difference(stitcher, patch, region.ids[stitcher.crossed], enclosed, volume)


def removed_volume(solid: Solid, difference: Difference) -> float:
    """The volume cut away. An open body counts as closed by a fan over the border that it lost."""
    if len(solid.sheets) == 1 and not difference.section.is_open:
        return max(difference.volume, 0.0)
    patch, removed = difference.patch, solid.surface(difference.removed)
    added = patch.triangles[~patch.extra, ::-1]
    corners = np.vstack([solid.corners(removed), tri.gather(patch.points, added)])
    corners -= difference.section.region.origin
    bodies = np.append(solid.bodies.values[removed], patch.bodies[~patch.extra])
    vertices = np.vstack([solid.triangles.values[removed], patch.vertices[added]])
    if len(border := tri.boundary(vertices)):
        on_border = np.isin(vertices, border)
        counts = tri.totals(bodies, on_border.sum(axis=1)).clip(1)
        middles = tri.totals(bodies, tri.blend(on_border * 1.0, corners)) / counts[:, None]
        corners -= middles[bodies, None]
    return float(tri.totals(bodies, tri.cone_volumes(corners)).clip(0).sum())
