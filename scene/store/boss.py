"""All that a boss stores on its object: its parts, its state machine and its recorded fight."""

from functools import partial

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.boss.machine import MAX_HITS, MAX_SECONDS, MAX_SPEED
from ...geometry.core.arrays import Floats, Ints
from .carve import interior_field
from .schema import Items, Schema, array, exact, field, hidden
from .wrapper import kind_of

KIND = "BOSS"
CONDITIONS = (
    ("HEALTH", "Health", "The whole boss is down to this share of its volume", "FUND", 0),
    ("PART_HEALTH", "Part Health", "A part is down to this share of its volume", "HEART", 1),
    ("LOST", "Lost Part", "A part has been cut off or worn away", "UNLINKED", 2),
    ("HITS", "Hits", "The boss has taken this many hits in its present state", "TRACKER", 3),
    ("SECONDS", "Time", "The boss has been in its present state for this long", "TIME", 4),
)

_amount = partial(field, min=0)


def is_boss(obj: object) -> bool:
    return kind_of(obj) == KIND


def _follow_rename(state: "BossState", _context: object) -> None:
    settings, old = BossSettings.of(state.id_data), state.known_as
    if not state.name or sum(each.name == state.name for each in settings.states) > 1:
        return
    state.known_as = state.name
    users = [(each, end) for each in settings.transitions for end in ("source", "target")]
    for owner, name in (*users, (settings, "state")):
        if old and getattr(owner, name) == old:
            setattr(owner, name, state.name)


def _set_counts(settings: "BossSettings", text: str) -> None:
    settings.vertex_count, settings.corner_count = map(int, text.split() or (0, 0))


class BossPart(Schema):
    share: float = hidden()  # of the whole boss's volume
    health: float = hidden(default=1)
    is_lost: bool = hidden()


class BossState(Schema):
    name: str = field("Name", "The state's name", update=_follow_rename)
    known_as: str = hidden()  # the name that the transitions use
    action: bpy.types.Action | None = field("Action", "What the boss plays, looped, in this state")
    speed: float = _amount(
        "Speed",
        "How fast it walks in a fight, in its own heights a second",
        max=MAX_SPEED,
        soft_max=1,
    )
    warning: float = _amount(
        "Warning",
        "The seconds from the start of an attack to its blow. At zero it does not attack",
        max=MAX_SECONDS,
        soft_max=3,
    )
    is_blind: bool = field("Blind", "It strikes about wildly, and does not aim")
    is_final: bool = field("Defeat", "What is left of it crumbles into rubble")


class BossCondition(Schema):
    kind: str = field("Condition", "What to look at", items=CONDITIONS)
    part: str = field("Part", "The part to look at")
    share: float = _amount(
        "At Most", "The share of the volume that is left", subtype="FACTOR", default=0.5, max=1
    )
    hits: int = _amount("At Least", "Hits in the present state", default=3, max=MAX_HITS)
    seconds: float = _amount("Seconds", "Time in the present state", default=2, max=MAX_SECONDS)


class BossTransition(Schema):
    source: str = field("From", "The state that it leaves. Empty for any state")
    target: str = field("To", "The state that it enters")
    conditions: Items[BossCondition] = field()


class BossAttack(Schema):
    action: bpy.types.Action | None = field(
        "Action", "Played once. Its blow lands 60% of the way through"
    )
    part: str = field("Part", "The part that it needs. A hit there interrupts the attack")
    is_last_resort: bool = field("Last Resort", "Only when it can make no other")


class BossStage(Schema):
    """The boss as it was until a frame. `geometry/boss/stages.py` explains origins."""

    until: int = hidden()
    mesh: bpy.types.Mesh | None = hidden()
    is_partial: bool = hidden()  # whether the mesh has only the faces that the next stage lacks
    point_origins: Ints = array(np.int32, 2, optional=True)
    face_origins: Ints = array(np.int32, 2, optional=True)


class BossEvent(Schema):
    """A piece that was set loose, if there is a mesh, and else a burst of chips and dust."""

    frame: int = hidden()
    mesh: bpy.types.Mesh | None = hidden()
    matrix: Matrix = hidden(size=(4, 4), subtype="MATRIX")
    velocity: Vector = hidden(subtype="XYZ")  # or the way that a burst faces
    spin: Vector = hidden(subtype="XYZ")
    chip_size: float = hidden()
    dust_size: float = hidden()


class JoinedOriginal(Schema):
    object: bpy.types.Object | None = hidden()


class JoinedRig(Schema):
    """What making a boss did to a rig. It is on the rig, so that it outlasts a deleted boss."""

    STORED_AS = bpy.types.Object, "stonewright_joined"

    originals: Items[JoinedOriginal] = hidden()  # the user's meshes, which are hidden
    prop_bones: list[str] = exact(list)  # that did not deform until then


class BossSettings(Schema):
    STORED_AS = bpy.types.Object, "stonewright_boss"

    interior: bpy.types.Material | None = interior_field()
    weapon: bpy.types.Object | None = field(
        "Own Weapon",
        "A closed mesh to strike with, along its -Z. It is on key 5 in a fight",
        poll=lambda settings, obj: obj.type == "MESH" and obj != settings.id_data,
    )
    front: float = field(
        "Front", "The way that the boss faces in a fight, turned from its -Y axis", subtype="ANGLE"
    )
    strength: float = field(
        "Your Strength",
        "How large your blows are in a fight. Raise it for an easier one",
        default=1,
        min=0.25,
        max=4,
    )
    states: Items[BossState] = field()
    transitions: Items[BossTransition] = field()
    attacks: Items[BossAttack] = field()
    state_index: int = _amount("State", "The boss starts in the first state")
    transition_index: int = _amount("Transition", "The first that holds decides")
    attack_index: int = _amount("Attack", "It makes its attacks in turn")

    # The whole boss, in its own space, and what is left of it.
    parts: Items[BossPart] = field()
    volume: float = hidden()
    box: tuple[float, ...] = hidden(size=6)  # the low corner, then the high one
    attachments: Floats = array(float, 5, optional=True)  # the columns of `Attachments`
    health: float = hidden(default=1)
    vertex_count: int = hidden()  # of the mesh when health was measured
    corner_count: int = hidden()
    counts: str = hidden(get=lambda s: f"{s.vertex_count} {s.corner_count}", set=_set_counts)

    # The fight so far. The clock counts frames.
    state: str = hidden()
    hits: int = hidden()
    hits_on_entry: int = hidden()
    clock: float = hidden()
    clock_on_entry: float = hidden()
    stages: Items[BossStage] = hidden()
    recorded_faces: int = hidden()
    events: Items[BossEvent] = hidden()
    debris: bpy.types.Collection | None = hidden()
    chip: bpy.types.Mesh | None = hidden()  # that all its chips share
    chips_reused: int = hidden()
    bake: bpy.types.Collection | None = hidden()

    # The boss before the first blow, for Reset.
    whole: bpy.types.Mesh | None = hidden()
    floor: float = hidden()
    bones_before: Floats = array(float, 4, 4, optional=True)  # without bones, the object's matrix
    places_before: Floats = array(float, 4, 4, optional=True)  # of the object, and of its rig

    # The mesh as the last hit left it, to tell the user's edits.
    fingerprint: str = hidden()
    landmarks: Floats = array(float, 3, optional=True)
    is_edited: bool = hidden()

    @property
    def present_state(self) -> BossState:
        """The state that the boss is in, or the first if that has been removed."""
        return self.states.get(self.state) or self.states[0]

    @property
    def is_joined(self) -> bool:
        """Whether the boss was made of all the meshes on a rig."""
        return bool(len(self.attachments))

    def is_measured(self, mesh: bpy.types.Mesh) -> bool:
        """Whether a mesh is the size that it was when health was last measured."""
        return (self.vertex_count, self.corner_count) == (len(mesh.vertices), len(mesh.loops))

    def store_health(self, health: float, mesh: bpy.types.Mesh) -> None:
        self.health = health
        self.vertex_count, self.corner_count = len(mesh.vertices), len(mesh.loops)
