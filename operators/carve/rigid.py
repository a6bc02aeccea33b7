"""The button that makes rigid bodies of pieces."""

from typing import Any

import bpy

from ...scene.carve.rigid import STONE, make_rigid, pieces_and_obstacles
from ...scene.store.schema import field
from ..common.base import Operator


class STONEWRIGHT_OT_make_rigid(Operator):
    """Make the selected pieces rigid bodies, which hold together until something hits them.
    One piece stands for all of its object. An animated mesh keeps its motion, and strikes them"""

    bl_label = "Make Rigid"
    is_slow = True

    density: float = field(
        "Density",
        "Kilograms in a cubic meter: 600 for wood, 2,600 for stone, 7,800 for iron",
        default=STONE,
        min=1,
        soft_max=20_000,
        precision=0,
        step=10_000,
    )
    strength: float = field(
        "Strength",
        "How hard a blow the pieces withstand. At 0, they fall apart at once",
        default=1,
        min=0,
        soft_max=10,
    )

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        has_mesh = any(obj.type == "MESH" for obj in context.selected_objects)
        return super().disabled_reason(context) or (None if has_mesh else "Select pieces first")

    def run(self, context: bpy.types.Context) -> None:
        pieces, obstacles = pieces_and_obstacles(context.selected_objects)
        make_rigid(pieces, density=self.density, strength=self.strength, against=obstacles)
        scene: Any = context.scene
        scene.frame_set(scene.rigidbody_world.point_cache.frame_start)
        moving = [obj.name for obj in obstacles if obj.rigid_body and obj.rigid_body.kinematic]
        struck = f"'{moving[0]}' keeps its motion, and strikes rigid pieces. " if moving else ""
        mass = sum(obj.rigid_body.mass for obj in pieces) * scene.unit_settings.scale_length**3
        weight = f"{mass:,.0f}" if mass >= 100 else f"{mass:.3g}"
        made = f"Rigid bodies: {len(pieces)}, of {weight} kg. " if pieces else ""
        self.report({"INFO"}, f"{made}{struck}Play the animation")
