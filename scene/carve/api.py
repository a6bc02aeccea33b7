"""The public cuts. Each changes its object in place, and leaves the largest piece in it."""

import math
from collections.abc import Sequence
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
from .cut import Cut, ObjectCut
from .transforms import world_matrix


@long_work
def slice_plane(
    obj: bpy.types.Object,
    point: Any,
    normal: Any,
    *,
    in_two: bool = False,
    gap: float = 0.0,
    interior: bpy.types.Material | None = None,
) -> Steps[Cut]:
    """Part `obj` along a plane, keeping both sides. On a tie, `obj` is the side behind it.

    With `in_two`, each side is one object, so that eyes go with their head and windows with their
    wall. Otherwise each loose fragment is one, and parts that the plane misses stay in `obj`.
    The pieces are moved `gap` away from the plane.
    """
    cuts = yield from slice_each([obj], point, normal, in_two=in_two, gap=gap, interior=interior)
    return cuts[0]


def slice_each(
    objects: Sequence[bpy.types.Object],
    point: Any,
    normal: Any,
    *,
    in_two: bool,
    gap: float,
    interior: bpy.types.Material | None,
) -> Steps[list[Cut]]:
    """`slice_plane` for several objects, none of which changes until all cuts are worked out."""
    point, normal = checks.vector("point", point), checks.direction("normal", normal)
    step = Vector((normal * checks.positive("gap", gap, or_zero=True)).tolist())
    writes = []
    for index, target in enumerate([ObjectCut(obj, interior) for obj in objects]):
        steps = target.prepare_slice(point, normal, in_two=in_two)
        writes.append((yield from between(index / len(objects), (index + 1) / len(objects), steps)))
    cuts = [write() for write in writes]
    for piece in (piece for cut in cuts for piece in cut.pieces if gap):
        is_ahead = (piece.matrix_world.translation[:] - point) @ normal > 0
        piece.matrix_world.translation += step if is_ahead else -step
    return cuts


@long_work
def carve_brush(
    obj: bpy.types.Object,
    brush: bpy.types.Object,
    *,
    chips: bool = False,
    interior: bpy.types.Material | None = None,
) -> Steps[Cut]:
    """Take the shape of `brush`, a closed mesh object, out of `obj`."""
    target = ObjectCut(obj, interior)
    return (yield from target.carve(brush_of(brush, obj), world_matrix(brush), chips=chips))


@long_work
def carve_dent(
    obj: bpy.types.Object,
    point: Any,
    direction: Any,
    size: float,
    *,
    brush: str | bpy.types.Object = "hammer",
    seed: int = 0,
    chips: bool = False,
    interior: bpy.types.Material | None = None,
) -> Steps[Cut]:
    """Strike `obj` at `point` with a brush `size` across, turned about `direction` by `seed`.

    `brush` is "hammer", "chisel", "pick", "shard", "sphere" or a closed mesh object, which strikes
    along its own -Z.
    """
    point, direction = checks.vector("point", point), checks.direction("direction", direction)
    radius = checks.positive("size", size) / 2
    seed = arguments.seed(seed)
    target = ObjectCut(obj, interior)
    shape = dent_brush(brush, obj, seed)
    return (
        yield from target.carve(
            shape, shapes.blow_matrix(point, direction, radius, seed), chips=chips
        )
    )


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
    target = ObjectCut(obj, interior)
    height = depth + reach
    if length is None:
        length = 2 * (target.farthest_from(point) + height)
    blade = shapes.wedge(depth * direction, direction, edge, height, angle, length)
    return (yield from target.carve(blade, shapes.translation(point), chips=chips))
