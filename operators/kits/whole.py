"""Edit Kit, Apply, Check Kit, and going back from the kit to its town."""

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.errors import StonewrightError
from ...scene.kits import Kit
from ...scene.kits.api import users_of
from ...scene.kits.layout import footprint
from ...scene.store.schema import hidden
from ...scene.world.visible import visible_buildings
from ..building.current import current_building
from ..building.tool import activate_build_tool
from ..common.base import Operator
from ..common.framing import frame
from ..common.viewport import in_viewport
from .base import KitOperator, current_kit, leave_edit_mode, show_piece, show_whole


class STONEWRIGHT_OT_edit_kit(KitOperator):
    """Lay out the pieces that it is built from, to change with Blender's own tools"""

    bl_label = "Edit Kit"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if current_kit(context):
            return super().disabled_reason(context)
        return None if current_building(context) else "Start a town or a house first"

    def run_on(self, context: bpy.types.Context, kit: Kit | None) -> None:
        leave_edit_mode(context)
        if kit:
            kit.edit()
        else:
            kit = Kit.create(current_building(context))
        show_whole(context, kit)


class STONEWRIGHT_OT_apply_kit(KitOperator):
    """Rebuild all that uses the kit, with its pieces as they stand now"""

    bl_label = "Apply Kit"

    def run_on(self, context: bpy.types.Context, kit: Kit) -> None:
        kit.apply()
        count = _counted(len(kit.changed), "piece")
        advice = ". Reroll the house to meet new ones" if kit.settings.kind == "HOUSE" else ""
        self.report({"INFO"}, f"Applied the kit, with {count} of your own{advice}")


class STONEWRIGHT_OT_check_kit(KitOperator):
    """Find a town's open seams and mark them in red, or the pieces that a house's kit lacks"""

    bl_label = "Check Kit"

    def run_on(self, context: bpy.types.Context, kit: Kit) -> None:
        problems = kit.check()
        if not problems:
            self.report({"INFO"}, "Nothing is wrong with the kit")
            return
        first = problems[0]
        self.report({"WARNING"}, f"{_counted(len(problems), 'problem')}. {first}")
        if first.object and all(problem.object != context.active_object for problem in problems):
            show_piece(context, kit, first.object)


class STONEWRIGHT_OT_show_kit_problem(KitOperator):
    """Select the object at fault, and frame it"""

    bl_label = "Show"
    bl_options = {"INTERNAL", "UNDO"}

    object_name: str = hidden()

    def run_on(self, context: bpy.types.Context, kit: Kit) -> None:
        obj: bpy.types.Object | None = kit.collection.all_objects.get(self.object_name)
        if obj is None:
            raise StonewrightError(f'"{self.object_name}" is gone. Press Check Kit again.')
        show_piece(context, kit, obj)


class STONEWRIGHT_OT_back_to_town(Operator):
    """Frame the town or house, and take up the Build tool again"""

    bl_label = "Back to Town"
    bl_options = {"INTERNAL", "UNDO"}

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if not in_viewport(context):
            return "Works in the 3D Viewport"
        return None if current_building(context) else "No town or house is in sight"

    def run(self, context: bpy.types.Context) -> None:
        kit = current_kit(context)
        users = users_of(kit.collection) if kit else []
        building = min(visible_buildings(context), key=lambda found: found.object not in users)
        leave_edit_mode(context)
        ground = footprint(building.object)
        center = ground.mean(axis=0)
        radius = float(np.linalg.norm(ground - center, axis=1).max()) + building.cell_size
        height = building.cell_size * building.top_layer
        frame(context, Vector(center) + Vector((0, 0, height / 3)), radius + height / 2)
        activate_build_tool(context, building)


class STONEWRIGHT_OT_use_built_in_kit(Operator):
    """Forget the kit, and build with the built-in pieces"""

    bl_label = "Use Built-in Kit"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return None if current_building(context) else "Start a town or a house first"

    def run(self, context: bpy.types.Context) -> None:
        current_building(context).kit = None


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
