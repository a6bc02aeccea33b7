"""The rules of a fight: where the boss and the mason are, and who strikes whom.

Lengths are in heights of the boss, and times in seconds.
"""

from collections.abc import Sequence
from math import atan2, cos, pi, sin
from random import Random
from typing import Any

from mathutils import Matrix, Vector

from ..carve.falling import UP, PhysicsWorld
from .presets import Behavior

HEARTS = 5
MASON_HEIGHT, MASON_SPEED, START_DISTANCE = 0.24, 0.6, 1.25
DODGE_SECONDS, DODGE_SPEED, DODGE_REST = 0.4, 1.45, 0.5
DAZE_SECONDS, KNOCK_SPEED = 0.6, 1.3
STRIDE = 0.02  # on the way to the mason's starting place
ARENA = 3.5  # how far from the start anyone may go

TURN_SPEED = 1.9  # radians a second
BOSS_RADIUS, REACH, LUNGE, BLAST = 0.26, 0.48, 0.3, 0.3
FACING = 0.5  # radians
# The ring follows the mason for this share of the warning.
TRACKING = 0.35
# The share of an attack's action at which its blow lands.
IMPACT = 0.6
RECOVERY, STAGGER, ATTACK_PAUSE = 0.9, 1.1, 0.7
DETOURS = (0.0, 0.7, -0.7, 1.35, -1.35)  # radians


class Walker:
    def __init__(self, place: Vector, heading: float, size: float, radius: float) -> None:
        self.place, self.heading, self.size, self.radius = place, heading, size, radius
        self.has_moved = False

    @property
    def ahead(self) -> Vector:
        return Vector((cos(self.heading), sin(self.heading), 0))

    def turn_to(self, way: Vector, most: float) -> float:
        """Turn by at most an angle, and give the angle that is left."""
        angle = (atan2(way.y, way.x) - self.heading + pi) % (2 * pi) - pi
        turned = max(-most, min(most, angle))
        self.heading += turned
        return abs(angle - turned)

    def walk(self, step: Vector, world: PhysicsWorld) -> None:
        """Go as nearly that way as walls, drops and shores allow."""
        climb = 0.3 * self.size + step.length
        is_wading = world.ground.is_water(self.place, climb)
        for detour in DETOURS if step.length else ():
            way = Matrix.Rotation(detour, 3, "Z") @ step.normalized()
            reach = self.radius + step.length
            if world.ground.wall(self.place + UP * 0.35 * self.size, way, reach):
                continue
            foothold = world.ground.below(self.place + way * reach, climb + reach)[0]
            place = world.ground.below(self.place + way * step.length, climb)[0]
            if not is_wading and world.ground.is_water(foothold, climb):
                continue
            if max(abs(foothold.z - place.z) - reach / 2, abs(place.z - self.place.z)) <= climb:
                self.place, self.has_moved = place, True
                return


class Duel:
    def __init__(self, place: Vector, heading: float, world: PhysicsWorld, seed: int) -> None:
        self.world, self._center, self._random = world, place.copy(), Random(seed)
        height = world.height
        self.boss = Walker(place.copy(), heading, height, BOSS_RADIUS * height)
        self.mason = Walker(place.copy(), heading + pi, MASON_HEIGHT * height, 0.06 * height)
        for _ in range(round(START_DISTANCE / STRIDE)):
            self.mason.walk(self.boss.ahead * STRIDE * height, world)
        self.hearts = HEARTS
        self.phase, self.age, self.length = "move", 0.0, 0.0  # or warn, recover, stagger
        self.attack = -1  # an index into the boss's attacks
        self.target = place.copy()
        self.dodging = self.dazed = -DODGE_REST  # seconds left
        self._push, self._blind_goal = Vector(), place.copy()

    @property
    def progress(self) -> float:
        """The share of a warning, a recovery or a stagger that has passed."""
        return min(self.age / self.length, 1.0) if self.length else 0.0

    def step(self, state: Behavior, attacks: Sequence[int], steering: Vector) -> bool:
        """Play a frame, given the attacks that the boss can make. Gives whether a blow landed."""
        seconds = 1 / self.world.fps
        self.boss.has_moved = self.mason.has_moved = False
        self._move_mason(steering, seconds)
        self.age += seconds
        if self.phase == "move":
            self._approach(state, attacks, seconds)
        elif self.phase == "warn" and (self.attack not in attacks or not state.warning):
            self.interrupt()
        elif self.phase == "warn":
            return self._wind_up(state, seconds)
        elif self.progress == 1:
            self._enter("move", 0.0)
        return False

    def dodge(self, steering: Vector) -> None:
        """Roll the way the mason is steered, or else to one side."""
        if self.dodging <= -DODGE_REST and self.dazed <= 0:
            way: Any = steering if steering.length else UP.cross(self._from_boss())
            self.dodging, self._push = DODGE_SECONDS, way.normalized() * DODGE_SPEED

    def interrupt(self) -> None:
        self._enter("stagger", STAGGER)

    def cancel_attack(self) -> None:
        self.boss.has_moved = False
        self._enter("move", 0.0)

    def _enter(self, phase: str, length: float) -> None:
        self.phase, self.age, self.length = phase, 0.0, length

    def _from_boss(self) -> Vector:
        return (self.mason.place - self.boss.place).to_2d().to_3d()

    def _move_mason(self, steering: Vector, seconds: float) -> None:
        height, apart = self.world.height, self._from_boss()
        velocity = steering.normalized() * MASON_SPEED * (self.hearts > 0)
        if self.dodging > 0 or self.dazed > 0:
            velocity = self._push * (1 if self.dodging > 0 else self.dazed / DAZE_SECONDS)
        if apart.length < self.boss.radius:
            velocity = velocity + (apart.normalized() if apart.length else self.boss.ahead)
        outwards = (self.mason.place - self._center).to_2d().to_3d()
        if outwards.length > ARENA * height and velocity.dot(outwards) > 0:
            velocity = velocity - velocity.project(outwards)
        self.mason.walk(velocity * height * seconds, self.world)
        self.mason.turn_to(self._push if self.dodging > 0 else -apart, 6 * TURN_SPEED * seconds)
        self.dodging -= seconds
        self.dazed -= seconds

    def _approach(self, state: Behavior, attacks: Sequence[int], seconds: float) -> None:
        if not (state.speed or state.warning) or not self.hearts:
            return
        boss, height = self.boss, self.world.height
        if state.is_blind and self.age <= seconds:
            stray = Vector([self._random.uniform(-0.45, 0.45) for _ in range(2)]).to_3d()
            self._blind_goal = self.mason.place + stray * height
        goal = self._blind_goal if state.is_blind else self.mason.place
        way = (goal - boss.place).to_2d().to_3d()
        is_facing = boss.turn_to(way, TURN_SPEED * seconds) < FACING
        if is_facing and way.length > REACH * height:
            boss.walk(boss.ahead * state.speed * height * seconds, self.world)
        # A boss that is held up by a wall strikes from where it stands.
        is_near = way.length < (REACH + LUNGE * (1 if boss.has_moved else 3)) * height
        if is_facing and is_near and state.warning and attacks and self.age > ATTACK_PAUSE:
            self.attack = next((each for each in attacks if each > self.attack), attacks[0])
            self.target = self.world.ground.below(goal, self.mason.size)[0]
            self._enter("warn", state.warning)

    def _wind_up(self, state: Behavior, seconds: float) -> bool:
        boss, height = self.boss, self.world.height
        if self.progress < TRACKING and not state.is_blind:
            self.target = self.mason.place.copy()
        way = (self.target - boss.place).to_2d().to_3d()
        boss.turn_to(way, 2 * TURN_SPEED * seconds)
        most = max(state.speed, LUNGE) * height * seconds
        boss.walk(way.normalized() * max(-most, min(most, way.length - REACH * height)), self.world)
        if self.progress < 1:
            return False
        self._enter("recover", RECOVERY)
        if (self.mason.place - self.target).xy.length < BLAST * height and self.dodging <= 0:
            self.hearts -= 1
            self.dazed, self._push = DAZE_SECONDS, boss.ahead * KNOCK_SPEED
        return True
