"""Which kit the buttons work on, and bringing its parts into view."""

from math import radians
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...scene.kits import Kit
from ...scene.kits.parts import VARIANT, extent_of, marks_of
from ...scene.store.kits import kit_kind, role_of
from ..building.current import current_building
from ..common.base import Operator, select_only
from ..common.framing import frame
from ..common.viewport import in_viewport, view_region

TILT = radians(40)
OBLIQUE = (radians(58), 0, radians(28))
SELECT_TOOL = "builtin.select_box"
CLOSE_UP = 1.5  # the radius shown round one piece, in the kit's units
WHOLE = 0.44  # the radius shown round a kit, in its longest sides
SIDEBAR_SHARE, AHEAD = 0.12, 0.06  # of a kit's width and depth
FAR_CLIP = 4.0  # view distances


def kit_of_active_piece(context: bpy.types.Context) -> Kit | None:
    obj = context.active_object
    if role_of(obj) != VARIANT:
        return None
    kits = (kit for kit in bpy.data.collections if kit_kind(kit) and obj in kit.all_objects[:])
    return _wrapped(next(kits, None))


def current_kit(context: bpy.types.Context) -> Kit | None:
    """The active piece's kit, or else the current building's."""
    if kit := kit_of_active_piece(context):
        return kit
    building = current_building(context)
    return _wrapped(building.settings.kit) if building else None


def _wrapped(collection: bpy.types.Collection | None) -> Kit | None:
    try:
        return Kit(collection)
    except StonewrightError:
        return None


class KitOperator(Operator):
    """An operator that works on the current kit, in any mode."""

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if (kit := current_kit(context)) is None:
            return "Press Edit Kit first"
        return None if kit.collection.is_editable else "The kit is linked from another file"

    def run(self, context: bpy.types.Context) -> None:
        self.run_on(context, current_kit(context))

    def run_on(self, context: bpy.types.Context, kit: Kit) -> None:
        raise NotImplementedError


def leave_edit_mode(context: bpy.types.Context) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def show_whole(context: bpy.types.Context, kit: Kit) -> None:
    """Frame a kit from the front, so that its labels can be read."""
    if in_viewport(context):
        corners = extent_of(kit.collection.all_objects[:])
        low, high = corners.min(axis=0), corners.max(axis=0)
        view = view_region(context).data
        view.view_rotation, view.view_perspective = Euler((TILT, 0, 0)).to_quaternion(), "PERSP"
        # The near rows look larger, so the view aims a little ahead of the middle.
        center = (low + high) / 2 + (high - low) * (SIDEBAR_SHARE, -AHEAD, 0)
        _frame(context, center, float(np.max(high - low)) * WHOLE)


def show_piece(context: bpy.types.Context, kit: Kit, obj: bpy.types.Object) -> None:
    """Select one of a kit's objects, and frame its guide."""
    if obj != context.active_object:
        leave_edit_mode(context)
    if not obj.visible_get():
        kit.edit()
    if obj.name in context.view_layer.objects:
        obj.hide_set(False)
        select_only(context, obj)
    if in_viewport(context):
        radius = CLOSE_UP * kit.settings.unit
        if marks_of(obj, kit.settings.kind):  # which hide each other when seen from the front
            view_region(context).data.view_rotation = Euler(OBLIQUE).to_quaternion()
            radius *= 2
        _frame(context, extent_of([obj.parent or obj]).mean(axis=0), radius)


def _frame(context: bpy.types.Context, center: Floats, radius: float) -> None:
    frame(context, Vector(center.tolist()), radius)
    space: Any = context.space_data
    space.clip_end = max(space.clip_end, FAR_CLIP * view_region(context).data.view_distance)
    if space.shading.type == "SOLID":
        space.shading.color_type = "TEXTURE"
    if context.mode == "OBJECT":
        bpy.ops.wm.tool_set_by_id(name=SELECT_TOOL)
