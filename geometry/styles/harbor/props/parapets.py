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
    """A breastwork on a corbel table, with two merlons."""
    section = [(-0.04, -0.16), (0, -0.16), (0.04, -0.08), (0.04, 0.15), (-0.04, 0.15)]
    _wall(sketch, section, [RUBBLE, RUBBLE - 2, RUBBLE, RUBBLE + 1, RUBBLE])
    for middle in (-LENGTH / 4, LENGTH / 4):
        sketch.box((middle - 0.075, middle + 0.075), (-0.04, 0.04), (0.15, 0.3), RUBBLE)


def _collider(sketch: Sketch) -> None:
    sketch.box((-LENGTH / 2, LENGTH / 2), (-0.036, 0.012), (0, GUARD_HEIGHT), STONE)


PARAPETS = {
    "parapet": Prop(parapet, collider=_collider),
    "garden wall": Prop(garden_wall, collider=_collider),
    "battlement": Prop(battlement, collider=_collider),
}
