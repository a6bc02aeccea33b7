"""A road's center line: a route given heights that follow the ground within a limited grade."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, owners
from ..core.polylines import kd_tree
from .clearings import Clearing
from .heightfield import Heightfield
from .loops import blurred, evened, resampled, steps_of

MAX_POINTS = 20_000
VERGE = 0.2  # level ground on either side, in road widths
BANK = 1.4  # rise over run of a cutting's side

_FREEBOARD, _BRIDGE_HEIGHT = 0.2, 0.95  # above the water, in road widths: on land, and on a bridge
_ABUTMENT = 1.5  # road widths by which a bridge reaches onto the land
_CUT_SHARE = 0.7  # of a hill that is too steep, this much is cut away and the rest is ramped up to
_EASING = 2.0  # road widths over which the grade changes
_MOST_STRAY = 0.004  # of the ground's size: how far a corner is rounded, or a road pushed inward
_MOST_RELAXATIONS = 50
UNDER_STREET = 0.015  # road widths by which a road lies under a street's top, to hide its curbs
_RAMP_STEEPNESS, _STEEPEST_RAMP = 2.0, 0.4  # times the grade, and as rise over run
_SHORTEST_LANDING = 2.0  # road widths
_PINNED = 2.0  # road widths round a town's outline, from which earthworks may reach it


class Road(NamedTuple):
    points: Floats  # (n, 3), evenly spaced round a loop
    bridged: Bools  # (n,)
    width: float

    @property
    def spacing(self) -> float:
        return float(steps_of(self.points).mean())


def lay_road(
    route: Floats,
    ground: Heightfield,
    *,
    width: float,
    grade: float,
    water: float | None = None,
    clearings: Sequence[Clearing] = (),
) -> Road:
    """The road along an (n, 2) loop. It is level with itself where it crosses itself."""
    plan = _plan(route, ground, width)
    spacing = float(steps_of(plan).mean())
    natural = ground.height_at(plan)
    floor, ceiling = np.full(len(plan), -np.inf), np.full(len(plan), np.inf)
    bridged = np.zeros(len(plan), bool)
    if water is not None:
        is_wet = natural < water
        bridged = widened(is_wet, round(_ABUTMENT * width / spacing))
        floor = water + width * np.where(is_wet, _BRIDGE_HEIGHT, _FREEBOARD)
    for clearing in clearings:
        if not clearing.floors and (water is None or clearing.level > water):
            is_inside = clearing.distances(plan) == 0
            floor[is_inside] = ceiling[is_inside] = clearing.level

    limits = _GradeLimits(plan, spacing, grade, level_reach(ground, width))
    floor, ceiling = -limits.under(-floor), limits.under(ceiling)
    heights = natural
    for easing in (_EASING, _EASING, _EASING / 2):
        heights = blurred(heights, easing * width / spacing)
        heights = _CUT_SHARE * limits.under(heights) - (1 - _CUT_SHARE) * limits.under(-heights)
        heights = np.minimum(np.maximum(heights, floor), ceiling)
    heights = blurred(heights, _EASING / 4 * width / spacing)
    towns = [each for each in clearings if each.floors]
    steps = _RoadSteps(plan, bridged, spacing, width, grade, level_reach(ground, width))
    for town in towns:
        heights = steps.through(town._replace(outline=(*town.earlier, town.outline)[0]), heights)

    line = np.column_stack([plan, heights])
    travelled = np.cumsum(steps_of(line))
    origins = np.searchsorted(travelled, np.arange(len(plan)) * travelled[-1] / len(plan))
    line, bridged = evened(line, len(plan)), bridged[origins]
    # Land that a town has gained comes last, so that it shifts no point of the line.
    steps = steps._replace(plan=line[:, :2], bridged=bridged)
    for town in towns:
        for old, new in pairwise(
            town._replace(outline=each) for each in (*town.earlier, town.outline)
        ):
            is_pinned = old.distances(steps.plan) < _PINNED * width
            line[:, 2] = steps.through(new, line[:, 2], is_pinned)
    return Road(line, bridged, width)


def kept_in_towns(
    old: Road, new: Road, towns: Sequence[Clearing], ground: Heightfield, grade: float
) -> Road:
    """A road that was laid anew on its route. It stays as it was in some towns, with ramps out."""
    if not (is_pinned := _pinned_by(towns, old)).any():
        return new
    plan, heights = old.points[:, :2], old.points[:, 2]
    spacing = float(steps_of(plan).mean())
    limits = _GradeLimits(plan, spacing, _ramp_grade(grade), level_reach(ground, old.width))
    ramped = limits.within(new.points[:, 2], np.where(is_pinned, heights, np.nan))
    points = np.column_stack([plan, np.where(is_pinned, heights, ramped)])
    return Road(points, np.where(is_pinned, old.bridged, new.bridged), old.width)


def lacking_ramp(road: Road, towns: Sequence[Clearing], new: Clearing, grade: float) -> float:
    """How much farther from some towns a clearing must be for their road to reach its level."""
    distances, is_pinned = new.distances(road.points[:, :2]), _pinned_by(towns, road)
    runs = np.abs(road.points[:, 2] - new.level) / _ramp_grade(grade)
    return 0.0 if distances.all() else float((runs - distances)[is_pinned].max(initial=0))


def _pinned_by(towns: Sequence[Clearing], road: Road) -> Bools:
    distances = [town.distances(road.points[:, :2]) for town in towns]
    return np.min(distances, axis=0) < _PINNED * road.width


def _ramp_grade(grade: float) -> float:
    return max(grade, min(_RAMP_STEEPNESS * grade, _STEEPEST_RAMP))


class _RoadSteps(NamedTuple):
    """Lays a road on the floors of a town that steps up a slope, with ramps between them."""

    plan: Floats
    bridged: Bools
    spacing: float
    width: float
    grade: float
    reach: float

    def through(self, town: Clearing, heights: Floats, is_pinned: Bools | None = None) -> Floats:
        """New heights. Those that are pinned stay as they are."""
        plan, bridged, spacing, width, grade, reach = self
        if not (is_inside := (town.distances(plan) < width / 2) & ~bridged).any():
            return heights
        ramp = _ramp_grade(grade)
        floors = np.array(town.floors) - UNDER_STREET * width
        landings = _landings(heights, is_inside, floors, ramp * spacing, width / spacing)
        within = _GradeLimits(plan, spacing, ramp, reach).within
        if is_pinned is None or not is_pinned.any():
            return within(heights, landings)
        stepped = within(within(heights, landings), np.where(is_pinned, heights, np.nan))
        return np.where(is_pinned, heights, stepped)


def level_reach(ground: Heightfield, width: float) -> float:
    """How far from the center line the ground is level: past the verge, to the next vertices."""
    return width * (0.5 + VERGE) + 0.6 * float(ground.cell.max())


def widened(flags: Bools, reach: int) -> Bools:
    """A loop's flags, also set within `reach` places of one that is."""
    reach = min(reach, len(flags))
    counts = np.cumsum(np.concatenate([[0], flags[len(flags) - reach :], flags, flags[:reach]]))
    return counts[2 * reach + 1 :] > counts[: len(flags)]


def _landings(
    heights: Floats, is_inside: Bools, floors: Floats, climb: float, width: float
) -> Floats:
    """The floor that each point of a loop lies on within a town. It is NaN outside, and on ramps.

    A ramp rises by `climb` from point to point, and `width` is the road's, in points.
    """
    reach = int(np.ceil(np.diff(floors).max() / climb / 2))
    shortest = reach + round(_SHORTEST_LANDING * width)
    # The floor over the ground is that of the streets beside the road, so it runs in no ditch.
    levels = np.where(is_inside, np.minimum(floors.searchsorted(heights), len(floors) - 1), -1)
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
    is_step = (levels != np.roll(levels, 1)) & is_inside & np.roll(is_inside, 1)
    return np.where(is_inside & ~widened(is_step, reach), floors[levels], np.nan)


def _close_pairs(plan: Floats, reach: float, stride: int) -> tuple[Ints, Ints, Floats]:
    """Pairs of points that are within `reach` though far apart along the loop, and their gaps."""
    spacing, count = float(steps_of(plan).mean()), len(plan)
    tree = kd_tree(plan[::stride])
    sizes, others, distances = [], [], []
    for x, y in plan[:, :2].tolist():
        near = tree.find_range((x, y, 0), reach)
        sizes.append(len(near))
        others += [each[1] for each in near]
        distances += [each[2] for each in near]
    here, there, gaps = owners(np.array(sizes)), np.array(others, int) * stride, np.array(distances)
    apart = np.abs(here - there)
    is_far = np.minimum(apart, count - apart) * spacing > 2 * gaps + reach / 2
    return here[is_far], there[is_far], gaps[is_far]


def _plan(route: Floats, ground: Heightfield, width: float) -> Floats:
    """The route in even steps, with its corners rounded and its curbs on the ground."""
    stray = _MOST_STRAY * ground.size
    inside = ground.half - np.minimum(min(width * (0.5 + VERGE), 1.5 * stray), ground.half / 2)
    route = np.clip(route, -inside, inside)
    length = float(steps_of(route).sum())
    count = int(np.clip(length / min(width / 4, stray / 2), 64, MAX_POINTS))
    rounding = min(0.6 * width, stray, length / 100) * count / length
    return evened(blurred(resampled(route, count), rounding), count)


class _GradeLimits:
    """How much the heights of a loop's points may differ: along it, and where it meets itself."""

    def __init__(self, plan: Floats, spacing: float, grade: float, reach: float) -> None:
        self._ramp = np.arange(2 * len(plan)) * grade * spacing
        here, there, gaps = _close_pairs(plan, 4 * reach, max(1, int(reach / spacing / 2)))
        steps = 0.1 * grade * gaps + BANK * np.maximum(gaps - 2 * reach, 0)
        self._here, self._there = np.append(here, there), np.append(there, here)
        self._steps = np.tile(steps, 2)

    def within(self, heights: Floats, known: Floats) -> Floats:
        """Heights that are brought within reach of the known ones. The others are NaN."""
        low, high = (np.nan_to_num(known, nan=each) for each in (-np.inf, np.inf))
        return np.minimum(np.maximum(heights, -self.under(-low)), self.under(high))

    def under(self, heights: Floats) -> Floats:
        """The highest heights that keep the limits and are nowhere above those given."""
        for _ in range(_MOST_RELAXATIONS):
            for _ in range(2):
                climbed = np.minimum.accumulate(np.tile(heights, 2) - self._ramp) + self._ramp
                heights = climbed[len(heights) :][::-1]
            allowed = heights[self._there] + self._steps
            if (heights[self._here] <= allowed + 1e-3).all():
                break
            np.minimum.at(heights, self._here, allowed)
        return heights
