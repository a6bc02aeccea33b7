"""The faces that a baked fight shows, with its modifiers applied, each once for all its life."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ....geometry.boss import stages as geometry
from ....geometry.boss.shading import with_normals
from ....geometry.boss.stages import BIRTH, DEATH
from ....geometry.carve.mesh_patch import SHAPE_KEY
from ....geometry.core.arrays import Floats, Ints
from ....geometry.core.mesh import NORMALS, Attribute, Mesh
from ....geometry.core.steps import Steps
from ....shaders.stage_nodes import STAGE
from ...boss.rig import stage_modifier
from ...boss.stage_meshes import read_stage, weighted_part
from ...carve.mesh_data import write_mesh
from ...carve.transforms import current_matrix
from ...common.compat import set_inputs
from ...common.meshes import read_vectors
from ...common.model_meshes import set_materials
from ..scratch import ScratchData


def faces_of(
    stages: Sequence[tuple[Any, int]], bones: Mapping[str, int], scratch: ScratchData
) -> Steps[tuple[Mesh, Any]]:
    """The faces of some objects, each in one stage, with their lifetimes and their bones' weights.

    Also gives a mesh to write them to, which has their materials.
    """
    objects, numbers = list(dict.fromkeys(obj for obj, _ in stages)), [k for _, k in stages]
    slots, first = list[Any](), objects[0]
    target = scratch.own(first.data.copy())
    holder = scratch.own(bpy.data.objects.new(target.name, target))
    holder.shape_key_clear()
    holder.vertex_groups.clear()
    looks = {(obj.data, *_materials(obj)) for obj in objects}
    if len(looks) == 1 and all(map(_only_picks_stage, objects)) and numbers == sorted(numbers):
        whole = read_stage(first.data, slots, _materials(first))
        whole = weighted_part(whole, np.arange(len(whole.sizes)), first.data, _groups(first, bones))
        probe = scratch.own(bpy.data.meshes.new("Normals"))
        faces = yield from with_normals(whole, numbers, partial(_normals_of, probe=probe))
    else:
        faces = yield from _compared(stages, bones, slots, scratch)
    set_materials(target, slots)
    return faces, target


def _only_picks_stage(obj: Any) -> bool:
    """Whether an object shows a stage of a shared mesh, and only its armature changes that."""
    others = [each for each in obj.modifiers if each.type != "ARMATURE" and each.show_viewport]
    has_lifetimes = BIRTH in obj.data.attributes and DEATH in obj.data.attributes
    return others == [stage_modifier(obj)] and has_lifetimes and not obj.data.shape_keys


def _normals_of(mesh: Mesh, probe: Any) -> Floats:
    write_mesh(probe, mesh)
    return read_vectors(probe.corner_normals, "vector")


def _compared(
    stages: Sequence[tuple[Any, int]],
    bones: Mapping[str, int],
    slots: list[Any],
    scratch: ScratchData,
) -> Steps[Mesh]:
    """Find the faces' lifetimes by comparing all of each stage with the one before."""
    parts, losses, count = list[Mesh](), list[Ints](), 0
    hashes, alive = np.empty(0, np.uint64), np.empty(0, int)  # of the last stage's faces
    for number, shown in enumerate(_at_rest(stages, scratch)):
        mesh = _shaded(shown, slots)
        before, hashes = hashes, geometry.face_hashes(mesh, geometry.point_hashes(mesh))
        twins = geometry.twins_in(before, hashes)
        born = np.flatnonzero(twins < 0)
        losses.append(np.delete(alive, twins[twins >= 0]))
        alive = np.append(alive, 0)[twins]
        alive[born], count = count + np.arange(len(born)), count + len(born)
        part = weighted_part(mesh, born, shown.data, _groups(shown, bones))
        parts.append(geometry.with_lifetimes(part, number, len(stages)))
        yield number / len(stages)
    faces = geometry.joined(parts)
    for number, lost in enumerate(losses):
        faces[DEATH][lost] = number
    return faces


def _shaded(shown: Any, slots: list[Any]) -> Mesh:
    """An evaluated object's mesh, with normals that do not depend on the faces around."""
    mesh = read_stage(shown.data, slots, _materials(shown))
    applied = [name for name in mesh.attributes if name.startswith(SHAPE_KEY)]
    mesh = mesh.without(BIRTH, DEATH, "sharp_face", "sharp_edge", *applied)
    normals = read_vectors(shown.data.corner_normals, "vector")
    return mesh.with_attributes({NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals)})


def _materials(obj: Any) -> list[Any]:
    return [slot.material and slot.material.original for slot in obj.material_slots]


def _groups(obj: Any, bones: Mapping[str, int]) -> dict[int, int]:
    """The bone of each vertex group that has one."""
    return {group.index: bones[group.name] for group in obj.vertex_groups if group.name in bones}


def _at_rest(stages: Sequence[tuple[Any, int]], scratch: ScratchData) -> Iterator[Any]:
    """Each object in its stage, evaluated without its armature, in a scene of its own."""
    scene = scratch.own(bpy.data.scenes.new("Stages"))
    scene.frame_current = bpy.context.scene.frame_current
    layer, objects, source = scene.view_layers[0], scene.collection.objects, None
    for obj, stage in stages:
        if obj != source:
            for last in objects[:]:
                objects.unlink(last)
            source, copy = obj, scratch.own(obj.copy())
            copy.animation_data_clear()
            copy.parent, copy.hide_viewport = None, False
            copy.matrix_basis = Matrix(current_matrix(obj).tolist())
            for armature in [each for each in copy.modifiers if each.type == "ARMATURE"]:
                copy.modifiers.remove(armature)
            objects.link(copy)
        if modifier := stage_modifier(copy):
            set_inputs(modifier, {STAGE: stage})
        layer.update()
        yield copy.evaluated_get(layer.depsgraph)
