"""A hare emerging from a block of marble, on a quay. Every mark is a real cut."""

from math import radians
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ..geometry.carve.falling import pile
from ..geometry.core.solids import spaced_apart
from ..geometry.core.steps import Steps, stepwise
from ..scene.carve import carve_brush, carve_dent, carving, slice_plane
from ..scene.carve.debris import discard
from ..scene.common.materials import marble
from ..scene.common.meshes import read_triangulated
from . import statue_models as models
from .rendering import add_miniature

BLOCK = np.array([(-1.3, -1.4, 0.0), (1.45, 1.6, 4.05)])
# The figure is free on one side of this plane, and still in the stone on the other.
FRONTIER, FREED_SIDE = Vector((0.1, -0.3, 1.45)), Vector((-0.6, -0.66, 0.44)).normalized()
PLINTH = 0.28
# From coarse to fine: the brush, its width, the most blows, and how far past the frontier.
PASSES = (("shard", 0.8, 26, 0.1), *[("hammer", 0.64, 40, 0.3)] * 3, ("hammer", 0.36, 90, 0.4))
PLACES_WEIGHED, SPACING = 600, 0.4  # the spacing is in widths of the brush
SCALE = 2.6
FRAMED = ((1.2, -2.7, 0), (-2.6, -1.5, 0), (3.1, 0, 0), (0, 0.5, 4.4))
CHIP_SCALE = (0.4, 0.85)  # Chips break as they land.
LEAST_CHIP = 0.0008  # cubic meters, before scaling


@stepwise
def build() -> Steps[None]:
    random = np.random.default_rng(3)
    block = models.box("Statue", BLOCK, marble())
    figure = models.hare()
    skin = BVHTree.FromObject(figure, bpy.context.evaluated_depsgraph_get())
    _free(block, figure)
    chips: list[bpy.types.Object] = []
    for done, (brush, width, count, reach) in enumerate(PASSES):
        blows = _aim(block, skin, width, reach, random)[:count]
        with carving(block):
            for index, blow in enumerate(blows):
                yield 0.7 * (done + index / len(blows)) / len(PASSES)
                chips += _strike(block, blow, brush, int(random.integers(1000)))
    yield 0.7
    _scatter(chips, random)
    yard = [block, *chips, models.face(), *models.workshop()]

    floor = Vector((0, 0, models.harbor()))
    for obj in yard:
        obj.location, obj.scale = obj.location * SCALE + floor, obj.scale * SCALE
    add_miniature(
        np.array(FRAMED) * SCALE + np.array(floor), block, bearing=radians(24), tilt=radians(9)
    )


def _free(block: bpy.types.Object, figure: bpy.types.Object) -> None:
    """Take away all the stone around the figure, on one side of the frontier."""
    waste = models.box("Waste", np.array([(-9, -9, PLINTH), (9, 9, 9)]), None)
    halves = [waste, *slice_plane(waste, FRONTIER, FREED_SIDE).pieces]
    mould = max(halves, key=lambda half: FREED_SIDE.dot(_middle(half)))
    carve_brush(mould, figure)
    discard([*carve_brush(block, mould).pieces, *halves, figure])


def _aim(
    block: Any, figure: Any, width: float, reach: float, random: np.random.Generator
) -> list[tuple[Vector, Vector, float]]:
    """The points, directions and sizes of a pass's blows, no larger than spares the figure.

    They keep apart, so that each meets the stone as it is now. The highest places go first.
    """
    bpy.context.view_layer.update()
    places: list[tuple[float, Vector, Vector, float]] = []
    for aim in random.uniform(BLOCK[0], BLOCK[1], (PLACES_WEIGHED, 3)).tolist():
        is_hit, point, normal, _ = block.ray_cast(Vector(aim) + 6 * FREED_SIDE, -FREED_SIDE)
        height = (point - FRONTIER).dot(FREED_SIDE)
        size = min(width * random.uniform(0.7, 1), 2 * figure.find_nearest(point)[3])
        if is_hit and point.z > PLINTH + 0.05 and height > -reach and size > width / 3:
            places.append((height, point, -2 * FREED_SIDE - normal, size))
    places.sort(key=lambda place: -place[0])
    apart = spaced_apart(np.array([place[1] for place in places]), SPACING * width)
    return [places[index][1:] for index in apart]


def _strike(block: Any, blow: tuple[Vector, Vector, float], brush: str, seed: int) -> list[Any]:
    cut = carve_dent(block, *blow, brush=brush, seed=seed, chips=True)
    kept = cut.chips[:1] if cut.removed_volume > LEAST_CHIP else []
    discard(cut.pieces + cut.chips[len(kept) :])
    return kept


def _scatter(chips: list[Any], random: np.random.Generator) -> None:
    """Drop the chips where they would have flown, most of them close by."""
    bearings = random.normal(radians(-115), radians(48), len(chips))
    ways = np.column_stack([np.cos(bearings), np.sin(bearings)])
    half_width = (BLOCK[1, :2] - BLOCK[0, :2]) / 2
    distances = (half_width / np.abs(ways)).min(axis=1) + 0.15 + random.exponential(0.46, len(ways))
    for chip in chips:
        chip.data.transform(Matrix.Scale(random.uniform(*CHIP_SCALE), 4))
    stones = [read_triangulated(chip.data) for chip in chips]
    matrices = pile(stones, ways * distances[:, None], np.empty((0, 3, 3)), random)
    for chip, matrix in zip(chips, matrices, strict=True):
        chip.matrix_basis = matrix


def _middle(obj: Any) -> Vector:
    places = [vertex.co for vertex in obj.data.vertices]
    return obj.location + sum(places, Vector()) / len(places)
