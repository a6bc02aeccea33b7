"""The way that water takes from a spring: down the slopes, through small hollows, to an outlet."""

import heapq
from collections.abc import Sequence
from contextlib import suppress
from math import hypot, inf

import numpy as np

from ...core.arrays import Bools, Floats, lengths, normalized, smoothstep
from ...core.errors import StonewrightError
from ...core.noise import perlin
from ...core.steps import Steps
from ..heightfield import Heightfield, flat_heightfield
from ..paths.lines import blurred, lefts_of, resampled, steps_of
from ..paths.path import DrawnPath
from .hollows import basin_of, brimming
from .laying import full_width

_QUADS = 128  # along a side of the grid that is searched
_MOVES = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if np.gcd(x, y) == 1]
_FLAT_COST = 0.004  # of a step, as rise over run; it keeps the way over a plain short
_SAMPLES = 1024  # along a line
_BREACH = 0.06  # of the relief
# In river widths.
_LEAST_BREACH, _LEAST_DROP = 0.5, 0.02
_SHORTEST, _SHORTEST_TO_POND = 1.5, 6.0
_MEANDER_LENGTH, _MEANDER_SWING, _MEANDER_CLIMB = 11.0, 1.5, 0.3


def from_spring(
    path: DrawnPath, ground: Heightfield, level: float | None, others: Sequence[DrawnPath]
) -> Steps[DrawnPath]:
    """A river from the first point of a path's line down to water or to the ground's edge.

    Where hills close every way, it ends at the lowest place. `others` are the rivers so far.
    """
    spring, width = path.line[0], full_width(path.width, ground)
    grid = flat_heightfield(ground.extent[::-1], ground.size, _QUADS)
    places = np.dstack(np.meshgrid(grid.xs, grid.ys))
    grid = grid.with_heights(ground.height_at(places))
    top, distances = float(ground.height_at(spring)), lengths(places - spring)
    courses = _points_of(others)
    gaps = lengths(courses - spring)
    if (level is not None and top <= level + _LEAST_DROP * width) or (gaps < width).any():
        raise StonewrightError(
            "The river has no way down: its spring is in the water. Put it on higher ground."
        )
    is_lower = grid.heights < top - _LEAST_DROP * width
    is_outlet = is_lower & ~grid.holds(places, grid.cell.min() / 2)
    is_outlet &= distances > _SHORTEST * width
    is_outlet |= grid.heights < (-inf if level is None else level)
    row, column, _, _ = grid.locate(courses)
    for up, right in np.ndindex(2, 2):
        is_outlet[row + up, column + right] |= is_lower[row + up, column + right]
    start = int(distances.argmin())
    nodes = yield from _cheapest_way(grid, start, is_outlet, _breach(ground, width))
    last = np.unravel_index(nodes[-1], is_outlet.shape)
    if not (is_outlet[last] or (is_lower[last] and distances[last] > _SHORTEST_TO_POND * width)):
        near = grid.heights[distances <= max(_SHORTEST_TO_POND * width, grid.cell.max())]
        where = "in a hollow" if np.ptp(near) > _LEAST_DROP * width else "on flat ground"
        raise StonewrightError(
            f"The river has no way down: its spring lies {where}. Put it on a slope, or draw "
            "the river's line."
        )
    line = np.vstack([spring, places.reshape(-1, 2)[nodes[1:] or nodes]])
    if ((gaps := lengths(courses - line[-1])) < 2 * grid.cell.max()).any():
        line = np.vstack([line, courses[gaps.argmin()]])
    elif level is not None and grid.heights[last] < level:
        line = np.vstack([line, line[-1] + normalized(line[-1] - line[-2]) * width])
    line = _meandering(line, ground, max(width, 1.5 * float(grid.cell.max())))
    return path._replace(line=line, controls=line[:0], from_spring=True)


def rerouted(
    drawn: Sequence[DrawnPath], ground: Heightfield, level: float | None
) -> Steps[list[DrawnPath]]:
    """The rivers, with a new way for each from a spring that is dammed or has lost its outlet.

    One that finds none keeps its line.
    """
    paths: list[DrawnPath] = []
    for path in drawn:
        paths.append(path)
        if path.from_spring and not _is_open(path, ground, level, paths[:-1]):
            with suppress(StonewrightError):
                paths[-1] = yield from from_spring(path, ground, level, paths[:-1])
    return paths


def _is_open(
    path: DrawnPath, ground: Heightfield, level: float | None, others: Sequence[DrawnPath]
) -> bool:
    """Whether a river's line still leads down to water or to the ground's edge."""
    width, mouth = full_width(path.width, ground), path.line[-1]
    heights = ground.height_at(path.line)
    has_outlet = (level is not None and heights[-1] < level) or not ground.holds(mouth, width)
    has_outlet = has_outlet or (lengths(_points_of(others) - mouth) < width).any()
    if has_outlet and _climb(heights) > (most := 1.5 * _breach(ground, width)):
        return _climb(brimming(heights, basin_of(ground, level).hollows(path.line, width))) <= most
    return bool(has_outlet)


def _points_of(paths: Sequence[DrawnPath]) -> Floats:
    lines = (resampled(each.line, _SAMPLES, closed=False) for each in paths)
    return np.concatenate([np.zeros((0, 2)), *lines])


def _climb(heights: Floats) -> float:
    """The most by which heights rise above an earlier one."""
    return float((heights - np.minimum.accumulate(heights)).max())


def _breach(ground: Heightfield, width: float) -> float:
    """The height of the highest rim that water from a spring cuts through."""
    return max(_BREACH * float(np.ptp(ground.heights)), _LEAST_BREACH * width)


def _cheapest_way(
    grid: Heightfield, start: int, is_outlet: Bools, breach: float
) -> Steps[list[int]]:
    """The flat indices of the vertices on the way to an outlet, or else to the lowest in reach.

    A step costs the height by which it ends above a step straight down the slope.
    """
    rows, columns = grid.heights.shape
    heights, rates = grid.heights.ravel().tolist(), (grid.slopes + _FLAT_COST).ravel().tolist()
    moves = [(x, y, hypot(*(grid.cell * (x, y)))) for x, y in _MOVES]
    costs, sources = {start: 0.0}, {start: start}
    queue, end, done = [(0.0, start, heights[start])], start, 0
    while queue:
        cost, node, lowest = heapq.heappop(queue)
        if cost > costs[node]:
            continue
        if is_outlet.flat[node]:
            end = node
            break
        end = node if heights[node] < heights[end] else end
        if (done := done + 1) % 1000 == 0:
            yield done / len(heights)
        row, column = divmod(node, columns)
        for x, y, run in moves:
            if 0 <= row + y < rows and 0 <= column + x < columns:
                other = node + y * columns + x
                rise = heights[other] - heights[node]
                total = cost + max(run * (rates[node] + rates[other]) / 2 + rise, run * _FLAT_COST)
                if total < costs.get(other, inf) and heights[other] <= lowest + breach:
                    costs[other], sources[other] = total, node
                    heapq.heappush(queue, (total, other, min(lowest, heights[other])))
    nodes = [end]
    while nodes[-1] != start:
        nodes.append(sources[nodes[-1]])
    return nodes[::-1]


def _meandering(line: Floats, ground: Heightfield, width: float) -> Floats:
    """A smoothed line, which swings from side to side where there is room."""
    length = float(steps_of(line, closed=False).sum()) / width
    count = int(4 * length) + 3
    line = blurred(resampled(line, count, closed=False), 4, closed=False)
    along = np.linspace(0, length, count)
    phase = along / _MEANDER_LENGTH + 0.7 * perlin(line / width / _MEANDER_LENGTH + 0.37)
    swings = _MEANDER_SWING * width * lefts_of(line, closed=False)
    climbs = np.abs(
        [ground.height_at(line + s) - ground.height_at(line) for s in (swings, -swings)]
    )
    falls = 4 * np.abs(np.gradient(ground.height_at(line)))
    room = 1 / (1 + (climbs.max(axis=0) + falls) / (_MEANDER_CLIMB * width))
    room = blurred(room, 4, closed=False) * smoothstep(np.minimum(along, length - along), 0, 3)
    line = line + swings * (room * np.sin(2 * np.pi * phase))[:, None]
    return np.clip(line, -ground.half, ground.half)
