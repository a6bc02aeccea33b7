"""A town's plan, shared out among tiles. A prism or a prop is whole in one of them."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ..core.arrays import Floats
from ..core.batches import Batches, triangles_in
from ..core.steps import Steps
from ..core.tiles import FAR_SHARE, Tile, rows_by_tile
from .builder import TownBuilder
from .far import far_mesh
from .plan import Plan
from .whole import built, cut, small_plans

_PRISMS_AT_ONCE = 12_000  # in a far version, whose seams cost triangles


def plans_by_tile(builder: TownBuilder, size: float, *, details: bool) -> Steps[dict[Tile, Plan]]:
    """The plan of each tile that has one. `size` is in meters."""
    xy, none = builder.cache.adjacency.xy * builder.cache.grid.edge_length, np.zeros(0, int)
    found: defaultdict[Tile, list[Plan]] = defaultdict(list)
    for share, plan in small_plans(builder, details=details):
        prisms = rows_by_tile(xy[plan.prisms.vertices].mean(axis=1), size)
        props = rows_by_tile(xy[plan.props.vertex], size)
        for tile in prisms | props:
            found[tile].append(plan.take(prisms.get(tile, none), props.get(tile, none)))
        yield share
    return {tile: Plan.join(found.pop(tile)) for tile in sorted(found)}


def far_batches(builder: TownBuilder, plan: Plan, bend: Callable[[Floats], Floats]) -> Batches:
    parts = cut(plan, _PRISMS_AT_ONCE)
    for done, part in enumerate(parts, 1):
        near = sum(triangles_in([built(builder, each)]) for each in cut(part))
        yield done / len(parts), far_mesh(builder, part, int(near * FAR_SHARE), bend)
