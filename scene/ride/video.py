"""The ride as an mp4, rendered with the scene's own engine and size."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path
from time import monotonic
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ..common import arguments
from ..common.compat import VIDEO_FORMAT
from ..common.paths import output_path, scratch_folder
from ..store.wrapper import scene_of
from .camera import HasRoads, bake_ride


class VideoRender:
    """A scene made ready to render a ride, until `close`.

    Frames go to a file beside the one asked for, which takes its place only when it is whole.
    """

    def __init__(
        self, terrain: HasRoads, path: str | Path, seconds: float | None, **ride: Any
    ) -> None:
        self.path = _video_path(path)
        # In a file's name Blender takes # for the frame number, and nothing escapes it.
        self.unfinished = self.path.with_name(f"{self.path.stem.replace('#', '_')}-unfinished.mp4")
        if seconds is not None:
            seconds = arguments.in_range(seconds, "length in seconds", 0.01, 1_000_000)
        bake_ride(terrain, **ride)
        scene = self._scene = scene_of(terrain.object)
        self.frames, self.done, self._began = scene.frame_end, 0, monotonic()
        if seconds is not None:
            fps = scene.render.fps / scene.render.fps_base
            self.frames = min(max(round(seconds * fps), 1), self.frames)
        with ExitStack() as undo:
            _override(scene, self._settings(scene, has_sound=ride.get("dog", False)), undo)
            bpy.app.handlers.render_post.append(self._count)
            undo.callback(self._stop_counting)
            self._undo = undo.pop_all()

    @property
    def seconds_left(self) -> float | None:
        elapsed = monotonic() - self._began
        return elapsed * (self.frames - self.done) / self.done if self.done else None

    def run(self) -> Path:
        """Render every frame, close, and give the video's path."""
        cause = "Rendering stopped early."
        try:
            bpy.ops.render.render(animation=True, scene=self._scene.name)
        except RuntimeError as fault:
            cause = str(fault).strip()
        finally:
            is_whole = self.close()
        if not is_whole:
            raise StonewrightError(f'"{self.path.name}" was not written. {cause}')
        return self.path

    def close(self) -> bool:
        """Restore the scene's settings. Gives whether the video is whole, and so in its place."""
        self._undo.close()
        if self.done < self.frames or not self.unfinished.is_file():
            return False
        try:
            self.unfinished.replace(self.path)
        except OSError as fault:
            raise StonewrightError(
                f'Cannot replace "{self.path}" ({fault.strerror}). The video is in '
                f'"{self.unfinished.name}" beside it.'
            ) from None
        return True

    def _count(self, *_: object) -> None:
        self.done += 1

    def _stop_counting(self) -> None:
        if self._count in bpy.app.handlers.render_post:  # loading a file drops it
            bpy.app.handlers.render_post.remove(self._count)

    def _settings(self, scene: Any, *, has_sound: bool) -> dict[str, Any]:
        render = scene.render
        strips = scene.sequence_editor.strips if scene.sequence_editor else ()
        # H.264 needs even sides.
        sides = render.resolution_x, render.resolution_y
        width, height = (max(side * render.resolution_percentage // 200 * 2, 4) for side in sides)
        return {
            **VIDEO_FORMAT,
            "render.ffmpeg.format": "MPEG4",
            "render.ffmpeg.codec": "H264",
            "render.ffmpeg.constant_rate_factor": "HIGH",
            "render.ffmpeg.audio_codec": "AAC" if has_sound else "NONE",
            "render.ffmpeg.use_autosplit": False,
            "render.image_settings.color_mode": "RGB",
            "render.image_settings.color_depth": "8",
            "render.filepath": re.sub("[{}]", r"\g<0>\g<0>", str(self.unfinished)),  # no template
            "render.use_file_extension": False,
            "render.resolution_x": width,
            "render.resolution_y": height,
            "render.resolution_percentage": 100,
            "render.use_border": False,
            "render.use_sequencer": True,  # without it, there is no sound
            **{f"{strip.path_from_id()}.mute": True for strip in strips if strip.type != "SOUND"},
            "render.use_persistent_data": True,  # only the camera moves
            "frame_end": self.frames,
            "frame_step": 1,
        }


def _video_path(path: object) -> Path:
    full = output_path(path, "ride.mp4")
    if full.suffix.lower() != ".mp4":
        raise StonewrightError(f'The video\'s path is {path!r:.200}. Give one that ends in ".mp4".')
    with suppress(OSError), scratch_folder(full.parent):  # On Windows only a trial tells.
        if not full.is_dir():
            return full
    raise StonewrightError(
        f'Cannot write "{full}". Choose a file in a folder that exists and can be written to.'
    )


def _override(scene: Any, settings: dict[str, Any], undo: ExitStack) -> None:
    """Change settings. Some change others, so all are noted first and put back in order."""
    places = []
    for path in settings:
        parent, _, name = path.rpartition(".")
        places.append((scene.path_resolve(parent) if parent else scene, name))
    for owner, name in reversed(places):
        undo.callback(setattr, owner, name, getattr(owner, name))
    for (owner, name), value in zip(places, settings.values(), strict=True):
        setattr(owner, name, value)
