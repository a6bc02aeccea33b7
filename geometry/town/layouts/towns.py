"""The layouts that Generate Town offers, stage by stage."""

import warnings
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...cells.table import Cells
from ...core.errors import StonewrightWarning
from ...core.steps import Steps, between
from ..compiled_kit import CompiledTownKit
from ..generator import GeneratorSettings, generation_steps
from ..grid_cache import GridCache
from ..options import TownOptions
from ..planner import TownPlanner
from ..walks import walk_graph
from . import landmarks, waterfront
from .checks import Outcome, judge
from .draft import Draft
from .houses import HouseLayout, fill_the_rest
from .land import TownLand, island_of, on_terrain
from .lanes import lay_lanes
from .quays import join_quays
from .streets import StreetNetwork
from .walls import TownWall

LAYOUTS = HARBOR, HILL_TOWN, CASTLE, VILLAGE = "HARBOR", "HILL_TOWN", "CASTLE", "VILLAGE"

_WALL_RADIUS = (9.0, 24.0)  # the least and the most, in edges
_CASTLE_RADIUS = 6.6
_WALLED_SHARE = 0.78  # of the way from the summit to the harbor
_ROOM_FOR_A_CHURCH, _ROOM_FOR_BOTH = 60, 95  # vertices inside a wall; the other is a keep
_MOST_FOR_A_QUAY = 60.0  # that the way to it may cost
_HARBOR_MIDDLE = 5  # cells of the quay, from one of which the main street leaves
_TRIES, _VERTICES_TRIED = (3, 12), 8000  # A small town is tried more often.
_GOOD_ENOUGH = 0.06  # of `Outcome.faults`
_MANY_CUT_OFF = 0.2  # the share of the streets that is worth a note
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
    request = request._replace(walls=request.walls or request.layout == CASTLE)
    if foundation.levels:
        land = on_terrain(cache, foundation, style.measures)
    elif request.layout == HARBOR and request.hill == 0 and not request.walls:
        flat = generation_steps(cache, style.generator, *request[1:4])
        return join_quays(cache, (yield from between(0, 0.9, flat)))
    else:
        island = island_of(cache)
        hill = island.pleasant_hill if request.hill is None else request.hill
        land = island.with_hill(hill, request.seed)
    outcome = yield from _best_of_some(cache, kit, options, request, land)
    if request.walls and not outcome.has_wall:
        message = "The town has no wall: its land is too small or too steep for one with a gate."
        warnings.warn(message, StonewrightWarning, stacklevel=2)
    if outcome.cut_off > _MANY_CUT_OFF and len(land.heights) >= _LARGE:
        message = "No stairs fit on parts of this slope, so the streets there have become gardens."
        warnings.warn(message, StonewrightWarning, stacklevel=2)
    return outcome.cells


def _best_of_some(
    cache: GridCache, kit: CompiledTownKit, options: TownOptions, request: Request, land: TownLand
) -> Steps[Outcome]:
    """Whether stairs fit shows only when all round them is built, so a layout is tried again."""
    options, outcomes = replace(options, skipped_rules=frozenset()), []
    tries = int(np.clip(_VERTICES_TRIED // len(land.heights), *_TRIES))
    for done in range(tries):
        start, middle, end = (1 - 0.5 ** (done + share) for share in (0, 0.6, 1))
        draft = Draft(cache, land, request.seed * _TRIES[1] + done)
        tried = request._replace(walls=request.walls and done < tries - 1)  # as a last resort
        yield from between(start, middle, _streets_first(draft, kit.style.generator, tried))
        cells = draft.cells()
        # No street may depend on a spiral, on which navigation meshes tend to come apart.
        planner = TownPlanner(cache, cells, kit, options)
        graph = yield from between(middle, end, walk_graph(planner, spirals=False))
        outcomes.append(judge(draft, cells, graph, wants_wall=request.walls))
        if outcomes[-1].faults <= _GOOD_ENOUGH:
            break
    return min(outcomes, key=lambda each: each.faults)


def _streets_first(draft: Draft, settings: GeneratorSettings, request: Request) -> Steps[None]:
    is_town = request.layout in (HARBOR, HILL_TOWN)
    color = draft.random.choice(settings.banner_colors)
    if is_town:
        waterfront.dig_canal(draft)
    wall = _trace_wall(draft, request)
    yield 0.05
    streets = _lay_main_street(draft, _build_upper_town(draft, request, color))
    yield 0.1
    wall.place_towers()
    wall.plan_walk(streets)
    yield from between(0.1, 0.7, lay_lanes(draft, streets, 3 if is_town else 4))
    wall.place_towers()  # for the gates that the lanes have opened
    wall.build(color)
    if request.density > 0 and request.height > 1:
        waterfront.build_pier(draft, settings.on_piers if is_town else None)
        landmarks.build_lone_tower(draft, settings.on_the_shore)
    houses = HouseLayout(draft, settings.quarters, request.height)
    yield from between(0.7, 0.95, houses.build(request.density, detached=not is_town))
    fill_the_rest(draft)


def _trace_wall(draft: Draft, request: Request) -> TownWall:
    """The wall's line, which is empty where none is wanted."""
    radius = min(draft.distance(each, draft.land.summit) for each in draft.land.front)
    radius = float(np.clip(radius * _WALLED_SHARE, *_WALL_RADIUS))
    return TownWall(draft, request.walls * (_CASTLE_RADIUS if request.layout == CASTLE else radius))


def _build_upper_town(draft: Draft, request: Request, color: int) -> list[list[int]]:
    """Build any keep and the hall, and give the streets of their squares."""
    land, side = draft.land, draft.random.choice((-1, 1))

    def near_the_summit(ahead: float, aside: float) -> int:
        wanted = draft.places[land.summit] + complex(ahead, aside * side) * draft.downhill
        return min(draft.inside or land.heights, key=lambda v: (abs(draft.places[v] - wanted), v))

    has_keep, yard = request.layout == CASTLE or len(draft.inside) >= _ROOM_FOR_BOTH, []
    if has_keep:
        yard = landmarks.build_keep(draft, near_the_summit(-2, 2), color)
    has_room = (
        len(draft.inside) >= _ROOM_FOR_A_CHURCH if draft.wall else len(land.heights) >= _LARGE
    )
    is_large = has_room and request.layout in (HARBOR, HILL_TOWN)
    place = near_the_summit(1.5, -2.5) if has_keep else land.summit
    square = landmarks.build_hall(draft, place, 6 if is_large else 3, color)
    return [each for each in (square, yard) if each]


def _lay_main_street(draft: Draft, squares: list[list[int]]) -> StreetNetwork:
    """Lay streets from the road or the harbor up to the squares, and along the water."""
    land, streets = draft.land, StreetNetwork(draft)
    for vertex in land.flush:
        draft.pave(vertex, land.lowest[vertex])
    streets.joined.update(land.flush)
    far_below = draft.places[land.summit] + 2 * _WALL_RADIUS[1] * draft.downhill
    starts = waterfront.pave_quays(draft)
    if not (starts or land.flush):
        rim = sorted(land.front, key=lambda each: abs(draft.places[each] - far_below))
        starts = [[each] for each in islice(filter(draft.is_free, (*rim, *land.heights)), 1)]
        for (vertex,) in starts:
            draft.pave(vertex, land.level(vertex))
    for quay in starts[:1]:
        middle = sorted(quay, key=lambda each: abs(draft.places[each] - far_below))
        streets.join(middle[:_HARBOR_MIDDLE])
    for square in squares:
        streets.join(square)
    # Gardens below the main street let it be seen from the harbor.
    for vertex in streets.joined - land.flush - draft.stairs:
        below = (n for n in draft.rings[vertex] if draft.is_downhill(vertex, n))
        draft.low.update(below if draft.streets[vertex] else ())
    for group in starts:
        streets.join(group, _MOST_FOR_A_QUAY)
    return streets
