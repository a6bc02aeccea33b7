"""Suiting a building to the ground as it now is, with its roads and rivers."""

import warnings
from typing import TYPE_CHECKING

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightWarning
from ...geometry.terrain.clearings import Clearing
from ...geometry.terrain.land import Land
from ...geometry.town.foundation import ROAD
from ..building.api import Building
from ..town.api import Town
from ..town.stored import read_corridors, write_foundation, write_slope
from . import following, residents
from .stands import follows_slope, is_upright, outline_of
from .surveying import LandSurvey

if TYPE_CHECKING:
    from .api import Terrain


def fit(
    terrain: "Terrain", surveyor: LandSurvey, building: Building, *, make_way: bool, follow: bool
) -> None:
    """A town's lane follows the roads and rivers. With `make_way`, it is cleared again anyway."""
    on_terrain = residents.to_terrain(building.object, terrain.object)
    if not isinstance(building, Town):
        if make_way:
            _warn_of_paths(building, on_terrain, surveyor.land)
        return
    if not is_upright(on_terrain):
        return

    settings, followed = building.settings, follows_slope(building)
    roads, levels = _road_key(building), following.read_levels(building)
    crossed = read_corridors(settings).vertices
    write_ground(terrain, surveyor, building, on_terrain, follow=follow)
    rises, has_new_roads = following.read_levels(building) - levels, roads != _road_key(building)
    if rises.any() or follow != followed or (follow and has_new_roads):
        if not building._regenerate():
            following.move_cells(building, rises)
    elif make_way or has_new_roads or read_corridors(settings).vertices != crossed:
        building.make_way()
    else:
        building._redraw()


def write_ground(
    terrain: "Terrain", surveyor: LandSurvey, town: Town, on_terrain: Floats, *, follow: bool
) -> None:
    """Store the water, the roads and rivers, and any slope under a town."""
    clearing = terrain.clearings[town.settings.clearing]
    wet, footing, paths, slope = surveyor.survey(town, on_terrain, clearing, follow=follow)
    write_foundation(town.settings, wet, footing, paths)
    write_slope(town.settings, slope)


def _warn_of_paths(house: Building, on_terrain: Floats, land: Land) -> None:
    plot = Clearing(outline_of(house, on_terrain), 0, 0, 0)
    for noun, paths in (("road", land.roads), ("river", land.waters.rivers)):
        for path in (
            each for each in paths if plot.holds(each.points[:, :2], each.width / 2).any()
        ):
            which = f"The {noun}" + f' "{path.name}"' * (len(paths) > 1)
            message = f'{which} runs through "{house.object.name}". Move one or the other.'
            warnings.warn(message, StonewrightWarning, stacklevel=5)


def _road_key(town: Town) -> tuple[list[int], list[int]]:
    """The vertices that roads through a town cross, and those that they pave."""
    stored = town.settings.foundation
    return np.flatnonzero(stored.ground == ROAD).tolist(), stored.paved.tolist()
