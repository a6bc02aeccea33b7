"""Keeping the user's parents: each copy's place, measured from its parent's copy."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...geometry.core.arrays import Floats, Ints
from ..boss.rig import ancestry
from ..carve.transforms import world_matrix
from .animation.motion import RecordedMotion
from .animation.tracks import LOCATION, ROTATION, SCALE, poses_of

_SHEAR_SLACK = 1e-5


class ParentCopy:
    """The copy of an object that others may hang on."""

    def __init__(self, obj: Any, world: Floats, motion: RecordedMotion | None = None) -> None:
        self.obj, self.world = obj, world  # in the scene's world and its present frame
        self._motion = motion

    def local_motion(self, source: Any, recorded: RecordedMotion | None) -> RecordedMotion | None:
        """How a child moves on this parent; None if it only goes along."""
        if self._motion is None and recorded is None:
            return None
        own = recorded or _standing(source)
        frames = np.union1d(own.frames, self._motion.frames) if self._motion else own.frames
        rows = _rows_at(own, frames)
        parents = matrices_at(self._motion, frames) if self._motion else self.world
        local = np.linalg.solve(parents, matrices_at(own, frames))
        poses = own.poses[rows]
        poses[:, 0] = poses_of(map(Matrix, local.tolist()))
        local_motion = replace(
            own, frames=frames, shown=own.shown[rows], poses=poses, stages=own.stages[rows]
        )
        is_fixed = np.ptp(local, axis=0).max() < 1e-4 and own.poses.shape[1] == 1
        return None if is_fixed and own.shown.all() else local_motion


def can_be_parent(recorded: RecordedMotion | None) -> bool:
    """Whether an object's children can be measured from it in every frame."""
    return recorded is None or bool(
        recorded.shown.all() and np.abs(recorded.poses[:, 0, SCALE]).min() > 1e-4
    )


def parents_first(sources: list[Any]) -> list[Any]:
    return sorted(sources, key=lambda obj: len(list(ancestry(obj))))


def without_shear(matrix: Floats) -> tuple[Matrix, Floats]:
    """A transform that an object can hold, and what is left for its mesh."""
    placement = Matrix.LocRotScale(*Matrix(matrix.tolist()).decompose())
    if not placement.determinant():
        placement = Matrix.Translation(placement.translation)
    shear = np.linalg.solve(np.array(placement), matrix)
    is_sheared = np.abs(shear - np.eye(4))[:3, :3].max() > _SHEAR_SLACK
    return placement, shear if is_sheared else np.eye(4)


def _standing(source: Any) -> RecordedMotion:
    """The motion of an object that keeps still."""
    first = np.array([bpy.context.scene.frame_start])
    poses = poses_of([Matrix(world_matrix(source).tolist())])[None]
    return RecordedMotion(first, np.ones(1, bool), poses, np.zeros(1, int))


def _rows_at(recorded: RecordedMotion, frames: Ints) -> Ints:
    return np.searchsorted(recorded.frames, frames, side="right") - 1


def matrices_at(recorded: RecordedMotion, frames: Ints, column: int = 0) -> Floats:
    """The (n, 4, 4) matrices of an object in some frames, or of the bone in another column."""
    poses = recorded.poses[_rows_at(recorded, frames), column]
    return np.array(
        [Matrix.LocRotScale(p[LOCATION], Quaternion(p[ROTATION]), p[SCALE]) for p in poses]
    )
