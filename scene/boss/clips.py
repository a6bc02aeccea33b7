"""Gives the boss of a rig those of the rig's clips that suit its states and attacks."""

import re
from collections import defaultdict
from typing import Any

import bpy
import numpy as np

from ...geometry.boss import clips
from ..common.keyframes import curves_of

ATTACKS_A_PART, FEW_CLIPS = 2, 3
BONE_PATH = re.compile(r'pose\.bones\["(.+)"\]\.(\w+)$')


def clips_of(rig: Any) -> dict[str, Any]:
    """The actions in a rig's NLA tracks. If it has few, also those that move only its bones."""
    tracks = rig.animation_data.nla_tracks if rig.animation_data else ()
    own = [strip.action for track in tracks for strip in track.strips if strip.action]
    bones = set(rig.data.bones.keys())

    def fits(action: Any) -> bool:
        moved = {bone for bone, _, _ in _bone_curves(action)}
        return bool(moved) and moved <= bones

    others = filter(fits, bpy.data.actions) if len(set(own)) < FEW_CLIPS else ()
    return {action.name: action for action in (*own, *others)}


def gaits_among(actions: dict[str, Any]) -> dict[str, Any]:
    return {gait: actions[name] for gait, name in clips.gaits(list(actions)).items()}


def attacks_among(actions: dict[str, Any], parts: dict[str, list[str]]) -> list[tuple[Any, Any]]:
    """A few attacks, each with the part that it moves most, or None."""
    by_part: dict[str | None, list[Any]] = defaultdict(list)
    for name in clips.fitting(actions, "Attack"):
        striking = {part: parts[part] for part in clips.striking_parts(name, parts)}
        by_part[_busiest_part(actions[name], striking)].append(actions[name])
    return [(action, part) for part, found in by_part.items() for action in found[:ATTACKS_A_PART]]


def _bone_curves(action: Any) -> list[tuple[str, str, Any]]:
    matches = ((BONE_PATH.match(curve.data_path), curve) for curve in curves_of(action))
    return [(bpy.utils.unescape_identifier(m[1]), m[2], curve) for m, curve in matches if m]


def _busiest_part(action: Any, parts: dict[str, list[str]]) -> str | None:
    """The part whose two most turned bones turn most, so that fingers do not add up."""
    first, last = action.frame_range
    frames, turns = np.linspace(first, last, 16).tolist(), defaultdict(list)
    for bone, channel, curve in _bone_curves(action):
        if channel.startswith("rotation"):
            turns[bone, channel].append([curve.evaluate(frame) for frame in frames])
    swings: dict[str, float] = defaultdict(float)
    for (bone, channel), rows in turns.items():
        values = np.array(rows)
        if channel == "rotation_quaternion":  # which holds half the angle, and may change sign
            values *= np.where(values[:, 0] @ values < 0, -2, 2)
        swings[bone] += float(np.linalg.norm(np.ptp(values, axis=1)))
    scores = {
        part: sum(sorted(swings[bone] for bone in bones)[-2:]) for part, bones in parts.items()
    }
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None
