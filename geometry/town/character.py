"""What goes with cells that are moved or copied: their random draws, roofs and details."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Bools, Ints, ranges
from .cells import BUILT_KINDS, MAX_LAYERS, keys_of, rows_at
from .choices import BARE_WALL, Choices, DetailChoice, DetailState, Origin, RoofChoice
from .column_character import ColumnCharacter, LandedColumn
from .ids import NO_ID, IdParts, PropRole, free_id
from .placement import PlacementContext
from .plan import apply_rules
from .planner import TownPlanner
from .poses import FILLED
from .site import Site
from .slots import SlotFan

Targets: TypeAlias = Mapping[int, tuple[int, int]]  # for a vertex, another, and the layers up
_Layers: TypeAlias = Mapping[int, list[int]]  # of the cells at each vertex
_Openings: TypeAlias = dict[int, dict[int, int]]  # as in `ColumnCharacter`

Character: TypeAlias = Mapping[int, ColumnCharacter]  # by vertex


def character_of(planner: TownPlanner, keys: Ints) -> Character:
    """The character of some filled cells."""
    options, layers, found = planner.options, _layers_of(keys), {}
    choices = options.choices
    site, owned = planner.site_of(np.array(list(layers), np.int64))
    openings = _openings_of(apply_rules(site, planner.kit).context, owned)
    for vertex, own in layers.items():
        degree = len(planner.cache.rings[vertex])
        origin = choices.origins.get(vertex) or Origin(vertex, degree, 0, 0, tuple(range(degree)))
        origin = origin._replace(
            seed=origin.seed + options.seed,
            stamp=options.stamp(origin.seed),
            roof=_roof_of(site, vertex, own[-1]),
            top=own[-1] - origin.layers,
        )
        found[vertex] = ColumnCharacter(
            origin,
            own,
            SlotFan.of(planner.cache, vertex, layers),
            choices.roofs.get(vertex),
            {
                key: _reseeded(choices.details[key], -options.seed)
                for key in _ids_in(choices, {vertex: own})
            },
            {layer: codes for layer, codes in openings[vertex].items() if layer in own},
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
    earlier = planner.options.choices.details
    # What was placed there goes on sleeping. Other choices would spoil the newcomer's look.
    asleep = {key: each for key, each in earlier.items() if each.state == DetailState.PLACED}
    planner = without_cells(planner, np.unique(keys))
    choices, is_shared = planner.options.choices, _built_on(planner.cells, layers)
    origins, roofs, details, new_ids = dict(choices.origins), dict(choices.roofs), {}, {}
    after = planner.with_cells(planner.cells.with_rows(Cells.of(keys)))
    site, _ = after.site_of(np.array(list(layers), np.int64))
    for old, (vertex, rise) in targets.items():
        column, fan = character[old], SlotFan.of(planner.cache, vertex, layers, turn)
        target = LandedColumn(column, site, vertex, fan, rise, turn)
        if vertex not in is_shared:  # What lands on top of a building leaves it its look.
            origins[vertex] = target.origin(planner.options.seed)
        if column.roof:
            roofs[vertex] = target.turned(column.roof)
        for key, new_id, choice in target.details(planner.style.measures):
            new_ids[key], details[new_id] = new_id, _reseeded(choice, planner.options.seed)
    for key, each in details.items():
        details[key] = each._replace(came_from=new_ids.get(each.came_from, NO_ID))
    return replace(_joined(choices.with_details(asleep), details), roofs=roofs, origins=origins)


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
    stay: dict[int, DetailChoice] = {}
    go: dict[int, DetailChoice] = {}
    for key, each in choices.details.items():
        each = each._replace(came_from=new_ids.get(each.came_from, each.came_from))
        (go if key in new_ids else stay)[new_ids.get(key, key)] = each
    return _joined(replace(choices, details=stay), go)


def _joined(choices: Choices, arrivals: Mapping[int, DetailChoice]) -> Choices:
    """The choices with more details. A placed one whose id they take gets another."""
    details = {**choices.details, **arrivals}
    for key in sorted(arrivals.keys() & choices.details.keys()):
        if (parts := IdParts.of(key)).role == PropRole.PLACED:
            details[free_id(parts.vertex, parts.layer, details)] = choices.details[key]
    return replace(choices, details=details).relinked()


def _reseeded(choice: DetailChoice, offset: int) -> DetailChoice:
    """Between towns, a choice's seed is told from that of its town, as its origin's is."""
    return choice._replace(seed=choice.seed + offset)


def _roof_of(site: Site, vertex: int, layer: int) -> RoofChoice | None:
    """The roof of a cell. One that it has brought along counts even where it has no room."""
    row = int(site.row_of(vertex))
    roof = site.roof_at(row) if site.under_sky[row, layer] else None
    kept = roof and site.options.roof_at(vertex, layer)
    is_brought = kept and vertex not in site.options.choices.held_roofs
    return kept if is_brought else roof and roof.held


def _openings_of(context: PlacementContext[Any], owned: Bools) -> dict[int, _Openings]:
    """For each vertex, what the rules have put in the walls of those house cells that have any."""
    placed, walls, ids = context.placed(owned), context.convex_walls, context.site.grid.ids
    placed = placed.take(placed.role == PropRole.OPENING)
    places = zip(
        ids[placed.vertex].tolist(), placed.layer.tolist(), placed.side.tolist(), strict=True
    )
    codes = dict(zip(places, context.props.codes[placed.prop].tolist(), strict=True))
    opened = {(vertex, layer) for vertex, layer, _ in codes}
    found: dict[int, _Openings] = defaultdict(lambda: defaultdict(dict))
    for vertex, layer, slot in np.column_stack(
        [ids[walls.vertex], walls.layer, walls.slot]
    ).tolist():
        if (vertex, layer) in opened:
            found[vertex][layer][slot] = codes.get((vertex, layer, slot), BARE_WALL)
    return found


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
