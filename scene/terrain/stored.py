"""What a terrain keeps on its root besides settings, and the landscape that all of it describes."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.terrain import heightmaps
from ...geometry.terrain.clearings import Clearing
from ...geometry.terrain.ground import Heightfield, grid_for
from ...geometry.terrain.mountains import Mountains
from ...geometry.terrain.road import Road
from ...geometry.terrain.splat import Zones
from ..store.wrapper import read_array, write_array
from .images import read_levels


def natural_ground(settings: Any) -> Heightfield:
    """The ground before any road or clearing."""
    if settings.heightmap is None:
        recipe = Mountains(*(getattr(settings, field.name) for field in fields(Mountains)))
        levels = recipe.levels(settings.resolution + 1)
    else:
        levels = read_levels(settings.heightmap, terrain_rgb=settings.terrain_rgb)
    ground = grid_for(levels.shape, settings.size, settings.resolution)
    if levels.shape != ground.heights.shape:
        levels = heightmaps.resampled(levels, ground.heights.shape)
    return ground.with_heights(levels * np.float32(settings.height))


def water_level(settings: Any) -> float | None:
    return None if settings.water == "NONE" else settings.water_share * settings.height


def zones(settings: Any) -> Zones:
    return Zones(
        settings.heath_line, settings.snow_line, settings.cliff_angle, water_level(settings)
    )


def route_count(settings: Any) -> int:
    return len(settings.get("routes", ()))


def chosen_route(settings: Any) -> Floats | None:
    routes = settings.get("routes")
    if not routes:
        return None
    name = str(min(settings.route, len(routes)))
    return read_array(routes, name).reshape(-1, 2) * settings.size


def write_routes(settings: Any, routes: Sequence[Floats]) -> None:
    """They are kept as shares of the size, so that a road follows when that changes."""
    settings["routes"] = {}
    for number, route in enumerate(routes, 1):
        write_array(settings["routes"], str(number), route / settings.size)


def read_road(settings: Any) -> Road | None:
    if "road" not in settings:
        return None
    values = read_array(settings, "road").reshape(-1, 4)
    return Road(values[:, :3], values[:, 3] > 0, road_width(settings))


def write_road(settings: Any, road: Road | None) -> None:
    if road is not None:
        write_array(settings, "road", np.column_stack([road.points, road.bridged]))
    elif "road" in settings:
        del settings["road"]


def road_width(settings: Any) -> float:
    """A terrain that is made very small takes its road with it."""
    return min(settings.road_width, settings.size / 5)


def read_clearings(settings: Any) -> dict[str, Clearing]:
    kept = settings.get("clearings", {})
    return {
        name: Clearing(np.array(outline).reshape(-1, 2), radius, level, shoulder, bool(fills))
        for name, (radius, level, shoulder, fills, *outline) in kept.items()
    }


def write_clearings(settings: Any, clearings: dict[str, Clearing]) -> None:
    settings["clearings"] = {
        name: [*map(float, numbers), *outline.ravel().tolist()]
        for name, (outline, *numbers) in clearings.items()
    }
