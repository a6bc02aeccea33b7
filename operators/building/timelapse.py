"""The button that turns the building of a town or a house into an animation."""

import bpy

from ...scene.building.timelapse import MAX_FRAMES
from ...scene.store.schema import field
from .copying import CopyOperator


class STONEWRIGHT_OT_bake_timelapse(CopyOperator):
    """Make an animated copy that grows in the order of building. It renders without Stonewright"""

    bl_idname = "stonewright.bake_timelapse"
    bl_label = "Bake Time-lapse"

    frames: int = field(
        "Frames",
        "How long the building takes. At 0 it suits the number of cells",
        min=0,
        max=MAX_FRAMES,
        soft_max=1000,
    )
    ripples: bool = field("Ripples", "Send a ring out from the cells as they come", default=True)
    hide_original: bool = field(
        "Hide Original", "Hide the town or house in the viewport and in renders", default=True
    )

    def run(self, context: bpy.types.Context) -> None:
        building = self.building(context)
        copy = building.bake_timelapse(frames=self.frames or None, ripples=self.ripples)
        self.present(context, copy, building if self.hide_original else None)
        context.scene.frame_set(context.scene.frame_end)  # The first frame is empty.
        self.report({"INFO"}, "Press Space to play the time-lapse")


CLASSES = (STONEWRIGHT_OT_bake_timelapse,)
