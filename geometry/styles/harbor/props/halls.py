"""The pieces of a hall. Those on walls have the wall at y = 0, and their origin at their foot."""

import numpy as np

from ....core.palette import ACCENT, ASHLAR, CLOTH, FRAME, GLASS, GOLD, IRON, SLATE, WALL, WOOD
from ....core.sketch import Sketch, disc, facing, rectangle
from ....town.colliders import stacked_box
from ....town.props import Prop
from .masonry import SUNK, frame, pointed

TALL_WINDOW_HEIGHT, BUTTRESS_HEIGHT = 1.45, 1.7  # as they are drawn
PORTAL_HALF_WIDTH, ROSE_RADIUS = 0.42, 0.3
_DRESSED = FRAME - 1  # the pale stone of frames


def lancet(sketch: Sketch) -> None:
    frame(sketch, pointed(0.1, 0, 0.46), pointed(0.065, 0.035, 0.41), 0.026, _DRESSED, GLASS)
    sketch.face(facing(disc(0.042, 0.27, 4), 0.012), CLOTH)


def tall_window(sketch: Sketch) -> None:
    """Two lights under a roundel, with lozenges of stained glass."""
    top = TALL_WINDOW_HEIGHT
    frame(sketch, pointed(0.18, 0, top), pointed(0.135, 0.045, top - 0.065), 0.034, _DRESSED, GLASS)
    fork = top - 0.4
    sketch.plate(rectangle((-0.012, 0.012), (0.045, fork)), (0, 0.022), _DRESSED)
    for way in (-1, 1):
        sketch.beam([(0, 0.012, fork - 0.01), (way * 0.13, 0.012, fork + 0.15)], 0.022, _DRESSED)
        for index, z in enumerate(np.linspace(0.2, fork - 0.12, 4)):
            lozenge = disc(0.045, 0, 4) * (1, 1.5) + (way * 0.073, z)
            sketch.face(facing(lozenge, 0.012), GOLD if index % 2 else CLOTH)
    sketch.face(facing(disc(0.055, top - 0.23, 6), 0.012), CLOTH)


def rose_window(sketch: Sketch) -> None:
    """Its origin is at its center."""
    steps = ((1, -0.14), (1, 0.06), (0.84, 0.06), (0.8, 0.03))
    rings = [facing(disc(ROSE_RADIUS * size, 0, 16), y) for size, y in steps]
    sketch.loft(rings, [[_DRESSED - 1], [_DRESSED], [_DRESSED - 2]], caps=(None, _DRESSED))
    petal = np.array([(0.27, -0.06), (0.63, -0.2), (0.77, 0), (0.63, 0.2), (0.27, 0.06)])
    for angle in np.arange(8) * np.pi / 4:
        turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
        sketch.face(facing(petal @ turn * ROSE_RADIUS, 0.034), GLASS)
        sketch.face(facing((disc(0.1, 0, 4) + (0.58, 0)) @ turn * ROSE_RADIUS, 0.038), CLOTH)
    sketch.face(facing(disc(0.19 * ROSE_RADIUS, 0, 8), 0.034), GOLD)


def portal(sketch: Sketch) -> None:
    """A double door deep in stepped arches, under a steep gable between two pinnacles."""
    half, front = PORTAL_HALF_WIDTH - 0.08, 0.13
    gable = np.array([(half, 0.5), (half, 0.8), (half / 2, 1.05), (0, 1.3)])
    outer = np.concatenate([[(-half, -0.02), (half, -0.02)], gable, gable[-2::-1] * (-1, 1)])
    rings = [facing(outer, -0.2), facing(outer, front)]
    for step in range(3):
        arch = pointed(0.29 - 0.04 * step, -0.01, 0.93 - 0.055 * step)
        rings += [facing(arch, front - 0.035 * depth) for depth in (step, step + 1)]
    shades = [WALL - 1, WALL, _DRESSED - 2, _DRESSED, WALL - 3, _DRESSED, WALL - 3]
    sketch.loft(rings, np.array(shades)[:, None], caps=(None, WALL - 2))
    for way in (-1, 1):
        leaf = sorted((way * 0.006, way * 0.205))
        sketch.plate(rectangle((leaf[0], leaf[1]), (0.02, 0.56)), (0.02, 0.034), ACCENT)
        for z in (0.13, 0.43):
            strap = rectangle((leaf[0] + 0.02, leaf[1] - 0.02), (z, z + 0.022))
            sketch.face(facing(strap, 0.038), IRON)
        slope = [(half + 0.02, 0.76), (half + 0.02, 0.83), (0, 1.36), (0, 1.29)]
        outline = np.array(slope[::way]) * (way, 1)
        sketch.plate(outline, (-0.2, front + 0.025), _DRESSED)
        x = way * (half + 0.025)
        sketch.box((x - 0.055, x + 0.055), (-0.2, front + 0.03), (0, 0.84), WALL)
        _pinnacle(sketch, (x, front - 0.035, 0.84))
    sketch.face(facing(disc(0.075, 0.67, 8), 0.03), GOLD)
    sketch.face(facing(disc(0.055, 1.06, 6), front + 0.004), GLASS)
    sketch.box((-0.3, 0.3), (0, front + 0.05), (-0.02, 0.02), ASHLAR - 1)


def _portal_collider(sketch: Sketch) -> None:
    stacked_box(sketch, (-PORTAL_HALF_WIDTH, PORTAL_HALF_WIDTH), (-0.05, 0.16), (0, 0.9), 3)


def buttress(sketch: Sketch) -> None:
    """It steps in twice, under sloping stones."""
    steps = [
        (0.2, 0),
        (0.2, 0.34),
        (0.14, 0.42),
        (0.14, 0.68),
        (0.085, 0.75),
        (0.085, 0.91),
        (0, 1),
    ]
    rings = [
        [(x, y, z * BUTTRESS_HEIGHT) for x, y in rectangle((-0.075, 0.075), (SUNK, out))]
        for out, z in steps
    ]
    paints = [[WALL, WALL, SLATE if index % 2 else WALL, WALL] for index in range(6)]
    sketch.loft(rings, paints, caps=(WALL, None))


def _buttress_collider(sketch: Sketch) -> None:
    sketch.box((-0.075, 0.075), (SUNK, 0.2), (0, 0.6 * BUTTRESS_HEIGHT), WALL)


def sound_opening(sketch: Sketch) -> None:
    """A dark arch with a bell over louvers."""
    frame(sketch, pointed(0.175, 0, 0.66), pointed(0.135, 0.035, 0.6), 0.04, _DRESSED, IRON - 4)
    for z in (0.05, 0.12):
        section = [(0.008, z + 0.06), (0.036, z), (0.036, z + 0.02), (0.008, z + 0.075)]
        sketch.loft([[(x, *each) for each in section] for x in (-0.135, 0.135)], WOOD)
    bell = np.array([(0.1, 0.25), (0.068, 0.3), (0.055, 0.41), (0.02, 0.46)])
    sketch.plate(np.concatenate([bell, bell[::-1] * (-1, 1)]), (0, 0.03), GOLD)


def _cross(sketch: Sketch, foot: float, height: float, paint: int) -> None:
    arm, bar = foot + 0.68 * height, 0.085 * height
    sketch.beam([(0, 0, foot), (0, 0, foot + height)], bar, paint)
    sketch.beam([(-0.28 * height, 0, arm), (0.28 * height, 0, arm)], bar * 0.9, paint)


def cross(sketch: Sketch) -> None:
    sketch.lathe([(0.085, -0.1), (0.07, 0.04), (0.03, 0.09)], _DRESSED, sides=4)
    _cross(sketch, 0.08, 0.36, _DRESSED)


def spire(sketch: Sketch) -> None:
    """An eight-sided needle with four small gables, under a gilded ball and cross."""
    profile = [(0.44, 0), (0.35, 0.3), (0.025, 2.15), (0.06, 2.2), (0.06, 2.25), (0.015, 2.3)]
    sketch.lathe(profile, [SLATE, SLATE, GOLD, GOLD, GOLD])
    _cross(sketch, 2.28, 0.5, GOLD)
    gable = np.array([(-0.06, 0.5), (0.06, 0.5), (0.06, 0.68), (0, 0.8), (-0.06, 0.68)])
    for angle in np.arange(4) * np.pi / 2:
        turn = np.array([(np.cos(angle), np.sin(angle), 0), (-np.sin(angle), np.cos(angle), 0)])
        turn = np.vstack([turn, (0, 0, 1)])
        rings = [facing(gable, y) @ turn for y in (0.18, 0.31)]
        sketch.loft(rings, SLATE - 1, caps=(None, _DRESSED))
        sketch.face(facing(pointed(0.03, 0.53, 0.71), 0.314) @ turn, IRON - 2)


def _pinnacle(sketch: Sketch, at: tuple[float, float, float]) -> None:
    profile = [(0.07, -0.02), (0.07, 0.13), (0.092, 0.14), (0.062, 0.18), (0.006, 0.42)]
    sketch.lathe(profile, [WALL, _DRESSED, _DRESSED, _DRESSED], sides=4, at=at)


def pinnacle(sketch: Sketch) -> None:
    _pinnacle(sketch, (0, 0, 0))


HALLS = {
    "portal": Prop(portal, depth=0.18, collider=_portal_collider),
    "tall window": Prop(tall_window, wall=0.44),
    "lancet": Prop(lancet, wall=0.28),
    "rose window": Prop(rose_window),
    "buttress": Prop(buttress, depth=0.2, collider=_buttress_collider),
    "sound opening": Prop(sound_opening, wall=0.43),
    "spire": Prop(spire),
    "pinnacle": Prop(pinnacle),
    "cross": Prop(cross),
}
