"""Roads on a terrain whose size changes. They scale with it, and its buildings stay put."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import smoothstep
from ..clearings import Clearing
from ..paths.branches import through, with_branches
from ..paths.path import DrawnPath

_REACH = 1.5  # road widths round a plot, within which a road ends at its building


def held_at_plots(
    roads: Sequence[DrawnPath], plots: Sequence[Clearing], factor: float
) -> list[DrawnPath]:
    """Roads that were scaled by a factor, with each end that was at a plot put back there."""
    held = list(roads)
    for index, road in enumerate(roads):
        ends = road.line[[0, -1]] / factor
        is_held = np.any([plot.holds(ends, _REACH * road.width) for plot in plots], axis=0)
        if not road.closed and is_held.any():
            controls = road.control_points()
            # A power, so that going back to the old size brings the old line back.
            shares = smoothstep(np.linspace(0, 1, len(controls)), 0.2, 0.8)
            powers = np.interp(shares, (0, 1), is_held * 1.0)[:, None]
            controls = controls / factor**powers
            if not is_held.all():  # The other end may have followed a road that it forks from.
                controls[-int(is_held[0])] = held[index].line[-int(is_held[0])]
            held = with_branches(held, index, through(road, controls))
    return held
