"""Cells that have been picked up from a town, with all that is needed to put them down again."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...cells.sorted_rows import find
from ...cells.table import NO_KIND, Cells
from ...core.arrays import Bools, Floats, Ints
from ...core.errors import StonewrightError
from ...core.triangles import components
from ...grid.adjacency import Adjacency
from ..cells import MAX_LAYERS
from ..foundation import DRY, Foundation
from .joins import is_built, keys_beside, label_buildings

MAX_COLUMNS = 10_000


@dataclass(frozen=True, eq=False)
class TownRegion:
    """Plain data, which outlasts its town. A *column* is the region's cells at one vertex."""

    cells: Cells
    columns: Ints  # (cells,), the column of each
    buildings: Ints  # (cells,), equal for the cells of one building; -1 for ground
    bodies: Ints  # the same, but one that is all arch counts with those that carry it
    middle: Floats  # (2,), of the columns, in grid edges
    # The rest have a row for each column.
    vertices: Ints  # sorted
    places: Floats  # (n, 2), in grid edges from the middle
    # Other such places, the first as it shows. If one falls on vertices, no search is needed.
    layouts: tuple[Floats, ...]
    ranks: Ints  # its number from the middle outward
    rings: Ints  # (n, slots), the columns beside it, or -1
    is_inner: Bools  # whether there are columns all round it
    pieces: Ints  # equal for columns that are joined, which rise and sink together
    feet: Ints  # the row of its lowest cell
    stands: Bools  # whether it needs something under it, unlike an arch
    rests: Ints  # the layer of what it stood on, or of a street on the terrain if that is higher
    grounds: Ints  # the row of the top of the ground that it begins with, or -1
    under: Ints  # the kind of the cell that it stood on, or NO_KIND

    @staticmethod
    def of(grid: Adjacency, town: Cells, keys: Ints, foundation: Foundation) -> TownRegion:
        """The region of some sorted keys, which are all filled."""
        cells = town.at(keys)
        vertices, feet, columns = np.unique(
            keys // MAX_LAYERS, return_index=True, return_inverse=True
        )
        if len(vertices) > MAX_COLUMNS:
            raise StonewrightError(
                f"Those cells are in {len(vertices):,} columns, past the limit of "
                f"{MAX_COLUMNS:,} for one move or copy. Take them in parts."
            )
        rings, is_beside = find(vertices, grid.ring[vertices])
        pieces = components(len(vertices), is_beside.nonzero()[0], rings[is_beside])

        layers = keys[feet] % MAX_LAYERS
        under = town.kinds_at(np.where(layers > 0, keys[feet] - 1, -1))
        rests = np.maximum(layers - 1, levels := foundation.levels_at(vertices))
        is_on_land = (rests == levels) & (foundation.ground_at(vertices) == DRY)
        stands = (under != NO_KIND) | foundation.is_footed(vertices, layers) | is_on_land
        # A piece that stood on nothing will stand on its lowest columns.
        lowest = np.full(len(vertices), MAX_LAYERS)
        np.minimum.at(lowest, pieces, np.where(stands, -1, layers))
        stands |= layers == lowest[pieces]

        buildings = np.where(is_built(cells.kinds), label_buildings(grid, cells), -1)
        rows, first, built = np.arange(len(keys)), feet[columns], np.cumsum(buildings >= 0)
        is_stacked = keys - keys[first] == rows - first  # with no gap down to its column's foot
        is_ground = is_stacked & (built == built[first]) & (buildings[first] < 0)
        middle = grid.xy[vertices].mean(axis=0)
        places = grid.xy[vertices] - middle
        return TownRegion(
            cells=cells,
            columns=columns,
            buildings=buildings,
            bodies=_bodies(grid, keys, buildings, stands[columns] & is_stacked),
            middle=middle,
            vertices=vertices,
            places=places,
            layouts=(places,),
            ranks=TownRegion.ranks_of(places, vertices),
            rings=np.where(is_beside, rings, -1),
            is_inner=is_beside.sum(axis=1) == grid.degree[vertices],
            pieces=pieces,
            feet=feet,
            stands=stands,
            rests=rests,
            grounds=np.maximum.reduceat(np.where(is_ground, rows, -1), feet),
            under=under,
        )

    @staticmethod
    def ranks_of(places: Floats, order: Ints) -> Ints:
        """The ranks of columns at (n, 2) places. Those that are equally far out keep an order."""
        return np.argsort(np.lexsort((order, np.hypot(*places.T).round(4))))

    @property
    def layers(self) -> Ints:
        """The layer of each cell."""
        return self.cells.keys % MAX_LAYERS

    def placed(self, middle: Floats, turn: float, layout: Floats | None = None) -> Floats:
        """The (n, 2) places of the columns round another middle, turned counter-clockwise."""
        cos, sin = np.cos(turn), np.sin(turn)
        return middle + (self.places if layout is None else layout) @ np.array(
            [[cos, sin], [-sin, cos]]
        )


def _bodies(grid: Adjacency, keys: Ints, buildings: Ints, stands: Bools) -> Ints:
    (hanging,) = ((buildings >= 0) & ~np.isin(buildings, buildings[stands])).nonzero()
    rows, is_beside = find(keys, keys_beside(grid, keys[hanging]))
    carries = is_beside & (buildings[rows] >= 0)
    arches, carriers = buildings[hanging[carries.nonzero()[0]]], buildings[rows[carries]]
    return np.where(buildings < 0, -1, components(len(keys), arches, carriers)[buildings])
