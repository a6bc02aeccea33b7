"""Breaks an object into Voronoi pieces."""

from functools import partial
from numbers import Integral
from typing import Any

import bpy
import numpy as np

from ...geometry.carve.closing import closed, without_hiding_lids
from ...geometry.carve.fracture import (
    MAX_PIECES,
    MAX_STRETCH,
    FracturePattern,
    no_volume,
    plan_fracture,
)
from ...geometry.core.arrays import Floats, scalar_of
from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between, map_steps
from ..common import arguments
from ..common.progress import long_work
from . import checks
from .cut import Cut
from .object_cut import Loose, ObjectCut
from .origins import why_origin_stays
from .sessions import cutting


@long_work
def fracture(
    obj: bpy.types.Object,
    count: int = 20,
    *,
    seed: int = 0,
    points: Any = None,
    near: Any = None,
    interior: bpy.types.Material | None = None,
    stretch: float = 1.0,
    grain: Any = None,
    roughness: float = 0.0,
    modifiers: str = "keep",
) -> Steps[Cut]:
    """Break `obj` along `count` Voronoi cells, which are even, or smaller `near` a point.

    With `points`, there is one cell around each of those instead. Cells are `stretch` times as
    long along the direction `grain` (None: the object's longest axis), and their faces have a
    `roughness` from 0 to 1.
    """
    if points is not None and near is not None:
        raise StonewrightError("Give either points or near: the points decide where pieces are.")
    sites = None if points is None else _sites(points)
    pattern = FracturePattern(
        count=_count(count) if sites is None else len(sites),
        seed=arguments.seed(seed),
        points=sites,
        near=None if near is None else checks.vector("point to break near", near),
        stretch=arguments.in_range(stretch, "stretch", 1 / MAX_STRETCH, MAX_STRETCH),
        grain=None if grain is None else checks.direction("grain", grain),
        roughness=arguments.in_range(roughness, "roughness", 0, 1),
    )
    with cutting(obj, modifiers) as target:
        return (yield from _fracture(target, pattern, target.interior_material(interior)))


def _count(count: Any) -> int:
    if not isinstance(count := scalar_of(count), Integral) or not 2 <= int(count) <= MAX_PIECES:
        raise StonewrightError(
            f"The count is {count!r:.60}. Give a whole number from 2 to {MAX_PIECES:,}."
        )
    return int(count)


def _sites(points: Any) -> Floats:
    sites = arguments.points(points)
    if not 2 <= len(sites) <= MAX_PIECES:
        raise StonewrightError(f"Give from 2 to {MAX_PIECES:,} points, not {len(sites):,}.")
    return sites


def _fracture(target: ObjectCut, pattern: FracturePattern, material: Any) -> Steps[Cut]:
    carved = yield from between(0, 0.1, target.open())
    if carved is None:
        raise no_volume()
    interior = target.interior(material)
    carved = yield from between(0.1, 0.15, closed(carved, interior))
    steps = plan_fracture(carved.solid, pattern, target.to_world, carved.mesh)
    found = yield from between(0.15, 0.8, steps)
    largest, *others = (without_hiding_lids(piece, carved) for piece in found)
    extract = partial(carved.extract, interior=interior)
    meshes = yield from between(0.8, 0.95, map_steps(extract, others))
    pieces = [Loose(built, piece.center) for built, piece in zip(meshes, others, strict=True)]
    is_removed = carved.solid.alive.values.copy()
    is_removed[largest.whole] = False
    target.carved, target.origin = carved, largest.center
    cut, patch = Cut(), largest.patch.only(largest.added)
    if reason := why_origin_stays(target.obj):
        cut.warnings.append(f"'{target.obj.name}' keeps its old origin, since {reason}.")
    target.commit(cut, np.flatnonzero(is_removed), patch, material, pieces)
    if body := target.obj.rigid_body:
        shares = np.array([piece.size[0] for piece in (largest, *others)])
        shares *= target.mass_share / shares.sum()
        target.mass_share = shares[0]
        for made, share in zip(cut.pieces, shares[1:], strict=True):
            if made.rigid_body:
                made.rigid_body.mass = body.mass * share
    return cut
