"""What guards the edge of a floor. Each is stretched along x to its place, and faces the drop."""

from ....core.palette import ASHLAR, RUBBLE, STONE
from ....core.sketch import Sketch
from ....town.colliders import GUARD_HEIGHT
from ....town.props import Prop

LENGTH = 0.5  # as they are drawn


def _wall(sketch: Sketch, section: list[tuple[float, float]], paints: list[int]) -> None:
    rings = [[(x, y, z) for y, z in section] for x in (-LENGTH / 2, LENGTH / 2)]
    sketch.loft(rings, paints, caps=(paints[-1], paints[-1]))


def parapet(sketch: Sketch) -> None:
    """A low wall under a pale coping."""
    section = [(-0.036, -0.04), (0.012, -0.04), (0.012, 0.165), (0.022, 0.17), (0.018, 0.2)]
    section += [(-0.042, 0.2), (-0.046, 0.17), (-0.036, 0.165)]
    _wall(
        sketch,
        section,
        [STONE - 1, STONE, *[ASHLAR - 1, ASHLAR, ASHLAR, ASHLAR, ASHLAR - 1], STONE],
    )


def garden_wall(sketch: Sketch) -> None:
    section = [(-0.05, -0.04), (0.012, -0.04), (0.006, 0.11), (-0.018, 0.13), (-0.042, 0.11)]
    _wall(sketch, section, [RUBBLE - 1, RUBBLE, RUBBLE + 1, RUBBLE + 1, RUBBLE])


def battlement(sketch: Sketch) -> None:
    """A breastwork that stands out on brackets, with one merlon."""
    section = [(-0.03, -0.07), (0.06, -0.07), (0.06, 0.15), (-0.03, 0.15)]
    _wall(sketch, section, [RUBBLE - 4, RUBBLE, ASHLAR, RUBBLE])
    merlon = [(-0.03, 0.15), (0.06, 0.15), (0.06, 0.32), (0.03, 0.35), (-0.03, 0.35)]
    rings = [[(x, y, z) for y, z in merlon] for x in (-0.125, 0.125)]
    sketch.loft(rings, [RUBBLE, RUBBLE, ASHLAR, ASHLAR, RUBBLE], caps=(RUBBLE, RUBBLE))
    bracket = [(-0.03, -0.24), (0.055, -0.12), (0.055, -0.07), (-0.03, -0.07)]
    for middle in (-0.15, 0, 0.15):
        rings = [[(middle + x, y, z) for y, z in bracket] for x in (-0.033, 0.033)]
        sketch.loft(rings, ASHLAR - 1, caps=(ASHLAR - 2, ASHLAR - 2))


def _collider(sketch: Sketch) -> None:
    sketch.box((-LENGTH / 2, LENGTH / 2), (-0.036, 0.012), (0, GUARD_HEIGHT), STONE)


PARAPETS = {
    "parapet": Prop(parapet, collider=_collider),
    "garden wall": Prop(garden_wall, collider=_collider),
    "battlement": Prop(battlement, collider=_collider),
}
