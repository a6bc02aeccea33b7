"""Roads in towns: on the floors of one that steps up a slope, and up to a street at their end."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import Bools, Floats
from ..clearings import Clearing
from ..heightfield import Heightfield
from ..paths.lines import steps_of, widened
from ..paths.path import LaidRoad
from .arrivals import UNDER_STREET, approach_in, arrivals_at
from .grades import GradeLimits, at_heights, by_road

_RAMP_STEEPNESS, _STEEPEST_RAMP = 2.0, 0.4  # times the grade, and as rise over run
_SHORTEST_LANDING = 2.0  # road widths
_LEVEL_END = 1.1  # cells from the middle of a street at which a road ends
_CLOSE_ENOUGH = 0.01  # meters
_PINNED = 2.0  # road widths round a town's outline, from which earthworks may reach it


def through_town(
    roads: Sequence[LaidRoad],
    town: Clearing,
    ground: Heightfield,
    grade: float,
    kept: Clearing | None = None,
) -> list[LaidRoad]:
    """The roads on a town's floors. In a clearing that is `kept`, they stay as they are."""
    ramp = _ramp_grade(grade)
    floors = np.array(town.floors) - depth_under_streets(roads, town)
    landings = np.concatenate([_landings(road, town, floors, ramp) for road in roads])
    if np.isnan(landings).all():
        return list(roads)
    within, old = GradeLimits(roads, ground, ramp).within, _heights(roads)
    heights = within(old, landings)
    if kept is not None and (is_pinned := _pinned_by([kept], roads)).any():
        heights = np.where(is_pinned, old, within(heights, np.where(is_pinned, old, np.nan)))
    return at_heights(roads, heights)


def depth_under_streets(roads: Sequence[LaidRoad], town: Clearing) -> float:
    """How far the roads through a town lie under its streets. It is one depth, for crossings."""
    widths = (road.width for road in roads if _passes_through(road, town).any())
    return UNDER_STREET * max(widths, default=0.0)


def up_to_streets(
    roads: Sequence[LaidRoad], towns: Sequence[Clearing], ground: Heightfield, grade: float
) -> list[LaidRoad]:
    """The roads with ramps to the streets at which they end. Their other heights in towns stay."""
    known, old = np.concatenate([end_levels(road, towns) for road in roads]), _heights(roads)
    if np.isnan(known).all():
        return list(roads)
    through = [[_passes_through(road, t) for t in towns if t.is_town] for road in roads]
    wanted = np.where(np.concatenate([np.any(each, axis=0) for each in through]), old, known)
    heights = GradeLimits(roads, ground, grade).within(old, known)
    if np.nanmax(np.abs(wanted - heights)) > _CLOSE_ENOUGH:
        heights = GradeLimits(roads, ground, _ramp_grade(grade)).within(old, known)
    # Where a road is too short for its ramps, it is steeper, and still meets the streets.
    parts = zip(roads, by_road(heights, roads), by_road(wanted - heights, roads), strict=True)
    return [road.at(part + _filled_in(misses)) for road, part, misses in parts]


def kept_in_towns(
    old: Sequence[LaidRoad],
    new: Sequence[LaidRoad],
    towns: Sequence[Clearing],
    ground: Heightfield,
    grade: float,
) -> list[LaidRoad]:
    """Roads that were laid anew. They stay as they were in some towns, with ramps out."""
    # A road that only leads to a town is held by the street there.
    pins = [_pinned_by([t for t in towns if not _only_leads_to(r, t)], [r]) for r in old]
    if not (is_pinned := np.concatenate(pins)).any():
        return list(new)
    limits = GradeLimits(old, ground, _ramp_grade(grade))
    ramped = limits.within(_heights(new), np.where(is_pinned, _heights(old), np.nan))
    heights = by_road(np.where(is_pinned, _heights(old), ramped), old)
    return [
        replace(was.at(part), bridged=np.where(own, was.bridged, now.bridged))
        for was, now, part, own in zip(old, new, heights, pins, strict=True)
    ]


def lacking_ramp(road: LaidRoad, towns: Sequence[Clearing], new: Clearing, grade: float) -> float:
    """How much farther from some towns a clearing must be for their road to reach its level."""
    distances, is_pinned = new.distances(road.points[:, :2]), _pinned_by(towns, [road])
    runs = np.abs(road.points[:, 2] - new.level) / _ramp_grade(grade)
    return 0.0 if distances.all() else float((runs - distances)[is_pinned].max(initial=0))


def _passes_through(road: LaidRoad, town: Clearing) -> Bools:
    return town.holds(road.points[:, :2], road.width / 2) & ~approach_in(road, town)


def _only_leads_to(road: LaidRoad, town: Clearing) -> bool:
    return bool(approach_in(road, town).any() and not _passes_through(road, town).any())


def end_levels(road: LaidRoad, towns: Sequence[Clearing]) -> Floats:
    """A road's heights on and just before a street at which it ends. The others are NaN."""
    levels = np.full(len(road.points), np.nan)
    for town in towns:
        for rows, street in arrivals_at(road.points[:, :2], road.closed, road.width, town):
            level = rows[: 1 + round(_LEVEL_END * town.cell_size / road.spacing)]
            levels[level] = street[2] - UNDER_STREET * min(road.width, town.cell_size)
    return levels


def _filled_in(values: Floats) -> Floats:
    """Values that run evenly between those that are not NaN, and to zero at an end that is."""
    rows = np.union1d(np.flatnonzero(~np.isnan(values)), [0, len(values) - 1])
    return np.interp(np.arange(len(values)), rows, np.nan_to_num(values[rows]))


def _heights(roads: Sequence[LaidRoad]) -> Floats:
    return np.concatenate([road.points[:, 2] for road in roads])


def _pinned_by(towns: Sequence[Clearing], roads: Sequence[LaidRoad]) -> Bools:
    plan = np.concatenate([road.points[:, :2] for road in roads])
    widths = np.concatenate([np.full(len(road.points), road.width) for road in roads])
    gaps = np.reshape([town.distances(plan) for town in towns], (-1, len(plan)))
    return (gaps < _PINNED * widths).any(axis=0)


def _ramp_grade(grade: float) -> float:
    return max(grade, min(_RAMP_STEEPNESS * grade, _STEEPEST_RAMP))


def _landings(road: LaidRoad, town: Clearing, floors: Floats, ramp: float) -> Floats:
    """The floor that each point of a road lies on within a town. It is NaN outside and on ramps."""
    plan, count = road.points[:, :2], len(road.points)
    if not (is_inside := _passes_through(road, town) & ~road.bridged).any():
        return np.full(count, np.nan)
    spacing = float(steps_of(plan, closed=road.closed).mean())
    reach = int(np.ceil(np.diff(floors).max() / (ramp * spacing) / 2))
    shortest = reach + round(_SHORTEST_LANDING * road.width / spacing)
    # The floor over the ground is that of the streets beside the road, so it runs in no ditch.
    levels = np.minimum(floors.searchsorted(road.points[:, 2]), len(floors) - 1)
    # An open road is treated as a loop that closes through a point outside the town.
    levels = np.pad(np.where(is_inside, levels, -1), (0, int(not road.closed)), constant_values=-1)
    start = int(np.argmax(levels != np.roll(levels, 1)))
    levels = np.roll(levels, -start)
    runs = np.split(levels, np.flatnonzero(np.diff(levels)) + 1)
    for index in np.argsort([len(run) for run in runs], kind="stable"):
        run, beside = runs[index], (runs[index - 1], runs[(index + 1) % len(runs)])
        others = [each for each in beside if each[0] >= 0]
        # A stretch with no room for a landing between its ramps joins the one beside it.
        if run[0] >= 0 and len({each[0] for each in others}) == 1:
            is_shorter = len(run) <= max(map(len, others))
            if is_shorter and len(run) < shortest + reach * (len(others) - 1):
                run[:] = others[0][0]
    levels = np.roll(levels, start)
    before = np.roll(levels, 1)
    is_step = ((levels != before) & (levels >= 0) & (before >= 0))[:count]
    is_level = is_inside & ~widened(is_step, reach, closed=road.closed)
    return np.where(is_level, floors[levels[:count]], np.nan)
