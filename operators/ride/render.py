"""Baking the ride, and rendering it in the background while a timer shows how far it has come."""

from pathlib import Path

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.ride.video import VideoRender
from ...scene.store.events import on
from ...scene.store.ride import RideSettings
from ...scene.store.schema import field, hidden
from ..common.base import Result
from ..terrain.base import RideOperator, current_terrain

POLLING = 0.25  # seconds


class RenderProgress:
    """The render that is under way, or how the last one ended, for the panel."""

    video: VideoRender | None = None
    outcome = ""

    def text(self) -> str:
        left = self.video.seconds_left
        frames = f"{min(self.video.done, self.video.frames)} of {self.video.frames} frames"
        return frames if left is None else f"{frames}, {duration(left)} left"


progress = RenderProgress()


class STONEWRIGHT_OT_bake_ride(RideOperator):
    """Animate a camera along the road, and set the frame range to one lap"""

    bl_label = "Bake Camera"

    def run(self, context: bpy.types.Context) -> None:
        terrain = current_terrain(context)
        terrain.ride(**RideSettings.of(context.scene).arguments(terrain))
        space = context.space_data
        if isinstance(space, bpy.types.SpaceView3D):
            space.region_3d.view_perspective = "CAMERA"
        self.report({"INFO"}, f"Baked {context.scene.frame_end} frames. Play the animation to ride")


class STONEWRIGHT_OT_render_ride(RideOperator):
    """Bake the ride and render it to an mp4 video, with the scene's render engine and size"""

    bl_label = "Render Ride"
    bl_options = set()

    filepath: str = field("File Path", "The video to write", subtype="FILE_PATH")
    filter_glob: str = hidden(default="*.mp4")
    check_existing: bool = hidden(default=True)
    whole_lap: bool = field(
        "Whole Lap", "Render all the way round, or there and back, as a loop", default=True
    )
    seconds: float = field(
        "Seconds",
        "How much of the ride to render, if not the whole lap",
        default=10.0,
        min=0.01,
        step=100,
        precision=1,
    )
    in_background: bool = field(options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.in_background = True
        if not self.filepath:
            blend = bpy.data.filepath
            self.filepath = str((Path(blend).parent if blend else Path.home()) / "ride.mp4")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: bpy.types.Context) -> bool:
        """Keep the extension on the name in the file browser."""
        typed = self.filepath
        if bpy.path.basename(typed):
            self.filepath = bpy.path.ensure_ext(typed, ".mp4")
        return self.filepath != typed

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "whole_lap")
        row = self.layout.row()
        row.active = not self.whole_lap
        row.prop(self, "seconds")

    def run(self, context: bpy.types.Context) -> None:
        terrain = current_terrain(context)
        ride = RideSettings.of(context.scene).arguments(terrain)
        seconds = None if self.whole_lap else self.seconds
        if not self.in_background:
            path = terrain.render_ride(self.filepath, seconds=seconds, **ride)
            self.report({"INFO"}, f"Wrote {path}")
            return
        progress.video = VideoRender(terrain, self.filepath, seconds, **ride)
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


@on("load_pre")
def _finish(*_: object) -> None:
    video, progress.video, progress.outcome = progress.video, None, ""
    if video is None:
        return
    try:
        if video.close():
            progress.outcome = f"Wrote {video.path.name}."
        else:
            kept = f" What was rendered is in {video.unfinished.name}." if video.done else ""
            progress.outcome = f"The render stopped early.{kept}"
    except StonewrightError as refusal:
        progress.outcome = str(refusal)


@on("unregister")
def _stop_watching() -> None:
    if bpy.app.timers.is_registered(_watch):
        bpy.app.timers.unregister(_watch)
    _finish()
