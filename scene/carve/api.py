"""The public cuts. Each changes its object in place, and leaves the largest piece in it.

They cut it in its pose. With `modifiers="apply"`, they first apply those that change its shape.
"""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.carve import shapes
from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ..common import arguments
from ..common.progress import long_work
from . import checks
from .brushes import brush_of, dent_brush
from .cut import Cut
from .sessions import cutting
from .transforms import world_matrix

MAX_DENT_DEPTH = 100.0


@long_work
def slice_plane(
    obj: bpy.types.Object,
    point: Any,
    normal: Any,
    *,
    in_two: bool = False,
    gap: float = 0.0,
    interior: bpy.types.Material | None = None,
    modifiers: str = "keep",
) -> Steps[Cut]:
    """Part `obj` along a plane, keeping both sides. On a tie, `obj` is the side behind it.

    With `in_two`, each side is one object, so that eyes go with their head and windows with their
    wall. Otherwise each loose fragment is one, and parts that the plane misses stay in `obj`.
    The pieces are moved `gap` away from the plane.
    """
    cuts = yield from slice_each(
        [obj], point, normal, in_two=in_two, gap=gap, interior=interior, modifiers=modifiers
    )
    return cuts[0]


def slice_each(
    objects: Sequence[bpy.types.Object],
    point: Any,
    normal: Any,
    *,
    in_two: bool,
    gap: float,
    interior: bpy.types.Material | None,
    modifiers: str = "keep",
) -> Steps[list[Cut]]:
    """`slice_plane` for several objects, none of which changes until all cuts are worked out."""
    point, normal = checks.vector("point", point), checks.direction("normal", normal)
    step = Vector((normal * checks.positive("gap", gap, or_zero=True)).tolist())
    with ExitStack() as exits:
        targets = [exits.enter_context(cutting(obj, modifiers)) for obj in objects]
        commits = []
        for index, target in enumerate(targets):
            steps = target.prepare_slice(point, normal, in_two=in_two, interior=interior)
            shares = index / len(objects), (index + 1) / len(objects)
            commits.append((yield from between(*shares, steps)))
        cuts = [commit() for commit in commits]
    for target, cut in zip(targets, cuts, strict=True) if gap else ():
        for piece in cut.pieces:
            is_ahead = (target.centers[piece] - point) @ normal > 0
            piece.matrix_world.translation += step if is_ahead else -step
    return cuts


@long_work
def carve_brush(
    obj: bpy.types.Object,
    brush: bpy.types.Object,
    *,
    chips: bool = False,
    interior: bpy.types.Material | None = None,
    modifiers: str = "keep",
) -> Steps[Cut]:
    """Take the shape of `brush`, a closed mesh object, out of `obj`."""
    with cutting(obj, modifiers) as target:
        shape = brush_of(brush, obj)
        return (yield from target.carve(shape, world_matrix(brush), chips, interior))


@long_work
def carve_dent(
    obj: bpy.types.Object,
    point: Any,
    direction: Any,
    size: float,
    *,
    brush: str | bpy.types.Object = "hammer",
    seed: int = 0,
    depth: float = 1.0,
    chips: bool = False,
    interior: bpy.types.Material | None = None,
    modifiers: str = "keep",
) -> Steps[Cut]:
    """Strike `obj` at `point` with a brush `size` across, turned about `direction` by `seed`.

    `brush` is "hammer", "chisel", "pick", "shard", "sphere" or a closed mesh object, which strikes
    along its own -Z. `depth` stretches it along `direction`.
    """
    point, direction = checks.vector("point", point), checks.direction("direction", direction)
    radius = checks.positive("size", size) / 2
    seed = arguments.seed(seed)
    depth = arguments.in_range(depth, "depth", 1 / MAX_DENT_DEPTH, MAX_DENT_DEPTH)
    placement = shapes.blow_matrix(point, direction, radius, seed, depth)
    with cutting(obj, modifiers) as target:
        return (yield from target.carve(dent_brush(brush, obj, seed), placement, chips, interior))


@long_work
def carve_wedge(
    obj: bpy.types.Object,
    point: Any,
    direction: Any,
    edge: Any,
    depth: float,
    *,
    angle: float = 0.35,
    length: float | None = None,
    reach: float | None = None,
    chips: bool = False,
    interior: bpy.types.Material | None = None,
    modifiers: str = "keep",
) -> Steps[Cut]:
    """Cut a wedge whose edge runs along `edge` through `point + depth * direction`.

    It opens by `angle` back towards the attacker, and ends `reach` before `point` (None: as far as
    `depth`). `length` limits the blade along `edge` (None: no limit).
    """
    point, direction = checks.vector("point", point), checks.direction("direction", direction)
    edge, depth = checks.direction("edge", edge), checks.positive("depth", depth)
    checks.check_across(edge, direction)
    if checks.positive("angle", angle) >= math.pi:
        raise StonewrightError(f"The angle is in radians and must be below pi, not {angle!r}.")
    reach = depth if reach is None else checks.positive("reach", reach, or_zero=True)
    length = None if length is None else checks.positive("length", length)
    height = depth + reach
    with cutting(obj, modifiers) as target:
        if length is None:
            length = 2 * (target.farthest_from(point) + height)
        blade = shapes.wedge(depth * direction, direction, edge, height, angle, length)
        return (yield from target.carve(blade, shapes.translation(point), chips, interior))
