"""Debris in motion over the scene's meshes. A live fight shows it, and a bake keys it."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.boss import particles
from ...geometry.boss.duel import ARENA
from ...geometry.carve.falling import UP, BodyFrame, GroundCollider, PhysicsWorld, fall
from ...geometry.core.arrays import Floats
from ..carve.debris import ROLE
from ..common import ownership
from ..common.meshes import read_attribute
from ..common.surroundings import triangles_around
from ..store.boss import BossEvent, is_boss
from .debris import ObjectPool, chip_pool
from .rig import frame_rate
from .stone_meshes import chip_mesh, dust_mesh

# In boss heights.
THROWN, SMALLEST = 2.0, 0.05
MAX_PUFFS = 70
STILL = (0, 0, 0)
# A piece raises dust where it lands if it is this large, in boss heights.
HEAVY, MAX_LANDING_DUST = 0.2, 0.16

# A callback that takes an object, its matrix, and whether its flight begins here.
Mover = Callable[[Any, Any, bool], None]


def world_around(
    places: Floats, height: float, floor: float, *, is_arena: bool = False
) -> PhysicsWorld:
    """The ground that debris thrown from (n, 3) places can land on, or a whole fight can use."""
    reach = (THROWN + ARENA * is_arena) * height
    box = np.array([places.min(axis=0) - reach, places.max(axis=0) + reach])
    ground = GroundCollider(floor, *triangles_around(box, SMALLEST * height, _is_ground))
    return PhysicsWorld(ground, height, frame_rate())


def _is_ground(instance: Any) -> bool:
    return ROLE not in instance.object.original and not is_boss(instance.object.original)


class DebrisSimulation:
    def __init__(self, boss: Any, collection: Any, world: PhysicsWorld, move: Mover) -> None:
        self._collection, self._world, self._move = collection, world, move
        self._chips = chip_pool(boss, collection)
        self._chip_points = read_attribute(chip_mesh(boss), "position")
        self._puff = dust_mesh()
        self._dust = ObjectPool(collection, self._puff, "dust", MAX_PUFFS, count())
        # Each object's flight, and the size of the dust that it will raise.
        self._flights: dict[Any, tuple[Iterator[BodyFrame], float]] = {}
        self._launched: set[Any] = set()

    @property
    def is_moving(self) -> bool:
        return bool(self._flights)

    def burst(self, event: BossEvent) -> None:
        point, away, world = event.matrix.translation.copy(), event.velocity.copy(), self._world
        self._raise_dust(point, away, event.dust_size)
        if event.chip_size:
            throws = particles.chips(point, away, event.chip_size, world.height, hash(point[:]))
            for throw in throws:
                flight = fall(self._chip_points, *throw, world)
                self._launch(self._chips.take(), throw.start, flight)

    def drop(self, piece: Any, start: Any, velocity: Any = STILL, spin: Any = STILL) -> None:
        points, height = read_attribute(piece.data, "position"), self._world.height
        size = Vector(points.max(axis=0) - points.min(axis=0)).length * start.median_scale
        dust = min(size / 3, MAX_LANDING_DUST * height) if size > HEAVY * height else 0.0
        flight = fall(points, start.copy(), tuple(velocity), tuple(spin), self._world)
        self._launch(piece, start, flight, dust)

    def forget(self, keep: Any) -> None:
        """Stop following objects that have been deleted."""
        self._flights = {obj: self._flights[obj] for obj in keep if obj in self._flights}

    def step(self) -> None:
        for obj, (flight, dust) in list(self._flights.items()):
            if self._flights[obj][0] is not flight:
                continue
            frame = next(flight, None)
            if frame is None:
                del self._flights[obj]
                continue
            self._move(obj, frame.matrix, False)
            if frame.first_contact and dust:
                self._raise_dust(frame.first_contact, UP, dust)

    def finish(self) -> None:
        """Let everything land at once, and remove the dust."""
        while self._flights:
            self.step()
        ownership.record_places(self._collection, self._launched)
        if self._dust.objects:
            ownership.discard(self._collection, self._dust.objects)
        else:
            ownership.delete_unused(self._puff)

    def _raise_dust(self, point: Vector, away: Vector, size: float) -> None:
        for puff in particles.puffs(point, away, size, self._world, hash(point[:])):
            self._launch(self._dust.take(), next(puff).matrix, puff)

    def _launch(self, obj: Any, start: Any, flight: Iterator[BodyFrame], dust: float = 0.0) -> None:
        if obj not in self._launched:
            self._launched.add(obj)
            ownership.record_places(self._collection, [obj], at_rest=False)
        self._flights[obj] = flight, dust
        self._move(obj, start, True)


def place(obj: bpy.types.Object, matrix: Matrix, _is_new: bool) -> None:
    obj.matrix_basis = matrix
