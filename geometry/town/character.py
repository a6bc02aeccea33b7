"""What goes with cells that are moved or copied: their random draws, roofs and details."""

from cmath import rect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import combinations
from math import pi
from typing import NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Floats, Ints, ranges
from .cells import BUILT_KINDS, MAX_LAYERS, rows_at
from .choices import Choices, DetailChoice, DetailState, Mount, Origin, RoofChoice, RoofForm
from .grid_cache import GridCache
from .ids import MIDDLE, NO_ID, STAIR_PARTS, IdParts, PropRole
from .measures import Measures
from .planner import TownPlanner
from .poses import COVERED, has_wall, wall_bits
from .site import Site

Targets: TypeAlias = Mapping[int, tuple[int, int]]  # for a vertex, another, and the layers up

_OTHER_WALL, _LOST_DETAIL = 1.5, 3.0  # what these cost a match of slots, in radians
_AT_THE_FOOT = -0.4  # in layers from the middle of a storey


class ColumnCharacter(NamedTuple):
    """It refers to no grid, so it can be taken to another town."""

    origin: Origin  # with the whole seed
    layers: tuple[int, ...]  # of its cells
    angles: tuple[float, ...]  # toward the triangle in each slot
    walls: tuple[int, ...]  # for each slot, bits for the triangle's corners that go along
    roof: RoofChoice | None
    details: Mapping[int, DetailChoice]


Character: TypeAlias = Mapping[int, ColumnCharacter]  # by vertex


def character_of(planner: TownPlanner, keys: Ints) -> Character:
    """The character of some filled cells."""
    choices, seed, layers = planner.options.choices, planner.options.seed, _layers_by_vertex(keys)
    found, towers = {}, _tower_roofs(planner, layers)
    for vertex, own in layers.items():
        degree = len(planner.cache.rings[vertex])
        origin = choices.origins.get(vertex) or Origin(
            vertex, degree, 0, 0, tuple(range(degree)), RoofForm.ANY
        )
        ids = [key for key in choices.ids_at.get(vertex, ()) if IdParts.of(key).layer in own]
        found[vertex] = ColumnCharacter(
            origin._replace(seed=origin.seed + seed, roof=towers.get(vertex, RoofForm.ANY)),
            own,
            *_slots_of(planner.cache, vertex, layers),
            choices.roofs.get(vertex),
            {key: choices.details[key] for key in ids},
        )
    return found


def without_cells(planner: TownPlanner, keys: Ints) -> Choices:
    """The choices without those of some cells. `planner` has the cells that stay."""
    choices, layers = planner.options.choices, _layers_by_vertex(keys)
    ids = (key for vertex in layers for key in choices.ids_at.get(vertex, ()))
    choices = choices.with_details(
        {}, [k for k in ids if IdParts.of(k).layer in layers[IdParts.of(k).vertex]]
    )
    bare = set(layers) - _built_on(planner, list(layers))
    roofs, origins = (
        {v: each for v, each in table.items() if v not in bare}
        for table in (choices.roofs, choices.origins)
    )
    return replace(choices, roofs=roofs, origins=origins)  # type: ignore[arg-type]


def landed_keys(character: Character, targets: Targets) -> Ints:
    cells = (
        (vertex, layer + rise)
        for source, (vertex, rise) in targets.items()
        for layer in character[source].layers
    )
    return np.unique(
        np.array([v * MAX_LAYERS + k for v, k in cells if 0 <= k < MAX_LAYERS], np.int64)
    )


def landed(
    before: TownPlanner, after: TownPlanner, character: Character, targets: Targets, turn: float
) -> Choices:
    """The choices of `before` with a character where it has landed, as `after` has the cells."""
    keys, cache = landed_keys(character, targets), before.cache
    choices, layers = without_cells(before, keys), _layers_by_vertex(keys)
    # What lands on top of a building leaves it its look.
    is_shared = _built_on(before, list(layers))
    origins, roofs, details = dict(choices.origins), dict(choices.roofs), {}
    new_ids: dict[int, int] = {}
    detailed = [vertex for source, (vertex, _) in targets.items() if character[source].details]
    site = after.site_of(np.unique(detailed))[0] if detailed else None
    for source, (vertex, rise) in targets.items():
        column = character[source]
        angles, walls = _slots_of(cache, vertex, layers)
        sources = _matched_slots(column, np.array(angles) - turn, walls)
        if vertex not in is_shared:
            origins[vertex] = _origin_after(column.origin, sources, rise, before.options.seed)
        if column.roof:
            roofs[vertex] = _turned_roof(column.roof, turn)
        if site and column.details:
            target = _LandedColumn(site, vertex, rise, turn, sources, np.array(angles) - turn)
            for old, new, choice in target.details_of(column, before.style.measures):
                new_ids[old], details[new] = new, choice
    return replace(choices.with_details(_relinked(details, new_ids)), roofs=roofs, origins=origins)


def with_tops_shifted(choices: Choices, tops: Ints, step: int) -> Choices:
    """The choices with what stands on or in the roofs of some cells taken up or down."""
    new_ids = {
        key: parts._replace(layer=parts.layer + step).id
        for vertex, (layer, *_) in _layers_by_vertex(tops).items()
        for key in choices.ids_at.get(vertex, ())
        if (parts := IdParts.of(key)).layer == layer and 0 < layer + step < MAX_LAYERS
        if choices.details[key].roof and key not in choices.stairs
    }
    return _renamed(choices, new_ids)


def with_columns_shifted(choices: Choices, rises: Ints) -> Choices:
    """The choices after each vertex's cells have risen by some layers."""
    parts = {key: IdParts.of(key) for key in choices.details}
    layers = {key: each.layer + int(rises[each.vertex]) for key, each in parts.items()}
    new_ids = {
        key: parts[key]._replace(layer=layer).id
        for key, layer in layers.items()
        if 0 <= layer < MAX_LAYERS
    }
    origins = {
        v: each._replace(layers=each.layers + int(rises[v])) for v, each in choices.origins.items()
    }
    return replace(_renamed(choices, new_ids), origins=origins)


def _renamed(choices: Choices, new_ids: Mapping[int, int]) -> Choices:
    last = sorted(choices.details.items(), key=lambda item: item[0] in new_ids)
    details = {
        new_ids.get(key, key): each._replace(came_from=new_ids.get(each.came_from, each.came_from))
        for key, each in last
    }
    return replace(choices, details=details)


def _relinked(
    details: Mapping[int, DetailChoice], new_ids: Mapping[int, int]
) -> dict[int, DetailChoice]:
    """Details with the new ids of the places that they came from. A place left alone is hidden."""
    linked = {
        key: each._replace(came_from=new_ids.get(each.came_from, NO_ID))
        for key, each in details.items()
    }
    homes = {each.came_from for each in linked.values()}
    for key, each in linked.items():
        if each.state == DetailState.VACATED and key not in homes:
            linked[key] = each._replace(state=DetailState.PINNED, is_hidden=True)
    return linked


class _LandedColumn(NamedTuple):
    """Where one column lands."""

    site: Site
    vertex: int
    rise: int
    turn: float
    sources: list[int]  # for each slot, the column's earlier one, or -1
    angles: Floats  # of the slots, turned back

    def details_of(
        self, column: ColumnCharacter, measures: Measures
    ) -> Iterator[tuple[int, int, DetailChoice]]:
        """Each detail's old id, its new one, and its new choice."""
        row, taken = int(self.site.grid.ids[:-1].searchsorted(self.vertex)), set()
        for key, choice in column.details.items():
            _, before, side, role = IdParts.of(key)
            pose, layer, roof = choice.pose, before + self.rise, choice.roof
            if not 0 <= layer < MAX_LAYERS:
                continue
            if pose.mount == Mount.STAIRS:
                side = self._slots_for(column, side // STAIR_PARTS)[0] * STAIR_PARTS
            elif side != MIDDLE and role != PropRole.PLACED:
                free = (
                    each
                    for each in self._slots_for(column, side)
                    if (layer, each, role) not in taken
                )
                side = next(free, side)
            taken.add((layer, side, role))
            x, y, z = pose.offset
            if pose.mount == Mount.WALL:
                slots = self._slots_for(column, pose.slot)
                walled = (
                    each for each in slots if has_wall(wall_bits(self.site, row, layer, each))
                )
                slot = next(walled, slots[0])
                if z < _AT_THE_FOOT * measures.layer_height:  # A quay is higher than other floors.
                    floors = measures.flat_top(np.array([before, layer]) - 1)
                    z += float(floors[1] - floors[0] - self.rise) * measures.layer_height
                support = wall_bits(self.site, row, layer, slot) | pose.support & COVERED
                pose = pose._replace(slot=slot, support=support, offset=(x, y, z))
            else:
                place, facing = (
                    complex(*each) * rect(1, self.turn) for each in ((x, y), pose.facing)
                )
                pose = pose._replace(
                    offset=(place.real, place.imag, z), facing=(facing.real, facing.imag)
                )
            new = IdParts(self.vertex, layer, side, role).id
            yield key, new, choice._replace(pose=pose, roof=roof and _turned_roof(roof, self.turn))

    def _slots_for(self, column: ColumnCharacter, slot: int) -> list[int]:
        """The slots by how well they stand in for an earlier one."""
        slot %= len(column.angles)
        gaps = _gaps(self.angles, column.angles[slot]) - pi * (np.array(self.sources) == slot)
        return np.argsort(gaps, kind="stable").tolist()


def _origin_after(origin: Origin, sources: list[int], rise: int, seed: int) -> Origin:
    spare = (
        each
        for each in range(origin.degree, origin.degree + 2 * len(sources))
        if each not in origin.slots
    )
    slots = tuple(origin.slots[each] if each >= 0 else next(spare) for each in sources)
    return origin._replace(layers=origin.layers + rise, seed=origin.seed - seed, slots=slots)


def _turned_roof(roof: RoofChoice, turn: float) -> RoofChoice:
    return roof if roof.ridge is None else roof._replace(ridge=(roof.ridge + turn) % pi)


def _matched_slots(column: ColumnCharacter, angles: Floats, walls: tuple[int, ...]) -> list[int]:
    """For each slot round a new vertex, the column's earlier one that it stands for, or -1."""
    costs = _gaps(angles[:, None], np.array(column.angles))
    costs += _OTHER_WALL * np.not_equal.outer(walls, column.walls)
    used = {each.pose.slot for each in column.details.values() if each.pose.mount == Mount.WALL}
    costs[:, [each for each in used if each < len(column.angles)]] -= _LOST_DETAIL
    new, old = _matchings(*costs.shape)
    best, sources = costs[new, old].sum(axis=1).argmin(), np.full(len(angles), -1)
    sources[new[best]] = old[best]
    return sources.tolist()


@cache
def _matchings(first: int, second: int) -> tuple[Ints, Ints]:
    """Every way to pair the slots of two rings in their order, leaving some of the larger out."""
    fewer, more = sorted((first, second))
    kept = np.array(
        [
            np.roll(each, shift)
            for each in combinations(range(more), fewer)
            for shift in range(fewer)
        ]
    )
    every = np.broadcast_to(np.arange(fewer), kept.shape)
    return (every, kept) if first <= second else (kept, every)


def _gaps(first: Floats, second: Floats | float) -> Floats:
    return np.abs((first - second + pi) % (2 * pi) - pi)


def _slots_of(
    cache: GridCache, vertex: int, layers: Mapping[int, tuple[int, ...]]
) -> tuple[tuple[float, ...], tuple[int, ...]]:
    """The angle of each slot round a vertex, and bits for the neighbors there that have layers."""
    ring, places = cache.rings[vertex], cache.places
    pairs = list(zip(ring, [*ring[1:], ring[0]], strict=True))
    angles = np.angle([places[a] + places[b] - 2 * places[vertex] for a, b in pairs])
    return tuple(angles.tolist()), tuple((a in layers) + 2 * (b in layers) for a, b in pairs)


def _layers_by_vertex(keys: Ints) -> dict[int, tuple[int, ...]]:
    vertices, layers = np.divmod(np.unique(keys), MAX_LAYERS)
    distinct, starts = np.unique(vertices, return_index=True)
    return {
        v: tuple(each.tolist())
        for v, each in zip(distinct.tolist(), np.split(layers, starts)[1:], strict=True)
    }


def _built_on(planner: TownPlanner, vertices: list[int]) -> set[int]:
    """Those of some vertices at which more than ground stands."""
    rows = planner.cells.take(ranges(*rows_at(planner.cells, np.array(vertices, np.int64))))
    is_built = np.isin(rows.kinds, BUILT_KINDS) & (rows.keys % MAX_LAYERS > 0)
    return set((rows.keys[is_built] // MAX_LAYERS).tolist())


def _tower_roofs(
    planner: TownPlanner, layers: Mapping[int, tuple[int, ...]]
) -> dict[int, RoofForm]:
    """The forms of the roofs of those columns that rise over their neighbors."""
    columns = planner.stair_search().columns
    lone = [
        v for v, own in layers.items() if not any(own[-1] in columns[n] for n in columns.rings[v])
    ]
    if not lone:
        return {}
    site, _ = planner.site_of(np.array(lone))
    roofs = map(site.roof_at, site.grid.ids[:-1].searchsorted(lone).tolist())
    return {vertex: roof.form for vertex, roof in zip(lone, roofs, strict=True) if roof}
