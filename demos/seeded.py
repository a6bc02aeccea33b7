"""A town or a world from one seed and a few options, as `python -m stonewright make` builds it."""

from collections.abc import Callable
from math import radians
from typing import Any, NamedTuple

import numpy as np

from ..geometry.core.arrays import Floats
from ..geometry.core.palette_presets import DEFAULT_PRESET
from ..geometry.styles.harbor.measures import MEASURES
from ..geometry.terrain.coast import SEA_LEVEL, Coast
from ..geometry.town.layouts.towns import HARBOR, HILL_TOWN
from ..scene.common import arguments
from ..scene.grid.api import make_grid
from ..scene.terrain import Terrain
from ..scene.town.api import Town
from ..scene.world.palettes import share_palette
from ..scene.world.towns import add_town
from .rendering import add_camera, add_daylight
from .town import skyline

SIZES = 60, 400  # meters

_WALLED = 100.0  # the least size that has room for a wall
_STEEPEST = 14.0  # the least size for each layer of a hill
_EDGE = 4.0  # meters, the grid's default
_QUAD = 2.2  # meters along a side of the terrain's quads
_LAND_PER_TREE = 140.0  # square meters
_SIZE_PER_LAYER = 28.0  # meters of a world's town for each layer of its hill, unless one is given
_STOREYS = 3
_SPIRE = 11.0  # meters


class SceneRecipe(NamedTuple):
    size: float = 130.0  # of the town's longer side, in meters
    layout: str = HILL_TOWN
    hill: int | None = None  # layers. None suits the size
    walls: bool | None = None  # None gives them to a hill town
    palette: str = DEFAULT_PRESET
    hour: float = 15.0

    def checked(self) -> "SceneRecipe":
        arguments.in_range(self.size, "size", *SIZES)
        arguments.in_range(self.hill or 0, "hill", 0, int(self.size / _STEEPEST))
        arguments.in_range(self.hour, "hour", 0, 24)
        return self

    @property
    def has_walls(self) -> bool:
        return (
            self.layout == HILL_TOWN and self.size >= _WALLED if self.walls is None else self.walls
        )


def build_town(seed: int, recipe: SceneRecipe) -> Town:
    """Fill the scene with an island town, daylight and a camera."""
    town = add_town("ISLAND", size=recipe.size, seed=seed)
    town.settings.water, town.settings.palette.preset = "SEA", recipe.palette
    hill = 0 if recipe.hill is None and recipe.layout == HARBOR else recipe.hill
    town.generate(height=_STOREYS, hill=hill, walls=recipe.has_walls, layout=recipe.layout)
    add_daylight(hour=recipe.hour)
    add_camera(_extent(town), margin=1.04)
    return town


def build_world(seed: int, recipe: SceneRecipe) -> Town:
    """Fill the scene with a wooded coast, a town on its hill, and a road through that town."""
    layers = recipe.size / _SIZE_PER_LAYER if recipe.hill is None else recipe.hill
    coast = Coast(seed, recipe.size, layers * _EDGE * MEASURES.layer_height)
    terrain = _terrain_of(coast)
    terrain.set_road(coast.road)

    town = Town.create(make_grid(coast.outline, edge_length=_EDGE, seed=seed), seed=seed)
    town.settings.palette.preset = recipe.palette
    terrain.settle(town, follow=True)
    town.generate(height=_STOREYS, walls=recipe.has_walls, layout=recipe.layout)
    share_palette(town)
    terrain.plant_trees(round(coast.size**2 / _LAND_PER_TREE), seed=seed, near_road=False)

    add_daylight(hour=recipe.hour, sun_bearing=radians(-50))
    bearing = radians(np.random.default_rng(seed).uniform(-16, 16))
    points = _extent(town)
    camera: Any = add_camera(points, bearing=bearing, tilt=radians(17), lens=27, margin=1.24)
    camera.data.clip_start, camera.data.clip_end = 2.0, 20_000.0
    return town


def _extent(town: Town) -> Floats:
    """Points in the world that enclose a town, and a spire on its highest cell."""
    points = skyline(town) + town.matrix[:3, 3]
    return np.vstack([points, points[points[:, 2].argmax()] + (0, 0, _SPIRE)])


def _terrain_of(coast: Coast) -> Terrain:
    resolution = round(coast.size / _QUAD)
    heights = coast.heights(resolution + 1)
    top = float(heights.max())
    return Terrain.create(
        heights / top,
        size=coast.size,
        height=top,
        resolution=resolution,
        seed=coast.seed,
        water="SEA",
        water_share=SEA_LEVEL / top,
        snow_line=1.5,
        heath_line=0.6,
        relief=True,
    )


BUILDERS: dict[str, Callable[[int, SceneRecipe], Town]] = {"town": build_town, "world": build_world}
