"""Finds what a solid has inside a brush, and checks that it is closed."""

from typing import NamedTuple

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Ints
from ..core.errors import StonewrightError
from ..core.steps import finish
from .brush import Brush
from .crossings import TieError
from .patch import CutPatch
from .pinches import pinched_sides, without_pinches
from .region import Region
from .section import find_section
from .solid import Solid
from .stitch import MIN_HEIGHT, Stitcher
from .subtract import MAX_NUDGES, NUDGES_BEFORE_PINCH, misses


class Intersection(NamedTuple):
    whole: Ints  # the solid's triangles that are wholly inside
    patch: CutPatch
    nudge: float


def intersect(solid: Solid, brush: Brush) -> Intersection | None:
    """The part of a closed solid inside a brush, or None. A sheet is trimmed, and gets no cap."""
    region = Region.around(solid, brush)
    candidates: list[tuple[int, Intersection]] = []
    for seed in range(MAX_NUDGES):
        try:
            section = finish(find_section(solid, region, brush, seed))
            if misses(section):
                return None
            stitcher = Stitcher(solid, section)
            whole = np.append(section.region.ids[stitcher.enclosed], region.beyond)
            for merge, join in ((True, True), (True, False), (False, False)):
                patch = stitcher.patch(inner=True, merge=merge, join=join)
                patch = patch.only(~(patch.caps & (solid.sheets[patch.bodies] | patch.extra)))
                surface = _surface(solid, whole, patch)
                if len(tri.boundary(surface)):
                    continue
                if not len(pinches := pinched_sides(surface)):
                    return Intersection(whole, patch, region.nudge)
                split = without_pinches(solid, patch, pinches, MIN_HEIGHT * region.nudge)
                if split and not len(pinched_sides(_surface(solid, whole, split))):
                    return Intersection(whole, split, region.nudge)
                candidates.append((len(pinches), Intersection(whole, patch, region.nudge)))
        except TieError:
            continue
        was_pinched = len(pinched_sides(region.triangles[region.bounding]))
        if candidates and (was_pinched or seed + 1 >= NUDGES_BEFORE_PINCH):
            break
    if not candidates:
        raise StonewrightError(
            "A piece cannot be cut out cleanly, so the mesh is unchanged. Try another seed, or "
            "tidy the mesh with Mesh > Clean Up > Merge by Distance."
        )
    best = min(candidates, key=lambda candidate: candidate[0])[1]
    return best._replace(patch=best.patch.without_folds())


def _surface(solid: Solid, whole: Ints, patch: CutPatch) -> Ints:
    """The (n, 3) vertices of the triangles that bound a volume."""
    old = solid.surface(whole[~solid.sheets[solid.bodies.values[whole]]])
    new = patch.triangles[~(solid.sheets[patch.bodies] | patch.extra)]
    return np.vstack([tri.gather(solid.triangles.values, old), patch.vertices[new]])
