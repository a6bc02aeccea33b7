"""Turns the weapon and aim that a script or a player gives into a placed brush."""

from typing import Any, NamedTuple

import bpy

from ...geometry.boss import weapons
from ...geometry.carve import shapes
from ...geometry.carve.brush import Brush
from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ..carve import checks
from ..carve.brushes import dent_brush
from ..store.boss import BossSettings
from .health import cube_side


class Blow(NamedTuple):
    point: Floats
    direction: Floats
    brush: Brush
    placement: Floats  # from the brush's space to the world


def weapon_of(weapon: object) -> weapons.Weapon:
    if isinstance(weapon, bpy.types.Object):
        return weapons.OWN_WEAPON
    if not isinstance(weapon, str) or weapon not in weapons.WEAPONS:
        raise StonewrightError(
            f"There is no weapon {weapon!r:.60}. "
            f"Use {', '.join(weapons.WEAPONS)} or a closed mesh object."
        )
    return weapons.WEAPONS[weapon]


def usual_size(obj: Any, weapon: Any) -> float:
    return weapon_of(weapon).size * cube_side(obj)


def aim(obj: Any, point: Any, direction: Any, weapon: Any, size: Any, edge: Any) -> Blow:
    kind = weapon_of(weapon)
    point, direction = checks.vector("point", point), checks.direction("direction", direction)
    size = usual_size(obj, weapon) if size is None else checks.positive("size", size)
    edge = None if edge is None else checks.direction("edge", edge)
    if kind.is_blade:
        edge = weapons.level_edge(direction) if edge is None else edge
        checks.check_across(edge, direction)
        blade = weapons.blade(kind, direction, edge, size)
        return Blow(point, direction, blade, shapes.translation(point))
    seed = BossSettings.of(obj).hits
    if weapon == "hammer":
        brush = weapons.hammer(seed % shapes.VARIANTS)
    else:
        brush = dent_brush(weapon, obj, seed)
    placement = shapes.blow_matrix(point, direction, size / 2, seed)
    if edge is not None and abs(edge @ direction) < 1 - 1e-8:
        placement[:3, :3] = shapes.basis(-direction, edge) * size / 2
    return Blow(point, direction, brush, placement)
