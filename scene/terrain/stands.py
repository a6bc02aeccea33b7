"""Where a town or a house stands on a terrain: its outline, its height and its clearing."""

import zlib
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from mathutils import Matrix
from mathutils.geometry import convex_hull_2d

from ...geometry.core.arrays import Floats
from ...geometry.core.polylines import rings_around, signed_area
from ...geometry.grid import Grid
from ...geometry.terrain.clearings import LAND_OVER_WATER, Clearing
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.town.cells import MAX_LAYERS
from ...geometry.town.slope import dry_origin, highest_in_cells
from ..building.api import Building
from ..town.api import Town
from ..town.stored import read_grid_cache, style_of
from . import residents

if TYPE_CHECKING:
    from .api import Terrain

# Lengths are in the building's cells.
_HIGHEST_HARBOR = 3.0  # a town whose land is higher than this over a lake stays on its hill
_YARD, _SHOULDER = 1.2, 3.5


class Stand(NamedTuple):
    """Where a building is to stand."""

    building: Building
    clearing: Clearing
    on_terrain: Floats  # the matrix from the building's space to the terrain's


def plan_stand(
    terrain: "Terrain", building: Building, outline: Floats, ground: Heightfield, *, follow: bool
) -> Stand:
    on_terrain, water = residents.to_terrain(building.object, terrain.object), terrain.water_level
    unit = unit_of(building, on_terrain)
    land, shoulder = LAND_OVER_WATER * unit, _SHOULDER * unit
    if isinstance(building, Town) and follow:
        measures, cache = style_of(building.settings).measures, read_grid_cache(building.settings)
        layer = unit * measures.layer_height
        shore = ground.height_at(in_plan(building.grid.vertices, on_terrain)).min() - land
        if water is not None and shore < water:
            origin = water
        else:
            highest = highest_in_cells(cache, lambda xy: ground.height_at(in_plan(xy, on_terrain)))
            origin = dry_origin(highest / layer, measures) * layer
        floors = origin + measures.flat_top(np.arange(MAX_LAYERS)) * layer
        clearing = Clearing(outline, 0, origin, 0, fills=False, floors=tuple(floors.tolist()))
    elif isinstance(building, Town):
        heights = ground.height_at(in_plan(building.grid.vertices, on_terrain))
        origin = float(np.median(heights)) - land
        if water is not None and heights.min() < water + land:
            origin = water if origin < water + _HIGHEST_HARBOR * unit else origin
        # A town's clearing only cuts, so that a lake stays.
        clearing = Clearing(outline, 0, origin + land, shoulder, fills=False)
    else:
        origin = float(ground.height_at(outline).mean())
        if water is not None:
            origin = max(origin, water + 2 * land)
        clearing = Clearing(outline, _YARD * unit, origin, shoulder)
    on_terrain[2, 3] = origin
    return Stand(building, clearing, on_terrain)


def move_to(terrain: "Terrain", stand: Stand, key: str) -> None:
    """Raise or lower a building to its stand, and record that place."""
    building, root = stand.building, stand.building.object
    rise = stand.on_terrain[2, 3] - residents.to_terrain(root, terrain.object)[2, 3]
    matrix = building.matrix
    matrix[:3, 3] += terrain.matrix[:3, 2] * rise
    root.matrix_world = Matrix(matrix.tolist())
    stored = building.settings.stand
    stored.in_world, stored.on_terrain = matrix, stand.on_terrain
    stored.terrain_name, stored.ground = terrain.object.name, key


def outline_to_follow(
    terrain: "Terrain", building: Building, clearing: Clearing, key: str
) -> Floats | None:
    """The outline of a building's new clearing. None if it needs none, or was taken away."""
    stored = building.settings.stand
    on_terrain = residents.to_terrain(building.object, terrain.object)
    if not is_upright(on_terrain):
        return None
    if not stored.ground:  # An older release stood it there.
        return clearing.outline if _is_in(clearing, building, on_terrain) else None
    if residents.is_same_place(stored.on_terrain, on_terrain):
        stored.in_world = building.matrix  # The two may have been moved together.
        return None if stored.ground == key else clearing.outline
    is_left_behind = residents.is_same_place(stored.in_world, building.matrix)
    has_lost_ground = stored.ground != key and _is_only_adjusted(building, clearing, on_terrain)
    return outline_of(building, on_terrain) if is_left_behind or has_lost_ground else None


def follows_slope(building: Building) -> bool:
    return building.settings.foundation.follows


def outline_of(building: Building, on_terrain: Floats) -> Floats:
    """The (n, 2) rim of a town's grid, or the hull of a house's cells, on the terrain."""
    if isinstance(building, Town):
        return rim_of(building.grid, on_terrain)
    columns = {(x, y, 0) for x, y, _ in building.cells} or {(0, 0, 0)}
    corners = np.concatenate([building.cell_prism(cell)[0] for cell in columns])
    return in_plan(corners[convex_hull_2d(corners.tolist())], on_terrain)


def rim_of(grid: Grid, on_terrain: Floats) -> Floats:
    rings = rings_around(grid.vertices, grid.triangles)
    return in_plan(max(rings, key=lambda ring: abs(signed_area(ring))), on_terrain)


def ground_key(terrain: "Terrain", natural: Heightfield) -> str:
    checksum = zlib.crc32(np.ascontiguousarray(natural.heights).data)
    return f"{checksum} {natural.extent} {terrain.water_level}"


def is_upright(on_terrain: Floats) -> bool:
    return bool(np.abs(on_terrain[2, :2]).max() < 1e-3 * on_terrain[2, 2])


def unit_of(building: Building, on_terrain: Floats) -> float:
    return float(building.cell_size * on_terrain[2, 2])


def in_plan(xy: Floats, matrix: Floats) -> Floats:
    return xy @ matrix[:2, :2].T + matrix[:2, 3]


def _is_only_adjusted(building: Building, clearing: Clearing, on_terrain: Floats) -> bool:
    """Whether a building was turned, scaled or shifted, and not lifted or taken away."""
    is_level = residents.is_same_place(building.settings.stand.on_terrain[2, 3:], on_terrain[2, 3:])
    middle = outline_of(building, on_terrain).mean(axis=0, keepdims=True)
    return is_level and not clearing.distances(middle).any()


def _is_in(clearing: Clearing, building: Building, on_terrain: Floats) -> bool:
    """Whether a building stands at a clearing's level, and with its middle in it."""
    land = LAND_OVER_WATER * unit_of(building, on_terrain) if isinstance(building, Town) else 0
    middle = outline_of(building, on_terrain).mean(axis=0)
    offset = np.linalg.norm(middle - clearing.outline.mean(axis=0))
    slack = 0.01 + np.ptp(clearing.outline) * (not isinstance(building, Town))  # A house may grow.
    return bool(abs(on_terrain[2, 3] + land - clearing.level) < 0.01 and offset < slack)
