"""Takes a brush away from a solid, and checks the result before anything is changed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Ints
from ..core.errors import StonewrightError
from ..core.steps import Steps, between, finish, stepwise
from .brush import Brush
from .crossings import TieError
from .patch import CutPatch
from .pinches import pinched_sides, without_pinches
from .region import Region
from .section import Section, find_section
from .solid import Solid
from .stitch import MIN_HEIGHT, Stitcher

MAX_NUDGES = 8
# After this many nudges, a closed patch is taken even if four faces meet at one of its edges.
NUDGES_BEFORE_PINCH = 3
# A cut that goes no deeper than this many nudges only touches the surface.
TOUCH_DEPTH = 8.0


@dataclass
class Difference:
    """A checked cut that has not been applied yet."""

    stitcher: Stitcher
    patch: CutPatch
    crossed: Ints  # triangles of the solid that the patch replaces
    enclosed: Ints  # triangles wholly inside the brush
    volume: float  # without what the region leaves out

    @property
    def section(self) -> Section:
        return self.stitcher.section

    @cached_property
    def removed(self) -> Ints:
        return np.concatenate([self.crossed, self.enclosed])


@stepwise
def subtract(solid: Solid, brush: Brush) -> Steps[Difference | None]:
    """The solid without the brush; None if the brush misses it or only touches it."""
    region = Region.around(solid, brush)
    candidates: list[tuple[int, Difference]] = []
    for seed in range(MAX_NUDGES):
        yield 0.15
        try:
            section = yield from between(0.15, 0.8, find_section(solid, region, brush, seed))
            if misses(section):
                return None
            stitcher = Stitcher(solid, section)
            for merge, join in ((True, True), (True, False), (False, False)):
                difference = _difference(
                    solid, stitcher, stitcher.patch(inner=False, merge=merge, join=join)
                )
                yield 0.9
                if join and _only_touches(solid, region, difference, seed):
                    return None
                if not _is_closed(solid, difference):
                    continue
                if not len(pinches := _pinches(solid, difference)):
                    return difference
                least = MIN_HEIGHT * region.nudge
                split = not _was_pinched(solid, region) and without_pinches(
                    solid, difference.patch, pinches, least
                )
                if split and not len(_pinches(solid, parted := replace(difference, patch=split))):
                    return parted
                candidates.append((len(pinches), difference))
        except TieError:
            continue
        if candidates and (_was_pinched(solid, region) or seed + 1 >= NUDGES_BEFORE_PINCH):
            break
    if candidates:
        best = min(candidates, key=lambda candidate: candidate[0])[1]
        return replace(best, patch=best.patch.without_folds())
    raise StonewrightError(
        "This cut cannot be made cleanly, so the mesh is unchanged. Move the cut a little, or "
        "tidy the mesh there with Mesh > Clean Up > Merge by Distance."
    )


def misses(section: Section) -> bool:
    is_met = len(section.crossings.nodes) or len(section.region.beyond)
    return not (is_met or section.inside.any() or section.depths.any())


def _difference(solid: Solid, stitcher: Stitcher, patch: CutPatch) -> Difference:
    region, enclosed = stitcher.section.region, stitcher.enclosed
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


def _only_touches(solid: Solid, region: Region, difference: Difference, seed: int) -> bool:
    """Whether next to nothing went, and a slightly smaller brush would miss."""
    if len(region.beyond):
        return False
    if not difference.section.is_open:
        patch, least = difference.patch, abs(difference.volume) / (TOUCH_DEPTH * region.nudge)
        # No triangle is larger than the square of the patch's span, which is quick to find.
        span = np.abs(patch.points - region.origin).max(initial=0)
        if least > 6 * span**2 * len(patch.triangles):
            return False
        if least > tri.areas_of(tri.gather(patch.points, patch.triangles)).sum():
            return False
    smaller = find_section(solid, region, difference.section.brush, seed, growth=-TOUCH_DEPTH)
    return misses(finish(smaller))


def _is_closed(solid: Solid, difference: Difference) -> bool:
    """Whether the patch has the same boundary as what it replaces."""
    section = difference.section
    if section.is_open:
        return True  # The hole's border changes; chaining has checked each polygon.
    removed = difference.removed[: len(difference.removed) - len(section.region.beyond)]
    old = tri.gather(solid.triangles.values, solid.surface(removed))
    border = tri.boundary(np.concatenate([old[:, ::-1], difference.patch.surface]))
    # A hole that lies wholly inside the brush takes its border with it, as the region's does.
    return len(border) == 0 or bool(np.isin(border, section.region.vertices[section.inside]).all())


def _pinches(solid: Solid, difference: Difference) -> Ints:
    """The `pinched_sides` in and around the patch."""
    near = solid.surface(difference.section.region.real_ids)
    kept = near[~tri.is_among(near, difference.removed, len(solid.alive.values))]
    return pinched_sides(
        np.concatenate([tri.gather(solid.triangles.values, kept), difference.patch.surface])
    )


def _was_pinched(solid: Solid, region: Region) -> bool:
    return len(pinched_sides(solid.triangles.values[region.ids[region.bounding]])) > 0
