"""A town's doors, windows, trees and other details, as scripts and tools find them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from mathutils import Matrix, Vector

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.instancing import box_corners
from ...geometry.core.mesh import Mesh
from ...geometry.town.awake import AwakeChoices
from ...geometry.town.choices import NO_CHOICES, Choices, DetailState
from ...geometry.town.details import DetailTable
from ...geometry.town.ids import IdParts
from ...geometry.town.objects import HALF_TURN
from ...geometry.town.planner import TownPlanner
from ...geometry.town.surfaces import TownSurfaces
from ..store.cache import Cache
from .objects import object_name

if TYPE_CHECKING:
    from .api import Town


_NO_CELLS = Cells.of()

_tables: Cache[DetailTable] = Cache(4)  # by the state that a town shows
# By a town's settings, each with the state that it was last asked for in.
_surfaces: Cache[tuple[str, TownSurfaces]] = Cache(2)
_awake: Cache[tuple[str, AwakeChoices]] = Cache(4)

T = TypeVar("T")


@dataclass(frozen=True)
class Detail:
    """A prop, or stairs, as it was when it was found. Details are equal if id and name are."""

    id: int  # which depends only on where it is
    name: str
    cell: tuple[int, int] = field(compare=False)
    matrix: Matrix = field(compare=False, repr=False)  # in world space
    pinned: bool = field(compare=False)  # whether it stays as it is under a new seed
    placed: bool = field(compare=False)  # whether the artist has added it
    corners: Floats = field(compare=False, repr=False)  # (8, 3), of its box in world space
    _parts: DetailTable | None = field(default=None, compare=False, repr=False)


class SurfacePoint(NamedTuple):
    """Where a ray meets a town as it is drawn, in world space."""

    position: Vector
    normal: Vector
    cell: tuple[int, int] | None  # None on land and water


def details_of(town: Town) -> tuple[Detail, ...]:
    surfaces = surfaces_of(town)
    builder = surfaces.builder

    def plan() -> DetailTable:
        return DetailTable.of(builder.plan().props, builder.planner).whole()

    table = _tables.get(state_key(town), plan)
    return _described(town, table, builder.options.choices)


def chosen_details(town: Town) -> tuple[Detail, ...]:
    """The details that have a choice which is awake, hidden or not. No others are planned."""
    if not (choices := town.settings.choices.read()).details:
        return ()
    return _described(town, awake_choices(town).details, choices)


def awake_choices(town: Town) -> AwakeChoices:
    return _brought_up_to_date(_awake, town, lambda old: AwakeChoices.of(town._planner(), old))


def pinned_details(town: Town) -> tuple[Detail, ...]:
    return tuple(each for each in chosen_details(town) if each.pinned)


def hidden_details(town: Town) -> tuple[Detail, ...]:
    return tuple(each for each in chosen_details(town) if not each.pinned)


def detail_at(town: Town, origin: Any, direction: Any) -> Detail | None:
    parts = surfaces_of(town).detail_at(*town._local_ray(origin, direction))
    return parts and _one(town, parts, town.settings.choices.read())


def surface_at(town: Town, origin: Any, direction: Any) -> SurfacePoint | None:
    """Where a world ray meets a wall, a roof, a floor, or the land or water of the grid."""
    start, way = town._local_ray(origin, direction)
    surfaces, matrix = surfaces_of(town), town.matrix
    if (hit := surfaces.surface_at(start, way)) is None:
        return None
    position = transformed((start + hit.distance * way)[None], matrix)[0]
    normal = Vector(np.linalg.solve(matrix[:3, :3].T, hit.normal).tolist()).normalized()
    return SurfacePoint(Vector(position.tolist()), normal, surfaces.cell_of(hit))


def mesh_of(town: Town, detail: Detail) -> Mesh:
    """A detail's faces in world space. A user's object has none."""
    surfaces = surfaces_of(town)
    props = (detail._parts or _parts_of(surfaces.builder.planner, detail.id)).props
    mesh = surfaces.builder.kit.props.place(props.model, props.placements, props.paints)
    return surfaces.shown(mesh).moved(town.matrix)


def surfaces_of(town: Town) -> TownSurfaces:
    def make(earlier: TownSurfaces | None) -> TownSurfaces:
        surfaces = town._display().surfaces(town.settings.cell_table.read())
        if earlier:
            surfaces.inherit(earlier)
        return surfaces

    return _brought_up_to_date(_surfaces, town, make)


def _brought_up_to_date(
    cache: Cache[tuple[str, T]], town: Town, make: Callable[[T | None], T]
) -> T:
    """A cached result. After an edit, it is made from the one for the state before."""
    settings = town._display().with_choices(NO_CHOICES)._state_key(_NO_CELLS)
    state, (known, result) = state_key(town), cache.pop(settings) or ("", None)
    result = result if result is not None and known == state else make(result)
    cache.put(settings, (state, result))
    return result


def state_key(town: Town) -> str:
    """A key for all that a town's details depend on, apart from its transform."""
    return town._display()._state_key(town.settings.cell_table.read())


def _parts_of(planner: TownPlanner, key: int) -> DetailTable:
    return DetailTable.at(planner, np.array([IdParts.of(key).vertex])).parts_of(key)


def detail_under(town: Town, choices: Choices, key: int, name: str | None = None) -> Detail:
    """A detail as it will be under some choices. A user's object may bring its `name`."""
    parts = _parts_of(town._planner().with_choices(choices), key)
    if not len(parts.ids):
        raise StonewrightError(
            "That has no room: other stairs are in the way, or its wall has gone."
        )
    return _one(town, parts, choices, name)


def _one(town: Town, parts: DetailTable, choices: Choices, name: str | None = None) -> Detail:
    (detail,) = _described(town, parts.whole(), choices)
    return replace(detail, name=name or detail.name, _parts=parts)


def _described(town: Town, table: DetailTable, choices: Choices) -> tuple[Detail, ...]:
    surfaces, props, world = surfaces_of(town), table.props, town.matrix
    names = surfaces.builder.style.props.names
    matrices = world @ surfaces.matrices_of(props.placements)
    matrices[props.prop == len(names)] *= HALF_TURN.diagonal()
    corners = box_corners(table.boxes, props.placements).reshape(-1, 3) * town.cell_size
    corners = transformed(surfaces.wobble.bend(corners), world).reshape(-1, 8, 3)
    cells = zip(props.vertex.tolist(), props.layer.tolist(), strict=True)
    columns, found = (table.ids.tolist(), props.prop.tolist(), cells, matrices.tolist()), []
    for key, prop, cell, matrix, box in zip(*columns, corners, strict=True):
        choice = choices.details.get(key)
        name = names[prop] if prop < len(names) else object_name(town, choice.name)
        is_pinned = bool(choice and choice.is_shown)
        is_placed = bool(choice and choice.state == DetailState.PLACED)
        found.append(Detail(key, name, cell, Matrix(matrix), is_pinned, is_placed, box))
    return tuple(found)
