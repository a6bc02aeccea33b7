"""A wrecking ball bursts the hare. The pieces are rigid bodies, so the animation plays it."""

from math import radians
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..geometry.core.steps import Steps, stepwise
from ..scene.carve import fracture, make_rigid
from ..scene.common.keyframes import assign_new_action, write_keys
from . import statue_models as models
from .rendering import add_miniature

SCALE = 2.2
PIECES = 150
PLINTH, NECK = 1.1, 2.9
BLOW = Vector((-0.5, -0.6, 2.1))  # in the hare's own units, as all places here
PIVOT, CHAIN, BALL = Vector((-2.45, -0.55, 6.5)), 4.75, 0.56
SWING, SWING_FRAMES, DYING = radians(85), 88, 41
SHUTTER, LAST_FRAME = 37, 110
FRAMED = ((-2.2, 0, 0), (3.4, -1, 0), (0, -1.4, 0), (0, 0, 5.6))


@stepwise
def build() -> Steps[None]:
    scene: Any = bpy.context.scene
    scene.frame_end = LAST_FRAME
    statue, ball = models.standing_hare(PLINTH), models.wrecking_ball(CHAIN, BALL)
    ball.parent.location = PIVOT
    plinth = models.plinth(PLINTH)
    floor = Vector((0, 0, models.harbor()))
    for obj in (statue, ball.parent, plinth):
        obj.location, obj.scale = obj.location * SCALE + floor, obj.scale * SCALE
    _swing(ball.parent)
    add_miniature(
        np.array(FRAMED) * SCALE + np.array(floor), plinth, bearing=radians(-6), tilt=radians(1)
    )
    yield 0.2

    cut = fracture(statue, PIECES, seed=1, near=BLOW * SCALE + floor, interior=models.amethyst())
    yield 0.4
    bond: Any
    for bond in make_rigid([statue, *cut.pieces], against=ball):
        ends = bond.rigid_body_constraint.object1, bond.rigid_body_constraint.object2
        if all(end.location.z > floor.z + NECK * SCALE for end in ends):
            bond.rigid_body_constraint.use_breaking = False  # The head flies off whole.
    for frame in range(1, LAST_FRAME + 1):
        yield 0.5 + 0.5 * frame / LAST_FRAME
        scene.frame_set(frame)
    # A saved file keeps only a baked simulation.
    with bpy.context.temp_override(scene=scene, point_cache=scene.rigidbody_world.point_cache):
        bpy.ops.ptcache.bake_from_cache()
    scene.frame_set(SHUTTER)


def _swing(chain: bpy.types.Object) -> None:
    """Key a pendulum that is let go in the first frame, and comes to rest."""
    frames = np.arange(LAST_FRAME)
    angles = SWING * np.cos(2 * np.pi * frames / SWING_FRAMES) * np.exp(-((frames / DYING) ** 2))
    assign_new_action(chain, "Swing")
    write_keys(chain, "rotation_euler", frames + 1, np.outer(angles, (0, 1, 0)))
