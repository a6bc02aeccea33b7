"""The pieces of a castle. A tower's are drawn round its axis, and scaled to its radius."""

import numpy as np

from ....core.arrays import Floats
from ....core.palette import ACCENT, ASHLAR, CLOTH, GOLD, IRON, PAVING, RUBBLE, SLATE, WOOD
from ....core.sketch import Sketch, Span, arched, disc, facing, rectangle
from ....town.colliders import GAP
from ....town.props import Hole, Prop
from ..measures import MEASURES
from .masonry import flag, frame

RADIUS = 0.6
_STOREY = MEASURES.layer_height
_SIDES = 20
_CROWN = 0.72  # the radius of its parapet
_DARK = IRON - 3


def _turned(points: Floats, angle: float) -> Floats:
    cosine, sine = np.cos(angle), np.sin(angle)
    return points @ np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)])


def _shaft(sketch: Sketch, profile: list[Span], paints: int | list[int]) -> None:
    """A lathe with open ends, which the next piece closes."""
    angles = (np.arange(_SIDES) + 0.5) * 2 * np.pi / _SIDES
    rings = [[(r * np.cos(a), r * np.sin(a), z) for a in angles] for r, z in profile]
    sketch.loft(rings, np.atleast_1d(paints)[:, None], smooth=len(profile) == 2)


def _slit(sketch: Sketch, out: float, height: float, angle: float) -> None:
    stone = rectangle((-0.055, 0.055), (height - 0.18, height + 0.18))
    rings = [_turned(facing(stone, out + y), angle) for y in (-0.03, 0.012)]
    sketch.loft(rings, ASHLAR - 1, caps=(None, ASHLAR))
    for half, up, y in ((0.016, (-0.15, 0.15), 0.015), (0.042, (0.03, 0.06), 0.018)):
        slot = rectangle((-half, half), up) + (0, height)
        sketch.face(_turned(facing(slot, out + y), angle), _DARK)


def arrow_slit(sketch: Sketch) -> None:
    _slit(sketch, 0, 0, 0)


def tower_storey(sketch: Sketch) -> None:
    _shaft(sketch, [(RADIUS, 0), (RADIUS, _STOREY)], RUBBLE)
    for side in (0, 7, 13):
        _slit(sketch, RADIUS * np.cos(np.pi / _SIDES), 0.42, side * 2 * np.pi / _SIDES)


def tower_foot(sketch: Sketch) -> None:
    """The lowest storey, which is battered up to a string course."""
    _shaft(sketch, [(RADIUS + 0.06, 0), (RADIUS + 0.005, _STOREY - 0.07)], RUBBLE - 1)
    band = [(0, -0.075), (0.03, -0.06), (0.03, -0.025), (0, 0)]
    _shaft(sketch, [(RADIUS + out, _STOREY + up) for out, up in band], ASHLAR - 1)


def tower_corbel(sketch: Sketch) -> None:
    """What a tower stands on where it is wider than the ground. Its origin is at its top."""
    profile = [(0.36, -0.3), (0.48, -0.22), (0.48, -0.17), (RADIUS + 0.06, -0.06)]
    sketch.lathe([*profile, (RADIUS + 0.06, -0.004)], RUBBLE - 1, sides=_SIDES)


def _tower_collider(sketch: Sketch) -> None:
    for low in (0, _STOREY / 2):
        sketch.lathe([(RADIUS, low + GAP), (RADIUS, low + _STOREY / 2)], RUBBLE, sides=12)


def _gallery(sketch: Sketch, top: float) -> None:
    """A wall that stands out from the tower on brackets."""
    _shaft(sketch, [(RADIUS - 0.01, -0.07), (_CROWN, -0.06)], RUBBLE - 4)
    _shaft(sketch, [(_CROWN, -0.06), (_CROWN, top)], RUBBLE)
    bracket = [(RADIUS - 0.02, -0.28), (_CROWN - 0.012, -0.13), (_CROWN - 0.012, -0.06)]
    bracket.append((RADIUS - 0.02, -0.06))
    rings = np.array([[(x, *each) for each in bracket] for x in (-0.04, 0.04)])
    for angle in np.arange(_SIDES) * 2 * np.pi / _SIDES:
        sketch.loft(_turned(rings, angle), ASHLAR - 1, caps=(ASHLAR - 2, ASHLAR - 2))


def tower_crown(sketch: Sketch) -> None:
    _gallery(sketch, 0.17)
    inner = _CROWN - 0.09
    _shaft(sketch, [(_CROWN, 0.17), (inner, 0.17), (inner, 0.01)], [ASHLAR, RUBBLE - 1])
    sketch.face([(*each, 0.012) for each in disc(inner + 0.02, 0, _SIDES)], PAVING)
    step = 2 * np.pi / _SIDES
    plan = [
        (r, way * step * 0.6) for r, way in ((_CROWN, -1), (_CROWN, 1), (inner, 1), (inner, -1))
    ]
    for angle in np.arange(0, _SIDES, 2) * step:
        rings = [
            [(r * np.cos(angle + a), r * np.sin(angle + a), z) for r, a in plan]
            for z in (0.17, 0.36)
        ]
        sketch.loft(rings, RUBBLE, caps=(None, ASHLAR))


def tower_roof(sketch: Sketch) -> None:
    """A slate cone over a gallery with small windows."""
    _gallery(sketch, 0.3)
    eaves = [(_CROWN - 0.02, 0.29), (_CROWN + 0.09, 0.26), (_CROWN + 0.09, 0.3), (0.58, 0.6)]
    _shaft(sketch, eaves, [WOOD - 1, CLOTH, SLATE])
    _shaft(sketch, [(0.58, 0.6), (0.02, 1.92)], SLATE)
    sketch.lathe([(0.06, 1.83), (0.02, 1.96), (0.045, 2), (0.01, 2.05)], GOLD, sides=6)
    for angle in np.arange(0, _SIDES, 2) * 2 * np.pi / _SIDES:
        window = facing(arched(0.045, 0.05, 0.2), _CROWN * np.cos(np.pi / _SIDES) + 0.004)
        sketch.face(_turned(window, angle), _DARK)


def flagpole(sketch: Sketch) -> None:
    sketch.lathe(
        [(0.02, 0), (0.012, 0.95), (0.028, 0.98), (0.008, 1.02)], [WOOD, GOLD, GOLD], sides=5
    )
    flag(sketch, 0.93, 0.6)


def banner(sketch: Sketch) -> None:
    """It hangs from its origin."""
    cloth = [(-0.12, -0.62), (0, -0.74), (0.12, -0.62), (0.12, 0), (-0.12, 0)]
    sketch.plate(cloth, (0, 0.034), CLOTH)
    sketch.beam([(-0.15, 0.03, 0), (0.15, 0.03, 0)], 0.026, WOOD)
    sketch.face(facing(disc(0.075, 0, 4) * (1, 1.4) + (0, -0.3), 0.038), GOLD)


def arms(sketch: Sketch) -> None:
    """A shield with a chevron. Its origin is at its center."""
    shield = np.array([(0, -0.19), (0.11, -0.11), (0.15, 0), (0.15, 0.15)])
    shield = np.concatenate([shield, shield[:0:-1] * (-1, 1)])
    sketch.plate(shield * 1.18, (-0.02, 0.03), ASHLAR)
    sketch.plate(shield, (0.03, 0.042), CLOTH)
    for way in (-1, 1):
        half = np.array([(0, 0), (0.13, -0.08), (0.145, -0.01), (0, 0.08)])[::way] * (way, 1)
        sketch.face(facing(half, 0.046), GOLD)


def portcullis(sketch: Sketch) -> None:
    """It is raised, and stretched along x across its gate. Its origin is at its spikes."""
    for x in np.linspace(-0.44, 0.44, 9):
        sketch.lathe([(0.003, 0), (0.024, 0.07), (0.024, 0.56)], IRON, sides=4, at=(x, 0, 0))
    for z in (0.12, 0.25, 0.38):
        sketch.beam([(-0.54, 0, z), (0.54, 0, z)], 0.04, WOOD - 1)


def postern(sketch: Sketch) -> None:
    """A stout door in a stone wall."""
    frame(sketch, arched(0.17, -0.02, 0.58), arched(0.12, -0.01, 0.53), 0.04, ASHLAR, ACCENT)
    for z in (0.1, 0.35):
        sketch.face(facing(rectangle((-0.12, 0.12), (z, z + 0.025)), 0.012), IRON)


RAMPARTS = {
    "tower foot": Prop(tower_foot, collider=_tower_collider),
    "tower storey": Prop(tower_storey, collider=_tower_collider),
    "tower corbel": Prop(tower_corbel),
    "tower crown": Prop(tower_crown),
    "tower roof": Prop(tower_roof),
    "flagpole": Prop(flagpole),
    "arrow slit": Prop(arrow_slit, wall=0.25),
    "banner": Prop(banner, wall=0.38),
    "arms": Prop(arms, wall=0.4),
    "portcullis": Prop(portcullis),
    "postern": Prop(postern, wall=0.42, depth=0.04, hole=Hole(0.188, 0, 0.615, sunk=0.04)),
}
