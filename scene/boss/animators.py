"""Moves the boss and the mason as a duel says, and keeps a take of it."""

from contextlib import ExitStack
from math import pi, sin
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...geometry.boss import duel as rules
from ...geometry.boss.duel import Duel
from ...geometry.carve.falling import UP
from ..carve.transforms import world_matrix
from ..common import ownership
from ..common.keyframes import Keys
from ..store.boss import BossSettings
from . import debris, playback
from .rig import ancestry, animated_object, front_angle
from .stone_meshes import mason_mesh

ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
# The lean of a boss that is struck, in radians and seconds.
FLINCH, STIFFNESS, DAMPING = 0.9, 90.0, 9.0
# A boss without actions rocks as it walks, and attacks with its whole body. In radians.
ROCK, REAR, BOW = 0.07, -0.3, 0.55
# A boss whose lowest point hangs this high, in its heights, has lost its legs and comes down.
HANGING, SINKING = 0.09, 8.0


def heading_of(obj: bpy.types.Object) -> float:
    return front_angle(animated_object(obj)) + BossSettings.of(obj).front


class BossAnimator:
    def __init__(self, obj: bpy.types.Object, duel: Duel, feet: Vector, exits: ExitStack) -> None:
        settings, self._animated = BossSettings.of(obj), animated_object(obj)
        self._obj, self._duel, self._feet = obj, duel, feet
        pair = {obj, self._animated}
        movers = [each for each in pair if not pair.intersection(ancestry(each.parent))]
        self._homes = {each: each.matrix_basis.copy() for each in movers}
        self._takes = {each: Keys() for each in {*movers, self._animated}}
        self._written: dict[Any, Any] = {}
        exits.callback(self._play_takes)
        own = {each: exits.enter_context(playback.suspended(each)) for each in self._takes}
        exits.callback(self._write_takes)
        self._gait = own[self._animated]
        actions = [each.action for each in (*settings.states, *settings.attacks)]
        self._player = playback.ActionPlayer(self._animated, [self._gait, *actions])
        self._heading, self._to_world = duel.boss.heading, world_matrix(obj)
        self._lean, self._sway, self._sunk = Vector(), Vector(), 0.0

    def flinch(self, direction: Vector, strength: float) -> None:
        self._sway += Vector((-direction.y, direction.x, 0)) * FLINCH * strength

    def steady(self) -> None:
        self._lean, self._sway = Vector(), Vector()

    def pose(self, frame: int, gait: bpy.types.Action | None, attack: Any) -> None:
        duel, seconds = self._duel, 1 / self._duel.world.fps
        self._gait = gait or self._gait
        swing = {
            "warn": rules.IMPACT * duel.progress,
            "recover": rules.IMPACT + (1 - rules.IMPACT) * duel.progress,
        }.get(duel.phase)
        for mover, home in self._homes.items():
            mover.matrix_basis = home
        playing = None if swing is None else attack
        self._player.play(self._gait, frame, playing, swing or 0.0, seconds)
        for path, values in self._player.pose.items():
            self._takes[self._animated].add(frame, path, values)

        walker = duel.boss
        self._sink(seconds)
        lean = self._settle_lean(seconds)
        if swing is not None and attack is None:
            times = np.array([0, 0.85, 1, 1.2, 1 / rules.IMPACT]) * rules.IMPACT
            lean += UP.cross(walker.ahead) * float(np.interp(swing, times, (0, REAR, BOW, BOW, 0)))
        if walker.has_moved and self._gait is None:
            lean += walker.ahead * ROCK * sin(9 * frame * seconds)
        turn = Quaternion(lean) @ Quaternion(UP, walker.heading - self._heading)
        move = Matrix.LocRotScale(walker.place - UP * self._sunk, turn, None)
        for mover in self._homes:
            home = Matrix(world_matrix(mover).tolist())
            mover.matrix_world = move @ Matrix.Translation(-self._feet) @ home
            for path in ("location", ROTATIONS.get(mover.rotation_mode, "rotation_euler")):
                self._takes[mover].add(frame, path, tuple(getattr(mover, path)))

    def _settle_lean(self, seconds: float) -> Any:
        for _ in range(4):
            self._sway -= (self._lean * STIFFNESS + self._sway * DAMPING) * min(seconds, 0.2) / 4
            self._lean += self._sway * min(seconds, 0.2) / 4
        return self._lean.copy()

    def _sink(self, seconds: float) -> None:
        if self._obj.data.polygons:
            heights = np.array(self._obj.bound_box) @ self._to_world[2, :3] + self._to_world[2, 3]
            gap = float(heights.min()) - self._feet.z
            goal = gap if gap > HANGING * self._duel.world.height else 0.0
            self._sunk += (goal - self._sunk) * min(SINKING * seconds, 1.0)

    def _write_takes(self) -> None:
        for each, keys in self._takes.items():
            self._written[each] = keys.write(each, f"{each.name} Take", assign=False)

    def _play_takes(self) -> None:
        for each, take in self._written.items():
            playback.play_take(each, take)
        ownership.record(debris.debris_of(self._obj), *self._written.values())


class MasonAnimator:
    """The player's figure, who hops, rolls and falls over."""

    def __init__(self, boss: bpy.types.Object, duel: Duel, exits: ExitStack) -> None:
        collection, self._duel, self._take = debris.debris_of(boss), duel, Keys()
        known = debris.with_role(collection, "mason")
        self.object = known[0] if known else debris.new_debris(collection, mason_mesh(), "mason")
        exits.callback(self._play_take, collection)
        exits.enter_context(playback.suspended(self.object))
        self._bow = 0.0

    def swing(self) -> None:
        self._bow = 0.7

    def pose(self, frame: int, *, cheers: bool) -> None:
        duel, mason = self._duel, self._duel.mason
        time, pitch, hop = frame / duel.world.fps, self._bow, 0.0
        self._bow *= 0.001 ** (1 / duel.world.fps)
        if duel.dodging > 0:
            pitch, hop = 2 * pi * (1 - duel.dodging / rules.DODGE_SECONDS), 0.15
        elif duel.dazed > 0:
            flown = 1 - duel.dazed / rules.DAZE_SECONDS
            pitch, hop = -flown * (2 * pi if duel.hearts else pi / 2), sin(pi * flown)
        elif not duel.hearts:
            pitch, hop = -pi / 2, -0.3
        elif mason.has_moved or cheers:
            hop = abs(sin(time * (7 if cheers else 14))) * (0.5 if cheers else 0.14)
        turn = Quaternion(UP, mason.heading + pi / 2) @ Quaternion((1, 0, 0), pitch)
        place = mason.place + (UP * (hop + 0.5) - turn @ UP * 0.5) * mason.size
        self.object.matrix_basis = matrix = Matrix.LocRotScale(place, turn, [mason.size] * 3)
        self._take.add_matrix(frame, matrix)

    def _play_take(self, collection: bpy.types.Collection) -> None:
        take = self._take.write(self.object, "Mason Take", assign=False)
        playback.play_take(self.object, take)
        ownership.record(collection, take)
