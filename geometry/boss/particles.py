"""The chips and dust of a blow."""

from collections.abc import Iterator
from math import ceil, cos, pi, sin, sqrt
from random import Random
from typing import Any, NamedTuple

from mathutils import Euler, Matrix, Vector

from ..carve.falling import GRAVITY, UP, BodyFrame, PhysicsWorld

CHIPS = 4
CHIP_SIZE = (0.22, 0.5)  # radius, in sides of a cube as large as what was cut out
CHIP_SPEED = (0.3, 0.75)  # boss heights a second
PUFFS = 7
PUFF_SECONDS = (0.4, 0.75)


class Throw(NamedTuple):
    start: Any  # a matrix
    velocity: Any
    spin: Any

    def landed(self, floor: float, height: float) -> Any:
        """Its matrix where it would lie on a level floor, without simulating its fall."""
        gravity, rise, place = GRAVITY * height, self.velocity.z, self.start.translation
        seconds = (rise + sqrt(rise**2 + 2 * gravity * max(place.z - floor, 0))) / gravity
        size = self.start.median_scale
        place = (*(place + self.velocity * seconds).xy, floor + 0.5 * size)
        return Matrix.LocRotScale(place, Euler((0, 0, self.spin.x)), (size, size, size))


def chips(point: Vector, away: Vector, size: float, height: float, seed: int) -> list[Throw]:
    random, throws = Random(seed), []
    for _ in range(CHIPS):
        way = (away + random_direction(random) * 0.9 + UP * 0.7).normalized()
        scale = [size * random.uniform(*CHIP_SIZE)] * 3
        turn = Euler(random_direction(random) * pi)
        velocity, spin = way * height * random.uniform(*CHIP_SPEED), random_direction(random) * 9
        start = Matrix.LocRotScale(point + way * size / 2, turn, scale)
        throws.append(Throw(start, velocity, spin))
    return throws


def puffs(
    point: Any, away: Any, size: float, world: PhysicsWorld, seed: int
) -> list[Iterator[BodyFrame]]:
    """A ring of dust about `away`. Each puff swells, drifts and shrinks to nothing."""
    random, axes = Random(seed), away.to_track_quat("Z", "Y")

    def puff(way: Any, radius: float, frames: int) -> Iterator[BodyFrame]:
        turn = Euler(way * 5)
        for frame in range(1, frames + 1):
            age = frame / frames
            place = point + way * size * (1.3 - 0.9 * (1 - age) ** 3) + UP * size * 0.5 * age**2
            swell = radius * sin(pi * age**0.45) if frame < frames else 0.0
            yield BodyFrame(Matrix.LocRotScale(place, turn, (swell, swell, swell)))

    bearings = [2 * pi * (k + random.random()) / PUFFS for k in range(PUFFS)]
    return [
        puff(
            axes @ Vector((cos(bearing), sin(bearing), random.uniform(0.1, 0.45))),
            size * random.uniform(0.28, 0.55),
            ceil(world.fps * random.uniform(*PUFF_SECONDS)),
        )
        for bearing in bearings
    ]


def random_direction(random: Random) -> Any:
    return Vector([random.gauss(0, 1) for _ in range(3)]).normalized()
