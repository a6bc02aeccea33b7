"""An export's animation, as arrays that any format can take.

Blender's exporters work through every bone in every frame, which takes minutes for a long fight.
"""

from collections.abc import Iterable, Iterator, Mapping
from math import pi
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix, Quaternion

from ....geometry.core.arrays import Bools, Floats, Ints
from ...common.keyframes import TOLERANCE

HIDDEN_SCALE = 1e-5  # a scale that nobody sees, but that can still be inverted
# A pose is a row of a location, a quaternion and a scale. These are its columns.
LOCATION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
REST = np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 1], float)
SCENE_CLIP = "Animation"  # the name of what the scene's timeline plays
# A played bone jitters by this much, since Blender has 32 bits for its matrix.
_JITTER = 2e-5
NO_TURN, Y_UP = Quaternion(), Quaternion((1, 0, 0), -pi / 2)


class Track(NamedTuple):
    """The keys of the location, rotation or scale of an object or a bone, in its parent's space."""

    obj: Any
    bone: Any  # of the object's armature, or None
    columns: slice
    frames: Ints | Floats  # the scene's, or a clip's from 0
    values: Floats
    holds: bool  # whether each value holds until the next, and is not blended with it
    clip: str = SCENE_CLIP

    def turned(self, before: Quaternion, after: Quaternion = NO_TURN) -> Floats:
        """The values of `before @ transform @ after`, where each turn only swaps axes."""
        if self.columns == ROTATION:
            return self.values @ _product(before, after)
        if self.columns == LOCATION:
            return self.values @ np.array(before.to_matrix()).round().T
        return self.values @ np.abs(np.array(after.to_matrix())).round()


def tracks_of(obj: Any, bone: Any, frames: Ints, poses: Floats, shown: Bools) -> Iterator[Track]:
    """The tracks for an object's (n, 10) poses or a bone's. What is not shown is scaled down.

    An object stays in its first pose, and a bone at rest, wherever it has no track.
    """
    poses = np.array(poses, float)
    poses[~shown, SCALE] = HIDDEN_SCALE
    poses[:, ROTATION] = _unwound(poses[:, ROTATION])
    if bone is None:
        obj.rotation_mode = "QUATERNION"
        obj.location, obj.rotation_quaternion, obj.scale = np.split(poses[0], (3, 7))
    for columns in (LOCATION, ROTATION, SCALE):
        values = poses[:, columns]
        if np.abs(values - (values[0] if bone is None else REST[columns])).max() > TOLERANCE:
            needed = _needed(values, TOLERANCE)
            values = values[needed] if bone is None else _in_parent(bone, columns, values[needed])
            holds = columns == SCALE and not shown.all()
            yield Track(obj, bone, columns, frames[needed], values, holds)


def tracks_in_clips(
    obj: Any, bone: Any, clips: Mapping[str, tuple[Floats, Floats]], *, is_needed: bool = False
) -> Iterator[Track]:
    """The tracks for the (n,) frames and (n, 10) poses that an object or a bone has in each clip.

    What one clip moves, all clips key, or an engine would leave it as the last clip had it.
    With `is_needed` there is always a track, which gives each clip its length.
    """
    rest = REST if bone else poses_of([obj.matrix_basis])[0]
    for columns in (LOCATION, ROTATION, SCALE):
        played = {name: poses[:, columns] for name, (_, poses) in clips.items()}
        if columns == ROTATION:
            played = {key: _unwound(np.vstack([rest[columns], q]))[1:] for key, q in played.items()}
        moves = any(np.abs(values - rest[columns]).max() > _JITTER for values in played.values())
        if moves or (is_needed and columns == ROTATION):
            for name, values in played.items():
                is_still = np.ptp(values, axis=0).max() <= _JITTER
                needed = _needed(values, np.inf if is_still else TOLERANCE)
                keys = _in_parent(bone, columns, values[needed]) if bone else values[needed]
                yield Track(obj, bone, columns, clips[name][0][needed], keys, False, name)


def by_clip(tracks: Iterable[Track]) -> dict[str, list[Track]]:
    """The tracks of each clip, with the scene's own first."""
    clips: dict[str, list[Track]] = {SCENE_CLIP: []}
    for track in tracks:
        clips.setdefault(track.clip, []).append(track)
    return {name: own for name, own in clips.items() if own}


def poses_of(matrices: Iterable[Any]) -> Floats:
    """The (n, 10) poses of some matrices."""
    parts = (matrix.decompose() for matrix in matrices)
    return np.array([(*location, *turn, *scale) for location, turn, scale in parts])


def _unwound(turns: Floats) -> Floats:
    """Unit quaternions, each with the sign that is nearer to the one before."""
    turns = turns / np.linalg.norm(turns, axis=1, keepdims=True)
    turns[1:] *= np.cumprod(np.where(np.sum(turns[1:] * turns[:-1], axis=1) < 0, -1, 1))[:, None]
    return turns


def _needed(values: Floats, tolerance: float) -> Bools:
    """Which rows need a key: the first, the last, and those on either side of a change."""
    changes = np.abs(np.diff(values, axis=0)).max(axis=1, initial=0) > tolerance
    return np.append(True, changes) | np.append(changes, True)


def _in_parent(bone: Any, columns: slice, values: Floats) -> Floats:
    if columns == SCALE:
        return values
    rest = (bone.parent.matrix_local.inverted() if bone.parent else Matrix()) @ bone.matrix_local
    if columns == ROTATION:
        return values @ _product(rest.to_quaternion(), NO_TURN)
    return values @ np.array(rest.to_3x3()).T + rest.translation


def _product(before: Quaternion, after: Quaternion) -> Floats:
    """The matrix that takes a row q to `before @ q @ after`."""
    return np.array([before @ Quaternion(row) @ after for row in np.eye(4).tolist()])
