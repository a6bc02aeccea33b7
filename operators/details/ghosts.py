"""The ghost of a prop, an object or a dragged detail: where it would go, or red where it cannot."""

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.pictures import ColoredTriangles
from ...scene.town.api import Placeable
from ...scene.town.details import Detail, mesh_of
from ...shaders.overlay import RED, with_alpha
from ..common.viewport import Ray
from . import models, shapes
from .aim import AimedSurface, surface_under
from .chosen import require_in_scene
from .shapes import CYAN, FAINT, Highlight

_CORNERS = np.array(list(np.ndindex(2, 2, 2)))


def placing(
    context: bpy.types.Context, ray: Ray, what: Placeable | Detail, turn: float
) -> Highlight | None:
    """What would become of something that is put where a ray lands. None off every town."""
    if (surface := surface_under(context, ray)) is None:
        return None
    try:
        require_in_scene(what)
        detail = surface.town.preview(what, *ray, turn=turn)
    except StonewrightError as refusal:
        model, corners = _at_surface(context, surface, what, turn)
        box = shapes.outlined(shapes.box_edges(corners), RED)
        return Highlight([shapes.ghost(model, ray.direction, RED), *box], refusal=str(refusal))
    if isinstance(what, bpy.types.Object):
        model = _moved(models.object_model(context, what), detail.matrix)
    else:
        model = models.colored(surface.town, mesh_of(surface.town, detail))
    box = shapes.outlined(shapes.box_edges(detail.corners), with_alpha(CYAN, FAINT), 1.0)
    drawn = [*box, shapes.ghost(model, ray.direction)]
    return Highlight(drawn, shapes.title_of(detail.name), detail.corners)


def _at_surface(
    context: bpy.types.Context, surface: AimedSurface, what: Placeable | Detail, turn: float
) -> tuple[ColoredTriangles, Floats]:
    """The model of something that has found no place, and its box, with its origin at the mouse."""
    town, normal = surface.town, surface.normal
    if isinstance(what, Detail):
        shift = Matrix.Translation(surface.position - what.matrix.translation)
        model = models.colored(town, mesh_of(town, what))
        return _moved(model, shift), transformed(what.corners, np.array(shift))
    heading = turn if surface.faces_up else np.arctan2(normal.x, -normal.y)  # of its -y
    place = Matrix.Translation(surface.position) @ Matrix.Rotation(heading, 4, "Z")
    place @= Matrix.Scale(town.object.matrix_world.median_scale, 4)
    if isinstance(what, str):
        model = models.prop_model(town, what)
        place @= Matrix.Diagonal((-town.cell_size, -town.cell_size, town.cell_size, 1))
    else:
        model = models.object_model(context, what)
    points = model.corners.reshape(-1, 3) if len(model.corners) else _CORNERS - 0.5
    corners = np.where(_CORNERS, points.max(axis=0), points.min(axis=0))
    return _moved(model, place), transformed(corners, np.array(place))


def _moved(model: ColoredTriangles, matrix: Matrix) -> ColoredTriangles:
    return model._replace(corners=transformed(model.corners, np.array(matrix)))
