"""The golem and the mason, as heaps of convex stones. Both face -Y, with their left at +X."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from mathutils import Euler

from ..carve.shapes import fibonacci_sphere
from ..core.arrays import Floats

Triple = tuple[float, float, float]

COLORS = {
    "Marble": "#EFE6D6",
    "Ashlar": "#CDB79C",
    "Slate": "#5C6B80",
    "Moss": "#7FAE58",
    "Roof": "#CF7654",
    "Trim": "#B23F4C",
    "Gold": "#F4C552",
    "Door": "#3F8FC4",
    "Eyes": "#7DFFE8",
    "Dark": "#27323F",
    "Heartstone": "#3CB9B4",
    "Dust": "#F6EEDF",
    "Blossom": "#F2A3B5",
    "Skin": "#F7C39B",
}


class Stone(NamedTuple):
    shape: str  # block, ball, drum or cone
    bone: str  # for a joint, both of its bones with a slash between
    center: Triple
    radii: Triple
    color: str = "Marble"
    turn: Triple = (0, 0, 0)  # degrees
    taper: float = 1.0  # the width at the bottom, of that at the top
    rough: float = 0.05


class Bone(NamedTuple):
    parent: str
    part: str
    head: Triple
    tail: Triple


def _both_sides(stones: list[Stone]) -> list[Stone]:
    """The stones, and a mirror image of each stone that is off the middle."""
    mirrored = [
        stone._replace(
            bone=stone.bone.replace(".L", ".R"),
            center=(-stone.center[0], *stone.center[1:]),
            turn=(stone.turn[0], -stone.turn[1], -stone.turn[2]),
        )
        for stone in stones
        if stone.center[0]
    ]
    return stones + mirrored


BONES = {
    "Hips": Bone("", "torso", (0, 0, 2.1), (0, 0, 2.8)),
    "Chest": Bone("Hips", "torso", (0, 0, 2.8), (0, 0, 5.3)),
    "Skull": Bone("Chest", "head", (0, -0.55, 5.45), (0, -0.55, 6.9)),
}
for _side, _x, _name in ((".L", 1, "left"), (".R", -1, "right")):
    _elbow = (2.85 * _x, 0, 3.45)
    BONES["Arm" + _side] = Bone("Chest", f"{_name} arm", (1.9 * _x, 0, 4.75), _elbow)
    BONES["Fist" + _side] = Bone("Arm" + _side, f"{_name} arm", _elbow, (3 * _x, -0.1, 1.0))
    BONES["Leg" + _side] = Bone("Hips", f"{_name} leg", (0.85 * _x, 0, 1.75), (_x, 0, 0.2))

# The golem is a watchtower, with a roof, a window and moss.
GOLEM = _both_sides(
    [
        Stone("block", "Hips", (0, 0, 2.25), (1.12, 0.78, 0.38), "Ashlar", taper=0.85),
        Stone("drum", "Hips", (0, -0.8, 2.27), (0.3, 0.3, 0.12), "Gold", (90, 0, 0), rough=0),
        Stone("ball", "Chest/Hips", (0, 0, 2.76), (0.85, 0.66, 0.45), "Slate"),
        Stone("block", "Chest", (0, 0, 4.15), (1.78, 1.25, 1.22), taper=0.62),
        Stone("block", "Chest", (0.72, -0.95, 4.72), (0.68, 0.42, 0.48), turn=(4, -7, 6)),
        Stone("ball", "Chest", (0, 0.85, 4.85), (1.25, 0.85, 0.9)),
        Stone("ball", "Chest", (0, 0.85, 5.35), (1.0, 0.7, 0.52), "Moss", rough=0.12),
        Stone("drum", "Chest", (0, -0.95, 3.72), (0.46, 0.46, 0.17), "Trim", (90, 0, 0), rough=0),
        Stone("drum", "Chest", (0, -1.02, 3.72), (0.32, 0.32, 0.15), "Eyes", (90, 0, 0), rough=0),
        Stone("block", "Chest", (0, -1.15, 3.72), (0.035, 0.06, 0.37), "Trim", rough=0),
        Stone("block", "Chest", (0, -1.15, 3.72), (0.37, 0.05, 0.035), "Trim", rough=0),
        Stone("ball", "Skull/Chest", (0, -0.55, 5.48), (0.52, 0.5, 0.4), "Slate"),
        Stone("block", "Skull", (0, -0.7, 6.3), (0.82, 0.72, 0.66), rough=0.02),
        Stone("block", "Skull", (0, -0.98, 5.77), (0.95, 0.72, 0.26), taper=0.86, rough=0.03),
        Stone("block", "Skull", (0, -1.3, 6.03), (0.66, 0.2, 0.07), "Dark", rough=0),
        Stone("cone", "Skull", (0.56, -1.53, 6.12), (0.16, 0.13, 0.2), "Gold", (6, 8, 0), rough=0),
        Stone("block", "Skull", (0, -1.47, 6.33), (0.15, 0.16, 0.2), taper=1.3, rough=0.02),
        Stone("block", "Skull", (0.39, -1.34, 6.44), (0.25, 0.1, 0.19), "Dark", rough=0),
        Stone("ball", "Skull", (0.38, -1.42, 6.43), (0.15, 0.08, 0.14), "Eyes", rough=0),
        Stone("block", "Skull", (0.42, -1.42, 6.69), (0.41, 0.22, 0.13), "Moss", (0, -17, 0)),
        Stone("drum", "Skull", (0, -0.62, 7.0), (1.12, 1.08, 0.08), "Trim", (-9, 0, 0), rough=0),
        Stone("cone", "Skull", (0, -0.52, 7.62), (1.04, 1.0, 0.6), "Roof", (-9, 0, 0), rough=0),
        Stone("ball", "Skull", (0, -0.43, 8.2), (0.15, 0.15, 0.17), "Gold", rough=0),
        Stone("ball", "Arm.L/Chest", (1.85, 0, 4.72), (0.56, 0.5, 0.5), "Slate"),
        Stone("ball", "Arm.L", (2.72, 0, 4.95), (0.88, 0.92, 0.8)),
        Stone("ball", "Arm.L", (2.76, 0, 5.35), (0.76, 0.8, 0.5), "Moss", (0, 12, 0), rough=0.12),
        Stone("block", "Arm.L", (2.8, 0, 4.1), (0.48, 0.52, 0.5), "Ashlar", taper=0.9),
        Stone("ball", "Fist.L/Arm.L", (2.85, 0, 3.45), (0.42, 0.42, 0.42), "Slate"),
        Stone("block", "Fist.L", (2.95, -0.05, 2.6), (0.56, 0.58, 0.66), taper=1.25),
        Stone("block", "Fist.L", (2.99, -0.06, 2.0), (0.8, 0.86, 0.17), "Trim", rough=0),
        Stone("block", "Fist.L", (3.03, -0.08, 1.42), (0.7, 0.78, 0.52), "Ashlar"),
        *(
            Stone("block", "Fist.L", (2.98, y, 0.86), (0.66, 0.25, 0.32), "Ashlar")
            for y in (-0.62, -0.08, 0.46)
        ),
        Stone("block", "Fist.L", (2.5, -0.82, 1.4), (0.25, 0.26, 0.4), "Ashlar", (-12, 18, 0)),
        Stone("ball", "Leg.L/Hips", (0.78, 0, 1.78), (0.44, 0.44, 0.44), "Slate"),
        Stone("block", "Leg.L", (0.98, 0, 1.02), (0.56, 0.6, 0.6), taper=1.15),
        Stone(
            "block", "Leg.L", (1.02, -0.22, 0.3), (0.72, 0.92, 0.3), "Ashlar", taper=1.06, rough=0
        ),
        *(
            Stone("block", "Leg.L", (x, -1.16, 0.23), (0.2, 0.24, 0.21), "Slate", rough=0.02)
            for x in (0.57, 1.02, 1.47)
        ),
    ]
) + [
    # A chimney, a sapling, and a gull.
    Stone("block", "Skull", (0.58, -0.3, 7.62), (0.17, 0.17, 0.45), "Ashlar", (-9, 6, 0), rough=0),
    Stone("block", "Skull", (0.62, -0.23, 8.06), (0.23, 0.23, 0.07), "Trim", (-9, 6, 0), rough=0),
    Stone("drum", "Arm.L", (2.9, 0.1, 5.95), (0.09, 0.09, 0.35), "Roof", (0, 10, 0), rough=0),
    Stone("ball", "Arm.L", (3.0, 0.1, 6.55), (0.46, 0.46, 0.4), "Blossom", rough=0.1),
    Stone("ball", "Arm.L", (3.32, -0.05, 6.35), (0.27, 0.27, 0.24), "Blossom", rough=0.1),
    Stone("ball", "Arm.R", (-2.75, -0.05, 5.98), (0.23, 0.33, 0.23), "Dust", rough=0),
    Stone("block", "Arm.R", (-2.75, 0.13, 6.04), (0.25, 0.3, 0.08), "Slate", (12, 0, 0), rough=0),
    Stone("ball", "Arm.R", (-2.75, -0.25, 6.29), (0.16, 0.17, 0.17), "Dust", rough=0),
    Stone("cone", "Arm.R", (-2.75, -0.5, 6.27), (0.07, 0.06, 0.13), "Gold", (94, 0, 0), rough=0),
    Stone("block", "Arm.R", (-2.75, -0.33, 6.34), (0.15, 0.028, 0.028), "Dark", rough=0),
]

# One unit tall.
MASON = _both_sides(
    [
        Stone("drum", "", (0, 0, 0.33), (0.16, 0.14, 0.2), "Door", taper=1.4, rough=0),
        Stone("ball", "", (0.1, -0.03, 0.06), (0.08, 0.12, 0.07), "Dark", rough=0),
        Stone("ball", "", (0.25, -0.05, 0.36), (0.07, 0.07, 0.07), "Skin", rough=0),
        Stone("ball", "", (0, 0, 0.66), (0.19, 0.18, 0.17), "Skin", rough=0),
        Stone("ball", "", (0.07, -0.165, 0.68), (0.025, 0.02, 0.032), "Dark", rough=0),
        Stone("cone", "", (0, 0.05, 0.91), (0.21, 0.2, 0.17), "Trim", (-14, 0, 0), rough=0),
    ]
) + [
    Stone("drum", "", (-0.28, -0.1, 0.55), (0.022, 0.022, 0.3), "Roof", (14, -8, 0), rough=0),
    Stone("block", "", (-0.32, -0.17, 0.86), (0.085, 0.17, 0.085), "Slate", (14, -8, 0), rough=0),
]

BEVEL = 0.3  # of a block's least radius
SIDES = 8
BALL_POINTS = 42
# Even smooth stones are a little off, so that no two share a plane.
JITTER = 0.002


def outlines(stones: list[Stone]) -> Iterator[Floats]:
    """The points whose convex hull each stone is."""
    random = np.random.default_rng(0)
    for stone in stones:
        radii = np.array(stone.radii)
        points = _SHAPES[stone.shape](radii)
        points[:, :2] *= 1 + (stone.taper - 1) * (1 - points[:, 2:]) / 2
        if stone.shape == "ball":
            points *= 1 + random.normal(0, stone.rough / 2, (len(points), 1))
        elif stone.shape == "block":
            points += random.normal(0, stone.rough / 3, points.shape)
        turn = np.array(Euler(np.radians(stone.turn).tolist()).to_matrix())
        yield (points * radii) @ turn.T + stone.center + random.normal(0, JITTER, 3)


def _block(radii: Floats) -> Floats:
    corners = np.array(list(np.ndindex(2, 2, 2))) * 2.0 - 1
    insets = 1 - (1 - np.eye(3)) * BEVEL * radii.min() / radii
    return (corners[:, None] * insets).reshape(-1, 3)


def _ring(z: float, radius: float = 1.0) -> Floats:
    turns = (np.arange(SIDES) + 0.5) * 2 * np.pi / SIDES
    return np.column_stack([radius * np.cos(turns), radius * np.sin(turns), np.full(SIDES, z)])


_SHAPES = {
    "block": _block,
    "ball": lambda _: fibonacci_sphere(BALL_POINTS),
    "drum": lambda _: np.vstack([_ring(-1), _ring(1)]),
    "cone": lambda _: np.vstack([_ring(-1), _ring(1, 0.07)]),
}
