"""A river's surface: a drawn line given heights that never rise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .clearings import Clearing
from .heightfield import Heightfield
from .paths import DrawnPath, LaidPath, Section

_DEPTH, _FREEBOARD = 0.2, 0.1  # in river widths


@dataclass(frozen=True, eq=False)
class LaidRiver(LaidPath):
    """Its points lie on the water's surface, from the source to the mouth."""

    def section(self, ground: Heightfield) -> Section:
        offsets = np.array([0, 0.3, 0.5, 0.7]) * self.width
        heights = np.array([-_DEPTH, -_DEPTH, 0, _FREEBOARD]) * self.width
        return Section(tuple(offsets), tuple(heights), 0.6 * self.width)


def lay_rivers(
    drawn: Sequence[DrawnPath],
    ground: Heightfield,
    *,
    level: float | None,
    clearings: Sequence[Clearing],
) -> list[LaidRiver]:
    rivers = []
    for path in drawn:
        plan = path.plan(ground)
        heights = np.minimum.accumulate(ground.height_at(plan) - _FREEBOARD * path.width)
        heights = np.maximum(heights, -np.inf if level is None else level)
        rivers.append(LaidRiver(path.name, np.column_stack([plan, heights]), path.width, False))
    return rivers
