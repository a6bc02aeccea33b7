"""The ground, and a stone's fall onto it: it tumbles, bounces, slides and comes to rest.

This drops what cannot wait for Blender's timeline: a boss's debris, and a ruin's rubble. Lengths
are in the world's `height`, such as a boss's, so a fall keeps its timing at any scale.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil, tau
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Matrix, Quaternion, Vector
from mathutils.bvhtree import BVHTree

from ..core.arrays import Bools, Floats, lengths, transformed
from ..core.mesh import Mesh

UP, DOWN = Vector((0, 0, 1)), Vector((0, 0, -1))
# Anything steeper than this (the z of its normal) is a wall.
STEEPEST = 0.5
PAST = 0.01

GRAVITY = 2.4
STEPS_A_SECOND = 48
BOUNCE, FRICTION = 0.3, 0.7
DRAG = 2.5  # a second, on the ground
CONTACTS, PASSES = 3, 2
RESTING_SPEED, RESTING_SECONDS = 0.035, 0.25
LONGEST = 6.0  # seconds
PILE_HEIGHT, PILE_FPS = 10, 12  # the height is in radii of the falling stone
PILE_TILT = 0.25  # A stone is let go nearly flat, so it has settled in a second.
# A stone touches the ground only with its farthest points in these directions.
_HULL_DIRECTIONS = np.random.default_rng(0).normal(size=(3, 160))


class GroundCollider:
    """Some (n, 3, 3) triangles, and a level floor wherever none of them is underfoot."""

    def __init__(self, floor: float, corners: Floats, wet: Bools) -> None:
        self.floor, self._wet = floor, wet
        triangles = np.arange(3 * len(corners)).reshape(-1, 3)
        self._tree: Any = BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), triangles.tolist())

    def below(self, point: Vector, headroom: float) -> tuple[Any, Any]:
        """The point and normal of the ground, looking down from `headroom` above a point."""
        place, normal, *_ = self._tree.ray_cast(point + UP * headroom, DOWN)
        if place is None:
            return Vector((point.x, point.y, self.floor)), UP
        if normal.z < 0:  # The underside of a tree's crown, or else a floor that is inside out.
            lower = self._tree.ray_cast(place + DOWN * PAST * headroom, DOWN)
            place, normal = (place, normal) if lower[0] is None else lower[:2]
        normal = normal if normal.z > 0 else -normal
        return place, normal if normal.z >= STEEPEST else UP

    def is_water(self, place: Vector, headroom: float) -> bool:
        """Whether a place on the ground lies on one of the triangles that are `wet`."""
        index = self._tree.ray_cast(place + UP * headroom, DOWN)[2]
        return index is not None and bool(self._wet[index])

    def wall(self, point: Vector, way: Vector, reach: float) -> Any:
        """The normal of a wall within reach, facing the point; None if the way is clear."""
        _, normal, *_ = self._tree.ray_cast(point, way, reach)
        if normal is None or abs(normal.z) >= STEEPEST:
            return None
        return normal if normal.dot(way) < 0 else -normal


class PhysicsWorld(NamedTuple):
    ground: GroundCollider
    height: float
    fps: float


class BodyFrame(NamedTuple):
    matrix: Any
    first_contact: Vector | None = None  # where it first strikes the ground, in that frame


def fall(
    points: Floats, start: Any, velocity: Any, spin: Any, world: PhysicsWorld
) -> Iterator[BodyFrame]:
    """The stone's matrix in each frame until it rests. Its points lie about its center of mass."""
    place, turn, scale = start.decompose()
    hull = points[np.unique((points @ _HULL_DIRECTIONS).argmax(axis=0))] * np.array(scale)
    radius = max(float(lengths(hull).max()), 1e-9 * world.height)
    stone = _RigidBody(hull, place, turn, Vector(velocity), Vector(spin))
    steps = ceil(STEPS_A_SECOND / world.fps)
    seconds, rested, has_landed = 1 / (world.fps * steps), 0.0, False
    for _ in range(ceil(LONGEST * world.fps)):
        first_contact = None
        stone.rebound(world.ground, radius / 2 + stone.velocity.length / world.fps)
        plane = world.ground.below(stone.place, radius + 0.05 * world.height)
        for _ in range(steps):
            stone.drift(seconds, GRAVITY * world.height)
            if stone.collide(*plane, seconds, world.height) and not has_landed:
                has_landed, first_contact = True, plane[0]
        yield BodyFrame(Matrix.LocRotScale(stone.place, stone.turn, scale), first_contact)
        speed = stone.velocity.length + stone.spin.length * radius
        is_slow = has_landed and speed < RESTING_SPEED * world.height
        rested = rested + 1 / world.fps if is_slow else 0.0
        if rested >= RESTING_SECONDS:
            return


def pile(
    stones: Sequence[Mesh], places: Floats, lying: Floats, random: np.random.Generator
) -> list[Any]:
    """The matrices of stones that are dropped in turn over (n, 2) places, onto a floor at zero.

    Each is of triangles about its center of mass, and can land on those before it, or on the
    (k, 3, 3) triangles that are `lying` there already.
    """
    matrices = []
    for stone, place in zip(stones, places.tolist(), strict=True):
        radius = float(lengths(stone.points).max())
        is_near = (lying.min(axis=1)[:, :2] - place < radius) & (
            place - lying.max(axis=1)[:, :2] < radius
        )
        near = lying[is_near.all(axis=1)]
        ground = GroundCollider(0, near, np.zeros(len(near), bool))
        top = ground.below(Vector((*place, near[..., 2].max(initial=0))), radius)[0]
        thinnest = Vector(np.linalg.eigh(np.cov(stone.points.T))[1][:, 0].tolist())
        turn = Euler((*random.normal(0, PILE_TILT, 2), random.uniform(0, tau))).to_quaternion()
        start = Matrix.LocRotScale(top + UP * radius, turn @ thinnest.rotation_difference(UP), None)
        world = PhysicsWorld(ground, PILE_HEIGHT * radius, PILE_FPS)
        *_, rest = islice(fall(stone.points, start, Vector(), Vector(), world), PILE_FPS)
        matrices.append(rest.matrix)
        landed = transformed(stone.points, np.array(rest.matrix))
        lying = np.vstack([lying, landed[stone.triangles]])
    return matrices


class _RigidBody:
    """A rigid body of unit mass that turns alike about every axis."""

    def __init__(self, hull: Floats, place: Any, turn: Any, velocity: Any, spin: Any) -> None:
        self.hull, self.place, self.turn = hull, place, turn
        self.velocity, self.spin = velocity, spin
        self.inertia = max(0.45 * float((hull**2).sum(axis=1).mean()), 1e-30)

    def drift(self, seconds: float, gravity: float) -> None:
        self.velocity.z -= gravity * seconds
        self.place += self.velocity * seconds
        self.turn = (Quaternion(self.spin * seconds) @ self.turn).normalized()

    def rebound(self, ground: GroundCollider, reach: float) -> None:
        if self.velocity.length and (wall := ground.wall(self.place, self.velocity, reach)):
            self.velocity -= wall * (1 + BOUNCE) * self.velocity.dot(wall)

    def collide(self, point: Vector, normal: Vector, seconds: float, height: float) -> bool:
        heights = self.hull @ np.array(self.turn.conjugated() @ normal)
        heights += (self.place - point).dot(normal)
        lowest = float(heights.min())
        if lowest > 0:
            return False
        self.place -= normal * lowest
        sunk = [k for k in heights.argsort()[:CONTACTS] if heights[k] <= 0]
        arms = [self.turn @ Vector(self.hull[k]) for k in sunk]
        bounce = BOUNCE if self.velocity.dot(normal) < -0.3 * height else 0.0
        for arm in arms * PASSES:
            self._push(arm, normal, bounce)
        kept = max(1 - DRAG * seconds, 0.0)
        self.velocity *= kept
        self.spin *= kept
        return True

    def _push(self, arm: Vector, normal: Vector, bounce: float) -> None:
        motion = self.velocity + self.spin.cross(arm)
        approach = motion.dot(normal)
        if approach >= 0:
            return
        push = -(1 + bounce) * approach / self._inverse_mass(arm, normal)
        slide = motion - normal * approach
        way = slide.normalized()
        friction = min(slide.length / self._inverse_mass(arm, way), FRICTION * push)
        impulse = normal * push - way * friction
        self.velocity += impulse
        self.spin += arm.cross(impulse) / self.inertia

    def _inverse_mass(self, arm: Any, way: Any) -> float:
        return 1 + arm.cross(way).length_squared / self.inertia
