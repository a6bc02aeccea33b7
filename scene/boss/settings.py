"""All that a boss stores on its object: its parts, its state machine and its recorded fight."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..store.wrapper import kind_of

KIND = "BOSS"
STILL: Any = set()
CONDITIONS = (
    ("HEALTH", "Health", "The whole boss is down to this share of its volume", "FUND", 0),
    ("PART_HEALTH", "Part Health", "A part is down to this share of its volume", "HEART", 1),
    ("LOST", "Lost Part", "A part has been cut off or worn away", "UNLINKED", 2),
    ("HITS", "Hits", "The boss has taken this many hits in its present state", "TRACKER", 3),
    ("SECONDS", "Time", "The boss has been in its present state for this long", "TIME", 4),
)
MAX_HITS, MAX_SECONDS, MAX_SPEED = 1_000_000, 1e6, 10.0


def boss_settings(obj: Any) -> Any:
    return obj.stonewright_boss


def is_boss(obj: object) -> bool:
    return kind_of(obj) == KIND


def _told(kind: Any, name: str, description: str, **options: Any) -> Any:
    return kind(name=name, description=description, options=STILL, **options)


def _pointer(kind: Any, name: str = "", description: str = "", **options: Any) -> Any:
    return PointerProperty(type=kind, name=name, description=description, **options)


def _follow_rename(state: Any, _context: bpy.types.Context) -> None:
    settings, old = boss_settings(state.id_data), state.known_as
    if not state.name or sum(each.name == state.name for each in settings.states) > 1:
        return
    state.known_as = state.name
    users = [(each, end) for each in settings.transitions for end in ("source", "target")]
    for owner, field in (*users, (settings, "state")):
        if old and getattr(owner, field) == old:
            setattr(owner, field, state.name)


class BossPart(bpy.types.PropertyGroup):
    __annotations__ = {
        "share": FloatProperty(),  # of the whole boss's volume
        "health": FloatProperty(default=1.0),
        "is_lost": BoolProperty(),
    }


class BossState(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": _told(StringProperty, "Name", "The state's name", update=_follow_rename),
        "known_as": StringProperty(),
        "action": _pointer(
            bpy.types.Action, "Action", "What the boss plays, looped, in this state"
        ),
        "speed": _told(
            FloatProperty,
            "Speed",
            "How fast it walks in a fight, in its own heights a second",
            min=0,
            max=MAX_SPEED,
            soft_max=1,
        ),
        "warning": _told(
            FloatProperty,
            "Warning",
            "The seconds from the start of an attack to its blow. At zero it does not attack",
            min=0,
            max=MAX_SECONDS,
            soft_max=3,
        ),
        "is_blind": _told(BoolProperty, "Blind", "It strikes about wildly, and does not aim"),
        "is_final": _told(BoolProperty, "Defeat", "What is left of it crumbles into rubble"),
    }


class BossCondition(bpy.types.PropertyGroup):
    __annotations__ = {
        "kind": _told(EnumProperty, "Condition", "What to look at", items=CONDITIONS),
        "part": _told(StringProperty, "Part", "The part to look at"),
        "share": _told(
            FloatProperty,
            "At Most",
            "The share of the volume that is left",
            subtype="FACTOR",
            default=0.5,
            min=0,
            max=1,
        ),
        "hits": _told(
            IntProperty, "At Least", "Hits in the present state", default=3, min=0, max=MAX_HITS
        ),
        "seconds": _told(
            FloatProperty,
            "Seconds",
            "Time in the present state",
            default=2,
            min=0,
            max=MAX_SECONDS,
        ),
    }


class BossTransition(bpy.types.PropertyGroup):
    __annotations__ = {
        "source": _told(StringProperty, "From", "The state that it leaves. Empty for any state"),
        "target": _told(StringProperty, "To", "The state that it enters"),
        "conditions": CollectionProperty(type=BossCondition),
    }


class BossAttack(bpy.types.PropertyGroup):
    __annotations__ = {
        "action": _pointer(
            bpy.types.Action, "Action", "Played once. Its blow lands 60% of the way through"
        ),
        "part": _told(
            StringProperty, "Part", "The part that it needs. A hit there interrupts the attack"
        ),
        "is_last_resort": _told(BoolProperty, "Last Resort", "Only when it can make no other"),
    }


class BossStage(bpy.types.PropertyGroup):
    """The boss as it was until a frame."""

    __annotations__ = {"until": IntProperty(), "mesh": _pointer(bpy.types.Mesh)}


class BossEvent(bpy.types.PropertyGroup):
    """A piece that was set loose, if there is a mesh, and else a burst of chips and dust."""

    __annotations__ = {
        "frame": IntProperty(),
        "mesh": _pointer(bpy.types.Mesh),
        "matrix": FloatVectorProperty(size=(4, 4), subtype="MATRIX"),
        "velocity": FloatVectorProperty(subtype="XYZ"),  # or the way that a burst faces
        "spin": FloatVectorProperty(subtype="XYZ"),
        "chip_size": FloatProperty(),
        "dust_size": FloatProperty(),
    }


class BossSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "parts": CollectionProperty(type=BossPart),
        "volume": FloatProperty(),  # of the whole boss, in its own space
        "box": FloatVectorProperty(size=6),  # likewise
        "health": FloatProperty(default=1.0),
        "counts": StringProperty(),  # of the mesh's elements when health was measured
        "whole": _pointer(bpy.types.Mesh),  # kept from the first blow on
        "interior": _pointer(
            bpy.types.Material,
            "Interior",
            "The material of cut faces. Without one, they are marble",
        ),
        "weapon": _pointer(
            bpy.types.Object,
            "Own Weapon",
            "A closed mesh to strike with, along its -Z. It is on key 5 in a fight",
            poll=lambda settings, obj: obj.type == "MESH" and obj != settings.id_data,
        ),
        "front": _told(
            FloatProperty,
            "Front",
            "The way that the boss faces in a fight, turned from its -Y axis",
            subtype="ANGLE",
        ),
        "strength": _told(
            FloatProperty,
            "Your Strength",
            "How large your blows are in a fight. Raise it for an easier one",
            default=1,
            min=0.25,
            max=4,
        ),
        "states": CollectionProperty(type=BossState),
        "transitions": CollectionProperty(type=BossTransition),
        "attacks": CollectionProperty(type=BossAttack),
        "state_index": _told(IntProperty, "State", "The boss starts in the first state", min=0),
        "transition_index": _told(IntProperty, "Transition", "The first that holds decides", min=0),
        "attack_index": _told(IntProperty, "Attack", "It makes its attacks in turn", min=0),
        "state": StringProperty(),
        "hits": IntProperty(),
        "hits_on_entry": IntProperty(),
        "clock": FloatProperty(),  # a frame
        "clock_on_entry": FloatProperty(),
        "stages": CollectionProperty(type=BossStage),
        "recorded_faces": IntProperty(),
        "events": CollectionProperty(type=BossEvent),
        "floor": FloatProperty(),  # where it stood at the first blow
        "debris": _pointer(bpy.types.Collection),
        "chip": _pointer(bpy.types.Mesh),
        "bake": _pointer(bpy.types.Collection),
    }


CLASSES = (
    BossPart,
    BossState,
    BossCondition,
    BossTransition,
    BossAttack,
    BossStage,
    BossEvent,
    BossSettings,
)


def register() -> None:
    bpy.types.Object.stonewright_boss = _pointer(BossSettings)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Object.stonewright_boss  # type: ignore[attr-defined]
