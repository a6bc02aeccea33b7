"""What goes with cells that are moved or copied: their random draws, roofs and details."""

from cmath import rect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from math import pi
from typing import NamedTuple, TypeAlias

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Ints, ranges
from .cells import BUILT_KINDS, MAX_LAYERS, keys_of, rows_at
from .choices import Choices, DetailChoice, Mount, Origin, Pose, RoofChoice, RoofForm
from .ids import MIDDLE, NO_ID, STAIR_PARTS, IdParts, PropRole
from .measures import Measures
from .planner import TownPlanner
from .poses import COVERED, FILLED, has_wall, wall_bits
from .site import Site
from .slots import UNMATCHED, SlotFan

Targets: TypeAlias = Mapping[int, tuple[int, int]]  # for a vertex, another, and the layers up
_Layers: TypeAlias = Mapping[int, list[int]]  # of the cells at each vertex

_AT_THE_FOOT = -0.4  # in layers from the middle of a storey


class ColumnCharacter(NamedTuple):
    """It refers to no grid, so it can be taken to another town."""

    origin: Origin  # with the whole seed
    layers: list[int]  # of its cells
    fan: SlotFan
    roof: RoofChoice | None
    details: Mapping[int, DetailChoice]


Character: TypeAlias = Mapping[int, ColumnCharacter]  # by vertex


def character_of(planner: TownPlanner, keys: Ints) -> Character:
    """The character of some filled cells."""
    choices, layers, found = planner.options.choices, _layers_of(keys), {}
    towers = planner.roofs_at(_towers_among(planner, layers))
    for vertex, own in layers.items():
        degree = len(planner.cache.rings[vertex])
        origin = choices.origins.get(vertex) or Origin(vertex, degree, 0, 0, tuple(range(degree)))
        roof = towers[vertex].form if vertex in towers else RoofForm.ANY
        found[vertex] = ColumnCharacter(
            origin._replace(seed=origin.seed + planner.options.seed, roof=roof),
            own,
            SlotFan.of(planner.cache, vertex, layers),
            choices.roofs.get(vertex),
            {key: choices.details[key] for key in _ids_in(choices, {vertex: own})},
        )
    return found


def without_cells(planner: TownPlanner, keys: Ints) -> TownPlanner:
    """A town without some cells, and without the choices that were theirs."""
    choices, layers, cells = planner.options.choices, _layers_of(keys), planner.cells.without(keys)
    bare = layers.keys() - _built_on(cells, layers)
    choices = replace(
        choices.with_details({}, but=_ids_in(choices, layers)),
        roofs={vertex: each for vertex, each in choices.roofs.items() if vertex not in bare},
        origins={vertex: each for vertex, each in choices.origins.items() if vertex not in bare},
    )
    return planner.with_cells(cells).with_choices(choices)


def landed(planner: TownPlanner, character: Character, targets: Targets, turn: float) -> Choices:
    """A town's choices once a character has landed in it."""
    layers = {v: [k + rise for k in character[old].layers] for old, (v, rise) in targets.items()}
    keys = np.concatenate(
        [keys_of(v, np.clip(own, 0, MAX_LAYERS - 1)) for v, own in layers.items()]
    )
    planner = without_cells(planner, np.unique(keys))
    choices, is_shared = planner.options.choices, _built_on(planner.cells, layers)
    origins, roofs, details, new_ids = dict(choices.origins), dict(choices.roofs), {}, {}
    detailed = np.array([v for old, (v, _) in targets.items() if character[old].details], np.int64)
    site, _ = planner.with_cells(planner.cells.with_rows(Cells.of(keys))).site_of(detailed)
    for old, (vertex, rise) in targets.items():
        column, fan = character[old], SlotFan.of(planner.cache, vertex, layers, turn)
        walls = {
            each.pose.slot for each in column.details.values() if each.pose.mount == Mount.WALL
        }
        target = _LandedColumn(column, vertex, rise, turn, fan, fan.matched(column.fan, walls))
        if vertex not in is_shared:  # What lands on top of a building leaves it its look.
            origins[vertex] = target.origin(planner.options.seed)
        if column.roof:
            roofs[vertex] = target.turned(column.roof)
        for key, new_id, choice in target.details(site, planner.style.measures):
            new_ids[key], details[new_id] = new_id, choice
    for key, each in details.items():
        details[key] = each._replace(came_from=new_ids.get(each.came_from, NO_ID))
    return replace(choices.with_details(details).relinked(), roofs=roofs, origins=origins)


def with_tops_shifted(choices: Choices, tops: Ints, step: int) -> Choices:
    """The choices with what stands on or in the roofs of some cells taken up or down."""
    ids = _ids_in(choices, _layers_of(tops))
    on_top = (key for key in ids if choices.details[key].roof and key not in choices.stairs)
    return _shifted(choices, dict.fromkeys(on_top, step))


def with_columns_shifted(choices: Choices, rises: Ints) -> Choices:
    """The choices after each vertex's cells have risen by some layers."""
    steps = {key: int(rises[IdParts.of(key).vertex]) for key in choices.details}
    origins = {v: o._replace(layers=o.layers + int(rises[v])) for v, o in choices.origins.items()}
    return replace(_shifted(choices, steps), origins=origins)


def _shifted(choices: Choices, steps: Mapping[int, int]) -> Choices:
    """The choices with some details taken up by some layers each."""
    new_ids = {}
    for key, step in steps.items():
        if 0 <= (layer := IdParts.of(key).layer + step) < MAX_LAYERS:
            new_ids[key] = IdParts.of(key)._replace(layer=layer).id
    details = {}
    for key, each in sorted(choices.details.items(), key=lambda item: item[0] in new_ids):
        came_from = new_ids.get(each.came_from, each.came_from)
        details[new_ids.get(key, key)] = each._replace(came_from=came_from)
    return replace(choices, details=details).relinked()


class _LandedColumn(NamedTuple):
    column: ColumnCharacter
    vertex: int
    rise: int
    turn: float
    fan: SlotFan
    sources: Ints  # for each slot, the column's earlier one

    def origin(self, seed: int) -> Origin:
        old = self.column.origin
        spare = (each for each in count(old.degree) if each not in old.slots)
        slots = tuple(
            next(spare) if each == UNMATCHED else old.slots[each] for each in self.sources
        )
        return old._replace(layers=old.layers + self.rise, seed=old.seed - seed, slots=slots)

    def turned(self, roof: RoofChoice) -> RoofChoice:
        return roof if roof.ridge is None else roof._replace(ridge=(roof.ridge + self.turn) % pi)

    def details(self, site: Site, measures: Measures) -> Iterator[tuple[int, int, DetailChoice]]:
        """Each detail's old id, its new one, and its new choice."""
        taken = set()
        for key, choice in self.column.details.items():
            _, layer, side, role = IdParts.of(key)
            if not 0 <= (layer := layer + self.rise) < MAX_LAYERS:
                continue
            if choice.pose.mount == Mount.STAIRS:
                side = self._slots_for(side // STAIR_PARTS)[0] * STAIR_PARTS
            elif side != MIDDLE and role != PropRole.PLACED:
                side = min(self._slots_for(side), key=lambda each: (layer, each, role) in taken)
            taken.add((layer, side, role))
            is_on_a_wall = choice.pose.mount == Mount.WALL
            pose = (
                self._on_a_wall(choice.pose, layer, site, measures)
                if is_on_a_wall
                else self._on_a_cell(choice.pose)
            )
            choice = choice._replace(pose=pose, roof=choice.roof and self.turned(choice.roof))
            yield key, IdParts(self.vertex, layer, side, role).id, choice

    def _on_a_wall(self, pose: Pose, layer: int, site: Site, measures: Measures) -> Pose:
        row, (along, out, height) = int(site.row_of(self.vertex)), pose.offset
        bits = {slot: wall_bits(site, row, layer, slot) for slot in self._slots_for(pose.slot)}
        slot = max(bits, key=lambda each: has_wall(bits[each]))
        if height < _AT_THE_FOOT * measures.layer_height:  # A quay is higher than other floors.
            before, after = measures.flat_top(np.array([layer - self.rise, layer]) - 1).tolist()
            height += (after - before - self.rise) * measures.layer_height
        support = bits[slot] | pose.support & COVERED
        return pose._replace(slot=slot, support=support, offset=(along, out, height))

    def _on_a_cell(self, pose: Pose) -> Pose:
        *plan, height = pose.offset
        place, way = (complex(*each) * rect(1, self.turn) for each in (plan, pose.facing))
        return pose._replace(offset=(place.real, place.imag, height), facing=(way.real, way.imag))

    def _slots_for(self, slot: int) -> list[int]:
        """The slots by how well they stand in for an earlier one."""
        slot %= len(self.column.fan.angles)
        gaps = self.fan.gaps_to(self.column.fan)[:, slot] - pi * (self.sources == slot)
        return np.argsort(gaps, kind="stable").tolist()


def _layers_of(keys: Ints) -> _Layers:
    found: dict[int, list[int]] = {}
    for key in np.unique(keys).tolist():
        found.setdefault(key // MAX_LAYERS, []).append(key % MAX_LAYERS)
    return found


def _ids_in(choices: Choices, layers: _Layers) -> list[int]:
    """The ids of the chosen details of some cells. What stood there before them is not theirs."""
    ids = ((key, own) for vertex, own in layers.items() for key in choices.ids_at.get(vertex, ()))
    here = (key for key, own in ids if IdParts.of(key).layer in own)
    return [
        key for key in here if key in choices.stairs or choices.details[key].pose.support & FILLED
    ]


def _built_on(cells: Cells, layers: _Layers) -> set[int]:
    """Those of some vertices at which more than ground stands."""
    rows = cells.take(ranges(*rows_at(cells, np.array(list(layers), np.int64))))
    is_built = np.isin(rows.kinds, BUILT_KINDS) & (rows.keys % MAX_LAYERS > 0)
    return set((rows.keys[is_built] // MAX_LAYERS).tolist())


def _towers_among(planner: TownPlanner, layers: _Layers) -> Ints:
    """The vertices of those columns that rise over all their neighbors."""
    vertices, tops = (
        np.array([(v, own[-1]) for v, own in layers.items()], np.int64).reshape(-1, 2).T
    )
    beside = keys_of(planner.cache.adjacency.ring[vertices], tops[:, None])
    return vertices[~planner.cells.has(beside).any(axis=1)]
