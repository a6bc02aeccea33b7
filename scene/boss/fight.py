"""A fight between a boss and the player's mason, one frame at a time. It needs no window."""

from contextlib import ExitStack, suppress
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.boss import duel as rules
from ...geometry.boss.duel import Duel
from ...geometry.core.errors import StonewrightError
from ..carve import Cut
from ..common import arguments
from . import blows, debris, health, mind, undoing
from .api import Boss
from .course import MAX_FRAMES, Course
from .grounds import world_around
from .puppets import BossPuppet, MasonPuppet, heading_of
from .rig import check_rig
from .settings import boss_settings
from .shower import Shower, place

# A blow that follows another at once has this share of its size. It is whole after RECHARGE.
WEAKEST, RECHARGE = 0.45, 0.7
INTERRUPTING = 0.5  # the least charge
CHEER_SECONDS = 1.5


class Fight:
    """Use it in a `with` block, or call `close`. All that happens is recorded for the bake."""

    def __init__(self, boss: Boss) -> None:
        obj, settings = boss.object, boss.settings
        self.boss, self._obj = boss, obj
        self._course = Course(obj, is_live=True)
        if self._course.is_over:
            raise StonewrightError(f"'{obj.name}' is defeated. Reset it to fight again.")
        self._course.check_frame(self.frame + 1)
        undoing.remember(obj, place=True)
        bpy.context.scene.frame_set(self.frame)
        feet, height = health.stance_of(obj)
        world = world_around(np.array([feet]), height, settings.floor, is_arena=True)
        start = world.ground.below(feet, height / 3)[0]
        self.duel = Duel(start, heading_of(obj), world, settings.hits)
        self.charge = 1.0  # from 0 just after a blow
        self._seen, self._ended, self._is_closed = len(settings.events), 0.0, False
        with ExitStack() as exits:
            exits.callback(lambda: bpy.context.scene.frame_set(self.frame))
            self._puppet = BossPuppet(obj, self.duel, feet, exits)
            self._mason = MasonPuppet(obj, self.duel, exits)
            self._shower = Shower(obj, debris.debris_of(obj), world, place)
            exits.callback(self._shower.finish)
            exits.callback(self._stand_up)
            self._pose()
            self._exits = exits.pop_all()

    def __enter__(self) -> "Fight":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _settings(self) -> Any:
        return boss_settings(self._obj)

    @property
    def frame(self) -> int:
        return self._course.frame

    @property
    def is_open(self) -> bool:
        """False once it is closed, or its boss has been deleted."""
        try:
            return bool(self._obj.name) and not self._is_closed
        except ReferenceError:
            return False

    @property
    def outcome(self) -> str | None:
        """None while it goes on, and then "won" or "lost"."""
        if self._course.is_over:
            return "won"
        is_late = self.frame >= bpy.context.scene.frame_start + MAX_FRAMES - 1000
        return "lost" if is_late or not self.duel.hearts else None

    @property
    def is_still(self) -> bool:
        """Whether the fight is decided and the dust has settled."""
        return self._ended >= CHEER_SECONDS and not self._shower.is_moving

    @property
    def threat(self) -> str | None:
        """During a warning, the part to hit to interrupt it; empty if any will do."""
        attack = self._attack()
        return (attack.part if attack else "") if self.duel.phase == "warn" else None

    def step(self, steering: Any = (0, 0, 0)) -> None:
        """One frame, in which the mason walks the way of `steering`."""
        self._require_open()
        if self.is_still:
            return
        duel, course, seconds = self.duel, self._course, 1 / self.duel.world.fps
        way = _level(steering)
        self._shower.step()
        self._ended += seconds * bool(self.outcome)
        self.charge = min(self.charge + seconds / RECHARGE, 1.0)
        course.wait(self.frame + 1)
        state = mind.behavior_of(mind.present_state(self._settings))
        if duel.step(state, [] if course.is_over else self._attacks(), way):
            course.raise_dust(duel.target, rules.BLAST * duel.world.height * 0.7)
        self._pose()
        self._follow_up()

    def strike(
        self, point: Any, direction: Any, *, weapon: Any = "hammer", edge: Any = None
    ) -> Cut:
        """The mason's blow, as large as its charge allows."""
        self._require_open()
        size = self.blow_size(weapon)
        blow = blows.aim(self._obj, point, direction, weapon, size, edge)
        cut = Cut() if self.outcome else self._course.strike(blow)
        if cut.changed:
            threat = self.threat
            if self.charge >= INTERRUPTING and (threat == "" or threat in self._course.touched):
                self.duel.interrupt()
                self._puppet.flinch(-self.duel.boss.ahead, 2.0)
            self._puppet.flinch(Vector(blow.direction.tolist()), self.charge)
            self._mason.swing()
            self.charge = 0.0
            self._follow_up()
        return cut

    def blow_size(self, weapon: Any) -> float:
        force = self._settings.strength * (WEAKEST + (1 - WEAKEST) * self.charge)
        return blows.usual_size(self._obj, weapon) * force

    def dodge(self, steering: Any = (0, 0, 0)) -> None:
        """Roll. Nothing can hurt the mason meanwhile."""
        if not self.outcome:
            self.duel.dodge(_level(steering))

    def close(self) -> None:
        """Let the debris land, and put the fight on the timeline. A second call does nothing."""
        self._is_closed = True
        with suppress(ReferenceError):  # The boss has been deleted.
            self._exits.close()

    def _require_open(self) -> None:
        if not self.is_open:
            raise StonewrightError("The fight is closed, or its boss was deleted. Start a new one.")
        check_rig(self._obj)

    def _attacks(self) -> list[int]:
        """Those that it has the parts for. One past the last stands for a lunge."""
        settings = self._settings
        lost = {part.name for part in settings.parts if part.is_lost}
        able = [index for index, each in enumerate(settings.attacks) if each.part not in lost]
        usual = [index for index in able if not settings.attacks[index].is_last_resort]
        return usual or able or [len(settings.attacks)]

    def _attack(self) -> Any:
        attacks, index = self._settings.attacks, self.duel.attack
        return attacks[index] if 0 <= index < len(attacks) else None

    def _pose(self) -> None:
        attack, gait = self._attack(), mind.present_state(self._settings).action
        self._puppet.pose(self.frame, gait, attack and attack.action)
        self._mason.pose(self.frame, cheers=self.outcome == "won" and self._ended < CHEER_SECONDS)

    def _stand_up(self) -> None:
        """One more frame, so that the next fight does not take a lean for the boss's posture."""
        self._settings.clock = self.frame + 1
        self.duel.call_off()
        self._puppet.steady()
        self._pose()

    def _follow_up(self) -> None:
        """Set in motion what has come off since the last time."""
        events = self._settings.events[self._seen :]
        self._seen += len(events)
        if any(event.mesh for event in events):
            objects = debris.debris_of(self._obj).objects
            self._shower.forget(keep=objects)
            pieces = {piece.data: piece for piece in objects}
        for event in events:
            if event.mesh is None:
                self._shower.burst(event)
            elif event.mesh in pieces:
                self._shower.drop(pieces[event.mesh], event.matrix, event.velocity, event.spin)
        self._course.announce()


def _level(steering: Any) -> Any:
    return Vector(arguments.vector(steering, "steering")[:2].tolist()).to_3d()
