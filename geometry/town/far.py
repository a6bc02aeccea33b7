"""A town as it is seen from afar: its bare shell, its larger props, and panes for its windows."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..core.arrays import Floats
from ..core.batches import triangles_in
from ..core.instancing import MeshLibrary
from ..core.mesh import Mesh
from ..core.simplify import simplified, welded_by_place
from ..core.sketch import Sketch, facing, rectangle
from ..core.triangles import normals_of
from .assembly import assemble_pieces, weld_keys
from .builder import TownBuilder
from .compiled_kit import CompiledTownKit
from .plan import Plan
from .props import Hole

# In grid edges.
_SMALLEST = 0.16  # the middle one of a prop's three sizes, below which it is left out
_PANE_OFFSET = 0.015  # from its wall, so that a depth buffer tells them apart from afar
_OF_A_PROP = 0.25  # of its triangles, before the whole tile is simplified


def far_mesh(
    builder: TownBuilder, plan: Plan, count: int, bend: Callable[[Floats], Floats]
) -> Mesh:
    """A plan's far version in meters, bent, with at most `count` triangles."""
    (prisms, props), kit = plan, builder.kit
    shell = assemble_pieces(prisms, np.arange(len(prisms.layer)), prisms.pieces[:, 0], kit).mesh
    shell, models = shell.welded(weld_keys(prisms, kit)), _far_models(kit)
    placed = models.place(props.model, props.placements, props.paints)
    mesh = builder.in_meters(Mesh.join([shell, placed]))
    if not len(mesh.sizes):
        return mesh
    seams = np.arange(len(mesh.points)) < len(shell.points)
    return simplified(mesh.at(bend(mesh.points)), count, seams)


@lru_cache(maxsize=2)
def _far_models(kit: CompiledTownKit) -> MeshLibrary:
    holes, models = kit.style.props.holes.repeat(kit.variant_counts, axis=0), []
    for number, (hole, box) in enumerate(zip(holes, kit.prop_boxes, strict=True)):
        model = kit.props.model(number)
        if len(model.sizes) and hole.any():
            models.append(_pane(model, Hole(*hole)))
        elif np.median(box[1] - box[0]) >= _SMALLEST:
            count = max(int(triangles_in([model]) * _OF_A_PROP), 24)
            models.append(simplified(welded_by_place(model), count))
        else:
            models.append(Sketch().model())
    return MeshLibrary(models)


def _pane(model: Mesh, hole: Hole) -> Mesh:
    """A quad over a hole, painted as the largest face that looks out of it."""
    corners, faces = model.fans()
    triangles = model.points[model.corners[corners]]
    x, _, z = triangles.mean(axis=1).T
    is_inside = (np.abs(x) < hole.half_width) & (z > -hole.below) & (z < hole.above)
    face = np.bincount(faces, normals_of(triangles)[:, 1] * is_inside).argmax()
    outline = rectangle((-hole.half_width, hole.half_width), (-hole.below, hole.above))
    attributes = model.attributes_at(FACE=np.array([face]), CORNER=model.starts[[face] * 4])
    return Mesh(facing(outline, _PANE_OFFSET), np.arange(4), np.array([4]), attributes)
