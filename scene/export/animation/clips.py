"""Which actions are the clips of a rig or an object, and which of them loop."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import bpy

from ....geometry.boss.skeleton import words_of
from ...boss.clips import BONE_PATH
from ...boss.playback import TAKE_TRACK, TRACK
from ...boss.rig import animated_object
from ...common.fingerprints import NUMBER
from ...store.boss import BossSettings, is_boss

_TRANSFORMS = ("location", "rotation_", "scale", "delta_")
_GAITS = ("idle", "walk", "run", "sprint", "jog", "gallop", "trot", "crawl", "swim", "fly", "sneak")
_LOOP_WORDS = {"loop", "cycle"}


class Clip(NamedTuple):
    name: str
    action: Any
    slot: Any
    start: float  # in the action's frames
    end: float
    is_cyclic: bool  # whether the user or a boss's state repeats it

    @property
    def curves(self) -> list[Any]:
        return _curves(self.action, self.slot)

    @property
    def moves_object(self) -> bool:
        return _moves_object(self.curves)

    def loops(self, *, ends_as_it_starts: bool) -> bool:
        """Whether it should loop. An attack also ends as it starts, so its name must tell."""
        words = words_of(self.name)
        is_gait = any(word.startswith(_GAITS) for word in words)
        return self.is_cyclic or bool(_LOOP_WORDS & set(words)) or (is_gait and ends_as_it_starts)


class _Use(NamedTuple):
    """One place in which an object has an action."""

    action: Any
    slot: Any = None
    strip: Any = None
    repeats: bool = False


class ClipFinder:
    """Knows which objects of the file use which actions."""

    def __init__(self) -> None:
        self._uses = {obj: list(_own_uses(obj)) for obj in bpy.data.objects if obj.animation_data}
        for boss in filter(is_boss, bpy.data.objects):
            settings, uses = BossSettings.of(boss), self._uses.setdefault(animated_object(boss), [])
            uses += [_Use(each.action, repeats=True) for each in settings.states if each.action]
            uses += [_Use(each.action) for each in settings.attacks if each.action]
        rigs = [obj for obj in self._uses if obj.type == "ARMATURE"]
        self._used = {use.action for rig in rigs for use in self._uses[rig]}
        self._takes = {use.action for obj in self._uses for use in _takes(obj)}

    def clips_of(self, owner: Any) -> list[Clip]:
        """An object's clips, by name. A rig also has the unused actions that were made for it."""
        uses = [use for use in self._uses.get(owner, ()) if use.action not in self._takes]
        cut = {use.action for use in uses if _is_excerpt(use.strip)}
        uses = [use for use in uses if use.strip or use.repeats or use.action not in cut]
        if owner.type == "ARMATURE":
            uses += self._spare_uses(owner, {use.action for use in uses} | self._takes)
        clips: dict[tuple[Any, ...], Clip] = {}
        for use in uses:
            if clip := _clip_of(use, owner):
                first = clips.setdefault(key := (clip.action, clip.slot, clip.name), clip)
                clips[key] = first._replace(is_cyclic=first.is_cyclic or clip.is_cyclic)
        return sorted(clips.values(), key=lambda clip: clip.name)

    def _spare_uses(self, rig: Any, known: set[Any]) -> Iterator[_Use]:
        bones = set(rig.data.bones.keys())
        others = {o.name for o in bpy.data.objects if o.type == "ARMATURE" and o.data != rig.data}
        for action in bpy.data.actions:
            if action in known or action.asset_data:
                continue
            is_free = action not in self._used and action.users
            for slot in _object_slots(action):
                is_named = slot.name_display == rig.name and action not in self._used
                may_fit = is_free and slot.name_display not in others
                if is_named or (may_fit and _keyed_bones(_curves(action, slot)) <= bones):
                    yield _Use(action, slot)


def is_arranged(owner: Any, clips: Sequence[Clip]) -> bool:
    """Whether an object's timeline is more than one clip: strips in a row, or other motion."""
    if not (animation := owner.animation_data):
        return False
    tracks = [t for t in animation.nla_tracks if animation.use_nla and not t.mute]
    tracks = [t for t in tracks if not t.name.startswith(TRACK) or t.name.startswith(TAKE_TRACK)]
    strips = [strip for strip in _strips(tracks) if not strip.mute]
    played = {animation.action, *(strip.action for strip in strips)} - {None}
    is_sequence = len({strip.frame_start for strip in strips}) > 1
    return is_driven(owner) or is_sequence or not played <= {clip.action for clip in clips}


def is_driven(obj: Any) -> bool:
    return bool(obj.animation_data) and _moves_object(obj.animation_data.drivers)


def actions_on(obj: Any) -> set[Any]:
    return {use.action for use in _own_uses(obj)}


def slot_for(obj: Any, action: Any) -> Any:
    """The slot of an action that an object plays or that has its name, or None."""
    used = (use.slot for use in _own_uses(obj) if use.action == action and use.slot)
    named = (slot for slot in _object_slots(action) if slot.name_display == obj.name)
    return next(used, None) or next(named, None)


def _clip_of(use: _Use, owner: Any) -> Clip | None:
    """The clip of a use, unless its action moves no bone of a rig, or does not move an object."""
    action, strip = use.action, use.strip
    slot = use.slot or slot_for(owner, action) or next(_object_slots(action), None)
    curves = _curves(action, slot) if slot else []
    if owner.type == "ARMATURE" and _keyed_bones(curves).isdisjoint(owner.data.bones.keys()):
        return None
    if owner.type != "ARMATURE" and not _moves_object(curves):
        return None
    has_cycles = any(each.type == "CYCLES" for curve in curves for each in curve.modifiers)
    is_cyclic = use.repeats or has_cycles or action.use_cyclic
    if _is_excerpt(strip):
        span = strip.action_frame_start, strip.action_frame_end
        return Clip(strip.name, action, slot, *span, is_cyclic)
    start, end = action.frame_range
    return Clip(action.name, action, slot, start, max(end, start + 1), is_cyclic)


def _is_excerpt(strip: Any) -> bool:
    """Whether a strip has a name of its own for a part of its action."""
    if not strip or NUMBER.sub("", strip.name) == NUMBER.sub("", strip.action.name):
        return False
    start, end = strip.action.frame_range
    return strip.action_frame_start > start + 0.5 or strip.action_frame_end < end - 0.5


def _own_uses(obj: Any) -> Iterator[_Use]:
    if animation := obj.animation_data:
        if animation.action:
            yield _Use(animation.action, animation.action_slot)
        for track in animation.nla_tracks:
            is_users = not track.name.startswith(TRACK)  # A boss's track repeats any action.
            for strip in _strips([track]):
                yield _Use(strip.action, strip.action_slot, strip, is_users and strip.repeat > 1)


def _takes(obj: Any) -> list[Any]:
    """The strips that hold the records of live fights."""
    tracks = obj.animation_data.nla_tracks if obj and obj.animation_data else ()
    return list(_strips([track for track in tracks if track.name.startswith(TAKE_TRACK)]))


def _strips(holders: Sequence[Any]) -> Iterator[Any]:
    """The strips with actions in some tracks or meta strips."""
    for strip in (strip for holder in holders for strip in holder.strips):
        yield from [strip] if strip.action else _strips([strip])


def _object_slots(action: Any) -> Iterator[Any]:
    return (slot for slot in action.slots if slot.target_id_type in ("OBJECT", "UNSPECIFIED"))


def _curves(action: Any, slot: Any) -> list[Any]:
    bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips)
    return [curve for bag in bags if bag for curve in bag.fcurves]


def _moves_object(curves: list[Any]) -> bool:
    return any(curve.data_path.startswith(_TRANSFORMS) for curve in curves)


def _keyed_bones(curves: list[Any]) -> set[str]:
    matches = map(BONE_PATH.match, {curve.data_path for curve in curves})
    return {bpy.utils.unescape_identifier(match[1]) for match in matches if match}
