"""The detail or the roof that the Detail tool's keys act on.

A key may leave something smaller or lower than it found. That stays the target while
the mouse rests.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import bpy

from ...scene.building.api import Cell
from ...scene.store.events import on
from ...scene.town.details import chosen_details
from ...scene.world.visible import visible_towns
from ..common.viewport import Ray
from .aim import AimedDetail, detail_under, revision_of
from .roofs import AimedRoof, roof_under

RESTING = 0.003  # radians by which the mouse may stray, which is about 3 pixels


@dataclass(frozen=True)
class _LastTarget:
    """Nothing here refers to Blender's data, so it cannot go stale."""

    ray: Ray
    revision: Hashable  # of its town, after the key
    detail: int | None
    roof: Cell | None


_last: list[_LastTarget] = []  # at most one


def target_under(context: bpy.types.Context, ray: Ray) -> AimedDetail | AimedRoof | None:
    return _still_meant(context, ray) or detail_under(context, ray) or roof_under(context, ray)


def remember(ray: Ray, target: AimedDetail | AimedRoof) -> None:
    """Note what a key has just changed."""
    what = (target.detail.id, None) if isinstance(target, AimedDetail) else (None, target.cell)
    _last[:] = [_LastTarget(Ray(*(each.copy() for each in ray)), revision_of(target.town), *what)]


@on("load_pre", "unregister")
def _forget(*_: object) -> None:
    _last.clear()


def _still_meant(context: bpy.types.Context, ray: Ray) -> AimedDetail | AimedRoof | None:
    if not _last:
        return None
    (last,) = _last
    town = next((t for t in visible_towns(context) if revision_of(t) == last.revision), None)
    is_resting = (ray.direction - last.ray.direction).length < RESTING
    if not (
        town and is_resting and (ray.origin - last.ray.origin).length < RESTING * town.cell_size
    ):
        return None
    if last.roof:
        return (roof := town.roof_at(last.roof)) and AimedRoof(town, last.roof, roof)
    for detail in chosen_details(town):
        if detail.id == last.detail:
            return AimedDetail(town, detail, detail.matrix.translation, not detail.pinned)
    return None
