"""The tracks of a character's clips, and what its extras say of each clip."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....geometry.core.arrays import Floats
from ....geometry.core.steps import Steps, between
from ...boss.rig import frame_rate
from ..options import ExportOptions
from ..scratch import ScratchData
from . import clip_poses
from .characters import Character, name_in_engine
from .clips import Clip, slot_for
from .tracks import ROTATION, poses_of, tracks_in_clips

_SAME_TURN = 0.9998  # the least dot product of two quaternions: about two degrees


def add_clip_tracks(
    character: Character,
    movers: Mapping[Any, tuple[Any, Floats]],
    scratch: ScratchData,
    options: ExportOptions,
) -> Steps[dict[str, Any]]:
    """Gives the extras of each clip, by the name that the engine gives it.

    `movers` has the owner and its keyed members, each with its copy and its place in the file.
    """
    described, count = {}, len(character.clips) * len(movers)
    for number, (source, (copy, place)) in enumerate(movers.items() if count else ()):
        played, is_owner = dict[str, tuple[Floats, Floats]](), source == character.owner
        for clip, name in zip(character.clips, character.names, strict=True):
            own = clip if is_owner else clip._replace(slot=slot_for(source, clip.action))
            done = number * len(character.clips) + len(played)
            steps = _played(source, own, copy, place)
            frames, poses = played[name] = yield from between(
                done / count, (done + 1) / count, steps
            )
            if is_owner:
                described[name_in_engine(name, options)] = _described(clip, frames, poses)
        bones = copy.data.bones[:] if copy.type == "ARMATURE" else []
        for column, bone in enumerate([None, *bones]):
            keys = {name: (frames, poses[:, column]) for name, (frames, poses) in played.items()}
            is_needed = is_owner and column == bool(bones)
            scratch.tracks += tracks_in_clips(copy, bone, keys, is_needed=is_needed)
            yield (number + 1) / len(movers)
    return described


def _played(source: Any, clip: Clip, copy: Any, place: Floats) -> Steps[tuple[Floats, Floats]]:
    """As `clip_poses.play`. An object that the clip does not move stays where its copy is."""
    resting, moves = poses_of([copy.matrix_basis]), clip.slot and clip.moves_object
    if not (moves or copy.type == "ARMATURE"):
        return np.array([0, clip.end - clip.start]), np.array([resting, resting])
    to_parent = place @ np.linalg.inv(source.matrix_basis)
    frames, poses = yield from clip_poses.play(source, clip, to_parent)
    if not moves:
        poses[:, 0] = resting
    return frames, poses


def _described(clip: Clip, frames: Floats, poses: Floats) -> dict[str, Any]:
    turns = np.abs((poses[0, :, ROTATION] * poses[-1, :, ROTATION]).sum(axis=1))
    return {
        "seconds": round(float(frames[-1]) / frame_rate(), 6),
        "loops": clip.loops(ends_as_it_starts=bool(turns.min() > _SAME_TURN)),
    }
