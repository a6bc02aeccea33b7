"""Moving, copying, raising and repainting parts of a town."""

from __future__ import annotations

import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...geometry.cells.sorted_rows import find
from ...geometry.cells.table import CellKind, Cells
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.polylines import kd_tree, nearest_in
from ...geometry.town.cells import MAX_LAYERS, ROOFED_KINDS, cells_of
from ...geometry.town.character import (
    Character,
    character_of,
    landed,
    with_tops_shifted,
    without_cells,
)
from ...geometry.town.regions.joins import is_built, joined_with, removable
from ...geometry.town.regions.landing import Landing, LandingGround
from ...geometry.town.regions.region import TownRegion
from ...geometry.town.regions.rest_shape import RestShape
from ...geometry.town.regions.storeys import spare_storeys, top_storeys
from ..building.api import NO_KEYS, Cell
from ..common import arguments
from ..store.rest_shapes import StoredRestShapes
from .objects import carry_objects
from .stored import read_foundation, read_grid_cache

if TYPE_CHECKING:
    from .api import Town

ON_ROAD = (
    "A building now stands on the terrain's road. Move it off, or it is cleared when the road "
    "next changes."
)


class PickedCells(NamedTuple):
    """Cells as plain data, which can be put down in any town."""

    region: TownRegion
    character: Character
    edge_length: float  # of the town that they are from
    keys: Ints  # that a move empties: the region's, and the filler of its last landing
    covered: Cells  # the ground that a move brings back

    def middle(self, offset: Floats, town: Town) -> Floats:
        """The place of their middle after an offset in meters, in a town's grid edges."""
        return (self.region.middle * self.edge_length + offset) / town.cell_size


def building_at(town: Town, cell: Cell) -> list[Cell]:
    table, key = town.settings.cell_table.read(), _filled_keys(town, [cell])
    row = table.at(key)
    alike = table.take((table.kinds == row.kinds) & (table.colors == row.colors))
    return _listed(joined_with(read_grid_cache(town.settings).adjacency, alike, key))


def move_or_copy(
    town: Town, cells: Any, offset: Any, layers: Any, turn: Any, into: Town | None
) -> list[Cell]:
    """Check a script's arguments, and copy cells `into` a town. With None, they are moved."""
    keys, offset = _filled_keys(town, cells), _offset(offset)
    turn = arguments.in_range(turn, "turn", -np.inf, np.inf)
    if (layers := arguments.in_range(layers, "layers", -MAX_LAYERS, MAX_LAYERS)) % 1:
        raise StonewrightError(f"The layers are {layers}. Give a whole number.")
    if not isinstance(target := town if into is None else into, type(town)):
        raise StonewrightError(f"{into!r:.60} is not a town to copy into. Wrap one with Town(obj).")
    if not len(keys):
        return []
    picked = pick_up(town, np.unique(keys))
    middle = picked.middle(offset, target)
    landing = put_down(target, picked, middle, turn, int(layers), moves=into is None)
    return _listed(landing.keys[_nearest_rows(town, picked.region, keys)])


def pick_up(town: Town, keys: Ints) -> PickedCells:
    """Read the cells of some sorted keys, which are all filled. Nothing is changed."""
    settings = town.settings
    grid, table = read_grid_cache(settings).adjacency, settings.cell_table.read()
    foundation, choices = read_foundation(settings), settings.choices.read()
    # A column that has been generated anew has no origin, and so no rest shape either.
    arrived = keys[np.isin(keys // MAX_LAYERS, list(choices.origins))]
    if len(arrived) and (shape := StoredRestShapes.of(town.object).best_for(arrived)):
        filler = shape.spare_filler(table, keys, choices.ids_at.keys() | choices.roofs.keys())
        region = shape.region(grid, table, np.setdiff1d(keys, filler), foundation)
        keys, covered = np.union1d(keys, filler), shape.covered_by(region)
    else:
        region, covered = TownRegion.of(grid, table, keys, foundation), Cells.of()
    character = character_of(town._planner(), region.cells.keys)
    return PickedCells(region, character, town.cell_size, keys, covered)


def ground_for(town: Town, picked: PickedCells, *, moves: bool) -> LandingGround:
    """A town as some cells find it when they are moved in it, or copied into it."""
    cache, foundation = read_grid_cache(town.settings), read_foundation(town.settings)
    left = (picked.keys, picked.covered) if moves else ()
    return LandingGround.of(cache, foundation, town.settings.cell_table.read(), *left)


def put_down(
    town: Town, picked: PickedCells, middle: Floats, turn: float, layers: int, *, moves: bool
) -> Landing:
    """Move or copy cells to a place in grid edges, in one rebuild."""
    region = picked.region
    landing = ground_for(town, picked, moves=moves).land(region, middle, turn, layers)
    if landing.refusal:
        raise StonewrightError(f"{landing.refusal}.")
    places = zip(landing.vertices.tolist(), landing.shifts.tolist(), strict=True)
    targets = dict(zip(region.vertices.tolist(), places, strict=True))
    planner = without_cells(town._planner(), picked.keys) if moves else town._planner()
    details = (each for column in picked.character.values() for each in column.details.values())
    carry_objects(town, [each.name for each in details])
    choices = landed(planner, picked.character, targets, turn)
    town._edit_by_hand(landing.restored.with_rows(landing.filled), landing.emptied, choices=choices)
    shapes = StoredRestShapes.of(town.object)
    shapes.forget(np.union1d(landing.keys, picked.keys if moves else NO_KEYS))
    shapes.remember(RestShape.of(region, landing, middle, turn, layers))
    if landing.blocks_road:
        warnings.warn(ON_ROAD, StonewrightWarning, stacklevel=2)
    return landing


def change_storeys(town: Town, cells: Any, step: int) -> list[Cell]:
    """Check a script's cells, and `raise_storey` or `lower_storey` them."""
    keys = np.unique(_filled_keys(town, cells))
    return _listed((raise_storey if step > 0 else lower_storey)(town, keys)) if len(keys) else []


def raise_storey(town: Town, keys: Ints) -> Ints:
    """Add a storey to the buildings among some sorted keys. Gives the keys with the new ones."""
    tops = _top_storeys(town, keys)
    if (tops.keys % MAX_LAYERS == MAX_LAYERS - 1).any():
        raise StonewrightError(f"A building has reached layer {MAX_LAYERS - 1}, the highest.")
    choices = with_tops_shifted(town.settings.choices.read(), tops.keys, 1)
    town._edit_by_hand(replace(tops, keys=tops.keys + 1), choices=choices)
    return np.union1d(keys, tops.keys + 1)


def lower_storey(town: Town, keys: Ints) -> Ints:
    """Take a storey off the buildings among some sorted keys. Gives the keys that are left."""
    grid, table = read_grid_cache(town.settings).adjacency, town.settings.cell_table.read()
    if not len(spare := spare_storeys(grid, table, _top_storeys(town, keys))):
        raise StonewrightError("Those buildings have no floor to spare. Delete them instead.")
    choices = with_tops_shifted(town.settings.choices.read(), spare, -1)
    town._edit_by_hand(Cells.of(), spare, choices=choices)
    return np.setdiff1d(keys, spare)


def delete(town: Town, keys: Ints) -> None:
    """Empty some cells, but for the ground that carries others."""
    if not len(emptied := removable(town.settings.cell_table.read(), keys)):
        raise StonewrightError("That ground carries a building. Select the building too.")
    town._edit_by_hand(Cells.of(), emptied)
    StoredRestShapes.of(town.object).forget(emptied)


def recolor(town: Town, keys: Ints, color: int) -> None:
    """Give the buildings among some cells a color. Ground keeps its own."""
    rows = town.settings.cell_table.read().at(keys)
    if not len(rows := rows.take(is_built(rows.kinds))):
        raise StonewrightError("Only ground is selected, and it shows no color. Select a building.")
    town._edit_by_hand(Cells.of(rows.keys, arguments.color(color), rows.kinds))


def change_kind(town: Town, keys: Ints, kind: CellKind) -> None:
    """Give some cells a kind. Where they have both, buildings stay buildings and ground ground."""
    rows = town.settings.cell_table.read().at(keys)
    if (is_alike := is_built(rows.kinds) == is_built(np.array(kind))).any():
        rows = rows.take(is_alike)
    if not len(rows := rows.take((rows.keys % MAX_LAYERS > 0) | (kind not in ROOFED_KINDS))):
        raise StonewrightError(f"A {kind.name.lower()} cannot stand in the water.")
    town._edit_by_hand(Cells.of(rows.keys, rows.colors, kind))


def _top_storeys(town: Town, keys: Ints) -> Cells:
    if not len(tops := top_storeys(town.settings.cell_table.read(), keys)):
        raise StonewrightError(
            "Those cells have no roof: they are ground, or something stands on them. "
            "Take the top of a building."
        )
    return tops


def _nearest_rows(town: Town, region: TownRegion, keys: Ints) -> Ints:
    """The region's row of each key. Filler has none, and gets the foot of the nearest column."""
    rows, is_found = find(region.cells.keys, keys)
    if not is_found.all():
        xy = read_grid_cache(town.settings).adjacency.xy
        tree, lost = kd_tree(xy[region.vertices]), xy[keys[~is_found] // MAX_LAYERS]
        rows[~is_found] = region.feet[nearest_in(tree, lost)[0]]
    return rows


def _filled_keys(town: Town, cells: Any) -> Ints:
    """The distinct keys of the cells that a script has passed, in its order."""
    keys = town._keys_of(cells)
    is_empty = ~town.settings.cell_table.read().has(keys)
    arguments.refuse_cells(cells_of(keys[is_empty]), "is empty. Give a cell of town.cells")
    return keys[np.sort(np.unique(keys, return_index=True)[1])]


def _offset(value: Any) -> Floats:
    try:
        return arguments.vector((*value, 0), "offset")[:2].clip(-1e30, 1e30)
    except (TypeError, StonewrightError):
        raise StonewrightError(
            f"The offset is {value!r:.60}. Give two finite numbers, (x, y); `layers` goes up."
        ) from None


def _listed(keys: Ints) -> list[Cell]:
    return [(vertex, layer) for vertex, layer in cells_of(keys).tolist()]
