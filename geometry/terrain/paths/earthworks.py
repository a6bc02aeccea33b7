"""Cuttings and embankments: the ground shaped to carry roads and rivers."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.arrays import Floats
from ...core.steps import Steps, stepwise
from ..heightfield import Heightfield
from .lines import with_return
from .path import BED, CrossSection, LaidPath, LaidRoad

_STEEPEST = 1.6  # rise over run of an embankment that is high, or in a valley
_THICKEST = 1.5  # of such an embankment, in its heights at the center line
_VALLEY, _VALLEY_FILL = 5.0, 0.35  # a valley's reach in river widths, and the fill for each meter


@stepwise
def cut_in(
    ground: Heightfield, paths: Sequence[LaidPath], spared: Sequence[LaidPath] = ()
) -> Steps[Heightfield]:
    """The ground with each path's section under it, and banks beside that.

    A bank is steeper where it would fill the valley of a river that is `spared`.
    """
    if not paths:
        return ground
    heights = ground.heights
    nearest, ceiling = (np.full_like(heights, np.inf) for _ in range(2))
    floor = np.full_like(heights, -np.inf)
    bed, softness = (np.zeros_like(heights) for _ in range(2))
    relief = float(heights.min()), float(heights.max())
    room = _room_to_fill(ground, spared) if spared else None
    stretches = [each for path in paths for each in _stretches(path, ground)]
    for done, (start, end, section, fills) in enumerate(stretches):
        yield done / len(stretches)
        window = _window(ground, start, end, relief, section)
        distances, levels = _beside(ground, window, start, end)
        levels += np.interp(distances, section.offsets, section.heights)
        shares = distances / section.offsets[-1]
        beyond = np.maximum(distances - section.offsets[-1], 0)
        run = beyond * beyond / (beyond + section.softness)
        highest = levels + section.cutting * run
        np.copyto(softness[window], section.softness, where=highest < ceiling[window])
        np.minimum(ceiling[window], highest, out=ceiling[window])
        if fills:
            bank = levels - section.embankment * run
            bank -= (_STEEPEST - section.embankment) * np.maximum(run - section.gentle, 0)
            if room is not None:
                # From a gorge's rim even the steepest bank would bury the cliff, so it stays thin.
                thickest = _THICKEST * max(float(start[2] - ground.height_at(start[:2])), 0)
                steepest = np.minimum(levels - _STEEPEST * run, heights[window] + thickest)
                bank = np.maximum(np.minimum(bank, room[window]), steepest)
            np.maximum(floor[window], bank, out=floor[window])
            np.copyto(bed[window], levels, where=shares < nearest[window])
            np.minimum(nearest[window], shares, out=nearest[window])

    shaped, near = heights.copy(), np.isfinite(ceiling)
    shaped[near] = _soft_clamped(heights[near], floor[near], ceiling[near], softness[near])
    np.copyto(shaped, bed, where=nearest <= 1)
    return ground.with_heights(shaped)


def kept_under(ground: Heightfield, roads: Sequence[LaidRoad]) -> Heightfield:
    """Lower any quad that still shows through a road, as a large one can in a bend."""
    drop = np.zeros_like(ground.heights)
    for road in roads:
        across = np.linspace(-0.5, 0.5, 5)[:, None, None] * road.width * road.lefts
        places = road.points[:, :2] + across
        excess = ground.height_at(places) - (road.points[:, 2] - 0.8 * BED * road.width)
        row, column, _, _ = ground.locate(places[excess > 0])
        for up, right in np.ndindex(2, 2):
            np.maximum.at(drop, (row + up, column + right), excess[excess > 0])
    return ground.with_heights(ground.heights - drop)


def _room_to_fill(ground: Heightfield, rivers: Sequence[LaidPath]) -> Floats:
    """The height to which each vertex may be filled: the nearer a river, the less."""
    depths = np.full_like(ground.heights, np.inf)
    for river in rivers:
        reach = _VALLEY * river.width
        for point in river.points[:: max(int(river.width / river.spacing / 2), 1)]:
            window = ground.window(point[:2] - reach, point[:2] + reach)
            beyond = np.maximum(_beside(ground, window, point, point)[0] - river.width / 2, 0)
            np.minimum(depths[window], _VALLEY_FILL * beyond, out=depths[window])
    return ground.heights + depths


def _stretches(
    path: LaidPath, ground: Heightfield
) -> Iterator[tuple[Floats, Floats, CrossSection, bool]]:
    """The ends of each straight piece of a path, its section, and whether it fills."""
    count, fills = len(path.points), path.fills
    stride = int(np.clip(path.section(ground).offsets[-1] / path.spacing, 1, max(count // 32, 1)))
    points = with_return(path.points, closed=path.closed)
    for row in range(0, len(points) - 1, stride):
        end = points[min(row + stride, len(points) - 1)]
        yield points[row], end, path.section(ground, row), fills[row]


def _window(
    ground: Heightfield,
    start: Floats,
    end: Floats,
    relief: tuple[float, float],
    section: CrossSection,
) -> tuple[slice, slice]:
    """The vertices that a stretch's banks can reach. Lower hills in it allow a smaller one."""
    corners = np.minimum(start, end), np.maximum(start, end)
    bottom, top = (corner[2] + section.heights[-1] for corner in corners)
    margin = section.offsets[-1] + 4 * section.softness + ground.cell.max()
    low, high = relief
    for _ in range(3):
        reach = margin + max((high - bottom) / section.cutting, (top - low) / section.embankment, 0)
        window = ground.window(corners[0] - reach, corners[1] + reach)
        low, high = float(ground.heights[window].min()), float(ground.heights[window].max())
    return window


def _beside(
    ground: Heightfield, window: tuple[slice, slice], start: Floats, end: Floats
) -> tuple[Floats, Floats]:
    """Each vertex's distance from a stretch, and the stretch's height where it is nearest."""
    x = (ground.xs[window[1]] - start[0]).astype(np.float32)
    y = (ground.ys[window[0], None] - start[1]).astype(np.float32)
    dx, dy, dz = (end - start).tolist()
    share = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12), 0, 1)
    return np.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2), float(start[2]) + share * dz


def _soft_clamped(heights: Floats, floor: Floats, ceiling: Floats, soft: Floats) -> Floats:
    """Heights brought between two bounds, with no crease where they meet them."""
    overlap = np.maximum(floor - ceiling, 0) / 2
    floor, ceiling = floor - overlap, ceiling + overlap
    rounding = np.clip((ceiling - floor) / 2, 1e-6, soft)

    def fillet(gap: Floats) -> Floats:
        return np.maximum(rounding - np.abs(gap), 0) ** 2 / (4 * rounding)

    raised = np.maximum(heights, floor) + fillet(heights - floor)
    return np.minimum(raised, ceiling) - fillet(raised - ceiling)
