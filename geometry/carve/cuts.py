"""The kernel's entry points: plan a cut, then apply it to the mesh's arrays.

    solid = Solid(model)
    plan = plan_carve(solid, brush)     # changes nothing; None for a miss
    result = apply(model, solid, plan)  # `solid` now describes `result.model`

All of it happens in one space, that of the points the solid was made from. To cut a mesh in a
pose, make the solid from the posed points and carry the rest positions as an attribute.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from .brush import Brush
from .graft import Interior
from .model import Lineage, Model
from .parts import Part, chips, remainder, remaining_parts, split_bodies
from .shapes import half_space
from .solid import Solid
from .splice import extract, splice
from .subtract import Difference, removed_volume, subtract

# Halves whose volumes differ by less than this share count as equal.
EQUAL_SHARE = 1e-5
BOX_CORNERS = np.array(list(np.ndindex(2, 2, 2)))


@dataclass
class Plan:
    difference: Difference
    removed_volume: float
    leaving: list[Part]  # of the difference's patch: loose pieces and films
    pieces: list[Part]
    chips: list[Part] = field(default_factory=list)
    bodies: list[int] | None = None  # the only ones to change; None: all

    @property
    def is_open(self) -> bool:
        """Whether the cut crosses the border of a hole."""
        return self.difference.section.is_open

    def cells(self, solid: Solid) -> Floats:
        """The (n, 8, 3) corners of the hash cells that were looked into."""
        boxes = solid.grid.cells(self.difference.section.region.box)
        return boxes[:, BOX_CORNERS, np.arange(3)]

    def segments(self) -> Floats:
        """The (n, 2, 3) ends of the rim's segments."""
        return self.difference.stitcher.segments()


class Lump(NamedTuple):
    model: Model
    lineage: Lineage
    center: Floats  # of mass


class Result(NamedTuple):
    model: Model
    lineage: Lineage
    reshaped: Ints  # the vertices of the new faces
    pieces: list[Lump]
    chips: list[Lump]


def plan_carve(solid: Solid, brush: Brush, *, with_chips: bool = False) -> Plan | None:
    """Take a brush away. Of each body that falls apart, the largest part stays."""
    difference = subtract(solid, brush)
    if difference is None:
        return None
    remains = remaining_parts(solid, difference, split_bodies(solid, difference))
    leaving = [part for parts in remains for part in parts[1:]]
    pieces = [part for part in leaving if not part.is_film]
    cut_out = chips(solid, difference) if with_chips else []
    return Plan(difference, removed_volume(solid, difference), leaving, pieces, cut_out)


def plan_slice(solid: Solid, point: Floats, normal: Floats, *, in_two: bool = False) -> Plan | None:
    """Part the bodies that a plane passes through. The side with the largest part stays.

    Each side is cut on its own, so faces that lie in the plane go with the solid behind them.
    With `in_two`, all that lies on the other side is one piece, whether it hangs together or not.
    """
    if not solid.alive.values.any():
        return None
    points = solid.points.values
    box = np.array([points.min(axis=0), points.max(axis=0)])
    behind = subtract(solid, half_space(point, normal, box))
    ahead = behind and subtract(solid, half_space(point, -normal, box))
    if behind is None or ahead is None:
        return None
    if in_two:
        return _plan_halves(solid, behind, ahead)
    bodies = np.intersect1d(solid.bodies.values[behind.removed], solid.bodies.values[ahead.removed])
    halves = list(
        zip(*(remaining_parts(solid, side, bodies) for side in (behind, ahead)), strict=True)
    )
    halves = [pair for pair in halves if all(half and not half[0].is_film for half in pair)]
    if not halves:
        return None
    largest = np.array([max(pair[side][0].size for pair in halves) for side in (0, 1)])
    measure = 0 if largest[:, 0].any() else 1
    side = int(largest[1, measure] > largest[0, measure] * (1 + EQUAL_SHARE))
    leaving = [part for pair in halves for part in pair[side][1:]]
    pieces = [part for pair in halves for part in pair[1 - side]] + leaving
    difference = (behind, ahead)[side]
    pieces = [part for part in pieces if not part.is_film]
    return Plan(difference, 0.0, leaving, pieces, bodies=[pair[0][0].body for pair in halves])


def _plan_halves(solid: Solid, behind: Difference, ahead: Difference) -> Plan | None:
    rear, front = remainder(solid, behind), remainder(solid, ahead)
    if rear.is_film or front.is_film:
        return None
    if front.size[1] > rear.size[1] * (1 + EQUAL_SHARE):
        return Plan(ahead, 0.0, [], [rear])
    return Plan(behind, 0.0, [], [front])


def apply(model: Model, solid: Solid, plan: Plan, interior: Interior | None = None) -> Result:
    """The new model and what came off it. The solid is brought up to date; the model is not."""
    interior = interior or Interior()

    def lump(part: Part) -> Lump:
        patch = part.patch.only(part.added).compacted()
        return Lump(*extract(model, solid, part.whole, patch, interior), part.center)

    difference, region = plan.difference, plan.difference.section.region
    removed, staying = difference.removed, np.ones(len(difference.patch.triangles), bool)
    if plan.bodies is not None:
        removed = removed[np.isin(solid.bodies.values[removed], plan.bodies)]
        staying = np.isin(difference.patch.bodies, plan.bodies)
    for part in plan.leaving:
        staying[part.added] = False
    patch = difference.patch.only(staying)
    removed = np.concatenate([removed, *(part.whole for part in plan.leaving)])
    near = region.ids[region.ids >= 0]
    spliced, lineage = splice(model, solid, removed, patch, near, region.box, interior)
    result = Result(
        model=spliced,
        lineage=lineage,
        reshaped=spliced.corner_verts[len(spliced.corner_verts) - patch.triangles.size :],
        pieces=[lump(part) for part in sorted(plan.pieces, key=_size, reverse=True)],
        chips=[lump(part) for part in sorted(plan.chips, key=_size, reverse=True)],
    )
    solid.replace(removed, patch)
    return result


def _size(part: Part) -> tuple[float, float]:
    return part.size
