"""A boss as one mesh for each of its parts, which a game can hide or detach."""

from typing import Any

import bpy
import numpy as np

from ....geometry.boss.splitting import split, with_props
from ....geometry.carve.mesh_patch import Interior
from ....geometry.core.arrays import Ints
from ....geometry.core.errors import StonewrightError
from ....geometry.core.mesh import NORMALS, Attribute, Mesh
from ....geometry.core.steps import Steps
from ...boss.health import LABEL, SEGMENT
from ...boss.stage_meshes import read_stage, weighted_part, write_stage
from ...boss.whole_rig import attachments_of
from ...carve.transforms import world_matrix
from ...common.evaluated import visible_copy
from ...common.materials import find_marble
from ...common.meshes import read_vectors
from ...common.model_meshes import set_materials
from ...store.boss import BossSettings
from ..scratch import ScratchData


def part_meshes(boss: Any, data: Any, scratch: ScratchData) -> Steps[dict[str, Any]]:
    """A mesh for each part that is left, made of a copy of the boss's. "" has what is of none."""
    if not data.polygons:
        return {}
    settings, slots = BossSettings.of(boss), list[Any]()
    mesh = read_stage(data, slots)
    normals = read_vectors(data.corner_normals, "vector")  # which keep the seams out of sight
    mesh = mesh.with_attributes({NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals)})
    mesh = weighted_part(mesh, np.arange(len(mesh.sizes)), data, None)
    inside = settings.interior or find_marble() or scratch.own(bpy.data.materials.new("Marble"))
    slots += [inside] * (inside not in slots)
    interior = Interior(slots.index(inside), world_matrix(boss)[:3, :3])
    shares = [part.share for part in settings.parts]
    labels = _labels(mesh, settings)
    parts = yield from split(mesh, labels, np.array([1 - sum(shares), *shares]), interior)
    names, meshes = ["", *settings.parts.keys()], {}
    for label, part in parts.items():
        meshes[names[label]] = copy = scratch.own(data.copy())
        set_materials(copy, slots)
        write_stage(copy, part)
    return meshes


def shown_mesh(obj: Any, scratch: ScratchData) -> Any:
    """An object's mesh in its present pose, even if it is hidden."""
    with visible_copy(obj) as copy:
        shown = copy.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return scratch.own(bpy.data.meshes.new_from_object(shown))


def _labels(mesh: Mesh, settings: Any) -> Ints:
    if LABEL not in mesh.attributes:  # A modifier such as Remesh drops it.
        raise StonewrightError(
            f"A modifier of '{settings.id_data.name}' loses its parts. Remove it, or turn "
            "Boss Parts off."
        )
    labels = mesh[LABEL].clip(0, len(settings.parts))
    if SEGMENT not in mesh.attributes:
        return labels
    attachments = attachments_of(settings)
    return with_props(labels, mesh[SEGMENT].clip(0, len(attachments.bodies) - 1), attachments)
