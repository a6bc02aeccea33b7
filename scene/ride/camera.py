"""The ride as a camera with a plain keyframe on every frame."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.ride.track import EYE_HEIGHT, Track
from ..common import arguments
from ..store.root import RootSettings
from ..store.wrapper import kind_of, link_to_scene
from .bark import lay_barks, remove_barks

if TYPE_CHECKING:
    from ..terrain import Terrain

SPEEDS = (0.1, 300.0)  # meters per second
EYE_HEIGHTS = (0.01, 1000.0)
MIN_FRAMES, MAX_FRAMES = 12, 500_000
LENS = 24.0
NEAREST = 0.1  # in eye heights: where the view is clipped
FARTHEST = 10_000.0

_CAMERA = "ride_camera"  # among the stored data of a terrain's root
_ROAD = "stonewright_road"  # on the camera: a checksum of the road that it was baked on


def track_of(terrain: Terrain, eye_height: float = EYE_HEIGHT) -> Track:
    """The eye's line in world space, above the road or the ground, whichever is higher."""
    eye_height = arguments.in_range(eye_height, "eye height", *EYE_HEIGHTS)
    if not len(terrain.road):
        raise StonewrightError(
            f'"{terrain.object.name}" has no road to ride. Draw one, or call set_road() first.'
        )
    floor = np.array(terrain.road, float)
    floor[:, 2] = np.fmax(floor[:, 2], terrain.height_at(floor[:, :2]))
    return Track(floor, eye_height)


def bake_ride(
    terrain: Terrain, *, speed: float = 10.0, dog: bool = False, eye_height: float = EYE_HEIGHT
) -> bpy.types.Object:
    """Make the scene's camera ride one lap over the frame range. A terrain keeps its camera."""
    scene: Any = bpy.context.scene
    speed = arguments.in_range(speed, "speed", *SPEEDS)
    track = track_of(terrain, eye_height)
    distances = track.lap(_step(track, speed, scene.render.fps / scene.render.fps_base))
    eyes = track.eyes(distances)
    if dog:
        bounds = max(track.length // track.bound_length(speed), 1)
        eyes[:, 2] += track.bobs(np.linspace(0, bounds, len(eyes)))

    camera = _own_camera(terrain) or _new_camera(terrain)
    if camera.name not in scene.objects:
        link_to_scene(camera)
    camera.data.clip_start = NEAREST * min(track.eye_height, EYE_HEIGHT)
    camera[_ROAD] = _checksum(terrain)
    # The key after the last frame repeats the first, so that the lap loops with no pause.
    _set_keys(camera, {"location": eyes, "rotation_euler": track.gazes(distances)})
    scene.camera, scene.frame_start, scene.frame_end = camera, 1, len(eyes) - 1
    remove_barks(scene)
    if dog:
        lay_barks(scene)
    scene.frame_set(min(max(scene.frame_current, 1), scene.frame_end))
    return camera


def ride_camera(terrain: Terrain) -> bpy.types.Object | None:
    """The terrain's baked camera, if it is in a scene."""
    camera = RootSettings.of(terrain.object).get(_CAMERA)
    return camera if camera and camera.users_scene else None


def is_stale(terrain: Terrain) -> bool:
    """Whether the road has changed or moved since the ride was baked."""
    camera = ride_camera(terrain)
    return camera is not None and camera.get(_ROAD) != _checksum(terrain)


def _step(track: Track, speed: float, fps: float) -> float:
    """Meters in a frame."""
    frames, road = track.length * fps / speed, f"{track.length:,.0f} m of road"
    if frames > MAX_FRAMES:
        raise StonewrightError(
            f"At {speed:g} m/s, {road} take {frames:,.0f} frames, and the limit is "
            f"{MAX_FRAMES:,}. Ride faster."
        )
    if frames < MIN_FRAMES:
        raise StonewrightError(
            f"At {speed:g} m/s, {road} take under {MIN_FRAMES} frames. Ride slower."
        )
    return speed / fps


def _checksum(terrain: Terrain) -> str:
    return f"{zlib.crc32(np.asarray(terrain.road, np.float32).tobytes()):x}"


def _own_camera(terrain: Terrain) -> Any:
    """None if the terrain shares its camera, as a duplicate does at first."""
    camera = RootSettings.of(terrain.object).get(_CAMERA)
    roots = (obj for obj in bpy.data.objects if kind_of(obj))
    riders = sum(RootSettings.of(root).get(_CAMERA) == camera for root in roots)
    return camera if camera and camera.is_editable and riders == 1 else None


def _new_camera(terrain: Terrain) -> Any:
    data = bpy.data.cameras.new("Ride Camera")
    data.lens, data.clip_end = LENS, FARTHEST
    camera = bpy.data.objects.new(data.name, data)
    if terrain.object.is_editable:
        RootSettings.of(terrain.object)[_CAMERA] = camera
    return camera


def _set_keys(camera: Any, channels: dict[str, Floats]) -> None:
    animation = camera.animation_data_create()
    old, animation.action = animation.action, None
    if old and not old.users:
        bpy.data.actions.remove(old)
    action = animation.action = bpy.data.actions.new("Ride")
    camera.parent, camera.rotation_mode = None, "XYZ"
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value  # type: ignore[attr-defined]
    for path, rows in channels.items():
        frames = np.arange(1, len(rows) + 1)
        for axis, values in enumerate(rows.T):
            curve = action.fcurve_ensure_for_datablock(camera, path, index=axis)
            keys = curve.keyframe_points
            keys.add(len(frames))
            keys.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
            keys.foreach_set("interpolation", np.full(len(frames), linear, np.int32))
            curve.modifiers.new("CYCLES")
            curve.update()
