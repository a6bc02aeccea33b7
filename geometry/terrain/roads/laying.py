"""The center lines of roads: heights that follow the ground within a limited grade."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...core.arrays import Bools, Floats
from ..clearings import Clearing
from ..heightfield import Heightfield
from ..paths.forks import planned
from ..paths.lines import blurred, evened, runs_where, steps_of, widened
from ..paths.path import DrawnPath, LaidRoad
from ..rivers.waters import Waters
from .grades import GradeLimits, at_heights, by_road
from .ramps import end_levels, through_town

# In road widths.
_FREEBOARD, _BRIDGE_HEIGHT, _RIVER_BRIDGE_HEIGHT = 0.2, 0.95, 0.7  # above the water
_ABUTMENT, _RIVER_ABUTMENT = 1.5, 0.6  # by which a bridge reaches onto the land
_RIVERSIDE = 2.0  # within which a road keeps above a river
_BRIDGE_RAMP = 5.0  # from a river, within which a road may rise over a clearing
_HIGHEST_APPROACH, _HIGHEST_BANK = 0.55, 1.5  # of an embankment by a river, and farther from it
_RAVINE = 3.0  # the least depth of a dry one that is bridged
_EASING = 2.0  # over which the grade changes
_GORGE_SIDE = 0.4  # the least rise over run, and a ravine's least depth over its span
_CUT_SHARE = 0.7  # of a hill that is too steep, this much is cut away and the rest is ramped up to


def lay_roads(
    drawn: Sequence[DrawnPath],
    ground: Heightfield,
    *,
    grade: float,
    waters: Waters,
    clearings: Sequence[Clearing] = (),
) -> list[LaidRoad]:
    """The roads along some lines. They are level wherever they cross or fork."""
    if not drawn:
        return []
    roads = [_bridged(road, ground, waters) for road in planned(drawn, ground)]
    limits = GradeLimits(roads, ground, grade)
    floor, ceiling = np.hstack([_bounds(road, ground, waters, clearings) for road in roads])
    floor, ceiling = -limits.under(-floor), limits.under(ceiling)

    def eased(heights: Floats, widths: float) -> Floats:
        pairs = zip(roads, by_road(heights, roads), strict=True)
        parts = [blurred(part, widths * r.width / r.spacing, closed=r.closed) for r, part in pairs]
        return np.concatenate(parts)

    heights = np.concatenate([_wanted_heights(road, ground, waters) for road in roads])
    for easing in (_EASING, _EASING, _EASING / 2):
        heights = eased(heights, easing)
        heights = _CUT_SHARE * limits.under(heights) - (1 - _CUT_SHARE) * limits.under(-heights)
        heights = np.minimum(np.maximum(heights, floor), ceiling)
    ends = np.concatenate([_end_heights(road, ground, clearings) for road in roads])
    if not np.isnan(ends).all():
        ends = limits.reachable(heights, np.minimum(np.maximum(ends, floor), ceiling))
        low, high = (np.minimum(np.maximum(each, floor), ceiling) for each in limits.bounds(ends))
        for _ in range(2):
            heights = eased(np.clip(heights, low, high), _EASING / 2)
        heights = np.clip(heights, low, high)
    heights = eased(heights, _EASING / 4)
    if limits.has_junctions:  # Each road was eased alone, which parts them a little.
        heights = (limits.under(heights) - limits.under(-heights)) / 2
    roads = at_heights(roads, heights)

    towns = [each for each in clearings if each.floors]
    for town in towns:
        first = town._replace(outline=(*town.earlier, town.outline)[0])
        roads = through_town(roads, first, ground, grade)
    roads = [_over_valleys(_evened(road), ground, waters) for road in roads]
    # Land that a town has gained comes last, so that it shifts no point of the line.
    for town in towns:
        stages = (town._replace(outline=each) for each in (*town.earlier, town.outline))
        for old, new in pairwise(stages):
            roads = through_town(roads, new, ground, grade, kept=old)
    return roads


def above_rivers(
    roads: Sequence[LaidRoad], ground: Heightfield, waters: Waters, grade: float
) -> list[LaidRoad]:
    """The roads, raised wherever the level of a town or a clearing has drawn them into a river."""
    points = np.concatenate([road.points for road in roads])
    widths = np.concatenate([np.full(len(road.points), road.width) for road in roads])
    water = np.concatenate([waters.river_at(r.points[:, :2], r.width / 2) for r in roads])
    if not (is_wet := points[:, 2] < water).any():
        return list(roads)
    floor = np.where(is_wet, water + _RIVER_BRIDGE_HEIGHT * widths, -np.inf)
    heights = np.maximum(points[:, 2], -GradeLimits(roads, ground, grade).under(-floor))
    return at_heights(roads, heights)


def _is_in_lake(road: LaidRoad, ground: Heightfield, waters: Waters) -> Bools:
    level = -np.inf if waters.level is None else waters.level
    return ground.height_at(road.points[:, :2]) < level


def _bridged(road: LaidRoad, ground: Heightfield, waters: Waters) -> LaidRoad:
    def with_abutments(is_wet: Bools, widths: float) -> Bools:
        return widened(is_wet, round(widths * road.width / road.spacing), closed=road.closed)

    is_in_river = np.isfinite(waters.river_at(road.points[:, :2], road.width / 2))
    over_lakes = with_abutments(_is_in_lake(road, ground, waters), _ABUTMENT)
    return replace(road, bridged=over_lakes | with_abutments(is_in_river, _RIVER_ABUTMENT))


def _wanted_heights(road: LaidRoad, ground: Heightfield, waters: Waters) -> Floats:
    """The ground's heights, with each gorge filled up to its lower rim."""
    plan = road.points[:, :2]
    heights, is_by_river = ground.height_at(plan), np.isfinite(waters.river_at(plan, road.width))
    is_steep = np.abs(np.gradient(heights, road.spacing)) > _GORGE_SIDE
    reach = round(2 * road.width / road.spacing)  # across a gorge's level floor
    is_gorge = widened(is_steep | is_by_river, reach, closed=road.closed)
    for rows in runs_where(is_gorge, closed=road.closed):
        ahead, behind = (np.maximum.accumulate(heights[way]) for way in (rows, rows[::-1]))
        filled = np.minimum(ahead, behind[::-1])
        if is_by_river[rows].any() or _is_ravine(road, filled - heights[rows]):
            heights[rows] = filled
    return heights


def _is_ravine(road: LaidRoad, depths: Floats) -> bool:
    """Whether a dry stretch is deep and narrow. A loop fills one in, as in saved terrains."""
    span = np.count_nonzero(depths > _HIGHEST_APPROACH * road.width) * road.spacing
    return not road.closed and depths.max() > max(_RAVINE * road.width, _GORGE_SIDE * span)


def _end_heights(road: LaidRoad, ground: Heightfield, clearings: Sequence[Clearing]) -> Floats:
    """The height of the street or the dry ground at each open end. Other points are NaN."""
    heights = end_levels(road, clearings)
    for tip in () if road.closed else (0, -1):
        if np.isnan(heights[tip]) and not road.bridged[tip]:
            heights[tip] = ground.height_at(road.points[tip, :2])
    heights[1:-1] = np.nan
    return heights


def _bounds(
    road: LaidRoad, ground: Heightfield, waters: Waters, clearings: Sequence[Clearing]
) -> Floats:
    """The (2, n) least and greatest heights: above the water, and level with clearings."""
    plan, width, water = road.points[:, :2], road.width, waters.level
    floor = np.maximum(
        waters.surface_at(plan, _RIVERSIDE * width) + _FREEBOARD * width,
        waters.river_at(plan) + _RIVER_BRIDGE_HEIGHT * width,
    )
    if water is not None:
        is_wet = _is_in_lake(road, ground, waters)
        np.maximum(floor, water + _BRIDGE_HEIGHT * width, out=floor, where=is_wet)
    ceiling = np.full(len(plan), np.inf)
    by_river = np.isfinite(waters.river_at(plan, _BRIDGE_RAMP * width))
    for clearing in clearings:
        if not clearing.floors and (water is None or clearing.level > water):
            is_inside = clearing.distances(plan) == 0
            np.maximum(floor, clearing.level, out=floor, where=is_inside)
            floor[is_inside & ~by_river] = ceiling[is_inside & ~by_river] = clearing.level
    return np.array([floor, ceiling])


def _evened(road: LaidRoad) -> LaidRoad:
    """A road with even steps along its slopes too."""
    count, travelled = len(road.points), np.cumsum(steps_of(road.points, closed=road.closed))
    origins = np.searchsorted(travelled, np.arange(count) * travelled[-1] / len(travelled))
    points = evened(road.points, count, closed=road.closed)
    return replace(road, points=points, bridged=road.bridged[np.minimum(origins, count - 1)])


def _over_valleys(road: LaidRoad, ground: Heightfield, waters: Waters) -> LaidRoad:
    """A road with bridges over ravines, and over rivers for as long as it is high up."""
    plan = road.points[:, :2]
    depths, bridged = road.points[:, 2] - ground.height_at(plan), road.bridged.copy()
    is_over = np.isfinite(waters.river_at(plan, road.width / 2))
    is_near = np.isfinite(waters.river_at(plan, _RIVERSIDE * road.width))
    is_high = depths > np.where(is_near, _HIGHEST_APPROACH, _HIGHEST_BANK) * road.width
    for rows in runs_where(is_high | bridged, closed=road.closed):
        bridged[rows] |= is_over[rows].any()
    is_ravine = np.zeros(len(plan), bool)
    for rows in runs_where(depths > _HIGHEST_APPROACH * road.width, closed=road.closed):
        if is_over[rows].any():
            bridged[rows] |= depths[rows].max() > _RAVINE * road.width
        else:
            is_ravine[rows] = _is_ravine(road, depths[rows])
    # It reaches well onto the rims, or their embankments would fill the ravine.
    reach = round(_RAVINE * road.width / road.spacing)
    return replace(road, bridged=bridged | widened(is_ravine, reach, closed=road.closed))
