"""Standing towns and houses on a terrain, and keeping them on it when it changes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.steps import Steps, between, finish
from ...geometry.grid import Grid
from ...geometry.terrain.clearings import LAND_OVER_WATER, Clearing, level_margin, levelled
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.roads.ramps import lacking_ramp
from ...geometry.terrain.roads.resizing import held_at_plots
from ...geometry.town.foundation import WATER
from ..building.api import Building
from ..common.made_real import is_made_real
from ..town.api import Town
from ..town.stored import write_foundation
from . import residents
from .arriving import has_same_road_ends, with_road_ends
from .build import build_terrain, natural_ground, shaped_land
from .display import TerrainDisplay
from .fitting import fit, write_ground
from .stands import (
    Stand,
    follows_slope,
    ground_key,
    is_upright,
    move_to,
    outline_of,
    outline_to_follow,
    plan_stand,
    rim_of,
    unit_of,
)
from .surveying import LandSurvey

if TYPE_CHECKING:
    from .api import Terrain

_NATURAL_SHARE, _SHAPED_SHARE = 0.2, 0.6  # of the work, done when the ground is at that stage


def settle(terrain: "Terrain", building: Building, *, follow: bool) -> Steps[None]:
    scenes = [set(each.object.users_scene) for each in (terrain, building)]
    if all(scenes) and not set.intersection(*scenes):
        raise StonewrightError(
            f'"{building.object.name}" is in another scene than "{terrain.object.name}". '
            "Link both into one scene first."
        )
    building._redraw()
    settings, on_terrain = terrain.settings, terrain._inverse_matrix() @ building.matrix
    if not is_upright(on_terrain):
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
    outline = outline_of(building, on_terrain)
    if not natural.holds(outline, 0).any():
        raise StonewrightError(
            f'"{building.object.name}" is off the terrain. Move it over the ground first.'
        )
    stand = plan_stand(
        terrain, building, outline, levelled(natural, clearings.values()), follow=follow
    )
    name = residents.new_clearing_name()
    with _noting_changes(others, building), terrain._changing():
        settings.write_clearings(clearings | {name: stand.clearing._replace(spares_others=True)})
        yield from _build(terrain, natural, others, make_way=False, newcomer=(name, stand))
    building.settings.clearing = name
    if isinstance(building, Town):
        building.settings.water = "NONE"
    move_to(terrain, stand, ground_key(terrain, natural))
    fit(terrain, _surveyor(terrain), building, make_way=True, follow=follow)
    with terrain._changing():
        _meet_streets(terrain, natural)


def lacking_room(terrain: "Terrain", town: Town) -> float:
    """How much farther a flat town must be from the other towns to be level, in the world."""
    settings, on_terrain = terrain.settings, residents.to_terrain(town.object, terrain.object)
    others = [each for name, each in terrain.clearings.items() if name != town.settings.clearing]
    if not (towns := [each for each in others if each.is_town]) or not is_upright(on_terrain):
        return 0.0
    ground, grade = levelled(natural_ground(settings), others), settings.grade / 100
    own = plan_stand(terrain, town, outline_of(town, on_terrain), ground, follow=False).clearing
    for_shoulder = 2 * level_margin(ground) - min(map(own.gap_to, towns))
    for_roads = (lacking_ramp(road, towns, own, grade) for road in settings.read_roads())
    return max(for_shoulder, *for_roads, 0.0) * float(np.linalg.norm(terrain.matrix[:3, 0]))


def rebuild(terrain: "Terrain", *, make_way: bool) -> Steps[None]:
    """Build a terrain, and suit the buildings on it to the new ground."""
    buildings = residents.buildings_on(terrain.object)
    natural = yield from between(0, _NATURAL_SHARE, natural_ground.steps(terrain.settings))
    shown = TerrainDisplay(terrain.settings).ground() if buildings else None
    if shown is not None and not np.isclose(factor := natural.size / shown.size, 1):
        plots = [c for name, c in terrain.clearings.items() if name.startswith(residents.PREFIX)]
        roads = held_at_plots(terrain.settings.read_drawn_roads(), plots, factor)
        terrain.settings.write_drawn_roads(roads)
    yield from _build(terrain, natural, buildings, make_way=make_way)
    _meet_streets(terrain, natural)
    residents.rename_shared_clearings(terrain.object)


def refit(town: Town, terrain: "Terrain | None") -> None:
    """Suit a town to the ground where it is now. Without a terrain, its lane closes."""
    if terrain is None:
        foundation = town.settings.foundation
        if town.settings.lane.vertices:
            write_foundation(town.settings, foundation.ground == WATER, foundation.footing)
            town.make_way()
    elif not is_made_real(terrain.object):
        fit(terrain, _surveyor(terrain), town, make_way=False, follow=follows_slope(town))


def extend(terrain: "Terrain", town: Town, before: Grid) -> Steps[None]:
    """Suit the land that a town has gained since it had another grid. The rest stays as it is."""
    settings, on_terrain = terrain.settings, residents.to_terrain(town.object, terrain.object)
    if is_made_real(terrain.object) or not is_upright(on_terrain):
        return
    clearings, follows = settings.read_clearings(), follows_slope(town)
    old, land = clearings[town.settings.clearing], LAND_OVER_WATER * unit_of(town, on_terrain)
    is_level = abs(on_terrain[2, 3] + land * (not follows) - old.level) < 0.01
    is_in_place = is_level and old.distances(rim_of(before, on_terrain)).max() < land
    if follows:
        _surveyor(terrain).survey(town, on_terrain, old, follow=True)  # which may be too steep
    # A town that was moved away leaves the clearing alone, since a copy may stand in it.
    if is_in_place and terrain.object.is_editable and not terrain.object.override_library:
        earlier = (*old.earlier, old.outline) if follows else ()
        wider = old._replace(outline=outline_of(town, on_terrain), earlier=earlier)
        others = [b for b in residents.buildings_on(terrain.object) if b.object != town.object]
        natural = yield from between(0, _NATURAL_SHARE, natural_ground.steps(settings))
        with _noting_changes(others, town), terrain._changing():
            settings.write_clearings(clearings | {town.settings.clearing: wider})
            yield from _build(terrain, natural, others, make_way=False)
    write_ground(terrain, _surveyor(terrain), town, on_terrain, follow=follows)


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
    newcomer: tuple[str, Stand] | None = None,
) -> Steps[None]:
    """Level the clearings anew for the buildings that follow the ground, build, and move those."""
    buildings = [each for each in buildings if not is_made_real(each.object)]
    key = ground_key(terrain, natural) if buildings else ""
    clearings, stands = _following_stands(terrain, natural, buildings, key)
    places = {each.building.object: each.on_terrain for each in stands}
    towns = [
        (town.settings.clearing, town, places.get(town.object, on_terrain), follows_slope(town))
        for town, on_terrain in _upright_towns(terrain, buildings)
    ]
    roads = terrain.settings.read_drawn_roads()
    for name, town, on_terrain, _ in towns:
        clearings[name] = with_road_ends(clearings[name], town, on_terrain, roads)
    if newcomer and isinstance(new := newcomer[1].building, Town):
        name, (_, clearing, on_terrain) = newcomer
        clearings[name] = with_road_ends(clearings[name], new, on_terrain, roads)
        towns.append((name, new, on_terrain, bool(clearing.floors)))
    terrain.settings.write_clearings(clearings)
    land = yield from between(_NATURAL_SHARE, _SHAPED_SHARE, shaped_land(terrain.settings, natural))
    # A slope that is too steep is refused here, while nothing has been written.
    surveyor = LandSurvey(land, lambda: natural)
    for name, town, on_terrain, follows in towns:
        if follows:
            surveyor.survey(town, on_terrain, clearings[name], follow=True)
    yield from between(_SHAPED_SHARE, 1, build_terrain(terrain.settings, land))
    # A parent takes its children along, so it goes first.
    for stand in sorted(stands, key=lambda each: -len(each.building.object.children_recursive)):
        move_to(terrain, stand, key)
    surveyor.land = terrain._land()
    for building in buildings:
        fit(terrain, surveyor, building, make_way=make_way, follow=follows_slope(building))


def _following_stands(
    terrain: "Terrain", natural: Heightfield, buildings: list[Building], key: str
) -> tuple[dict[str, Clearing], list[Stand]]:
    """All the clearings, and the new stands of the buildings that follow the ground."""
    clearings, stands = terrain.clearings, []
    for place, (name, old) in enumerate(list(clearings.items())):
        ground = None
        for building in (each for each in buildings if each.settings.clearing == name):
            outline = outline_to_follow(terrain, building, old, key)
            if outline is not None and natural.holds(outline, 0).any():
                ground = ground or levelled(natural, list(clearings.values())[:place])
                follow = follows_slope(building)
                stands.append(plan_stand(terrain, building, outline, ground, follow=follow))
                clearings[name] = stands[-1].clearing._replace(spares_others=old.spares_others)
    return clearings, stands


def _meet_streets(terrain: "Terrain", natural: Heightfield) -> None:
    """Build once more if a street at which a road ends has moved with its town's new ground."""
    buildings = [b for b in residents.buildings_on(terrain.object) if not is_made_real(b.object)]
    clearings, roads = terrain.clearings, terrain.settings.read_drawn_roads()
    for town, on_terrain in _upright_towns(terrain, buildings):
        old = clearings[town.settings.clearing]
        if not has_same_road_ends(old, with_road_ends(old, town, on_terrain, roads)):
            finish(_build(terrain, natural, buildings, make_way=False))
            return


def _upright_towns(terrain: "Terrain", buildings: list[Building]) -> list[tuple[Town, Floats]]:
    """The towns among some buildings that are not tilted, with their matrices to the terrain."""
    towns = (each for each in buildings if isinstance(each, Town))
    pairs = ((town, residents.to_terrain(town.object, terrain.object)) for town in towns)
    return [(town, on_terrain) for town, on_terrain in pairs if is_upright(on_terrain)]


def _surveyor(terrain: "Terrain") -> LandSurvey:
    return LandSurvey(terrain._land(), lambda: natural_ground(terrain.settings))
