"""Standing a profile along a wall, in rows of weights (see `town.mapping`)."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats
from ..core.sketch import Span
from . import mapping
from .cases import Wall
from .measures import MeasuredCase


def rings_along(
    case: MeasuredCase,
    wall: Wall,
    shares: Sequence[float],
    heights: Sequence[float],
    profile: Sequence[Span],
    *,
    layer: int,
    soft: bool = True,
) -> Floats:
    """The profile stood at each share of the way along a wall, as (shares, profile, weights)."""
    anchors = np.column_stack([[wall.at(share) for share in shares], heights])
    rows = mapping.weights(anchors, case)
    if not soft:
        rows[:, mapping.SOFTENING[0] : mapping.SOFTENING[1] + 3] = 0
    rings = np.repeat(rows[:, None], len(profile), axis=1)
    out, up = np.transpose(profile)
    for side, nearness in zip(wall.sides, (1 - np.array(shares), shares), strict=True):
        rings[..., mapping.MITRE[layer] + side] += np.outer(nearness, out)
    rings[..., mapping.HEIGHT] += up / case.measures.layer_height
    return rings
