"""Stairs, and their ramps for a game. Each is drawn in its own box, and stretched to fit.

A flight has its top at y = 0 and its foot at z = 0.
"""

from functools import partial

import numpy as np

from ....core.arrays import Floats
from ....core.palette import ASHLAR, IRON, PAVING, STONE, WALL, WOOD
from ....core.sketch import Sketch, Span
from ....town.colliders import GAP, GUARD_HEIGHT, stacked_box
from ....town.props import Prop
from ....town.stairs import PARAPET
from ..measures import MEASURES

# Artists' kits have drawn to these boxes, so they stay.
FLIGHT = np.array([0.3, 0.72, MEASURES.layer_height])  # its width, run and rise
SPIRAL_HUB, SPIRAL_RADIUS = 0.21, 0.185
LANDING = np.array([0.4, 0.4, MEASURES.layer_height])
WATER_STEPS_SCALE = np.array([1.1, 1.55, 1])
PROUD = 0.003  # layers of a landing over the floor that it laps, so that the two do not flicker

_HALF, _RUN, _RISE = (FLIGHT * (0.5, 1, 1)).tolist()
_STEPS = 18
_QUAY, _WATER_FOOT, _WATER_RUN = MEASURES.quay * _RISE, -0.07, 0.48
_NEWEL, _RAMP_RADIUS = 0.02, 0.092  # outside of which a spiral is no steeper than a flight


def _prism(sketch: Sketch, x: Span, section: list[Span], paints: int | list[int]) -> None:
    sides = int(np.ravel(paints)[0])
    sketch.loft([[(each, y, z) for y, z in section] for each in x], paints, caps=(sides, sides))


def _steps(sketch: Sketch, top: float, foot: float, run: float, steps: int, paint: int) -> None:
    ys, zs = np.linspace(0, run, steps + 1), np.linspace(top, foot, steps + 2)[1:]
    section = [(0, foot), (run, foot)]
    for step in reversed(range(steps)):
        section += [(ys[step + 1], zs[step]), (ys[step], zs[step])]
    _prism(sketch, (-_HALF, _HALF), section, [paint, *[STONE - 1, ASHLAR - 1] * steps, paint])


def _ramp(sketch: Sketch, top: float, foot: float, run: float) -> None:
    for height, half in ((top, _HALF), ((top + foot) / 2, _HALF - GAP)):
        _prism(sketch, (-half, half), [(0, foot), (run, foot), (0, height)], STONE)


def _sloping_wall(
    sketch: Sketch, x: float, top: float, foot: float, run: float, paint: int
) -> None:
    def section(low: Span, high: float, beyond: float) -> list[Span]:
        end = run + beyond
        return [(0, low[0]), (end, low[1]), (end, foot + high), (0, top + high)]

    _prism(sketch, (x - PARAPET / 2, x + PARAPET / 2), section((foot, foot), 0.165, 0), paint)
    coping = section((top + 0.165, foot + 0.165), 0.195, 0.008)
    rings = [[(x + way * (PARAPET / 2 + 0.008), y, z) for y, z in coping] for way in (-1, 1)]
    sketch.loft(rings, ASHLAR, caps=(ASHLAR, ASHLAR))


def _sloping_guard(sketch: Sketch, x: float, top: float, foot: float, run: float) -> None:
    section = [(0, foot), (run, foot), (run, foot + GUARD_HEIGHT), (0, top + GUARD_HEIGHT)]
    _prism(sketch, (x - PARAPET / 2 + GAP, x + PARAPET / 2 - GAP), section, STONE)


def landing(sketch: Sketch) -> None:
    x, y, z = LANDING.tolist()
    plan = [(-x / 2, -y), (x / 2, -y), (x / 2, 0), (-x / 2, 0)]
    sketch.loft([[(*xy, height) for xy in plan] for height in (0, z)], WALL, caps=(WALL, PAVING))


def _landing_collider(sketch: Sketch) -> None:
    """It is level with the floor. On a ramp, the least lip is too steep for a capsule."""
    x, y, z = LANDING.tolist()
    stacked_box(sketch, (-x / 2, x / 2), (-y, 0), (0, z / (1 + PROUD)), 3)


def water_steps(sketch: Sketch) -> None:
    _steps(sketch, _QUAY, _WATER_FOOT, _WATER_RUN, 10, STONE)
    for way in (-1, 1):
        _sloping_wall(sketch, way * (_HALF + PARAPET / 2), _QUAY, _WATER_FOOT, _WATER_RUN, STONE)


def _water_steps_collider(sketch: Sketch) -> None:
    """A ramp that is walled in, so that no one walks off it into the sea."""
    _ramp(sketch, _QUAY, _WATER_FOOT, _WATER_RUN)
    for way in (-1, 1):
        _sloping_guard(sketch, way * (_HALF + PARAPET / 2), _QUAY, _WATER_FOOT, _WATER_RUN)
    end = _WATER_RUN - 0.02, _WATER_RUN - GAP
    sketch.box((-_HALF, _HALF), end, (_WATER_FOOT, GUARD_HEIGHT), STONE)


def _helix(turn: int, radius: float, count: int) -> Floats:
    """Points of one turn, which ends heading for the wall at y = 0."""
    shares = np.linspace(0, 1, count + 1)
    angles = 2 * np.pi * shares
    x, y = -turn * radius * np.cos(angles), SPIRAL_HUB - radius * np.sin(angles)
    return np.column_stack([x, y, shares * _RISE])


def _treads(sketch: Sketch, turn: int, radius: float, count: int, *, thickness: float) -> None:
    hub, rim = _helix(turn, _NEWEL / 2, count), _helix(turn, radius, count)
    for step in range(count):
        tread = np.array([hub[step], rim[step], rim[step + 1], hub[step + 1]])[::turn]
        tread[:, 2] = rim[step + 1, 2]
        sketch.loft([tread - (0, 0, thickness), tread], WOOD, caps=(WOOD - 1, WOOD + 1))


def spiral_stairs(sketch: Sketch, turn: int) -> None:
    """One turn of timber treads round a stone newel."""
    _treads(sketch, turn, SPIRAL_RADIUS - 0.003, _STEPS, thickness=0.045)
    rail = _helix(turn, SPIRAL_RADIUS - 0.007, _STEPS)
    for foot in rail[1::2]:
        sketch.beam([foot, foot + (0, 0, 0.23)], 0.006, IRON)
    sketch.beam(rail + (0, 0, 0.23), 0.011, IRON)
    sketch.lathe([(_NEWEL, 0), (_NEWEL, _RISE)], ASHLAR, at=(0, SPIRAL_HUB, 0))


def _spiral_collider(sketch: Sketch, turn: int) -> None:
    """A ramp with a wall on its rim. Near the newel, where that is too steep, it has steps."""
    count, rim = 2 * _STEPS, SPIRAL_RADIUS - 0.003
    section = [(rim, 0), (_RAMP_RADIUS, 0), (_RAMP_RADIUS, -0.02), (SPIRAL_RADIUS, -0.02)]
    section += [(SPIRAL_RADIUS, GUARD_HEIGHT), (rim, GUARD_HEIGHT)]
    rings = np.stack([_helix(turn, radius, count) + (0, 0, z) for radius, z in section], axis=1)
    sketch.loft(rings[:, ::-turn] * (1, 1, 1 + PROUD), STONE, caps=(STONE, STONE))
    # The steps lie under the ramp's edge, where no capsule catches on them.
    steps = Sketch()
    _treads(steps, turn, _RAMP_RADIUS + GAP, count, thickness=0.02)
    sketch.add(steps.model().at(steps.model().points - (0, 0, _RISE / count)))
    sketch.lathe([(_NEWEL, GAP), (_NEWEL, _RISE)], STONE, at=(0, SPIRAL_HUB, 0))


def _spiral(turn: int) -> Prop:
    return Prop(partial(spiral_stairs, turn=turn), collider=partial(_spiral_collider, turn=turn))


_BOX = {"top": _RISE, "foot": 0, "run": _RUN}
STAIRS = {
    "stairs": Prop(
        partial(_steps, steps=_STEPS, paint=WALL, **_BOX), collider=partial(_ramp, **_BOX)
    ),
    "stair parapet": Prop(
        partial(_sloping_wall, x=0, paint=WALL, **_BOX),
        collider=partial(_sloping_guard, x=0, **_BOX),
    ),
    "landing": Prop(landing, collider=_landing_collider),
    "spiral stairs": _spiral(1),
    "clockwise stairs": _spiral(-1),
    "water steps": Prop(water_steps, wall=0.44, depth=0.2, collider=_water_steps_collider),
}
