"""From a terrain's stored state to what it shows. Everything is computed before it is written."""

from typing import Any

import bpy
import numpy as np

from ...geometry.core.mesh import Mesh
from ...geometry.terrain import splat
from ...geometry.terrain.bridges import bridges
from ...geometry.terrain.clearings import levelled
from ...geometry.terrain.earthworks import cut_in
from ...geometry.terrain.forest import Forest, Kind, Site, plant
from ...geometry.terrain.ground import Heightfield
from ...geometry.terrain.paving import pave
from ...geometry.terrain.road import Road, lay_road
from ...geometry.terrain.roadside import Roadside
from ..common.meshes import read_attribute
from . import stored
from .display import TerrainDisplay

_SMALLEST_TREE = 0.01


def build(root: bpy.types.Object, settings: Any) -> None:
    """The whole terrain, from its source."""
    ground, water = stored.natural_ground(settings), stored.water_level(settings)
    clearings = list(stored.read_clearings(settings).values())
    if clearings:
        ground = levelled(ground, clearings)
    road = surface = verges = None
    if (route := stored.chosen_route(settings)) is not None:
        road = lay_road(
            route,
            ground,
            width=stored.road_width(settings),
            grade=settings.grade / 100,
            water=water,
            clearings=clearings,
        )
        ground = cut_in(ground, road)
        surface = Mesh.join([pave(road), *(() if water is None else bridges(road, ground, water))])
        if settings.roadside:
            verges = Mesh.join(list(Roadside(road, ground, water, clearings).models()))
    forest = _forest(settings, ground, road)

    display = TerrainDisplay(root, settings)
    display.show_ground(ground)
    display.show_road(surface, verges)
    display.show_forest(forest, _trees(settings))
    stored.write_road(settings, road)


def replant(root: bpy.types.Object, settings: Any, ground: Heightfield) -> None:
    """Only the forest."""
    forest = _forest(settings, ground, stored.read_road(settings))
    TerrainDisplay(root, settings).show_forest(forest, _trees(settings))


def _trees(settings: Any) -> list[bpy.types.Object]:
    return [entry.tree for entry in settings.nursery if entry.tree]


def _forest(settings: Any, ground: Heightfield, road: Road | None) -> Forest | None:
    kinds = [_kind(entry) for entry in settings.nursery if entry.tree]
    if not (kinds and settings.tree_count):
        return None
    zones = stored.zones(settings)
    clearings = list(stored.read_clearings(settings).values())
    site = Site(ground, road, zones.water, clearings, splat.tree_line(ground, zones))
    return plant(
        site,
        kinds,
        settings.tree_count,
        near_road=settings.spread == "ROAD",
        seed=settings.tree_seed,
    )


def _kind(entry: Any) -> Kind:
    points = np.vstack([read_attribute(entry.tree.data, "position"), np.full(3, _SMALLEST_TREE)])
    return Kind(entry.species, float(np.hypot(*points[:, :2].T).max()))
