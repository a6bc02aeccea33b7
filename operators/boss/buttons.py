"""Add Golem, Make Boss, Reset and Bake Fight."""

import bpy

from ...scene.boss import Boss
from ...scene.boss.stages import is_long
from ...scene.store.boss import BossSettings, is_boss
from ...scene.world.placement import place
from ..common.base import Operator, select_only
from ..common.framing import hide_default_cube
from . import view
from .base import BossOperator, boss_object, why_locked


class STONEWRIGHT_OT_add_golem(Operator):
    """Add the marble golem at the 3D cursor, ready to fight"""

    bl_label = "Golem"
    is_slow = True

    def run(self, context: bpy.types.Context) -> None:
        hide_default_cube(context)
        boss = place(Boss.create_golem())
        select_only(context, boss.rig)
        if context.area and context.area.type == "VIEW_3D":
            view.show(context, boss)


class STONEWRIGHT_OT_make_boss(Operator):
    """Make a boss of the active mesh. Its vertex groups become its parts"""

    bl_label = "Make Boss"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        obj = context.active_object
        if obj is None or obj.type != "MESH":
            return "Select a solid mesh first"
        if is_boss(obj):
            return "This is a boss already. Select another mesh"
        return super().disabled_reason(context) or why_locked(obj)

    def run(self, context: bpy.types.Context) -> None:
        Boss.create(context.active_object)


class STONEWRIGHT_OT_reset_boss(BossOperator):
    """Bring the whole boss back and forget the fight. A bake is kept, but hidden"""

    bl_label = "Reset"

    def run(self, context: bpy.types.Context) -> None:
        self.boss(context).reset()
        context.scene.frame_set(context.scene.frame_start)


class STONEWRIGHT_OT_bake_fight(BossOperator):
    """Turn the fight into an ordinary animation that can be scrubbed, rendered and exported"""

    bl_label = "Bake Fight"
    is_slow = True

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if reason := super().disabled_reason(context):
            return reason
        stages = BossSettings.of(boss_object(context)).stages
        return None if stages else "Land a blow in a fight first"

    def run(self, context: bpy.types.Context) -> None:
        boss = self.boss(context)
        collection = boss.bake(joined=is_long(boss.settings))
        context.scene.frame_set(context.scene.frame_start)
        self.report({"INFO"}, f"Baked into '{collection.name}'. Play the animation to see it.")
