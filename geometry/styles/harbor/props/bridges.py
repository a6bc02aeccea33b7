"""Bridges over a river. Each starts at its origin, on the quay, and is stretched along y."""

from functools import partial
from itertools import pairwise, product

import numpy as np

from ....core.arrays import Floats
from ....core.palette import ASHLAR, PAVING, STONE, TRIM
from ....core.sketch import Sketch, facing, rectangle
from ....town.bridge import HALF_WIDTH, deck_heights
from ....town.colliders import GAP, GUARD_HEIGHT
from ....town.props import Prop
from ..measures import MEASURES
from .streets import lamp

ARCH_LENGTH = 2.6  # as they are drawn
_STONES, _RING = 15, 0.1  # of an arch, and their thickness
_SPRINGING, _CROWN, _FOOT = -0.42, 0.14, -2.0  # the crown is under the deck
_INSIDE, _PARAPET, _COPING = HALF_WIDTH - 0.06, 0.16, 0.19
# (offset, height over the deck) up a face, over its parapet and down to the deck.
_UPPER_WALL = (
    *((HALF_WIDTH, -0.03), (HALF_WIDTH + 0.02, -0.025), (HALF_WIDTH + 0.02, 0.005)),
    *((HALF_WIDTH, 0.01), (HALF_WIDTH, _PARAPET), (HALF_WIDTH + 0.012, _PARAPET)),
    *((HALF_WIDTH + 0.012, _COPING), (_INSIDE - 0.012, _COPING), (_INSIDE - 0.012, _PARAPET)),
    *((_INSIDE, _PARAPET), (_INSIDE, 0.004)),
)
_SIDE_PAINTS = [ASHLAR, ASHLAR, STONE, *[ASHLAR] * 3, STONE, *[TRIM] * 5, STONE]


def bridge(sketch: Sketch, arches: int, climb: float) -> None:
    """Open arches under a humped deck, between four posts."""
    length = arches * ARCH_LENGTH
    for index in range(arches):
        _arch(sketch, (index + 0.5) * ARCH_LENGTH, length, climb)
    for side, (y, z) in product((-1, 1), ((0.06, 0), (length - 0.06, climb))):
        x = side * (HALF_WIDTH - 0.025)
        for half, heights, paint in ((0.065, (-0.1, 0.25), ASHLAR - 1), (0.08, (0.25, 0.29), TRIM)):
            sketch.box(
                (x - half, x + half), (y - half, y + half), (z + heights[0], z + heights[1]), paint
            )
        if (side > 0) == (y > 1):
            post = Sketch()
            lamp(post)
            model = post.model()
            sketch.add(model.at(model.points * 0.75 + (x, y - 0.02, z + 0.29)))


def _arch(sketch: Sketch, middle: float, length: float, climb: float) -> None:
    angles = np.linspace(0, np.pi, _STONES + 1)

    def curve(ring: float) -> tuple[Floats, Floats]:
        y = middle - (ARCH_LENGTH / 2 - _RING + ring) * np.cos(angles)
        springing, crown = (
            _SPRINGING + climb * y / length / 2,
            deck_heights(y / length, climb) - _CROWN,
        )
        return y, springing + (crown + ring - springing) * np.sin(angles)

    inner, outer, proud = curve(0), curve(_RING), HALF_WIDTH + 0.014
    deck = deck_heights(outer[0] / length, climb)
    side = [(proud, *inner), (proud, *outer), (HALF_WIDTH, *outer)]
    side += [(offset, outer[0], deck + height) for offset, height in _UPPER_WALL]
    half = np.stack([np.column_stack(np.broadcast_arrays(-x, y, z)) for x, y, z in side], axis=1)
    paints = np.tile([*_SIDE_PAINTS, PAVING, *_SIDE_PAINTS[::-1], ASHLAR - 1], (_STONES, 1))
    paints[1::2, [0, 1, -3, -2]] -= 1
    sketch.loft(np.hstack([half, half[:, ::-1] * (-1, 1, 1)]), paints, caps=(STONE, STONE))
    for end in (0, -1):
        low, high = sorted((inner[0][end], outer[0][end]))
        sketch.box((-proud, proud), (low, high), (_FOOT, inner[1][end]), STONE)


def _collider(sketch: Sketch, arches: int, climb: float) -> None:
    shares = np.linspace(0, 1, 7)
    ys, decks = shares * arches * ARCH_LENGTH, deck_heights(shares, climb)
    across = pairwise((-HALF_WIDTH, -_INSIDE, _INSIDE, HALF_WIDTH))
    for (left, right), top in zip(across, (GUARD_HEIGHT, GAP, GUARD_HEIGHT), strict=True):
        section = rectangle((left + GAP, right - GAP), (-_CROWN, top))
        rings = [facing(section + (0, z), y) for y, z in zip(ys, decks, strict=True)]
        sketch.loft(rings, STONE, caps=(STONE, STONE))


def _prop(arches: int, layers: int) -> Prop:
    climb = layers * MEASURES.layer_height
    draw, collider = (partial(each, arches=arches, climb=climb) for each in (bridge, _collider))
    return Prop(draw, collider=collider)


BRIDGES = {"bridge": _prop(1, 0), "long bridge": _prop(2, 0), "climbing bridge": _prop(1, 1)}
