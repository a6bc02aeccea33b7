"""The moment that the golem's arm comes off, in a town square. The fight is baked, so it plays."""

from collections.abc import Callable, Sequence
from math import radians
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..geometry.core.steps import Steps, stepwise
from ..geometry.outlines.shapes import ready_made
from ..scene.boss import Boss, Fight
from ..scene.grid.api import make_grid
from ..scene.town.api import Town
from .rendering import add_camera, add_daylight, paving_height

SQUARE, SCALE = 17.0, 1.35
# Where on a bone, and from which side of the golem, the first blows land.
OPENING = (
    ("Chest", 0.75, (-0.5, -1, 0.1), "hammer"),
    ("Leg.R", 0.45, (-0.6, -1, 0.2), "pick"),
    ("Chest", 0.35, (0.8, -1, 0), "axe"),
    ("Skull", 1.3, (-1, -0.6, 0.3), "pick"),
)
SHUTTER = 0.33  # seconds after the arm is cut


@stepwise
def build() -> Steps[None]:
    boss = Boss.create_golem(location=(-4, 7, square()))
    boss.rig.scale, boss.rig.rotation_euler.z = (SCALE, SCALE, SCALE), radians(-6)
    yield 0.2
    with Fight(boss) as fight:
        open_fight(fight)
        yield 0.5
        moment = fight.frame + round(SHUTTER * fight.duel.world.fps)
        _wait(fight, lambda: fight.frame >= moment)
        feet, mason = fight.duel.boss.place.copy(), fight.duel.mason.place.copy()
        height, heading = fight.duel.world.height, fight.duel.boss.heading
        _wait(fight, lambda: fight.frame >= moment + 50)
    bpy.context.scene.frame_end = fight.frame
    yield 0.7
    boss.bake()
    yield 0.9
    bpy.context.scene.frame_set(moment)
    add_daylight(sun_bearing=radians(-30))
    framed = [feet + Vector((x, 0, z)) * height for x in (-0.6, 0.8) for z in (-0.03, 1.2)]
    add_camera(np.array([*framed, mason]), bearing=heading + radians(82), tilt=radians(7), lens=42)


def open_fight(fight: Fight) -> None:
    """Land a few blows, and then cut off the left arm as the right one is raised."""
    for bone, share, side, weapon in OPENING:
        _wait(fight, lambda: fight.charge == 1)
        _strike(fight, bone, share, side, weapon)
    _wait(fight, lambda: fight.threat == "right arm" and fight.duel.progress > 0.55)
    fight.charge = 1.0
    _cut_off_arm(fight)


def square() -> float:
    """Build a harbor town round an open square. Returns the height of its paving."""
    town = Town.create(make_grid(ready_made("CIRCLE", 70), edge_length=3.4, seed=2), seed=4)
    town.settings.water = "SEA"
    town.generate(density=0.9, height=2)
    places, inner = town.grid.vertices, ~town.grid.outer
    is_open = (np.hypot(*places.T) < SQUARE) | (places[:, 1] < -2)
    town.clear([cell for cell in town.cells if is_open[cell[0]] and cell[1]])
    town.fill((vertex, 0) for vertex in np.flatnonzero(is_open & inner).tolist())
    town.settings.skipped_rules = {"GARDENS"}
    return paving_height(town)


def _wait(fight: Fight, is_time: Callable[[], bool]) -> None:
    while not (is_time() or fight.is_still):
        fight.step()
    bpy.context.view_layer.update()


def _on_bone(boss: Boss, name: str, share: float) -> Vector:
    bone = boss.rig.pose.bones[name]
    return boss.rig.matrix_world @ bone.head.lerp(bone.tail, share)


def _strike(fight: Fight, bone: str, share: float, side: Sequence[float], weapon: str) -> None:
    way = -(fight.boss.rig.matrix_world.to_3x3() @ Vector(side)).normalized()
    start = _on_bone(fight.boss, bone, share) - way * 2.2 * fight.boss.rig.scale.x
    found: Any = bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), start, way)
    fight.strike(found[1], way, weapon=weapon)


def _cut_off_arm(fight: Fight) -> None:
    """Bring the sword up through the left shoulder."""
    rig = fight.boss.rig
    turn = (rig.matrix_world @ rig.pose.bones["Chest"].matrix_channel).to_quaternion()
    way = turn @ Vector((0, 0, 1))
    shoulder = _on_bone(fight.boss, "Arm.L", 0) - way * 0.15 * rig.scale.x
    fight.strike(shoulder, way, weapon="sword", edge=turn @ Vector((0, 1, 0)))
