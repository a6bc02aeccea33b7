"""A town's plan, shared out among tiles. A prism or a prop is whole in one of them."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Floats
from ..core.batches import Batches, triangles_in
from ..core.steps import Steps
from ..core.tiles import FAR_SHARE, Tile, rows_by_tile
from .assembly import assemble_prisms
from .builder import TownBuilder
from .compiled_kit import NONE
from .far import far_mesh
from .plan import Plan
from .whole import built, cut, small_plans

_PRISMS_AT_ONCE = 12_000  # in a far version, whose seams cost triangles
_FEWEST_FACES = 400  # of a tile that is worth a far version

Bend: TypeAlias = Callable[[Floats], Floats]


class TileBatches(NamedTuple):
    """A tile's meshes, in meters and bent. They are built as they are read."""

    near: Batches
    far: Batches | None


def tiles_of(
    builder: TownBuilder, size: float, bend: Bend, *, details: bool
) -> Steps[dict[Tile, TileBatches]]:
    """The tiles that show anything. `size` is in meters. A bare shell gets no far version."""
    tiles = {}
    for tile, plan in (yield from _plans(builder, size, details=details)).items():
        if (count := _face_count(builder, plan)) > 0:
            far = _far(builder, plan, bend) if details and count >= _FEWEST_FACES else None
            tiles[tile] = TileBatches(_near(builder, plan, bend, details=details), far)
    return tiles


def _plans(builder: TownBuilder, size: float, *, details: bool) -> Steps[dict[Tile, Plan]]:
    xy, none = builder.cache.adjacency.xy * builder.cache.grid.edge_length, np.zeros(0, int)
    found: defaultdict[Tile, list[Plan]] = defaultdict(list)
    for share, plan in small_plans(builder, details=details):
        prisms = rows_by_tile(xy[plan.prisms.vertices].mean(axis=1), size)
        props = rows_by_tile(xy[plan.props.vertex], size)
        for tile in prisms | props:
            found[tile].append(plan.take(prisms.get(tile, none), props.get(tile, none)))
        yield share
    return {tile: Plan.join(found.pop(tile)) for tile in sorted(found)}


def _face_count(builder: TownBuilder, plan: Plan) -> int:
    kit, pieces = builder.kit, plan.prisms.pieces
    fixed = kit.pieces.face_counts[pieces[pieces != NONE]]
    return int(fixed.sum() + kit.props.face_counts[plan.props.model].sum())


def _near(builder: TownBuilder, plan: Plan, bend: Bend, *, details: bool) -> Batches:
    parts = cut(plan)
    for done, part in enumerate(parts, 1):
        if details:
            mesh = built(builder, part)
        else:
            mesh = builder.in_meters(assemble_prisms(part.prisms, builder.kit))
        yield done / len(parts), mesh.at(bend(mesh.points))


def _far(builder: TownBuilder, plan: Plan, bend: Bend) -> Batches:
    parts = cut(plan, _PRISMS_AT_ONCE)
    for done, part in enumerate(parts, 1):
        near = sum(triangles_in([built(builder, each)]) for each in cut(part))
        yield done / len(parts), far_mesh(builder, part, int(near * FAR_SHARE), bend)
