"""Laying rivers: a drawn line gets a direction, two ends, widths, and heights that never rise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats, Ints, lengths, smoothstep
from ...core.noise import perlin
from ...core.polylines import kd_tree
from ..clearings import Clearing
from ..heightfield import Heightfield
from ..paths.lines import blurred, lefts_of, resampled, steps_of, widened
from ..paths.path import CrossSection, DrawnPath, LaidPath
from .falls import FALLING, water_levels, white_water
from .town_reaches import town_reaches

# In river widths.
DEPTH, FREEBOARD = 0.14, 0.08
_SPRING, _GROWTH = 0.35, 9.0  # the width at a spring, and the length over which it grows
_POND = 3.0
_WAVERING, _POOL, _MOUTH = 0.22, 0.3, 0.2  # by how much it widens
_BEACH = 0.22
_SPACING = 0.12
_NARROWEST = 1.7  # quads of the ground, which can hold no narrower bed
_CUTTING, _GORGE, _EMBANKMENT = 1.2, 2.6, 1.0  # rise over run
_MOST_POINTS = 20_000


@dataclass(frozen=True, eq=False)
class LaidRiver(LaidPath):
    """Its points lie on the water's surface, from the source to the mouth."""

    widths: Floats  # (n,) of the water, which is narrow at a spring and wide in a pool
    banked: Bools  # (n,) whether it needs banks, which it does not at the level of the lakes
    outlet: int  # the index of the river that it flows into, or -1

    @property
    def fills(self) -> Bools:
        """Beside a fall, an embankment would bury the pool."""
        return self.banked & ~self._is_by_fall

    @cached_property
    def _is_by_fall(self) -> Bools:
        return widened(self.slopes > FALLING, round(self.width / self.step), closed=False)

    @property
    def slopes(self) -> Floats:
        """The water's fall over its run, at each point."""
        return -np.gradient(self.points[:, 2], self.step)

    @cached_property
    def step(self) -> float:
        """The distance between its points, seen from above."""
        return float(steps_of(self.points[:, :2], closed=False).mean())

    def reaches(self, xy: Floats, margin: float) -> tuple[Ints, Bools]:
        """The nearest point to each of (n, 2) places, and whether its water is within `margin`."""
        rows, distances = self.nearest(xy, self.widths.max() / 2 + margin)
        return rows, distances <= self.widths[rows] / 2 + margin

    def section(self, ground: Heightfield, row: int = 0) -> CrossSection:
        half = self.widths[row] / 2
        beach = max(_BEACH * self.width, 0.8 * float(ground.cell.max()))
        offsets = np.append(np.linspace(0, half, 4), half + beach * np.array([0.5, 1]))
        heights = self.bed(offsets - half, half)
        cutting = _GORGE if self._is_by_fall[row] else _CUTTING
        return CrossSection(tuple(offsets), tuple(heights), 0.6 * self.width, cutting, _EMBANKMENT)

    def bed(self, beyond: Floats, half: Floats | float) -> Floats:
        """The ground's height over the water, at distances beyond the water's edge.

        It has no crease at the edge, where one would show the ground's quads.
        """
        slope, top = 2 * DEPTH * self.width / half, FREEBOARD * self.width
        inside = np.minimum(beyond, 0)
        bank = top * np.tanh((beyond - inside) * slope / top)
        return bank + slope * inside * (1 + inside / half / 2)


def lay_rivers(
    drawn: Sequence[DrawnPath],
    ground: Heightfield,
    *,
    level: float | None,
    clearings: Sequence[Clearing],
) -> list[LaidRiver]:
    """The rivers in the order given. Each is laid after one on which it ends."""
    laid: dict[int, LaidRiver] = {}
    lakes = -np.inf if level is None else level
    for index in _main_rivers_first(drawn):
        laid[index] = _laid(drawn[index], ground, lakes, laid, clearings)
    return [laid[index] for index in range(len(drawn))]


def full_width(width: float, ground: Heightfield) -> float:
    """A river's width, or the least that a coarse ground can hold."""
    return max(width, _NARROWEST * float(ground.cell.max()))


def _main_rivers_first(drawn: Sequence[DrawnPath]) -> list[int]:
    """The indices of some rivers, each after those on which one of its ends lies."""
    lines = np.reshape([resampled(each.line, 512, closed=False) for each in drawn], (-1, 512, 2))
    halves = np.array([each.width / 2 for each in drawn])
    gaps = [lengths(lines - line[[0, -1], None, None]).min(axis=(0, 2)) for line in lines]
    ends_on = np.reshape(gaps, (len(drawn),) * 2) < halves + halves[:, None]
    waits_for, waiting, order = ends_on & ~ends_on.T, list(range(len(drawn))), []
    while waiting:
        order.append(waiting.pop(waits_for[waiting][:, waiting].any(axis=1).argmin()))
    return order


def _laid(
    path: DrawnPath,
    ground: Heightfield,
    lakes: float,
    others: Mapping[int, LaidRiver],
    clearings: Sequence[Clearing],
) -> LaidRiver:
    width = full_width(path.width, ground)
    plan, outlet = _course(path, ground, width, lakes, others)
    step = float(steps_of(plan, closed=False).mean())
    along = np.arange(len(plan)) * step / width
    met, waters = _rivers_at(plan, others, width / 2)
    ends = plan[[0, -1]]
    has_spring, has_pond = (
        ground.holds(ends, step) & (ground.height_at(ends) > lakes) & (met[[0, -1]] < 0)
    )
    shares = 1 + _WAVERING * perlin(plan / width / 2.7 + 0.31)
    shares *= 1 - has_spring * (1 - _SPRING) * smoothstep(along, min(_GROWTH, along[-1] / 2), 0)
    pond = has_pond * smoothstep(along[-1] - along, min(_POND, along[-1] / 2), 0)
    shares += (_POND - shares) * pond

    under_quays, between_quays = town_reaches(plan, width, ground, clearings)
    highest = _lowest_across(plan, ground, shares * width) - FREEBOARD * width
    # A fall lies a quad back in its cliff, which then needs no raised banks.
    back = min(round(float(ground.cell.max()) / step), len(plan) - 1)
    highest = np.minimum(highest, np.pad(highest[back:], (0, back), "edge"))
    highest = np.minimum(highest, under_quays)
    if met[0] >= 0:
        highest[0] = waters[0]
    highest = np.maximum(np.minimum.accumulate(highest), lakes)
    if outlet >= 0:
        is_in_outlet = np.logical_and.accumulate(met[::-1] >= 0)[::-1]
        entry = int(is_in_outlet.argmax())
        highest[:entry] = np.maximum(highest[:entry], waters[entry])
        highest[entry:] = np.minimum.accumulate(waters[entry:])
    highest[pond > 0.3] = highest[-1]
    heights = water_levels(highest, step, width)

    white = white_water(heights, step, width)
    swell = _POOL * 4 * white * (1 - white) + _MOUTH * (heights <= lakes)
    shares *= 1 + blurred(swell, 0.35 * width / step, closed=False) * (1 - pond)
    shares = np.maximum(shares, between_quays / width)
    widths, points = np.maximum(shares * width, full_width(0, ground)), np.c_[plan, heights]
    return LaidRiver(path.name, points, width, False, widths, heights > lakes, outlet)


def _course(
    path: DrawnPath,
    ground: Heightfield,
    width: float,
    lakes: float,
    others: Mapping[int, LaidRiver],
) -> tuple[Floats, int]:
    """A line from its higher end to the first river that it meets, and that one's index or -1."""
    plan = _spaced(_without_loops(_to_edges(path.plan(ground), ground, width), width), width)
    met, waters = _rivers_at(plan, others, width / 2)
    heights = np.where(met >= 0, waters, np.maximum(ground.height_at(plan), lakes))
    if heights[-1] > heights[0]:
        plan, met = plan[::-1], met[::-1]
    entries = np.flatnonzero((met[1:] >= 0) & (met[1:] != met[:-1])) + 1
    if not len(entries):
        return plan, -1
    outlet = int(met[entries[0]])
    return _spaced(_into(others[outlet], plan[: entries[0] + 1]), width), outlet


def _spaced(line: Floats, width: float) -> Floats:
    count = steps_of(line, closed=False).sum() / (_SPACING * width)
    line = resampled(line, int(np.clip(count, 8, _MOST_POINTS)), closed=False)
    return resampled(blurred(line, 4, closed=False), len(line), closed=False)


def _to_edges(line: Floats, ground: Heightfield, width: float) -> Floats:
    """The line, carried on to the ground's edge from each end that is near it."""
    for _ in range(2):
        gaps, line = ground.half - np.abs(line[0]), line[::-1]
        if gaps.min() < max(width, 0.01 * ground.size):
            line = np.vstack([line, line[-1] + np.sign(line[-1]) * gaps * (gaps == gaps.min())])
    return line


def _without_loops(line: Floats, width: float) -> Floats:
    """The line with a short cut wherever it comes back to itself, as water would take."""
    line = _spaced(line, width)
    tree, kept, row = kd_tree(line), [], 0
    while row < len(line):
        kept.append(row)
        last = max(index for _, index, _ in tree.find_range((*line[row], 0), width))
        is_ring = max(row, len(line) - last) * _SPACING < 1  # of which nothing would be left
        row = last if (last - row) * _SPACING > 3 and not is_ring else row + 1
    return line[kept]


def _rivers_at(xy: Floats, rivers: Mapping[int, LaidRiver], margin: float) -> tuple[Ints, Floats]:
    """The index of the river within `margin` of each place, or -1, and its water's height."""
    met, heights = np.full(len(xy), -1), np.zeros(len(xy))
    for index, river in reversed(list(rivers.items())):
        rows, is_near = river.reaches(xy, margin)
        met[is_near], heights[is_near] = index, river.points[rows[is_near], 2]
    return met, heights


def _into(river: LaidRiver, line: Floats) -> Floats:
    """A line that ends at a river's bank, carried on to its middle a little downstream."""
    row = int(river.nearest(line[-1:])[0][0] + 0.4 * river.width / river.step)
    return np.vstack([line, river.points[min(row, len(river.points) - 1), :2]])


def _lowest_across(plan: Floats, ground: Heightfield, widths: Floats) -> Floats:
    """The lowest ground between the banks, so that a river on a side slope is cut into it."""
    across = widths[:, None] * lefts_of(plan, closed=False)
    return ground.height_at(plan + np.linspace(-0.6, 0.6, 5)[:, None, None] * across).min(axis=0)
