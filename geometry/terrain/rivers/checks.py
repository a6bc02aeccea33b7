"""What is wrong with a drawn river: the lines that are refused, and what a user is warned of."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import lengths
from ...core.errors import StonewrightError
from ..heightfield import Heightfield
from ..paths.lines import resampled, steps_of
from ..paths.path import DrawnPath
from .river import LaidRiver

_DEEP, _LEAST_DEEP = 2.0, 10.0  # a gorge, in river widths and in meters
_MUCH, _LEAST_MUCH = 0.25, 3.0  # of a line that is left out, as a share and in river widths


def require_way_down(path: DrawnPath, ground: Heightfield, level: float | None) -> None:
    """Refuse a drawn line that lies under water or comes back to its start."""
    line = resampled(path.line, 1024, closed=False)
    if level is not None and ground.height_at(line).max() <= level:
        raise StonewrightError("The river has no way down: it is all under water. Start on land.")
    if lengths(line[-1] - line[0]) < min(path.width, steps_of(line, closed=False).sum() / 3):
        raise StonewrightError(
            "The river has no way down: its line ends where it begins. End it somewhere lower."
        )


def gorge_notes(river: LaidRiver, natural: Heightfield) -> list[str]:
    """A note if the ground climbs far above the water. The notch of a fall is no gorge."""
    heights = natural.height_at(river.points[:, :2])
    depths, climbs = heights - river.points[:, 2], heights - np.minimum.accumulate(heights)
    depth = float(depths.max(initial=0, where=climbs > depths / 2))
    note = (
        f'"{river.name}" cuts a gorge {depth:.0f} m deep, since water cannot climb. For a '
        "shallower one, draw it round the high ground."
    )
    return [note] if depth > max(_DEEP * river.width, _LEAST_DEEP) else []


def shortening_notes(drawn: Sequence[DrawnPath], laid: Sequence[LaidRiver]) -> dict[int, str]:
    """A note, by its serial, on each drawn river that leaves out much of its line."""
    notes = {}
    for path, river in zip(drawn, laid, strict=False):
        length = float(steps_of(path.line, closed=False).sum())
        lost = length - river.step * (len(river.points) - 1)
        if not path.from_spring and lost > max(_MUCH * length, _LEAST_MUCH * river.width):
            cause = "runs along another river or comes back to itself"
            if river.outlet >= 0:
                cause = f'flows into "{laid[river.outlet].name}"'
            share = np.floor(100 * lost / length)
            notes[path.serial] = f'"{river.name}" {cause}, so {share:.0f}% of its line is left out.'
    return notes
