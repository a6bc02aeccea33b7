"""Bake Camera, and what every way of riding needs."""

import bpy

from ...scene.store.ride import RideSettings
from ..common.base import Operator
from ..terrain.base import current_terrain


class RideOperator(Operator):
    """An operator that needs a terrain with a road."""

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        terrain = current_terrain(context)
        if terrain is None:
            return "Add a terrain first"
        if not len(terrain.road):
            return "Give the terrain a road first"
        if bpy.app.is_job_running("RENDER"):
            return "Wait for the render to end, or stop it with Esc"
        return super().disabled_reason(context)


class STONEWRIGHT_OT_bake_ride(RideOperator):
    """Animate a camera round the road, and set the frame range to one lap"""

    bl_idname = "stonewright.bake_ride"
    bl_label = "Bake Camera"

    def run(self, context: bpy.types.Context) -> None:
        current_terrain(context).ride(**RideSettings.of(context.scene).arguments())
        space = context.space_data
        if isinstance(space, bpy.types.SpaceView3D):
            space.region_3d.view_perspective = "CAMERA"
        self.report({"INFO"}, f"Baked {context.scene.frame_end} frames. Play the animation to ride")
