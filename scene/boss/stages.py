"""The stages in a boss's record. Of a long fight, each keeps only the faces that it loses."""

from typing import Any

import bpy
import numpy as np

from ...geometry.boss import stages as geometry
from ...geometry.boss.stages import FACE_ORIGINS, POINT_ORIGINS
from ...geometry.carve.mesh_patch import SHAPE_KEY
from ...geometry.core.arrays import Ints
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from ..common import ownership
from ..store.boss import BossSettings, BossStage
from .stage_meshes import read_stage, weighted_part, write_stage

FEW_STAGES = 8  # So many stay whole meshes in the record, the bake and an export.


def is_long(settings: BossSettings) -> bool:
    return len(settings.stages) + 1 > FEW_STAGES  # The boss's own mesh is the last stage.


def compact(settings: BossSettings) -> Steps[None]:
    """Cut each stage but the newest down to its lost faces. No step changes what is recorded."""
    stages = settings.stages
    first = next(k for k, stage in enumerate(stages) if not stage.is_partial)
    for number in range(first, len(stages) - 1) if is_long(settings) else ():
        stage, following = stages[number], stages[number + 1]
        whole, slots = stage.mesh, list[Any]()
        before = _read(stage, number, slots)
        after, lost = geometry.follow(before, read_stage(following.mesh, slots), number + 1)
        part = weighted_part(before, lost, whole, None)
        if whole:
            copy = whole.copy()  # The whole one may be in a bake, or be kept for Reset.
            write_stage(copy, part)
            stage.mesh = copy
            settings.recorded_faces -= len(before.sizes) - len(lost)
        for each, mesh in ((stage, part), (following, after)):
            each.point_origins, each.face_origins = mesh[POINT_ORIGINS], mesh[FACE_ORIGINS]
        stage.is_partial = True
        ownership.delete_unused(whole)
        yield (number + 1 - first) / (len(stages) - first)


def all_stages(obj: Any) -> Steps[bpy.types.Mesh]:
    """A new mesh with the faces of every stage, and with the birth and the death of each."""
    stages = BossSettings.of(obj).stages
    meshes = [*(stage.mesh for stage in stages), obj.data]
    newest = next((each for each in reversed(meshes) if each and each.polygons), obj.data)
    slots, groups, parts = newest.materials[:], list[str](), []
    holder = bpy.data.objects.new("Stages", newest)  # Only an object tells a mesh's vertex groups.
    try:
        groups += holder.vertex_groups.keys()
        after = None
        for number, data in enumerate(meshes):
            stage = stages[number] if number < len(stages) else None
            mesh = after or _read(stages[number], number, slots)
            lost: Ints = np.arange(len(mesh.sizes))
            after = None
            if stage and not stage.is_partial:
                after, lost = geometry.follow(
                    mesh, read_stage(meshes[number + 1], slots), number + 1
                )
            holder.data = data or newest
            parts.append(weighted_part(mesh, lost, data, _renumbered(holder, groups)))
            yield 0.8 * number / len(meshes)
        whole = geometry.welded(parts)
        yield 0.9
        made = holder.data = newest.copy()
        for name in groups[len(holder.vertex_groups) :]:
            holder.vertex_groups.new(name=name)
        for material in slots[len(made.materials) :] if any(slots) else ():
            made.materials.append(material)
        write_stage(made, whole.without(*_deleted_shape_keys(whole, made)))
    finally:
        ownership.delete_temporary(holder)
    made.name = f"{obj.name} Stages"
    return made


def _read(stage: BossStage, number: int, slots: list[Any]) -> Mesh:
    mesh, points, faces = read_stage(stage.mesh, slots), stage.point_origins, stage.face_origins
    if (len(points), len(faces)) != (len(mesh.points), len(mesh.sizes)):
        return geometry.all_new(mesh, number)
    return geometry.with_origins(mesh, points, faces)


def _renumbered(obj: Any, groups: list[str]) -> dict[int, int]:
    """Where each of an object's vertex groups is in a list of names, which gains what it lacks."""
    names = obj.vertex_groups.keys()
    groups += [name for name in names if name not in groups]
    return dict(enumerate(map(groups.index, names)))


def _deleted_shape_keys(mesh: Mesh, data: Any) -> set[str]:
    left = data.shape_keys.key_blocks.keys() if data.shape_keys else ()
    had = {name for name in mesh.attributes if name.startswith(SHAPE_KEY)}
    return had - {SHAPE_KEY + name for name in left}
