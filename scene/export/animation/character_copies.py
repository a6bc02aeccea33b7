"""A character as an engine receives it: one skeleton, what hangs on it, and its clips."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ....geometry.core.arrays import Floats
from ....geometry.core.steps import Steps, between
from ...boss.rig import ancestry, rig_of
from ...boss.rig_meshes import bone_under, is_skinned_to
from ...carve.transforms import current_matrix, world_matrix
from ...store.boss import is_boss
from ..hierarchy import ParentCopy, can_be_parent, matrices_at
from ..look.materials import ExportMaterials
from ..options import ExportOptions
from ..properties import custom_properties
from ..scratch import ScratchData
from ..sources import rest_mesh, transform_mesh
from . import motion
from .boss_extras import boss_extras
from .boss_parts import part_meshes, shown_mesh
from .characters import Character
from .clip_tracks import add_clip_tracks
from .motion import RecordedMotion
from .tracks import poses_of


class _HeldCopy(NamedTuple):
    """A copy that is fixed to a character's owner, or to the tail of one of its bones."""

    copy: Any
    owner: Any
    bone: str
    matrix: Floats  # in the owner or the tail


@dataclass
class CharacterCopier:
    scratch: ScratchData
    options: ExportOptions
    materials: ExportMaterials
    add_root: Callable[[Any, Any, Matrix], Any]  # copies an object, with some data, to a place
    add_plain: Callable[[Any, Floats], Steps[Any]]  # copies an object as it is shown, to a place
    _held: dict[Any, _HeldCopy] = field(default_factory=dict)  # of owners and members
    _tails: dict[tuple[Any, str], _HeldCopy] = field(default_factory=dict)  # by rig and bone
    _motions: dict[Any, RecordedMotion | None] = field(default_factory=dict)  # of owners

    def add(
        self, character: Character, place: Floats, recorded: RecordedMotion | None
    ) -> Steps[Any]:
        """Gives the owner's copy. A rig that never moves is an empty, with its meshes in pose."""
        owner, copy = character.owner, None
        has_bones = owner.type == "ARMATURE" and bool(character.clips or recorded)
        is_split = self.options.boss_parts and is_boss(owner)
        if owner in character.members and not is_split:
            copy = yield from between(0, 0.2, self.add_plain(owner, place))
        if copy is None:
            skeleton = motion.skeleton_of(owner, self.scratch) if has_bones else None
            copy = self.add_root(owner, skeleton, Matrix(place.tolist()))
        without_shear = np.linalg.solve(place, copy.matrix_basis)
        self._held[owner], self._motions[owner] = (
            _HeldCopy(copy, owner, "", without_shear),
            recorded,
        )
        if has_bones and recorded:
            motion.write_bones(copy, recorded, self.scratch)
        for source in character.members:
            is_skinned = has_bones and bool(is_skinned_to(source, owner) or rig_of(source))
            if self.options.boss_parts and is_boss(source):
                yield from between(0.2, 0.2, self._add_parts(source, owner, is_skinned=is_skinned))
            elif is_skinned:
                self._add_skinned(source, rest_mesh(source, self.scratch), owner)
            elif source != owner:
                yield from between(0.2, 0.2, self._add_fixed(source, owner))
            yield 0.2
        return copy

    def add_clips(self, character: Character, above: Floats) -> Steps[None]:
        """Add the tracks and the extras. `above` is the matrix of the owner's copy's parent."""
        owner, copy = character.owner, self._held[character.owner].copy
        movers = {owner: (copy, np.linalg.solve(above, world_matrix(owner)))}
        keyed = (each for each in character.members if each.animation_data and each != owner)
        for source in (each for each in keyed if each in self._held):
            own = self._held[source].copy
            movers[source] = own, np.array(own.matrix_basis)
        steps = add_clip_tracks(character, movers, self.scratch, self.options)
        clips = yield from between(0.2, 1, steps)
        extras = {"stonewright": "character", "clips": clips} if clips else {}
        if character.boss:
            names = {c.action: name for c, name in zip(character.clips, clips, strict=True)}
            extras |= boss_extras(character.boss, names, self.options.unit) | {"clips": clips}
        if extras:
            self.scratch.extras.setdefault(copy, {}).update(extras)

    def parent_for(self, obj: Any) -> ParentCopy | None:
        """What an object with a motion of its own hangs on, if its parent is of a character."""
        if (held := self._held.get(obj.parent)) is None:
            return None
        owner, recorded = held.owner, self._motions[held.owner]
        if obj.parent == owner and (bone := self._bone_under(obj, owner)):
            held = self._tail(owner, bone)
        elif obj.parent == owner:
            return None  # The owner is a parent like any other.
        world = _holder_matrix(owner, held.bone) @ held.matrix
        recorded = recorded and _motion_of(held, recorded)
        can_measure = np.linalg.det(world) and can_be_parent(recorded)
        return ParentCopy(held.copy, world, recorded) if can_measure else None

    def _add_parts(self, boss: Any, owner: Any, *, is_skinned: bool) -> Steps[None]:
        scratch, held = self.scratch, self._held[owner]
        whole = (rest_mesh if is_skinned else shown_mesh)(boss, scratch)
        for part, mesh in (yield from part_meshes(boss, whole, scratch)).items():
            name = f"{boss.name} {part.title() or 'Rest'}"
            source = scratch.own(bpy.data.objects.new(name, mesh))
            source.matrix_basis = Matrix(world_matrix(boss).tolist())
            if is_skinned:
                copy = self._add_skinned(source, mesh, owner)
            else:
                place = np.eye(4) if boss == owner else _within(boss, owner, "")
                copy = yield from self.add_plain(source, np.linalg.solve(held.matrix, place))
                copy.parent = held.copy
            source.name = "Part"  # Its name is for its copy.
            extras = {"stonewright": "part", "part": part or None}
            scratch.extras[copy] = custom_properties(boss) | scratch.extras.get(copy, {}) | extras

    def _add_skinned(self, source: Any, mesh: Any, rig: Any) -> Any:
        copy = self._held[rig].copy
        if not mesh.polygons:
            return None
        self.materials.replace(mesh)
        transform_mesh(mesh, np.linalg.solve(world_matrix(rig), world_matrix(source)))
        self.scratch.request_name(mesh, source.name)
        obj = self.add_root(source, mesh, Matrix())
        obj.parent = obj.modifiers.new("Armature", "ARMATURE").object = copy
        for group in obj.vertex_groups[:]:
            if group.name in rig.data.bones and not rig.data.bones[group.name].use_deform:
                obj.vertex_groups.remove(group)
        return obj

    def _add_fixed(self, source: Any, owner: Any) -> Steps[None]:
        bone = self._bone_under(source, owner)
        above = (self._held.get(each) for each in ancestry(source))
        parent = next((m for m in above if m and (m.owner, m.bone) == (owner, bone)), None)
        if parent is None and bone and source.animation_data:
            parent = self._tail(owner, bone)
        parent = parent or self._held[owner]._replace(matrix=np.eye(4))
        place = np.linalg.solve(parent.matrix, _within(source, owner, bone))
        if not np.linalg.det(place):  # A scale of zero is one way to hide a prop.
            return
        if copy := (yield from self.add_plain(source, place)):
            copy.parent = parent.copy
            if bone != parent.bone:
                copy.parent_type, copy.parent_bone = "BONE", bone
            self._held[source] = _HeldCopy(copy, owner, bone, parent.matrix @ copy.matrix_basis)

    def _bone_under(self, obj: Any, owner: Any) -> str:
        return bone_under(obj, owner) if self._held[owner].copy.type == "ARMATURE" else ""

    def _tail(self, rig: Any, bone: str) -> _HeldCopy:
        """An empty at a bone's tail, so that no track has to be in a bone's axes."""
        if (rig, bone) not in self._tails:
            empty = self.scratch.add(f"{bone} Tail", None, self._held[rig].copy)
            empty.parent_type, empty.parent_bone = "BONE", bone
            self._tails[rig, bone] = _HeldCopy(empty, rig, bone, np.eye(4))
        return self._tails[rig, bone]


def _motion_of(held: _HeldCopy, recorded: RecordedMotion) -> RecordedMotion:
    """What a held copy does in the world while its owner does something."""
    frames, matrices = recorded.frames, held.matrix
    if held.bone:
        bones = held.owner.data.bones
        last = bones[held.bone]
        matrices = np.array(last.matrix_local @ Matrix.Translation((0, last.length, 0))) @ matrices
        for bone in ancestry(last):
            rest, own = np.array(bone.matrix_local), 1 + bones.find(bone.name)
            matrices = rest @ matrices_at(recorded, frames, own) @ np.linalg.inv(rest) @ matrices
    matrices = matrices_at(recorded, frames) @ matrices
    return replace(recorded, poses=poses_of(map(Matrix, matrices.tolist()))[:, None])


def _holder_matrix(owner: Any, bone: str) -> Floats:
    """The present matrix of an object, or of the tail of one of its bones."""
    pose = bone and owner.pose.bones[bone]
    tail = pose.matrix @ Matrix.Translation((0, pose.bone.length, 0)) if pose else Matrix()
    return world_matrix(owner) @ np.array(tail)


def _within(obj: Any, owner: Any, bone: str) -> Floats:
    """An object's matrix in that of another, or in the tail of that one's bone."""
    matrix = np.eye(4)
    for each in ancestry(obj):  # This holds for hidden objects too, and under a scale of zero.
        is_last = each.parent == owner
        is_on_tail = is_last and bone and not owner.data.bones[bone].use_relative_parent
        if each.constraints or each.parent_type != ("BONE" if is_on_tail else "OBJECT"):
            break
        matrix = np.array(each.matrix_parent_inverse @ each.matrix_basis) @ matrix
        if is_last:
            return matrix
    world = current_matrix(obj)
    return np.linalg.pinv(_holder_matrix(owner, bone)) @ world
