"""Standing towns and houses on a terrain, and keeping them on it when it changes."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from mathutils import Matrix
from mathutils.geometry import convex_hull_2d

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.polylines import rings_around, signed_area
from ...geometry.core.steps import Steps, between
from ...geometry.grid import Grid
from ...geometry.terrain.clearings import Clearing, level_margin, levelled
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.paths import LaidRoad
from ...geometry.terrain.road_ramps import UNDER_STREET, lacking_ramp
from ...geometry.town.cells import MAX_LAYERS
from ...geometry.town.foundation import LAND_OVER_WATER, ROAD, WATER
from ...geometry.town.gates import RoadPath
from ...geometry.town.slope import Slope, dry_origin, highest_in_cells, survey_slope
from ..building.api import Building
from ..common.made_real import is_made_real
from ..town.api import Town
from ..town.stored import read_grid_cache, style_of, write_foundation, write_slope
from . import following, residents
from .build import build_terrain, natural_ground, shaped_land

if TYPE_CHECKING:
    from .api import Terrain

# Lengths are in the building's cells.
_HIGHEST_HARBOR = 3.0  # a town whose land is higher than this over a lake stays on its hill
_SHALLOWEST = 0.08  # water that floats a boat
_YARD, _SHOULDER, _BURIED = 1.2, 3.5, 0.3
_NATURAL_SHARE, _SHAPED_SHARE = 0.2, 0.6  # of the work, done when the ground is at that stage


class Stand(NamedTuple):
    """Where a building is to stand."""

    building: Building
    clearing: Clearing
    on_terrain: Floats  # the matrix from the building's space to the terrain's


def settle(terrain: "Terrain", building: Building, *, follow: bool) -> Steps[None]:
    scenes = [set(each.object.users_scene) for each in (terrain, building)]
    if all(scenes) and not set.intersection(*scenes):
        raise StonewrightError(
            f'"{building.object.name}" is in another scene than "{terrain.object.name}". '
            "Link both into one scene first."
        )
    building._redraw()
    settings, on_terrain = terrain.settings, terrain._inverse_matrix() @ building.matrix
    if not _is_upright(on_terrain):
        raise StonewrightError(
            f'"{building.object.name}" is tilted against the terrain. Turn it only about Z.'
        )
    residents.rename_shared_clearings(terrain.object)
    others = [b for b in residents.buildings_on(terrain.object) if b.object != building.object]
    used = {each.settings.clearing for each in others}
    clearings = {
        name: clearing
        for name, clearing in settings.read_clearings().items()
        if name in used or not name.startswith(residents.PREFIX)
    }
    natural = yield from between(0, _NATURAL_SHARE, natural_ground.steps(settings))
    outline = _outline(building, on_terrain)
    if not natural.holds(outline, 0).any():
        raise StonewrightError(
            f'"{building.object.name}" is off the terrain. Move it over the ground first.'
        )
    stand = _plan(terrain, building, outline, levelled(natural, clearings.values()), follow=follow)
    name = residents.new_clearing_name()
    with _noting_changes(others, building), terrain._changing():
        settings.write_clearings(clearings | {name: stand.clearing._replace(spares_others=True)})
        yield from _build(terrain, natural, others, make_way=False, newcomer=stand)
    building.settings.clearing = name
    if isinstance(building, Town):
        building.settings.water = "NONE"
    _move(terrain, stand, _ground_key(terrain, natural))
    _fit(terrain, building, make_way=True, follow=follow)


def lacking_room(terrain: "Terrain", town: Town) -> float:
    """How much farther a flat town must be from the other towns to be level, in the world."""
    settings, on_terrain = terrain.settings, residents.to_terrain(town.object, terrain.object)
    others = [each for name, each in terrain.clearings.items() if name != town.settings.clearing]
    if not (towns := [each for each in others if each.is_town]) or not _is_upright(on_terrain):
        return 0.0
    ground, road = levelled(natural_ground(settings), others), _first_road(terrain)
    own = _plan(terrain, town, _outline(town, on_terrain), ground, follow=False).clearing
    for_shoulder = 2 * level_margin(ground) - min(map(own.gap_to, towns))
    for_road = lacking_ramp(road, towns, own, settings.grade / 100) if road else 0.0
    return max(for_shoulder, for_road, 0.0) * float(np.linalg.norm(terrain.matrix[:3, 0]))


def rebuild(terrain: "Terrain", *, make_way: bool) -> Steps[None]:
    """Build a terrain, and suit the buildings on it to the new ground."""
    buildings = residents.buildings_on(terrain.object)
    natural = yield from between(0, _NATURAL_SHARE, natural_ground.steps(terrain.settings))
    yield from _build(terrain, natural, buildings, make_way=make_way)
    residents.rename_shared_clearings(terrain.object)


def refit(town: Town, terrain: "Terrain | None") -> None:
    """Suit a town to the ground where it is now. Without a terrain, its lane closes."""
    if terrain is None:
        foundation = town.settings.foundation
        if town.settings.lane.vertices:
            write_foundation(town.settings, foundation.ground == WATER, foundation.footing, None)
            town.make_way()
    elif not is_made_real(terrain.object):
        _fit(terrain, town, make_way=False, follow=_follows(town))


def extend(terrain: "Terrain", town: Town, before: Grid) -> Steps[None]:
    """Suit the land that a town has gained since it had another grid. The rest stays as it is."""
    settings, on_terrain = terrain.settings, residents.to_terrain(town.object, terrain.object)
    if is_made_real(terrain.object) or not _is_upright(on_terrain):
        return
    clearings, follows = settings.read_clearings(), _follows(town)
    old, land = clearings[town.settings.clearing], LAND_OVER_WATER * _unit(town, on_terrain)
    is_level = abs(on_terrain[2, 3] + land * (not follows) - old.level) < 0.01
    is_in_place = is_level and old.distances(_rim(before, on_terrain)).max() < land
    if follows:
        _slope(town, on_terrain, terrain.ground, _first_road(terrain))  # which may be too steep
    # A town that was moved away leaves the clearing alone, since a copy may stand in it.
    if is_in_place and terrain.object.is_editable and not terrain.object.override_library:
        earlier = (*old.earlier, old.outline) if follows else ()
        wider = old._replace(outline=_outline(town, on_terrain), earlier=earlier)
        others = [b for b in residents.buildings_on(terrain.object) if b.object != town.object]
        natural = yield from between(0, _NATURAL_SHARE, natural_ground.steps(settings))
        with _noting_changes(others, town), terrain._changing():
            settings.write_clearings(clearings | {town.settings.clearing: wider})
            yield from _build(terrain, natural, others, make_way=False)
    _write_ground(terrain, town, on_terrain, follow=follows)


@contextmanager
def _noting_changes(others: list[Building], cause: Building) -> Iterator[None]:
    """Warn of the towns whose cells change as the ground is shaped for another building."""
    before = [(each, each.settings.cell_table.read()) for each in others if isinstance(each, Town)]
    yield
    for town, cells in before:
        if not np.array_equal(cells.keys, town.settings.cell_table.read().keys):
            warnings.warn(
                f'"{cause.object.name}" changed the ground or the road under "{town.object.name}", '
                "whose cells moved with it. Undo, or keep the two farther apart.",
                StonewrightWarning,
                stacklevel=4,
            )


def _build(
    terrain: "Terrain",
    natural: Heightfield,
    buildings: list[Building],
    *,
    make_way: bool,
    newcomer: Stand | None = None,
) -> Steps[None]:
    """Level the clearings anew for the buildings that follow the ground, build, and move those."""
    buildings = [each for each in buildings if not is_made_real(each.object)]
    clearings, stands = terrain.clearings, []
    key = _ground_key(terrain, natural) if buildings else ""
    for place, (name, old) in enumerate(list(clearings.items())):
        ground = None
        for building in (each for each in buildings if each.settings.clearing == name):
            outline = _outline_to_follow(terrain, building, old, key)
            if outline is not None and natural.holds(outline, 0).any():
                ground = ground or levelled(natural, list(clearings.values())[:place])
                stands.append(_plan(terrain, building, outline, ground, follow=_follows(building)))
                clearings[name] = stands[-1].clearing._replace(spares_others=old.spares_others)
    terrain.settings.write_clearings(clearings)
    shaping = shaped_land(terrain.settings, natural)
    land = yield from between(_NATURAL_SHARE, _SHAPED_SHARE, shaping)
    shaped, road = land.ground, next(iter(land.roads), None)
    # A slope that is too steep is refused here, while nothing has been written.
    places = {each.building.object: each.on_terrain for each in stands}
    for town in buildings:
        on_terrain = places.get(town.object, residents.to_terrain(town.object, terrain.object))
        if isinstance(town, Town) and _follows(town) and _is_upright(on_terrain):
            _slope(town, on_terrain, shaped, road)
    if newcomer and newcomer.clearing.floors and isinstance(newcomer.building, Town):
        _slope(newcomer.building, newcomer.on_terrain, shaped, road)
    yield from between(_SHAPED_SHARE, 1, build_terrain(terrain.settings, land))
    # A parent takes its children along, so it goes first.
    for stand in sorted(stands, key=lambda each: -len(each.building.object.children_recursive)):
        _move(terrain, stand, key)
    for building in buildings:
        _fit(terrain, building, make_way=make_way, follow=_follows(building))


def _outline_to_follow(
    terrain: "Terrain", building: Building, clearing: Clearing, key: str
) -> Floats | None:
    """The outline of a building's new clearing. None if it needs none, or was taken away."""
    stored = building.settings.stand
    on_terrain = residents.to_terrain(building.object, terrain.object)
    if not _is_upright(on_terrain):
        return None
    if not stored.ground:  # An older release stood it there.
        return clearing.outline if _is_in(clearing, building, on_terrain) else None
    if residents.is_same_place(stored.on_terrain, on_terrain):
        stored.in_world = building.matrix  # The two may have been moved together.
        return None if stored.ground == key else clearing.outline
    is_left_behind = residents.is_same_place(stored.in_world, building.matrix)
    has_lost_ground = stored.ground != key and _is_only_adjusted(building, clearing, on_terrain)
    return _outline(building, on_terrain) if is_left_behind or has_lost_ground else None


def _is_only_adjusted(building: Building, clearing: Clearing, on_terrain: Floats) -> bool:
    """Whether a building was turned, scaled or shifted, and not lifted or taken away."""
    is_level = residents.is_same_place(building.settings.stand.on_terrain[2, 3:], on_terrain[2, 3:])
    middle = _outline(building, on_terrain).mean(axis=0, keepdims=True)
    return is_level and not clearing.distances(middle).any()


def _is_in(clearing: Clearing, building: Building, on_terrain: Floats) -> bool:
    """Whether a building stands at a clearing's level, and with its middle in it."""
    land = LAND_OVER_WATER * _unit(building, on_terrain) if isinstance(building, Town) else 0
    middle = _outline(building, on_terrain).mean(axis=0)
    offset = np.linalg.norm(middle - clearing.outline.mean(axis=0))
    slack = 0.01 + np.ptp(clearing.outline) * (not isinstance(building, Town))  # A house may grow.
    return bool(abs(on_terrain[2, 3] + land - clearing.level) < 0.01 and offset < slack)


def _plan(
    terrain: "Terrain", building: Building, outline: Floats, ground: Heightfield, *, follow: bool
) -> Stand:
    on_terrain, water = residents.to_terrain(building.object, terrain.object), terrain.water_level
    unit = _unit(building, on_terrain)
    land, shoulder = LAND_OVER_WATER * unit, _SHOULDER * unit
    if isinstance(building, Town) and follow:
        measures, cache = style_of(building.settings).measures, read_grid_cache(building.settings)
        layer = unit * measures.layer_height
        shore = ground.height_at(_in_plan(building.grid.vertices, on_terrain)).min() - land
        if water is not None and shore < water:
            origin = water
        else:
            highest = highest_in_cells(cache, lambda xy: ground.height_at(_in_plan(xy, on_terrain)))
            origin = dry_origin(highest / layer, measures) * layer
        floors = origin + measures.flat_top(np.arange(MAX_LAYERS)) * layer
        clearing = Clearing(outline, 0, origin, 0, fills=False, floors=tuple(floors.tolist()))
    elif isinstance(building, Town):
        heights = ground.height_at(_in_plan(building.grid.vertices, on_terrain))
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


def _move(terrain: "Terrain", stand: Stand, key: str) -> None:
    """Raise or lower a building to its stand, and record that place."""
    building, root = stand.building, stand.building.object
    rise = stand.on_terrain[2, 3] - residents.to_terrain(root, terrain.object)[2, 3]
    matrix = building.matrix
    matrix[:3, 3] += terrain.matrix[:3, 2] * rise
    root.matrix_world = Matrix(matrix.tolist())
    stored = building.settings.stand
    stored.in_world, stored.on_terrain = matrix, stand.on_terrain
    stored.terrain_name, stored.ground = terrain.object.name, key


def _fit(terrain: "Terrain", building: Building, *, make_way: bool, follow: bool) -> None:
    """Suit a building to the ground as it now is. A town's lane follows the road.

    With `make_way`, a lane that stays where it was is cleared again.
    """
    on_terrain = residents.to_terrain(building.object, terrain.object)
    road = _first_road(terrain)
    if not isinstance(building, Town):
        if make_way and road:
            plot = Clearing(_outline(building, on_terrain), 0, 0, 0)
            if (plot.distances(road.points[:, :2]) < road.width / 2).any():
                message = f'The road runs through "{building.object.name}". Move one or the other.'
                warnings.warn(message, StonewrightWarning, stacklevel=4)
        return
    if not _is_upright(on_terrain):
        return

    followed, lane, levels = (
        _follows(building),
        _lane_key(building),
        following.read_levels(building),
    )
    _write_ground(terrain, building, on_terrain, follow=follow)
    rises, has_new_lane = following.read_levels(building) - levels, lane != _lane_key(building)
    if rises.any() or follow != followed or (follow and has_new_lane):
        if not building._regenerate():
            following.move_cells(building, rises)
    elif make_way or has_new_lane:
        building.make_way()
    else:
        building._redraw()


def _write_ground(terrain: "Terrain", town: Town, on_terrain: Floats, *, follow: bool) -> None:
    """Store the water, the road and any slope under a town."""
    unit, water = _unit(town, on_terrain), terrain.settings.water_level
    road = _first_road(terrain)
    heights = terrain.ground.height_at(_in_plan(town.grid.vertices, on_terrain))
    depths = (on_terrain[2, 3] - heights) / unit
    is_harbor = water is not None and abs(water - on_terrain[2, 3]) < _SHALLOWEST * unit
    slope = _slope(town, on_terrain, terrain.ground, road) if follow else None
    footing = max(0.0, float(np.ceil(depths.max() + _BURIED)))
    wet = is_harbor & (depths > _SHALLOWEST)
    write_foundation(town.settings, wet, footing, _road_path(town, on_terrain, road))
    write_slope(town.settings, slope)


def _first_road(terrain: "Terrain") -> LaidRoad | None:
    return next(iter(terrain.settings.read_roads()), None)


def _follows(building: Building) -> bool:
    return building.settings.foundation.follows


def _lane_key(town: Town) -> tuple[list[int], list[int]]:
    """The vertices that a road crosses, and those that it paves."""
    stored = town.settings.foundation
    return np.flatnonzero(stored.ground == ROAD).tolist(), stored.paved.tolist()


def _slope(town: Town, on_terrain: Floats, ground: Heightfield, road: LaidRoad | None) -> Slope:
    """The slope under a town at a place. One that is too steep for it is refused."""

    def height_at(xy: Floats) -> Floats:
        rise = ground.height_at(_in_plan(xy, on_terrain)) - on_terrain[2, 3]
        return rise / (town.layer_height * on_terrain[2, 2])

    cache, measures = read_grid_cache(town.settings), style_of(town.settings).measures
    slope = survey_slope(cache, measures, height_at, _road_path(town, on_terrain, road))
    following.require_room(town, slope.levels)
    return slope


def _road_path(town: Town, on_terrain: Floats, road: LaidRoad | None) -> RoadPath | None:
    if road is None:
        return None
    lift = np.array([0, 0, UNDER_STREET * road.width])
    points = transformed(road.points + lift, np.linalg.pinv(on_terrain))
    width = road.width / float(np.linalg.norm(on_terrain[:3, 0]))
    return RoadPath(points[:, :2], width, points[:, 2] / town.layer_height)


def _outline(building: Building, on_terrain: Floats) -> Floats:
    """The (n, 2) rim of a town's grid, or the hull of a house's cells, on the terrain."""
    if isinstance(building, Town):
        return _rim(building.grid, on_terrain)
    columns = {(x, y, 0) for x, y, _ in building.cells} or {(0, 0, 0)}
    corners = np.concatenate([building.cell_prism(cell)[0] for cell in columns])
    return _in_plan(corners[convex_hull_2d(corners.tolist())], on_terrain)


def _rim(grid: Grid, on_terrain: Floats) -> Floats:
    rings = rings_around(grid.vertices, grid.triangles)
    return _in_plan(max(rings, key=lambda ring: abs(signed_area(ring))), on_terrain)


def _ground_key(terrain: "Terrain", natural: Heightfield) -> str:
    checksum = zlib.crc32(np.ascontiguousarray(natural.heights).data)
    return f"{checksum} {natural.extent} {terrain.water_level}"


def _is_upright(on_terrain: Floats) -> bool:
    return bool(np.abs(on_terrain[2, :2]).max() < 1e-3 * on_terrain[2, 2])


def _unit(building: Building, on_terrain: Floats) -> float:
    return float(building.cell_size * on_terrain[2, 2])


def _in_plan(xy: Floats, matrix: Floats) -> Floats:
    return xy @ matrix[:2, :2].T + matrix[:2, 3]
