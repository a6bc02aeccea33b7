"""A town or a house as columns of cells, each with its share of the floor plan."""

from collections.abc import Container, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths
from ..core.mesh import Mesh
from ..core.solids import bvh_of
from ..grid.adjacency import Adjacency

# How far a room's wall stands inside the column, where the neighbor is lower, level or higher.
_THICKNESS = np.array([0.12, 0.065, 0.04])
_SLAB = 0.06
_SQUARE = np.array([(2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0), (1, 0)])
_NOTHING = -(10**9)


class Storeys(NamedTuple):
    """The lowest unbroken run of a column's cells."""

    first: int
    last: int
    color: int

    @property
    def rank(self) -> int:
        """A number that is higher for the neighbor with the outer wall: lower, or else taller."""
        return self.last - 10_000 * self.first


class Column(NamedTuple):
    storeys: Storeys  # neighbors with the same make one room
    center: Floats
    outline: Floats  # (k, 2), counter-clockwise; every second point is in the middle of a wall
    names: Ints  # (k,), the same for a point that two columns share
    thickness: Floats  # (k,), of the wall at each point
    floor: float
    sills: Floats  # the height of each storey's floor
    top: float


def town_columns(
    adjacency: Adjacency,
    cells: Mapping[Any, int],
    ground: Container[Any],
    shell: Mesh,
    heights: tuple[float, float, float],
) -> Iterator[Column]:
    """A town's columns. The triangles of `shell` tell where gables and tapering moved the walls.

    The cells in `ground` are no storeys.
    `heights` are a layer's, and the tops of a quay and of an arch in layers above a cell's middle.
    """
    layer_height, quay, crown = heights
    storeys = dict(
        _lowest_runs({cell: color for cell, color in cells.items() if cell not in ground})
    )
    layers = np.floor(shell.points[:, 2] / layer_height)[shell.triangles]
    walls = bvh_of(shell.only(layers.min(axis=1) < layers.max(axis=1)))
    ranks = np.full(len(adjacency.xy), _NOTHING)
    for (vertex,), run in storeys.items():
        ranks[vertex] = run.rank
    for (vertex,), run in storeys.items():
        slots = slice(adjacency.degree[vertex])
        edges, triangles = adjacency.spokes[vertex, slots], adjacency.fan[vertex, slots]
        center, corners = adjacency.xy[vertex], adjacency.triangles[triangles]
        midpoints = (center + adjacency.xy[adjacency.ring[vertex, slots]]) / 2
        is_highest = ranks[corners] == ranks[corners].max(1)[:, None]
        meetings = _meetings(adjacency.xy[corners], is_highest)
        outline = np.stack([midpoints, meetings], axis=1).reshape(-1, 2)
        beside = ranks[adjacency.ring[vertex, slots]]
        beside = np.column_stack([beside, np.minimum(beside, np.roll(beside, -1))]).ravel()
        sills = (np.arange(run.first, run.last + 2) - 1 + quay) * layer_height
        vault = (crown - quay) * layer_height + _SLAB
        yield Column(
            storeys=run,
            center=center,
            outline=_within(walls, center, outline, run.last * layer_height),
            names=np.column_stack([2 * edges, 2 * triangles + 1]).ravel(),
            thickness=_THICKNESS[np.sign(beside - run.rank) + 1],
            floor=sills[0] + (_SLAB / 3 if (vertex, run.first - 1) in cells else vault),
            sills=sills[:-1],
            top=sills[-1],
        )


def house_columns(cells: Mapping[Any, int]) -> Iterator[Column]:
    """A house's columns, before the wobble."""
    storeys = dict(_lowest_runs(cells))
    for (x, y), run in storeys.items():
        halves = _SQUARE + (2 * x, 2 * y)
        places = map(tuple, (_SQUARE + (x - 1, y - 1)).tolist())
        ranks = np.array([storeys[at].rank if at in storeys else _NOTHING for at in places])
        ranks[::2] = np.minimum(ranks[::2], np.minimum(ranks[1::2], np.roll(ranks[1::2], 1)))
        yield Column(
            storeys=run,
            center=np.array([x, y]) + 0.5,
            outline=halves / 2,
            names=halves[:, 0] * 2**32 + halves[:, 1],
            thickness=_THICKNESS[np.sign(ranks - run.rank) + 1] * 1.25,
            floor=run.first + _SLAB * (2 if run.first else 1),
            sills=np.arange(run.first, run.last + 1.0),
            top=run.last + 1.0,
        )


def _lowest_runs(cells: Mapping[Any, int]) -> Iterator[tuple[Any, Storeys]]:
    """Each column's place, which is a cell without its layer, and its storeys."""
    seen = set()
    for cell in sorted(cells):
        place, last = cell[:-1], cell[-1]
        if place not in seen:
            seen.add(place)
            while (*place, last + 1) in cells:
                last += 1
            yield place, Storeys(cell[-1], last, cells[cell])


def _meetings(corners: Floats, is_highest: Bools) -> Floats:
    """Where the columns of each grid triangle meet: on the wall of the highest, if it has one."""
    count = is_highest.sum(axis=1, keepdims=True)
    is_cut_off = np.where(count == 1, is_highest, ~is_highest)
    weights = np.where(count == 3, 1 / 3, 0.25 + 0.25 * is_cut_off)
    return np.einsum("nk,nkd->nd", weights, corners)


def _within(walls: Any, center: Floats, outline: Floats, height: float) -> Floats:
    spokes = outline - center
    origin, reaches = (*center.tolist(), height), lengths(spokes)
    hits = [
        walls.ray_cast(origin, (*spoke, 0), reach)[3] or reach
        for spoke, reach in zip(spokes.tolist(), reaches.tolist(), strict=True)
    ]
    return center + spokes * np.maximum(hits / reaches, 0.6)[:, None]
