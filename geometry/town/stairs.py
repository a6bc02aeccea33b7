"""Stairs as the engine finds them, which a style then builds from its props.

Points in plan are complex numbers, in grid edges. Stairs are fitted to walls that no rule has
moved, so they depend on no style's rules and on no seed.
"""

from enum import IntEnum
from math import radians, tan
from typing import Any, NamedTuple

import numpy as np

PITCH = tan(radians(37))
PARAPET = 0.045  # its thickness
SPIRAL_RADIUS = 0.39
EXIT = 0.15  # from a wall to where a person stands who has just climbed it
SUNK = 0.03  # into a wall, so that no gap shows


class StairForm(IntEnum):
    """From the least wanted to the most."""

    SPIRAL = 0
    STRAIGHT = 1  # away from the wall, through the middle of its cell
    ALONG_A_WALL = 2
    BETWEEN_WALLS = 3  # straight, and as wide as its lane


class Stairs(NamedTuple):
    vertex: int  # with `layer`, the floor that they stand on
    layer: int
    upper: int  # with `upper_layer`, the floor that they lead to
    upper_layer: int
    foot: int  # the vertex from which they are entered
    form: StairForm
    fit: float  # how well they suit their place, up to 1
    top: complex  # the middle of the top step's edge
    exit: complex  # where a person stands who has just left the landing
    down: complex  # the direction in which a flight descends from there
    run: float
    sides: tuple[float, float]  # of the steps, to the left of `down`; the first is the lower
    guarded: tuple[bool, bool]  # whether each side needs a parapet
    landing: tuple[float, float, float]  # its depth behind `top`, and the sides of the way
    fences: tuple[tuple[complex, complex], ...]  # on the upper floor, which is on their left
    # Triangles, each as a vertex and a slot.
    opened: tuple[tuple[int, int], ...]  # whose parapets the fences replace
    covered: tuple[tuple[int, int], ...]  # whose walls they hide
    taken: tuple[int, ...]  # the vertices on whose floors they lie
    turn: int = 0  # of a spiral: 1 if it climbs anticlockwise, else -1
    need: int = 0  # Of stairs that are in each other's way, the more needed are built.

    @property
    def rank(self) -> tuple[float, ...]:
        return self.need, self.form, self.fit, self.top.real, self.top.imag

    @property
    def blocks(self) -> bool:
        """Whether they leave no way across their own cell."""
        return self.form != StairForm.ALONG_A_WALL

    @property
    def hub(self) -> complex:
        return self.aside(-self.turn * SPIRAL_RADIUS / 2)

    def distance_to(self, points: Any) -> Any:
        """The distance in plan from the steps and the landing to one point or to many."""
        if self.turn:
            return abs(points - self.hub) - SPIRAL_RADIUS
        seen = seen_from(points, self.top, self.down)
        ahead, aside = (
            np.clip(seen.real, -self.landing[0], self.run),
            np.clip(seen.imag, *self.sides),
        )
        return abs(seen - (ahead + 1j * aside))

    def aside(self, left: float) -> complex:
        """A point on the line of the top step's edge."""
        return self.top + 1j * left * self.down


def unit(vector: complex) -> complex:
    return vector / abs(vector)


def seen_from(point: Any, origin: complex, heading: Any) -> Any:
    """How far a point is ahead of an origin, and to the left. Arrays give many answers."""
    return (point - origin) * heading.conjugate()
