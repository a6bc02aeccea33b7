"""Telling the user of roads that the land is too steep for."""

import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...geometry.core.errors import StonewrightWarning
from ...geometry.terrain.clearings import levelled
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.land import Land
from ...geometry.terrain.paths.path import LaidRoad, grade_of
from .build import natural_ground

if TYPE_CHECKING:
    from .api import Terrain

# In road widths, or in meters if that is more: what an end may miss by, and modest earthworks.
_MISS, _MODEST = (0.5, 1.5), (3.0, 10.0)


def warn_of_steep_land(terrain: "Terrain", indices: Iterable[int], *, was_found: bool) -> None:
    """Warn of open roads that end off the ground, and of found ones with large earthworks."""
    land = terrain._land()
    if not (roads := [land.roads[each] for each in indices if not land.roads[each].closed]):
        return
    ground = levelled(natural_ground(terrain.settings), land.clearings)
    for road in roads:
        if faults := " and ".join(_faults(road, land, ground, was_found)):
            grade = grade_of(road.surface, terrain.settings.grade / 100)
            footpath = "make it a footpath, " * (road.surface != "FOOTPATH")
            warnings.warn(
                f'"{road.name}" {faults}, since it climbs by {grade:.0%} at most. Raise the '
                f"Steepest Grade, {footpath}or draw a longer way.",
                StonewrightWarning,
                stacklevel=4,
            )


def _faults(road: LaidRoad, land: Land, ground: Heightfield, was_found: bool) -> Iterator[str]:
    plan, width = road.points[:, :2], road.width
    # Water and buildings set a road's height themselves.
    is_free = ~road.bridged & np.isinf(land.waters.river_at(plan, 2 * width))
    for clearing in land.clearings:
        is_free &= ~clearing.holds(plan, width)
    rises = (road.points[:, 2] - ground.height_at(plan)) * is_free
    others, worst = [each for each in land.roads if each is not road], 0.0
    for tip, verb in ((0, "begins"), (-1, "ends")):
        is_fork = any(each.nearest(plan[[tip]], width)[1][0] < width for each in others)
        if (miss := abs(rises[tip])) > max(_MISS[0] * width, _MISS[1]) and not is_fork:
            worst = max(worst, miss)
            yield f"{verb} {miss:.0f} m {'above' if rises[tip] > 0 else 'under'} the ground"
    most = rises[np.abs(rises).argmax()]
    if was_found and abs(most) > max(_MODEST[0] * width, _MODEST[1], worst + width):
        yield f"needs {'an embankment' if most > 0 else 'a cutting'} of {abs(most):.0f} m"
