"""Add Golem, Make Boss, Restore Meshes, Reset and Bake Fight."""

from typing import Any

import bpy

from ...scene.boss import Boss, whole_rig
from ...scene.boss.rig_meshes import rig_under
from ...scene.boss.stages import is_long
from ...scene.store.boss import BossSettings, is_boss
from ...scene.world.placement import place
from ..common.base import Operator, select_only
from ..common.framing import hide_default_cube
from . import view
from .base import BossOperator, boss_object, joined_rig, why_locked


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
    """Make a boss of the active mesh, or of all the visible meshes on its armature"""

    bl_label = "Make Boss"
    is_slow = True

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        obj = _candidate(context)
        if obj is None:
            return "Select a solid mesh or an armature first"
        if is_boss(obj) or (obj.type == "ARMATURE" and whole_rig.boss_on(obj)):
            return "This is a boss already. Select another mesh"
        return super().disabled_reason(context) or (
            why_locked(obj, "apply") if obj.type == "MESH" else None
        )

    def run(self, context: bpy.types.Context) -> None:
        obj = _candidate(context)
        before = obj.modifiers.keys()
        boss = Boss.create(obj, modifiers="apply")
        if applied := [name for name in before if name not in obj.modifiers]:
            self.report({"INFO"}, f"Applied {', '.join(applied)}, so that blows land as you see.")
        if boss.settings.is_joined:
            select_only(context, boss.object)
            if boss.rig.visible_get():
                boss.rig.select_set(True)
            count = len(whole_rig.hidden_meshes(boss.rig))
            made = f"{count} meshes, which are" if count > 1 else "a mesh, which is"
            self.report({"INFO"}, f"Made '{boss.object.name}' of {made} kept hidden.")


def _candidate(context: bpy.types.Context) -> Any:
    """What Make Boss acts on. An importer may leave the empty above a character active."""
    obj = context.active_object
    if obj is None or is_boss(obj) or obj.type == "ARMATURE":
        return obj
    rig = rig_under(obj)
    if obj.type == "MESH":
        return rig if rig and not whole_rig.boss_on(rig) else obj
    rigs = [each for each in obj.children_recursive if each.type == "ARMATURE"]
    return rig or (rigs[0] if len(rigs) == 1 else None)


class STONEWRIGHT_OT_restore_meshes(Operator):
    """Remove the boss of an armature, and show again the meshes that it was made of"""

    bl_label = "Restore Meshes"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if joined_rig(context) is None:
            return "Select a boss that was made of an armature"
        return super().disabled_reason(context)

    def run(self, context: bpy.types.Context) -> None:
        rig = joined_rig(context)
        obj = whole_rig.boss_on(rig)
        if obj and BossSettings.of(obj).is_joined:
            Boss(obj).restore_meshes()
        else:
            whole_rig.show_meshes(rig)
        if rig.visible_get():
            select_only(context, rig)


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
