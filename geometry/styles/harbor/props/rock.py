"""Crags, boulders and pines."""

from functools import partial

import numpy as np

from ....core.hashing import hash01
from ....core.palette import LAWN, LEAVES, ROCK, WOOD
from ....core.sketch import Sketch, Span
from ....town.colliders import post
from ....town.props import Prop

CRAG_RADIUS, CRAG_HEIGHT = 0.35, 0.9  # as they are drawn


def _lump(sketch: Sketch, name: str, profile: list[Span], sides: int, top: int) -> None:
    """A lathe whose points are shaken, in flat triangles of uneven shades."""
    draws = hash01(0, name, np.arange(len(profile) * sides * 4)).reshape(4, len(profile), sides)
    radius, z = np.array(profile).T[..., None]
    turns = np.arange(sides) + 0.5 * draws[0] + 0.3 * np.arange(len(profile))[:, None]
    radius, angles = radius * (1 - 0.22 * draws[1]), turns * 2 * np.pi / sides
    z = z * (1 - 0.22 * draws[2] * (z < z.max()))
    rings = np.stack([radius * np.cos(angles), radius * np.sin(angles), z], axis=-1)
    for ring, side in np.ndindex(len(profile) - 1, sides):
        (a, b), (c, d) = rings[ring : ring + 2, [side, (side + 1) % sides]]
        paint = ROCK - 2 + ring + int(2 * draws[3, ring, side])
        sketch.face([a, b, c], paint)
        sketch.face([b, d, c], paint)
    sketch.face(rings[0, ::-1], ROCK - 2)
    sketch.face(rings[-1], top)


def _crag(sketch: Sketch, name: str, top: int) -> None:
    profile = [(0.85, 0.0), (1.0, 0.35), (0.86, 0.85), (0.5, 1.0)]
    _lump(sketch, name, [(r * CRAG_RADIUS, z * CRAG_HEIGHT) for r, z in profile], 5, top)


def _crag_collider(sketch: Sketch) -> None:
    sketch.lathe([(0.8 * CRAG_RADIUS, 0), (0.7 * CRAG_RADIUS, CRAG_HEIGHT)], ROCK, sides=6)


def boulder(sketch: Sketch) -> None:
    _lump(sketch, "boulder", [(0.22, -0.12), (0.25, 0.12), (0.13, 0.27)], 6, ROCK + 1)


def outcrop(sketch: Sketch) -> None:
    """Three teeth of rock, which cover most of a cell."""
    for x, y, radius, height in (
        (0.08, 0.05, 0.36, 0.5),
        (-0.2, 0.1, 0.26, 0.26),
        (0, -0.22, 0.24, 0.16),
    ):
        tooth = Sketch()
        profile = [(radius, -0.35), (radius, height * 0.35), (radius * 0.45, height)]
        _lump(tooth, f"outcrop {height}", profile, 5, ROCK + 1)
        model = tooth.model()
        sketch.add(model.at(model.points + (x, y, 0)))


def pine(sketch: Sketch) -> None:
    sketch.lathe([(0.035, -0.06), (0.022, 0.24)], WOOD - 1, sides=5)
    for tier, (radius, foot) in enumerate(((0.25, 0.18), (0.195, 0.4), (0.13, 0.62))):
        sketch.lathe([(radius, foot), (0.008, foot + 0.38)], LEAVES - 2 + tier, sides=7)


def shrub(sketch: Sketch) -> None:
    for x, y, radius, paint in ((0, 0, 0.13, LEAVES), (0.13, 0.05, 0.085, LEAVES + 1)):
        sketch.ball((x, y, radius * 0.45), radius, paint, stretch=0.9)


ROCKS = {
    "crag": Prop(partial(_crag, name="crag", top=ROCK + 1), collider=_crag_collider),
    "grassy crag": Prop(partial(_crag, name="ledge", top=LAWN - 1), collider=_crag_collider),
    "boulder": Prop(boulder, collider=post(0.2)),
    "outcrop": Prop(outcrop, collider=post(0.3)),
    "pine": Prop(pine, collider=post(0.04)),
    "shrub": Prop(shrub),
}
