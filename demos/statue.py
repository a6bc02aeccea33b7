"""A hare emerging from a block of marble, on a quay. Every mark is a real cut."""

from math import radians
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector
from mathutils.bvhtree import BVHTree

from ..geometry.core.steps import Steps, stepwise
from ..scene.carve import carve_brush, carve_dent, slice_plane
from ..scene.carve.debris import discard
from ..scene.common.materials import marble
from . import statue_models as models
from .rendering import add_camera, add_daylight

BLOCK = np.array([(-1.3, -1.4, 0.0), (1.45, 1.6, 4.05)])
# The figure is free on one side of this plane, and still in the stone on the other.
FRONTIER, FREED_SIDE = Vector((0.1, -0.3, 1.45)), Vector((-0.6, -0.66, 0.44)).normalized()
PLINTH = 0.28
# From coarse to fine: the brush, its width, the number of blows, and how far past the frontier.
PASSES = (("shard", 0.8, 26, 0.1), ("hammer", 0.64, 120, 0.3), ("hammer", 0.36, 90, 0.4))
PLACES_WEIGHED = 5
SCALE = 2.6
FRAMED = ((1.2, -2.7, 0), (-2.6, -1.5, 0), (3.1, 0, 0), (0, 0.5, 4.4))
MINIATURE_F_STOP = 0.11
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
    blows = [(brush, width, reach) for brush, width, count, reach in PASSES for _ in range(count)]
    for done, (brush, width, reach) in enumerate(blows):
        yield 0.7 * done / len(blows)
        chips += _strike(block, skin, brush, width, reach, random)
    yield 0.7
    _scatter(chips, random)
    yard = [block, *chips, models.face(), *models.workshop()]

    floor = Vector((0, 0, models.harbor()))
    for obj in yard:
        obj.location, obj.scale = obj.location * SCALE + floor, obj.scale * SCALE
    look = add_daylight(hour=14.5, sun_bearing=radians(-70))
    # Lines and haze would keep their sharp edges where the lens blurs.
    look.settings.outlines, look.settings.haze_amount = "OFF", 0.0
    film: Any = bpy.context.scene.view_settings
    film.look, film.exposure = "Medium High Contrast", -0.2
    frame = np.array(FRAMED) * SCALE + np.array(floor)
    camera: Any = add_camera(frame, bearing=radians(24), tilt=radians(9), lens=48)
    lens = camera.data.dof
    lens.use_dof, lens.focus_object, lens.aperture_fstop = True, block, MINIATURE_F_STOP


def _free(block: bpy.types.Object, figure: bpy.types.Object) -> None:
    """Take away all the stone around the figure, on one side of the frontier."""
    waste = models.box("Waste", np.array([(-9, -9, PLINTH), (9, 9, 9)]), None)
    halves = [waste, *slice_plane(waste, FRONTIER, FREED_SIDE).pieces]
    mould = max(halves, key=lambda half: FREED_SIDE.dot(_middle(half)))
    carve_brush(mould, figure)
    discard([*carve_brush(block, mould).pieces, *halves, figure])


def _strike(
    block: Any, figure: Any, brush: str, width: float, reach: float, random: np.random.Generator
) -> list[bpy.types.Object]:
    """Strike the highest of a few places, no larger than spares the figure."""
    bpy.context.view_layer.update()
    places: list[tuple[float, Vector, Vector, float]] = []
    while len(places) < PLACES_WEIGHED:
        aim = Vector([random.uniform(low, high) for low, high in BLOCK.T])
        is_hit, point, normal, _ = block.ray_cast(aim + 6 * FREED_SIDE, -FREED_SIDE)
        height = (point - FRONTIER).dot(FREED_SIDE)
        size = min(width * random.uniform(0.7, 1), 2 * figure.find_nearest(point)[3])
        if is_hit and point.z > PLINTH + 0.05 and height > -reach and size > width / 3:
            places.append((height, point, -2 * FREED_SIDE - normal, size))
    _, point, direction, size = max(places, key=lambda place: place[0])
    seed = int(random.integers(1000))
    cut = carve_dent(block, point, direction, size, brush=brush, seed=seed, chips=True)
    kept = cut.chips[:1] if cut.removed_volume > LEAST_CHIP else []
    discard(cut.pieces + cut.chips[len(kept) :])
    return kept


def _scatter(chips: list[Any], random: np.random.Generator) -> None:
    """Lay the chips on the ground where they would have flown, most of them close by."""
    half_width = (BLOCK[1, :2] - BLOCK[0, :2]) / 2
    for chip in chips:
        chip.scale *= random.uniform(*CHIP_SCALE)
        points = np.array([vertex.co for vertex in chip.data.vertices]) * chip.scale.x
        flattest = Vector(np.linalg.eigh(np.cov(points.T))[1][:, 0].tolist())
        turn = Euler((*random.normal(0, 0.2, 2), random.uniform(0, 7))).to_quaternion()
        turn = turn @ flattest.rotation_difference((0, 0, 1))
        bearing = random.normal(radians(-115), radians(48))
        way = np.array([np.cos(bearing), np.sin(bearing)])
        distance = (half_width / np.abs(way)).min() + 0.15 + random.exponential(0.36)
        lowest = (points @ np.array(turn.to_matrix())[2]).min()
        chip.location, chip.rotation_euler = (*way * distance, -lowest * 0.85), turn.to_euler()


def _middle(obj: Any) -> Vector:
    places = [vertex.co for vertex in obj.data.vertices]
    return obj.location + sum(places, Vector()) / len(places)
