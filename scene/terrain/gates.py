"""The places at which a road may end in the towns on a terrain."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...geometry.core.arrays import Floats, normalized, transformed
from ...geometry.town.road_ends import find_road_ends
from ..town.api import Town
from ..town.stored import read_foundation, read_grid_cache, read_own_cells, style_of
from . import residents

if TYPE_CHECKING:
    from .api import Terrain


class TownGate(NamedTuple):
    """A place for a road's end, in world space. The road comes straight from `outside`."""

    town: Town
    position: Floats  # (3,), on a street
    heading: Floats  # (2,), of length 1, out of the town
    outside: Floats  # (3,), on the open ground before it


def gates_on(terrain: "Terrain") -> list[TownGate]:
    """The gates of all the towns that stand on a terrain."""
    towns = (each for each in residents.buildings_on(terrain.object) if isinstance(each, Town))
    return [gate for town in towns for gate in gates_of(terrain, town)]


def gates_of(terrain: "Terrain", town: Town) -> list[TownGate]:
    """A town's gates, the best first: those in its wall, or else streets near its rim.

    A town with no street near dry land has none.
    """
    settings, unit, ground = town.settings, town.cell_size, terrain.ground
    on_terrain = residents.to_terrain(town.object, terrain.object)
    waters = terrain.settings.read_waters()

    def ground_under(xy: Floats) -> Floats:
        plan = transformed(np.pad(xy * unit, ((0, 0), (0, 1))), on_terrain)[:, :2]
        return np.column_stack([plan, ground.height_at(plan)])

    def height_at(xy: Floats) -> Floats:
        points = ground_under(xy)
        is_land = ground.holds(points[:, :2], 0) & (points[:, 2] > waters.surface_at(points[:, :2]))
        layers = (points[:, 2] - on_terrain[2, 3]) / (town.layer_height * on_terrain[2, 2])
        return np.where(is_land, layers, np.nan)

    cache, measures, gates = read_grid_cache(settings), style_of(settings).measures, []
    cells, foundation = read_own_cells(settings), read_foundation(settings)
    for end in find_road_ends(cache, cells, foundation, measures, height_at):
        xy, top = end.place, measures.flat_top(end.layer) * town.layer_height
        position = transformed(np.append(xy * unit, top), town.matrix)
        outside = terrain._to_world(ground_under((xy + end.run * end.heading)[None]))[0]
        gates.append(TownGate(town, position, normalized((outside - position)[:2]), outside))
    return gates
