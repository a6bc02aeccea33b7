"""Cuttings and embankments: the ground shaped to carry a road."""

import numpy as np

from ..core.arrays import Floats
from ..core.steps import Steps, stepwise
from .heightfield import Heightfield
from .loops import lefts_of
from .road import BANK, Road, level_reach

BED = 0.02  # road widths by which the ground lies under the road's center line

_EMBANKMENT = 0.42  # of a cutting's steepness
_SOFTNESS = 0.6  # road widths over which a bank rounds off, at its foot and at its top


@stepwise
def cut_in(ground: Heightfield, road: Road) -> Steps[Heightfield]:
    """The ground, level under the road and banked beside it. Under a bridge it is only cut."""
    level, soft = level_reach(ground, road.width), _SOFTNESS * road.width
    heights = ground.heights
    nearest, ceiling = (np.full_like(heights, np.inf) for _ in range(2))
    floor, bed = np.full_like(heights, -np.inf), np.zeros_like(heights)

    stride = int(np.clip(level / road.spacing, 1, len(road.points) // 32))
    starts = road.points[::stride] - (0, 0, BED * road.width)
    relief = float(heights.min()), float(heights.max())
    ends = np.roll(starts, -1, axis=0)
    stretches = zip(starts, ends, road.bridged[::stride], strict=True)
    for done, (start, end, is_bridge) in enumerate(stretches):
        yield done / len(starts)
        window = _window(ground, start, end, relief, level + 4 * soft)
        distances, levels = _beside(ground, window, start, end)
        beyond = np.maximum(distances - level, 0)
        rise = BANK * beyond * beyond / (beyond + soft)
        np.minimum(ceiling[window], levels + rise, out=ceiling[window])
        if not is_bridge:
            np.maximum(floor[window], levels - _EMBANKMENT * rise, out=floor[window])
            np.copyto(bed[window], levels, where=distances < nearest[window])
            np.minimum(nearest[window], distances, out=nearest[window])

    shaped, near = heights.copy(), np.isfinite(ceiling)
    shaped[near] = _soft_clamped(heights[near], floor[near], ceiling[near], soft)
    np.copyto(shaped, bed, where=nearest <= level)
    return _kept_under(ground.with_heights(shaped), road)


def _window(
    ground: Heightfield, start: Floats, end: Floats, relief: tuple[float, float], margin: float
) -> tuple[slice, slice]:
    """The vertices that a stretch's banks can reach. Lower hills in it allow a smaller one."""
    corners = np.minimum(start, end), np.maximum(start, end)
    low, high = relief
    for _ in range(3):
        depth = max(high - corners[0][2], (corners[1][2] - low) / _EMBANKMENT, 0)
        reach = margin + depth / BANK + ground.cell.max()
        window = ground.window(corners[0] - reach, corners[1] + reach)
        low, high = float(ground.heights[window].min()), float(ground.heights[window].max())
    return window


def _beside(
    ground: Heightfield, window: tuple[slice, slice], start: Floats, end: Floats
) -> tuple[Floats, Floats]:
    """Each vertex's distance from a stretch of road, and the road's height where it is nearest."""
    x = (ground.xs[window[1]] - start[0]).astype(np.float32)
    y = (ground.ys[window[0], None] - start[1]).astype(np.float32)
    dx, dy, dz = (end - start).tolist()
    share = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12), 0, 1)
    return np.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2), float(start[2]) + share * dz


def _soft_clamped(heights: Floats, floor: Floats, ceiling: Floats, soft: float) -> Floats:
    """Heights brought between two bounds, with no crease where they meet them."""
    overlap = np.maximum(floor - ceiling, 0) / 2
    floor, ceiling = floor - overlap, ceiling + overlap
    rounding = np.clip((ceiling - floor) / 2, 1e-6, soft)

    def fillet(gap: Floats) -> Floats:
        return np.maximum(rounding - np.abs(gap), 0) ** 2 / (4 * rounding)

    raised = np.maximum(heights, floor) + fillet(heights - floor)
    return np.minimum(raised, ceiling) - fillet(raised - ceiling)


def _kept_under(ground: Heightfield, road: Road) -> Heightfield:
    """Lower any quad that still shows through the road, as a large one can in a bend."""
    across = np.linspace(-0.5, 0.5, 5)[:, None, None] * road.width * lefts_of(road.points)
    places = road.points[:, :2] + across
    excess = ground.height_at(places) - (road.points[:, 2] - 0.8 * BED * road.width)
    row, column, _, _ = ground.locate(places[excess > 0])
    drop = np.zeros_like(ground.heights)
    for up, right in np.ndindex(2, 2):
        np.maximum.at(drop, (row + up, column + right), excess[excess > 0])
    return ground.with_heights(ground.heights - drop)
