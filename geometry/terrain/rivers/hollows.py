"""The hollows in a river's way, which fill with water up to their rims."""

import heapq
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ..clearings import Clearing
from ..heightfield import Heightfield

_SHALLOWEST = 0.2  # river widths; the river cuts through the rim of a shallower hollow
# Of the ground's area: the largest pool, and the largest lake that one may cover.
_LARGEST, _LARGEST_LAKE = 0.06, 0.015


class Hollow(NamedTuple):
    rim: float  # the height at which it spills
    rows: Ints  # the points of a line that lie in it


class Basin(NamedTuple):
    """Ground that water can fill. Its vertices go by their flat indices."""

    ground: Heightfield
    lakes: float  # their level, or -inf
    drains: set[int]  # the vertices, besides those at the edge, that no pool may cover

    def lowest_corners(self, xy: Floats) -> Ints:
        """The lowest vertex of the quad under each of (n, 2) places."""
        row, column, _, _ = self.ground.locate(xy)
        columns = self.ground.heights.shape[1]
        corners = (row * columns + column)[:, None] + (0, 1, columns, columns + 1)
        return corners[np.arange(len(xy)), self.ground.heights.flat[corners].argmin(axis=1)]

    def places(self, vertices: Ints) -> Floats:
        row, column = np.divmod(vertices, self.ground.heights.shape[1])
        return np.column_stack([self.ground.xs[column], self.ground.ys[row]])

    def drain(self, xy: Floats) -> None:
        self.drains.update(self.lowest_corners(xy).tolist())

    def hollows(self, line: Floats, width: float) -> list[Hollow]:
        """The hollows that a line from a source leaves again, in the order of its points."""
        vertices, heights = self.lowest_corners(line), self.ground.height_at(line)
        has_rim = np.maximum.accumulate(heights[::-1])[::-1] > heights + _SHALLOWEST * width
        padded = np.pad(heights, 1, constant_values=inf)
        is_dip = has_rim & (heights <= padded[:-2]) & (heights < padded[2:])
        found: list[Hollow] = []
        for row in np.flatnonzero(is_dip).tolist():
            # Water that is already lower passes under a dip, in a gorge.
            if heights[row] > heights[: row + 1].min() or any(row in each.rows for each in found):
                continue
            rim, wet = self.filled(vertices[row : row + 1], mouth=int(vertices[-1]))
            if rim > max(heights[row] + _SHALLOWEST * width, self.lakes):
                rows = np.flatnonzero(np.isin(vertices, wet))
                heights[rows] = np.maximum(heights[rows], rim)
                found = [each for each in found if each.rows[0] not in rows] + [Hollow(rim, rows)]
        return found

    def filled(self, starts: Ints, *, top: float = inf, mouth: int = -1) -> tuple[float, Ints]:
        """The level to which water rises from some vertices, and the vertices under it.

        It stops at `top`, or where it would run off: over the edge, into a drain or to `mouth`.
        """
        heights, drains = self.ground.heights, self.drains
        (rows, columns), height_of = heights.shape, heights.item
        steps = [up * columns + right for up in (-1, 0, 1) for right in (-1, 0, 1) if up or right]
        seen = set(starts.tolist())
        queue = sorted((height_of(vertex), vertex) for vertex in seen)
        wet: list[int] = []
        level, held, lake = -inf, 0, _LARGEST_LAKE * heights.size
        while len(wet) < _LARGEST * heights.size and lake > 0:
            height, vertex = heapq.heappop(queue)
            if height > level:
                level, held = min(height, top), len(wet)
            row, column = divmod(vertex, columns)
            is_inside = 0 < row < rows - 1 and 0 < column < columns - 1
            if level >= top or not is_inside or vertex == mouth or vertex in drains:
                break
            wet.append(vertex)
            lake -= height < self.lakes
            for step in steps:
                if (other := vertex + step) not in seen:
                    seen.add(other)
                    heapq.heappush(queue, (height_of(other), other))
        return level, np.array(wet[:held], np.int64)


def basin_of(ground: Heightfield, level: float | None, clearings: Sequence[Clearing] = ()) -> Basin:
    """The ground, on which no pool covers a clearing."""
    basin = Basin(ground, -inf if level is None else level, set())
    for each in clearings:
        reach = each.radius + float(ground.cell.max())
        rows, columns = ground.window(each.outline.min(0) - reach, each.outline.max(0) + reach)
        places = np.dstack(np.meshgrid(ground.xs[columns], ground.ys[rows])).reshape(-1, 2)
        basin.drain(places[each.holds(places, float(ground.cell.max()))])
    return basin


def brimming(heights: Floats, hollows: Sequence[Hollow]) -> Floats:
    """The heights along a line, with its hollows filled."""
    heights = heights.copy()
    for rim, rows in hollows:
        span = slice(rows[0], rows[-1] + 1)
        heights[span] = np.maximum(heights[span], rim)
    return heights


def levelled_in(highest: Floats, hollows: Sequence[Hollow], margin: int) -> tuple[Floats, Bools]:
    """Falling heights made level in each hollow and for `margin` points after it, and where."""
    highest, is_level = highest.copy(), np.zeros(len(highest), bool)
    for _, rows in reversed(hollows):
        span = slice(rows[0], rows[-1] + margin + 1)
        highest[span], is_level[span] = highest[span][-1], True
    return highest, is_level
