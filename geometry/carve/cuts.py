"""The kernel's entry points, which plan a cut and change nothing.

    carved = CarvedMesh(mesh, solid_of(mesh, tessellation))
    plan = plan_carve(carved.solid, brush)  # None for a miss
    carved.replace(*plan.change(carved.solid), interior)
    mesh = carved.result().mesh

Brushes and planes are in the space of the solid's points, which may be those of a pose.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.steps import Steps, between, map_steps, stepwise
from .boxes import box_of
from .brush import Brush
from .fragments import Fragment, chips, remainder, remaining_fragments, split_bodies
from .patch import CutPatch
from .shapes import half_space
from .solid import Solid
from .subtract import Difference, removed_volume, subtract

# Halves whose volumes differ by less than this share count as equal.
EQUAL_SHARE = 1e-5
BOX_CORNERS = np.array(list(np.ndindex(2, 2, 2)))


@dataclass
class CutPlan:
    """A cut that has been checked, and what it will set loose."""

    difference: Difference
    removed_volume: float
    detached: list[Fragment]  # of the difference's patch: loose pieces and films
    pieces: list[Fragment]
    chips: list[Fragment] = field(default_factory=list)
    bodies: list[int] | None = None  # the only ones to change; None: all

    @property
    def is_open(self) -> bool:
        """Whether the cut crosses the border of a hole."""
        return self.difference.section.is_open

    @property
    def removed(self) -> Ints:
        """The solid's triangles that are cut, or go with what comes loose."""
        return np.concatenate([self.difference.removed, *(each.whole for each in self.detached)])

    @property
    def staying(self) -> Bools:
        """Whether each of the patch's triangles stays, and does not go with what comes loose."""
        staying = np.ones(len(self.difference.patch.triangles), bool)
        for fragment in self.detached:
            staying[fragment.added] = False
        return staying

    def change(self, solid: Solid) -> tuple[Ints, CutPatch]:
        """The triangles that the solid loses, and the patch that it gains."""
        removed, staying, patch = self.removed, self.staying, self.difference.patch
        if self.bodies is not None:
            removed = removed[np.isin(solid.bodies.values[removed], self.bodies)]
            staying &= np.isin(patch.bodies, self.bodies)
        return removed, patch.only(staying)

    def cells(self, solid: Solid) -> Floats:
        """The (n, 8, 3) corners of the hash cells that were looked into."""
        boxes = solid.grid.cells(self.difference.section.region.box)
        return boxes[:, BOX_CORNERS, np.arange(3)]

    def segments(self) -> Floats:
        """The (n, 2, 3) ends of the rim's segments."""
        return self.difference.stitcher.segments()


@stepwise
def plan_carve(solid: Solid, brush: Brush, *, with_chips: bool = False) -> Steps[CutPlan | None]:
    """Take a brush away. Of each body that falls apart, the largest fragment stays."""
    difference = yield from between(0, 0.8, subtract.steps(solid, brush))
    if difference is None:
        return None
    remains = remaining_fragments(solid, difference, split_bodies(solid, difference))
    detached = [fragment for fragments in remains for fragment in fragments[1:]]
    pieces = [fragment for fragment in detached if not fragment.is_film]
    yield 0.9
    cut_out = chips(solid, difference) if with_chips else []
    return CutPlan(difference, removed_volume(solid, difference), detached, pieces, cut_out)


def plan_slice(
    solid: Solid, point: Floats, normal: Floats, *, in_two: bool = False
) -> Steps[CutPlan | None]:
    """Part the bodies that a plane passes through. The side with the largest fragment stays.

    Each side is cut on its own, so faces that lie in the plane go with the solid behind them.
    With `in_two`, all that lies on the other side is one piece, whether it hangs together or not.
    """
    if not solid.alive.values.any():
        return None
    box = box_of(solid.points.values)
    behind = yield from between(0, 0.4, subtract.steps(solid, half_space(point, normal, box)))
    if behind is None:
        return None
    ahead = yield from between(0.4, 0.8, subtract.steps(solid, half_space(point, -normal, box)))
    if ahead is None:
        return None
    yield 0.8
    if in_two:
        return _plan_halves(solid, behind, ahead)
    counts = [
        np.bincount(solid.bodies.values[each.removed], None, len(solid.sheets))
        for each in (behind, ahead)
    ]
    bodies = np.flatnonzero(np.minimum(*counts))
    left_of = partial(remaining_fragments, solid, bodies=bodies)
    rear, front = yield from between(0.8, 1, map_steps(left_of, (behind, ahead)))
    pairs = zip(rear, front, strict=True)
    halves = [pair for pair in pairs if all(half and not half[0].is_film for half in pair)]
    if not halves:
        return None
    largest = np.array([max(pair[side][0].size for pair in halves) for side in (0, 1)])
    measure = 0 if largest[:, 0].any() else 1
    side = int(largest[1, measure] > largest[0, measure] * (1 + EQUAL_SHARE))
    detached = [fragment for pair in halves for fragment in pair[side][1:]]
    pieces = [fragment for pair in halves for fragment in pair[1 - side]] + detached
    difference = (behind, ahead)[side]
    pieces = [fragment for fragment in pieces if not fragment.is_film]
    return CutPlan(difference, 0.0, detached, pieces, bodies=[pair[0][0].body for pair in halves])


def _plan_halves(solid: Solid, behind: Difference, ahead: Difference) -> CutPlan | None:
    rear, front = remainder(solid, behind), remainder(solid, ahead)
    if rear.is_film or front.is_film:
        return None
    if front.size[1] > rear.size[1] * (1 + EQUAL_SHARE):
        return CutPlan(ahead, 0.0, [], [rear])
    return CutPlan(behind, 0.0, [], [front])
