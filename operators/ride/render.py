"""Render Ride: Blender renders in the background, and a timer shows how far it has come."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.ride import Filming
from ...scene.ride.settings import ride_settings
from ..common.base import Result
from ..terrain.base import current_terrain
from .bake import RideOperator

POLLING = 0.25  # seconds


class Progress:
    """The render that is under way, or how the last one ended, for the panel."""

    filming: Filming | None = None
    outcome = ""

    def words(self) -> str:
        left = self.filming.seconds_left
        frames = f"{min(self.filming.done, self.filming.frames)} of {self.filming.frames} frames"
        return frames if left is None else f"{frames}, {duration(left)} left"


progress = Progress()


class STONEWRIGHT_OT_render_ride(RideOperator):
    """Bake the ride and render it to an mp4 video, with the scene's render engine and size"""

    bl_idname = "stonewright.render_ride"
    bl_label = "Render Ride"
    bl_options = set()

    if TYPE_CHECKING:
        filepath: str
        whole_lap: bool
        seconds: float
        in_background: bool
    else:
        filepath: bpy.props.StringProperty(
            name="File Path", description="The video to write", subtype="FILE_PATH"
        )
        filter_glob: bpy.props.StringProperty(default="*.mp4", options={"HIDDEN"})
        check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})
        whole_lap: bpy.props.BoolProperty(
            name="Whole Lap", description="Render all the way round, as a loop", default=True
        )
        seconds: bpy.props.FloatProperty(
            name="Seconds",
            description="How much of the ride to render, if not the whole lap",
            default=10.0,
            min=0.01,
            step=100,
            precision=1,
        )
        in_background: bpy.props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.in_background = True
        if not self.filepath:
            blend = bpy.data.filepath
            self.filepath = str((Path(blend).parent if blend else Path.home()) / "ride.mp4")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: bpy.types.Context) -> bool:
        """Keeps the extension on the name in the file browser."""
        typed = self.filepath
        if bpy.path.basename(typed):
            self.filepath = bpy.path.ensure_ext(typed, ".mp4")
        return self.filepath != typed

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.prop(self, "whole_lap")
        row = layout.row()
        row.active = not self.whole_lap
        row.prop(self, "seconds")

    def run(self, context: bpy.types.Context) -> None:
        terrain, ride = current_terrain(context), ride_settings(context.scene).arguments()
        seconds = None if self.whole_lap else self.seconds
        if not self.in_background:
            self.report(
                {"INFO"}, f"Wrote {terrain.render_ride(self.filepath, seconds=seconds, **ride)}"
            )
            return
        progress.filming = Filming(terrain, self.filepath, seconds, **ride)
        bpy.app.timers.register(_watch, first_interval=POLLING)
        bpy.ops.render.render("INVOKE_DEFAULT", animation=True)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def _watch() -> float | None:
    is_running = bpy.app.is_job_running("RENDER")
    if not is_running:
        _finish()
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()
    return POLLING if is_running else None


@bpy.app.handlers.persistent
def _finish(*_: object) -> None:
    filming, progress.filming, progress.outcome = progress.filming, None, ""
    if filming is None:
        return
    try:
        if filming.close():
            progress.outcome = f"Wrote {filming.path.name}."
        else:
            kept = f" What was rendered is in {filming.unfinished.name}." if filming.done else ""
            progress.outcome = f"The render stopped early.{kept}"
    except StonewrightError as refusal:
        progress.outcome = str(refusal)


def register() -> None:
    bpy.app.handlers.load_pre.append(_finish)


def unregister() -> None:
    bpy.app.handlers.load_pre.remove(_finish)
    if bpy.app.timers.is_registered(_watch):
        bpy.app.timers.unregister(_watch)
    _finish()


CLASSES = (STONEWRIGHT_OT_render_ride,)
