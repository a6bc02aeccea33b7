"""Finds the characters among an export's objects: each a rig or an object, with what it carries."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from ....geometry.core.errors import StonewrightWarning
from ....geometry.core.steps import Steps
from ...boss.rig import ancestry, rig_of
from ...boss.rig_meshes import bone_constraints, is_skinned_to, rig_under
from ...carve.debris import ROLE
from ...common.evaluated import WITH_SURFACE
from ...store.boss import is_boss
from ...store.wrapper import kind_of
from ..engines import GODOT
from ..hierarchy import parents_first
from ..options import ExportOptions
from . import motion
from .clips import Clip, ClipFinder, actions_on, is_arranged, is_driven
from .tracks import SCENE_CLIP

# Godot changes these in a clip's name, and takes such an ending off it.
_NOT_IN_GODOT = re.compile(r'[.:@/"%,\[]')
_GODOT_LOOP = re.compile(r"(?i)(?:[-_$](?:loop_mode|loop|cycle))+(?=[\d_ ]*$)")


@dataclass(eq=False)
class Character:
    owner: Any  # the rig or the object that plays the clips
    members: list[Any]  # the exported objects that go with it
    clips: list[Clip]
    names: list[str] = field(default_factory=list)  # that the clips have in the file

    @property
    def boss(self) -> Any:
        return next(filter(is_boss, self.members), None)

    @property
    def plays_only_clips(self) -> bool:
        """Whether its timeline shows nothing that its clips lack."""
        owner = self.owner
        is_moved = owner.constraints or (owner.parent and motion.can_move(owner.parent))
        return bool(self.clips) and not (is_moved or is_arranged(owner, self.clips))


def characters_among(sources: list[Any], options: ExportOptions) -> dict[Any, Character]:
    """The character of each rig, each boss, and each object with several clips."""
    finder, found = ClipFinder(), dict[Any, Character]()

    def clips_of(owner: Any) -> list[Clip]:
        return finder.clips_of(owner) if options.animation else []

    for obj in parents_first([obj for obj in sources if not _is_independent(obj)]):
        rig = rig_under(obj)
        holders = (each for each in ancestry(obj.parent) if each in found or each == rig)
        owner = rig_of(obj) or next(holders, rig)
        if owner and owner not in found:
            found[owner] = Character(owner, [], clips_of(owner))
        if owner and _is_carried(obj, found[owner]):
            found[owner].members.append(obj)
        elif len(clips := clips_of(obj)) > 1 or is_boss(obj):
            found[obj] = Character(obj, [obj], clips)
    shown = {rig_under(obj) for obj in sources if obj.type in WITH_SURFACE and ROLE not in obj}
    found = {
        owner: character
        for owner, character in found.items()
        if character.members and (owner.type != "ARMATURE" or owner in shown)
    }
    if options.boss_parts and not any(character.boss for character in found.values()):
        message = (
            "There is no boss to export in parts. A baked fight arrives whole: Reset it first."
        )
        warnings.warn(message, StonewrightWarning, stacklevel=2)
    _name_clips(list(found.values()), options)
    return found


def record_scene(sources: list[Any], characters: dict[Any, Character]) -> Steps[dict[Any, Any]]:
    """What objects and characters' owners do on the timeline, unless the clips say all of it."""
    carried = {obj for character in characters.values() for obj in character.members}
    movers = [obj for obj in sources if obj not in carried] + [*characters]
    told = {owner for owner, character in characters.items() if character.plays_only_clips}
    if not any(motion.can_move(obj) for obj in movers if obj not in told):
        return {}
    motions = yield from motion.record(movers)
    return {} if told >= motions.keys() else motions


def name_in_engine(name: str, options: ExportOptions) -> str:
    """What the engine calls a clip that has a name in the file."""
    return _GODOT_LOOP.sub("", name) if options.engine is GODOT else name


def _name_clips(characters: list[Character], options: ExportOptions) -> None:
    """Give each clip its own name, after its owner's where another character has that too."""
    holders = Counter(name for each in characters for name in {clip.name for clip in each.clips})
    taken = {SCENE_CLIP}
    for character in characters:
        for clip in character.clips:
            is_shared = holders[clip.name] > 1 or clip.name == SCENE_CLIP
            name = f"{character.owner.name}|{clip.name}" if is_shared else clip.name
            name = wanted = _NOT_IN_GODOT.sub("_", name) if options.engine is GODOT else name
            number = 1
            while name_in_engine(name, options) in taken:
                name = f"{wanted} {(number := number + 1)}"
            taken.add(name_in_engine(name, options))
            character.names.append(name)


def _is_independent(obj: Any) -> bool:
    """Whether an object is a town, debris, a body or a stage of a bake, or is hidden at times."""
    is_apart = ROLE in obj or obj.rigid_body or obj.is_instancer
    is_apart = is_apart or (kind_of(obj) and not is_boss(obj))
    return bool(is_apart or motion.has_keyed_visibility(obj) or motion.is_keyed_hidden(obj))


def _is_carried(obj: Any, character: Character) -> bool:
    """Whether nothing but a character moves an object."""
    owner, actions = character.owner, {clip.action for clip in character.clips}
    if is_skinned_to(obj, owner) or rig_of(obj):
        return True
    if is_boss(obj):
        return False
    for each in ancestry(obj):
        if each == owner or is_skinned_to(each, owner):
            break
        is_keyed = not actions_on(each) <= actions or is_driven(each)
        if is_keyed or len(each.constraints) > len(bone_constraints(each)):
            return False
    return True
