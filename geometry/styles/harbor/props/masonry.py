"""Outlines and frames that the stone props share. The wall is the plane y = 0."""

import numpy as np

from ....core.arrays import Floats
from ....core.palette import CLOTH
from ....core.sketch import Sketch, facing, rectangle

SUNK = -0.03  # into the wall, which may bend


def pointed(half_width: float, bottom: float, top: float) -> Floats:
    """The outline of an opening under a pointed arch."""
    head = np.array([(1, -1.5), (0.88, -0.92), (0.54, -0.4), (0, 0)]) * half_width + (0, top)
    return np.concatenate(
        [[(-half_width, bottom), (half_width, bottom)], head, head[-2::-1] * (-1, 1)]
    )


def frame(
    sketch: Sketch, outer: Floats, inner: Floats, proud: float, paint: int, filling: int
) -> None:
    """A band that stands out between two outlines, round a filling just in front of the wall."""
    depths = ((outer, SUNK), (outer, proud), (inner, proud), (inner, 0.008))
    rings = [facing(outline, y) for outline, y in depths]
    sketch.loft(rings, [[paint - 1], [paint], [paint - 2]], caps=(None, filling))


def flag(sketch: Sketch, top: float, length: float) -> None:
    """A long flag that flies along x from a pole at the origin."""
    rings = []
    for share in np.linspace(0, 1, 6):
        x, y, half = (
            length * share,
            0.1 * length * np.sin(share * 6),
            length * (0.24 - 0.19 * share),
        )
        section = rectangle((0, 0.006), (-half, half))
        rings.append([(x, y + across, top - 0.24 * length + up) for across, up in section])
    sketch.loft(rings, CLOTH, caps=(CLOTH, CLOTH))
