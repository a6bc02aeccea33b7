"""What it costs to build a road over the land, in lengths of road on level ground.

A route moves between the nodes of a grid: by a *stride* of new road in one of many headings, or by
a *step* along a road that is there. In the tables of moves, the strides come first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, lengths, normalized, smoothstep
from ...core.noise import perlin
from ...core.plane import to_points
from ...core.polylines import kd_tree, nearest_in
from ...core.steps import Steps
from ..clearings import Clearing
from ..land import Land
from ..paths.path import LaidPath, level_reach
from .climbing import Climbing
from .least_cost import MoveCosts

_AIM = 0.9  # of the steepest grade, since smoothing shortens a route
_FREEBOARD, _TIGHTEST, _MEANDER = 0.6, 1.4, 22.0  # road widths
_ROOM = 1.15  # times what two legs of a switchback need, since smoothing draws them together
_SHARPEST = 2.1  # radians in one stride
# What is added to the cost of a length of road.
_NOISE, _SIDE_SLOPE = 0.8, 1.0
_WATER, _BESIDE_ROAD, _BESIDE_BUILDING, _BLOCKED = 7.0, 5.0, 2.0, 300.0
_ALONG_RIVER = 25.0
_SHARED = 0.7  # the whole cost of a length of road that is there
_TURN, _JUNCTION = 4.0, 6.0  # road widths: for a turn of a radian in one stride, and for a fork

_EIGHTH = np.array([3, 4 + 1j, 4 + 2j, 3 + 2j, 2 + 2j])  # of the strides, all about as long
_QUARTER = np.append(_EIGHTH, 1j * _EIGHTH[-2:0:-1].conj())
_WHOLE = np.concatenate([_QUARTER, _QUARTER * 1j, -_QUARTER, _QUARTER * -1j])
STRIDES: Floats = np.column_stack([_WHOLE.real, _WHOLE.imag])  # in cells
_STEPS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
_REACH = int(STRIDES.max()) + 1


class SearchGrid(NamedTuple):
    """Nodes in square cells. Their indices run along the rows."""

    corner: Floats  # of the lowest x and y
    cell: float
    shape: tuple[int, int]  # rows and columns

    @property
    def places(self) -> Floats:
        """(nodes, 2)."""
        return self.corner + self.cell * np.indices(self.shape)[::-1].reshape(2, -1).T

    def nodes_at(self, xy: Floats) -> Ints:
        """The node that is nearest to each of (k, 2) points."""
        column, row = np.round((xy - self.corner) / self.cell).astype(np.int64).T
        return np.ravel_multi_index((row, column), self.shape, mode="clip")

    def holds(self, xy: Floats) -> Bools:
        return lengths(self.places[self.nodes_at(xy)] - xy) < self.cell

    def shifted(self, values: Floats, offset: Floats) -> Floats:
        """The nodes' values at an (x, y) offset in cells. Beyond the grid they are NaN."""
        padded = np.pad(values.reshape(self.shape), _REACH, constant_values=np.nan)
        (rows, columns), total = self.shape, np.zeros(self.shape)
        for right, up in np.floor(offset).astype(np.int64) + np.array(list(np.ndindex(2, 2))):
            if (weight := np.prod(1 - np.abs(offset - (right, up)))) > 0:
                total += weight * padded[_REACH + up :, _REACH + right :][:rows, :columns]
        return total.ravel()


def road_costs(
    grid: SearchGrid, land: Land, plots: Sequence[Clearing], *, width: float, grade: float
) -> Steps[MoveCosts]:
    """The cost of each move, for a road that is to keep off the `plots` of buildings."""
    places, cell = grid.places, grid.cell
    # A road evens out what is smaller than itself.
    around = places + width * np.vstack([normalized(_STEPS), (0, 0)])[:, None]
    natural = land.ground.height_at(around)
    water = land.waters.surface_at(around.reshape(-1, 2)).reshape(natural.shape)
    heights = np.maximum(natural, water + _FREEBOARD * width).mean(axis=0)
    slopes = np.hypot(*np.gradient(heights.reshape(grid.shape), cell)).ravel()
    rates = 1 + _SIDE_SLOPE * slopes**2 + _WATER * (water > natural).mean(axis=0)
    rates += _NOISE * np.abs(perlin(places / max(_MEANDER * width, 12 * cell)))
    yield 0.1
    for plot in plots:
        gaps = plot.distances(places)
        rates += _BLOCKED * (gaps < width) + _BESIDE_BUILDING * (gaps < 2.5 * width)
        yield 0.2
    is_road, flow = np.zeros(len(places), bool), np.zeros((len(places), 2))
    for road in land.roads:
        near, nearest, closeness = _beside(grid, road, width)
        rates[near] += closeness * np.where(road.bridged[nearest], _BLOCKED, _BESIDE_ROAD)
        is_road[road_nodes(grid, road)] = True
        yield 0.3
    for river in land.waters.rivers:
        near, nearest, closeness = _beside(grid, river, width)
        flow[near] = closeness[:, None] * river.lefts[nearest, ::-1] * (1, -1)
        yield 0.4

    moves, runs = [], cell * lengths(STRIDES)
    for stride, run in zip(STRIDES, runs, strict=True):
        along = rates + _ALONG_RIVER * np.abs(flow @ normalized(stride))
        rate = np.mean([grid.shifted(along, stride * share / 4) for share in range(5)], axis=0)
        moves.append(run * rate)
        yield 0.4 + 0.6 * len(moves) / len(STRIDES)
    on_road = np.where(is_road, _SHARED * cell, np.nan)
    moves += [np.hypot(*step) * (on_road + grid.shifted(on_road, step)) / 2 for step in _STEPS]
    table = np.nan_to_num(np.column_stack(moves).astype(np.float32), nan=np.inf)
    strides = np.vstack([STRIDES, _STEPS]).astype(np.int64) @ (1, grid.shape[1])
    halfway = np.nan_to_num(np.column_stack([grid.shifted(heights, each / 2) for each in STRIDES]))
    heights, halfway, runs = (each.astype(np.float32) for each in (heights, halfway, runs))
    points, bed = to_points(places).astype(np.complex64), 2 * level_reach(width, land.ground)
    climbing = Climbing(points, heights, halfway, runs, _AIM * grade, width, _ROOM * bed)
    return MoveCosts(strides, table, _turns(cell, width), climbing)


def turn_costs(headings: Floats, width: float) -> Floats:
    """(k, strides): the cost of turning from each of (k, 2) headings into each stride."""
    return _TURN * width * _angles(headings) ** 2


def road_nodes(grid: SearchGrid, road: LaidPath) -> Ints:
    """The nodes that a road passes, each next to the one before."""
    xy, parts = road.points[:, :2], int(road.spacing / grid.cell) + 1
    dense = np.concatenate(np.linspace(xy[:-1], xy[1:], parts + 1))
    return grid.nodes_at(dense[grid.holds(dense)])


def _angles(headings: Floats) -> Floats:
    return np.arccos(np.clip(normalized(headings) @ normalized(STRIDES).T, -1, 1))


def _turns(cell: float, width: float) -> Floats:
    count = len(STRIDES)
    turns = np.full((count + len(_STEPS),) * 2, _JUNCTION * width, np.float32)
    sharpest = min(cell * lengths(STRIDES).mean() / (_TIGHTEST * width), _SHARPEST)
    turns[:count, :count] = np.where(
        _angles(STRIDES) < sharpest, turn_costs(STRIDES, width), np.inf
    )
    turns[count:, count:] = 0
    return turns


def _beside(grid: SearchGrid, path: LaidPath, width: float) -> tuple[Ints, Ints, Floats]:
    """The nodes near a path, its point nearest to each, and a closeness that is 1 on it."""
    places, xy = grid.places, path.points[:, :2]
    edge = max((path.width + width) / 2, grid.cell / 2)
    reach = edge + max(3 * width, grid.cell)
    is_near = (places > xy.min(axis=0) - reach) & (places < xy.max(axis=0) + reach)
    near = np.flatnonzero(is_near.all(axis=1))
    nearest, gaps = nearest_in(kd_tree(xy), places[near])
    is_near = gaps < reach
    return near[is_near], nearest[is_near], smoothstep(gaps[is_near], reach, edge)
