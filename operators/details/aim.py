"""The detail, the roof or the bare surface of a town that a ray points at."""

from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats
from ...geometry.core.rays import box_spans
from ...scene.building.api import Cell
from ...scene.common.chunks import Chunks
from ...scene.store.cache import Cache
from ...scene.town.api import Town
from ...scene.town.details import Detail, pinned_details, surface_at
from ...scene.world.visible import visible_towns
from ..building.aim import AimedCell, obstacle
from ..common.viewport import Ray, in_viewport

UPWARD = 0.1  # the least z of a roof's normal
_UNIT_BOX = np.array([[0.0, 0.0, 0.0], [1.0, 1.0, 1.0]])

_marked: Cache["MarkedDetails"] = Cache(8)  # by the town's revision


class AimedSurface(NamedTuple):
    """Where a ray meets a town's wall, floor or roof, in world space."""

    town: Town
    position: Vector
    normal: Vector
    cell: Cell | None  # None on land and water

    @property
    def faces_up(self) -> bool:
        return bool(self.normal.dot(self.town.object.matrix_world.col[2].xyz.normalized()) > UPWARD)


class AimedDetail(NamedTuple):
    town: Town
    detail: Detail
    position: Vector  # where the ray enters its box
    is_hidden: bool = False


class MarkedDetails(NamedTuple):
    """The details of a town that the tool marks at all times."""

    hidden: list[Detail]
    pinned: list[Detail]


def revision_of(town: Town) -> tuple[str, bytes]:
    """A key that changes whenever a town's details or their places may."""
    return Chunks(town.object).state, np.array(town.object.matrix_world).tobytes()


def marked_details(town: Town) -> MarkedDetails:
    return _marked.get(
        revision_of(town), lambda: MarkedDetails([*town.hidden_details], [*pinned_details(town)])
    )


def surface_under(context: bpy.types.Context, ray: Ray) -> AimedSurface | None:
    hits = ((town, surface_at(town, *ray)) for town in visible_towns(context))
    found = (AimedSurface(town, *hit) for town, hit in hits if hit)
    nearest = min(found, key=lambda each: (each.position - ray.origin).length, default=None)
    return nearest if nearest and _is_in_sight(context, ray, nearest) else None


def detail_under(context: bpy.types.Context, ray: Ray) -> AimedDetail | None:
    """The nearest detail along a ray, be it shown or hidden."""
    found = (each for town in visible_towns(context) for each in _details_along(town, ray))
    nearest = min(found, key=lambda each: (each.position - ray.origin).length, default=None)
    return nearest if nearest and _is_in_sight(context, ray, nearest) else None


def _details_along(town: Town, ray: Ray) -> Iterator[AimedDetail]:
    if shown := town.detail_at(*ray):
        entry = _entries(np.array([shown.corners]), ray)[0]
        if not np.isfinite(entry):  # It is bent out of its box.
            entry = (Vector(shown.corners.mean(axis=0)) - ray.origin).length
        yield AimedDetail(town, shown, ray.origin + ray.direction * float(entry))
    if not (hidden := marked_details(town).hidden):
        return
    entries = _entries(np.array([each.corners for each in hidden]), ray)
    if np.isfinite(entry := float(entries.min())):
        wall = surface_at(town, *ray)
        if wall is None or entry <= (wall.position - ray.origin).length:
            position = ray.origin + ray.direction * entry
            yield AimedDetail(town, hidden[int(entries.argmin())], position, is_hidden=True)


def _entries(corners: Floats, ray: Ray) -> Floats:
    """The distance at which a ray enters each box of (n, 8, 3) corners; inf if it misses."""
    edges = corners[:, [4, 2, 1]] - corners[:, :1]
    to_box = np.linalg.pinv(edges)  # since a box may be flat
    origins = (np.array(ray.origin) - corners[:, :1]) @ to_box
    return box_spans(origins, (np.array(ray.direction) @ to_box)[:, None], _UNIT_BOX)[0]


def _is_in_sight(context: bpy.types.Context, ray: Ray, aimed: AimedSurface | AimedDetail) -> bool:
    cell = aimed.cell if isinstance(aimed, AimedSurface) else aimed.detail.cell
    place = AimedCell(aimed.town, cell, aimed.position, cell)
    return not (in_viewport(context) and obstacle(context, ray, place))
