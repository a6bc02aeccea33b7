"""Rubble at the foot of the walls, ivy up them, and trees where the rooms were."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from mathutils import Euler, Vector

from ..core.arrays import Floats
from ..core.instancing import MeshLibrary
from ..core.mesh import Mesh
from ..core.palette import ASHLAR, BLOSSOM, LAWN, LEAVES, STONE, WOOD
from ..core.sketch import Sketch
from ..core.solids import spaced_apart
from .rooms import Rooms

_VARIANTS = 6
_DOWN = Vector((0, 0, -1))
_LEVEL = 0.9  # the least z of a normal on which something can lie
_IVY_CHANCE, _BUSH_CHANCE, _TREE_CHANCE = 0.12, 0.12, 0.18
_HEAP_CHANCE = 0.45

Placement = tuple[str, Any, Any, float]  # what, where, facing which way, how large


class Overgrowth:
    """Scatters over a ruin, given as a BVH tree. `ground` is the height of the land, if any."""

    def __init__(self, ruin: Any, ground: float | None, weathering: float, seed: int) -> None:
        self._ruin, self._ground, self._weathering = ruin, ground, weathering
        self._random = np.random.default_rng(seed % 2**32)

    def model(self, rooms: Rooms, bend: Callable[[Floats], Floats]) -> Mesh:
        """Closed bodies, which overlap the ruin and each other."""
        feet = bend(np.column_stack([rooms.points, rooms.floors]))
        outward = np.pad(rooms.outward, ((0, 0), (0, 1)))
        placed = [
            placement
            for point in rooms.walls
            for grow in (self._rubble, self._ivy, self._bush)
            for placement in grow(Vector(feet[point]), Vector(outward[point]))
        ]
        centers = bend(np.array([(*column.center, column.floor) for column in rooms.columns]))
        placed += self._trees(centers)
        if not placed:
            return Sketch().model()
        kinds, library = _library()
        models = np.array([kinds.index(kind) * _VARIANTS for kind, *_ in placed])
        models += self._random.integers(_VARIANTS, size=len(placed))
        rows = np.array([(*at, *facing[:2], *[size] * 3) for _, at, facing, size in placed])
        return library.place(models, rows, np.zeros((len(rows), 4), np.int64))

    def _rubble(self, foot: Vector, outward: Vector) -> Iterator[Placement]:
        random = self._random
        if random.random() < _HEAP_CHANCE * self._weathering:
            side = random.choice((-0.14, 0.26))
            if at := self._landing(foot + outward * side, room=0.1):
                yield "heap", at, self._heading(), random.uniform(0.8, 1.4)
        for _ in range(random.poisson(2.2 * self._weathering)):
            away = Vector((*random.normal(0, 0.27, 2), 0)) + outward * 0.08
            if at := self._landing(foot + away, room=0.03):
                yield "block", at, self._heading(), random.uniform(0.6, 1.2)

    def _ivy(self, foot: Vector, outward: Vector) -> Iterator[Placement]:
        """Ivy that climbs the wall's outside from its foot, for as long as it finds wall."""
        random = self._random
        if random.random() > _IVY_CHANCE * (0.5 + self._weathering):
            return
        along, drift = outward.cross(_DOWN), 0.0
        rises = np.arange(0.03, random.uniform(0.6, 2.4), 0.075)
        for rise in rises:
            drift += random.normal(0, 0.03)
            vigour, misses = 1.15 - 0.75 * rise / rises[-1], 0
            for aside in random.normal(drift, 0.11 * vigour, 2):
                origin = foot + outward * 0.32 + along * aside - _DOWN * rise
                at, normal, *_ = self._ruin.ray_cast(origin, -outward, 0.42)
                if at and normal.dot(outward) > 0.5:
                    yield "ivy", at, normal.xy.normalized(), vigour * random.uniform(0.8, 1.2)
                else:
                    misses += 1
            if misses == 2 and random.random() < 0.4:
                return

    def _bush(self, foot: Vector, outward: Vector) -> Iterator[Placement]:
        """Bushes on top of the wall, or inside it at its foot."""
        random = self._random
        if random.random() < _BUSH_CHANCE:
            at, normal, *_ = self._ruin.ray_cast(foot + outward * 0.05 - _DOWN * 300, _DOWN)
            if at and normal.z > _LEVEL:
                yield "bush", at, self._heading(), random.uniform(0.5, 0.9)
        if random.random() < _BUSH_CHANCE and (at := self._landing(foot - outward * 0.1, room=0)):
            yield "bush", at, self._heading(), random.uniform(0.9, 1.5)

    def _trees(self, centers: Floats) -> Iterator[Placement]:
        random = self._random
        centers = centers[random.random(len(centers)) < _TREE_CHANCE * (0.4 + self._weathering)]
        for center in centers[spaced_apart(centers, 1.6)]:
            if at := self._landing(Vector(center), room=0.1):
                yield "tree", at, self._heading(), random.uniform(1.3, 1.8)

    def _landing(self, place: Vector, room: float) -> Vector | None:
        """The floor near the height of a place, if it is there for `room` all round."""
        found = []
        for x, y in ((0, 0), (room, 0), (-room, 0), (0, room), (0, -room)):
            at, normal, *_ = self._ruin.ray_cast(place + Vector((x, y, 0.1)), _DOWN)
            if at is None and self._ground is not None:
                at, normal = Vector((place.x, place.y, self._ground)), -_DOWN
            found.append(at if at and normal.z > _LEVEL and at.z > place.z - 0.25 else None)
        return found[0] if sum(at is None for at in found) <= 1 else None

    def _heading(self) -> tuple[float, float]:
        angle = self._random.uniform(0, 2 * np.pi)
        return np.cos(angle), np.sin(angle)


@cache
def _library() -> tuple[list[str], MeshLibrary]:
    drawings: dict[str, Callable[[Sketch, np.random.Generator], None]] = {
        "block": partial(_block, at=(0, 0, 0.03)),
        "heap": _heap,
        "ivy": _ivy,
        "bush": _bush,
        "tree": _tree,
    }
    models = []
    for draw in drawings.values():
        for variant in range(_VARIANTS):
            draw(sketch := Sketch(), np.random.default_rng(variant))
            models.append(sketch.model())
    return list(drawings), MeshLibrary(models)


def _block(sketch: Sketch, random: np.random.Generator, at: Any) -> None:
    plan = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    rings = np.array([[(*xy, z) for xy in plan] for z in (-1, 1)]) * (0.07, 0.048, 0.04)
    turn = Euler((*random.normal(0, 0.3, 2), random.uniform(0, np.pi))).to_matrix()
    paint = int(ASHLAR + random.integers(-2, 1))
    sketch.loft(rings @ np.array(turn) * random.uniform(0.8, 1.1) + at, paint, caps=(paint, paint))


def _heap(sketch: Sketch, random: np.random.Generator) -> None:
    sketch.lathe([(0.2, -0.01), (0.12, 0.07), (0.03, 0.13)], STONE - 1, sides=6)
    for index in range(8):
        away, angle = 0.19 * np.sqrt(index / 7), 2.4 * index
        _block(sketch, random, (away * np.cos(angle), away * np.sin(angle), 0.15 - 0.63 * away))


def _ivy(sketch: Sketch, random: np.random.Generator) -> None:
    """A cushion of leaves on a wall that faces +y."""
    angles = (np.arange(6) + random.uniform(-0.25, 0.25, 6)) * np.pi / 3
    rim = np.column_stack([-np.cos(angles), np.zeros(6), np.sin(angles)]) * 0.1
    rings = [rim + (0, -0.02, 0), rim * 0.6 + (0, random.uniform(0.03, 0.055), 0)]
    paint = int(random.choice((LEAVES, LEAVES + 1, LEAVES + 2, LAWN - 2)))
    sketch.loft(rings, paint - 1, caps=(paint, paint))


def _bush(sketch: Sketch, random: np.random.Generator) -> None:
    for index, radius in enumerate((0.1, 0.075, 0.059)):
        x, y = random.normal(0, 0.045, 2) * min(index, 1) + 0.03 * index
        is_blossom = index == 2 and random.random() < 0.3
        paint = BLOSSOM if is_blossom else (LEAVES + 1, LAWN - 1)[index % 2]
        sketch.ball((x, y, radius * 0.5), radius, paint, stretch=0.85)


def _tree(sketch: Sketch, random: np.random.Generator) -> None:
    """A tall, thin sapling."""
    fork = np.array([*random.normal(0, 0.03, 2), 0.42])
    sketch.beam(np.array([(0, 0, -0.02), fork * (0.2, 0.2, 0.5), fork]), 0.04, WOOD - 1)
    for index in range(11):
        share, angle = index / 10, 2.4 * index
        away = 0.22 * np.sqrt(1 - share)
        tip = fork + (away * np.cos(angle), away * np.sin(angle), 0.14 + 0.33 * share)
        if index < 3:
            sketch.beam([fork - (0, 0, 0.03 * index + 0.02), tip], 0.02, WOOD - 1)
        paint = int(random.choice((LEAVES + 1, LAWN - 2, LAWN - 1)))
        sketch.ball(tip, random.uniform(0.085, 0.125), paint, stretch=0.75)
