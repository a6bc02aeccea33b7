"""The layouts that Generate Town offers, stage by stage."""

import warnings
from dataclasses import replace
from typing import NamedTuple

from ...cells.table import Cells
from ...core.errors import StonewrightWarning
from ...core.steps import Steps, between
from ..compiled_kit import CompiledTownKit
from ..generator import GeneratorSettings, generation_steps
from ..grid_cache import GridCache
from ..options import TownOptions
from ..planner import TownPlanner
from ..walks import walk_graph
from . import houses, landmarks, walls
from .draft import Draft
from .joining import join_quays, without_cut_off_streets
from .land import Island, on_terrain
from .streets import StreetLayout

LAYOUTS = HARBOR, HILL_TOWN, CASTLE, VILLAGE = "HARBOR", "HILL_TOWN", "CASTLE", "VILLAGE"

_WALL_RADIUS = (4.2, 24.0)  # the least and the most, in edges
_CASTLE_RADIUS = 6.6
_WALLED_SHARE = 0.68  # of the way from the summit to the harbor
_ROOM_FOR_BOTH = 75  # vertices inside a wall that hold a keep and a hall
_LARGE = 150  # vertices of land that call for a hall with an aisle


class Request(NamedTuple):
    layout: str
    seed: int
    density: float
    height: int
    hill: int | None  # None suits the grid
    walls: bool


def lay_out(
    cache: GridCache, kit: CompiledTownKit, options: TownOptions, request: Request
) -> Steps[Cells]:
    style, foundation = kit.style, options.foundation
    if foundation.levels:
        land = on_terrain(cache, foundation, style.measures)
    elif request.layout == HARBOR and request.hill == 0 and not request.walls:
        flat = generation_steps(cache, style.generator, *request[1:4])
        return join_quays(cache, (yield from between(0, 0.9, flat)))
    else:
        island = Island(cache)
        hill = island.pleasant_hill if request.hill is None else request.hill
        land = island.with_hill(hill, request.seed)
    draft = Draft(cache, land, request.seed)
    yield from between(0.05, 0.7, _streets_first(draft, style.generator, request))
    cells = draft.cells()
    planner = TownPlanner(cache, cells, kit, replace(options, skipped_rules=frozenset()))
    return without_cut_off_streets(cells, (yield from between(0.7, 1, walk_graph(planner))))


def _streets_first(draft: Draft, settings: GeneratorSettings, request: Request) -> Steps[None]:
    land, is_village = draft.land, request.layout == VILLAGE
    is_settled, color = request.density > 0, draft.random.choice(settings.banner_colors)
    if not is_village and request.layout != CASTLE:
        landmarks.dig_canal(draft)
    squares = _build_upper_town(draft, request, color)
    for vertex in land.flush:
        draft.pave(vertex, land.lowest[vertex])
    streets = StreetLayout(draft)
    streets.network.update(land.flush)
    # The main street comes first: from the road or the harbor up to the square.
    quays = landmarks.pave_quays(draft)
    for group in (*quays[:1], *squares, *quays[1:]):
        streets.join(group)
        yield 0.1
    if not streets.network:
        draft.pave(land.summit, land.level(land.summit))
        streets.join([land.summit])
    yield from between(
        0.1, 0.7, streets.lay_lanes(4 if is_village or request.layout == CASTLE else 3)
    )
    if draft.wall:
        walls.build_wall(draft, color)
    if is_settled and request.height > 1:
        landmarks.build_pier(draft, None if is_village else settings.on_piers)
        landmarks.build_lone_tower(draft, settings.on_the_shore)
    detached = is_village or request.layout == CASTLE
    building = houses.build_houses(
        draft, settings, request.density, request.height, detached=detached
    )
    yield from between(0.7, 0.95, building)
    houses.fill_the_rest(draft)


def _build_upper_town(draft: Draft, request: Request, color: int) -> list[list[int]]:
    """Trace any wall, build the keep and the hall, and give the streets of their squares."""
    land, is_castle = draft.land, request.layout == CASTLE
    center = draft.places[land.summit]
    harbor = min(land.front, key=lambda each: abs(draft.places[each] - center))
    view = draft.places[harbor] - center
    if request.walls or is_castle:
        radius = _CASTLE_RADIUS if is_castle else abs(view) * _WALLED_SHARE
        if not walls.trace_wall(draft, min(max(radius, _WALL_RADIUS[0]), _WALL_RADIUS[1])):
            message = "The town has no wall, which needs land 10 cells across."
            warnings.warn(message, StonewrightWarning, stacklevel=2)

    def toward_the_harbor(ahead: float, aside: float) -> int:
        wanted = center + complex(ahead, aside) * view / max(abs(view), 1e-9)
        return min(draft.inside or land.heights, key=lambda v: (abs(draft.places[v] - wanted), v))

    side, squares = draft.random.choice((-1, 1)), []
    has_keep = is_castle or len(draft.inside) >= _ROOM_FOR_BOTH
    if has_keep:
        squares.append(
            landmarks.build_keep(
                draft, toward_the_harbor(-1.5, 1.5 * side * (not is_castle)), color
            )
        )
    is_large = len(land.heights) >= _LARGE and request.layout not in (CASTLE, VILLAGE)
    place = toward_the_harbor(2, -2.5 * side) if has_keep else land.summit
    squares.insert(0, landmarks.build_hall(draft, place, 6 if is_large else 3, color))
    return [square for square in squares if square]
