"""The ride as a camera with a plain keyframe on every frame."""

import zlib
from collections.abc import Sequence
from typing import Any, Protocol

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.ride.out_and_back import OutAndBack, seconds_out_and_back
from ...geometry.ride.path import EYE_HEIGHT, EYE_HEIGHTS, SPEEDS, RidePath
from ...geometry.terrain.paths.lines import steps_of
from ..common import arguments
from ..common.keyframes import assign_new_action, write_keys
from ..common.ownership import discard, keep, record, untouched
from ..common.progress import run_steps
from ..store.terrain import TerrainSettings
from ..store.wrapper import in_own_scene, kind_of, link_to_scene, scene_of
from .bark import new_bark_strips, replace_bark_strips

MIN_FRAMES, MAX_FRAMES = 12, 500_000
LENS = 24.0
NEAREST = 0.1  # in eye heights: where the view is clipped
FARTHEST = 10_000.0


class RiddenRoad(Protocol):
    """What the ride needs of a road."""

    @property
    def points(self) -> Floats: ...
    @property
    def width(self) -> float: ...
    @property
    def closed(self) -> bool: ...


class HasRoads(Protocol):
    """What the ride needs of a terrain."""

    @property
    def object(self) -> bpy.types.Object: ...
    @property
    def roads(self) -> Sequence[RiddenRoad]: ...
    def height_at(self, xy: Floats) -> Floats: ...


def ride_path(terrain: HasRoads, road: RiddenRoad, eye_height: float, speed: float) -> RidePath:
    """The eye's line in world space, above the road or the ground, whichever is higher."""
    eye_height = arguments.in_range(eye_height, "eye height", *EYE_HEIGHTS)
    floor = np.array(road.points, float)
    floor[:, 2] = np.fmax(floor[:, 2], terrain.height_at(floor[:, :2]))
    if road.closed:
        return RidePath(floor, eye_height)
    width = road.width * min(map(abs, terrain.object.matrix_world.to_scale()[:2]))
    return OutAndBack(floor, eye_height, width=width, speed=speed)


def lap_seconds(road: RiddenRoad, speed: float) -> float:
    length = float(steps_of(road.points, closed=road.closed).sum())
    return length / speed if road.closed else seconds_out_and_back(length, speed)


def bake_ride(
    terrain: HasRoads,
    *,
    road: RiddenRoad | None = None,
    speed: float = 10.0,
    dog: bool = False,
    eye_height: float = EYE_HEIGHT,
) -> bpy.types.Object:
    """Make the scene's camera ride one lap over the frame range. A terrain keeps its camera."""
    scene: Any = scene_of(terrain.object)
    speed, road = arguments.in_range(speed, "speed", *SPEEDS), _checked(terrain, road)
    path = ride_path(terrain, road, eye_height, speed)
    distances = path.lap(_step(path, speed, scene.render.fps / scene.render.fps_base))
    eyes = path.eyes(distances)
    if dog:
        bounds = max(path.length // path.bound_length(speed), 1)
        eyes[:, 2] += path.bobs(np.linspace(0, bounds, len(eyes)))
    barks = run_steps(new_bark_strips(scene, len(eyes) - 1)) if dog else []

    camera: Any = _own_camera(terrain.object) or _new_camera()
    if camera.name not in scene.objects:
        with in_own_scene(terrain.object):
            link_to_scene(camera)
    camera.data.clip_start = NEAREST * min(path.eye_height, EYE_HEIGHT)
    if terrain.object.is_editable:
        stored = TerrainSettings.of(terrain.object).stored_ride
        stored.camera, stored.road_checksum = camera, _checksum(road)
    # The key after the last frame repeats the first, so that the lap loops with no pause.
    _set_keys(camera, {"location": eyes, "rotation_euler": path.rotations(distances)})
    scene.camera, scene.frame_start, scene.frame_end = camera, 1, len(eyes) - 1
    replace_bark_strips(scene, barks)
    scene.frame_set(min(max(scene.frame_current, 1), scene.frame_end))
    return camera


def is_stale(terrain: HasRoads) -> bool:
    """Whether the road that the ride was baked on has since changed, moved or gone."""
    stored = TerrainSettings.of(terrain.object).stored_ride
    is_baked = stored.camera is not None and bool(stored.camera.users_scene)
    return is_baked and stored.road_checksum not in map(_checksum, terrain.roads)


def _checked(terrain: HasRoads, road: RiddenRoad | None) -> RiddenRoad:
    name, roads = terrain.object.name, terrain.roads
    if not roads:
        raise StonewrightError(f'"{name}" has no road to ride. Draw one, or call add_road() first.')
    if road is not None and not any(each == road for each in roads):
        raise StonewrightError(f'The road is {road!r:.60}. Give one of the `roads` of "{name}".')
    return roads[0] if road is None else road


def _step(path: RidePath, speed: float, fps: float) -> float:
    """The meters that are ridden in a frame."""
    frames, road = path.length * fps / speed, f"{path.length:,.0f} m of road"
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


def _checksum(road: RiddenRoad) -> str:
    return f"{zlib.crc32(np.asarray(road.points, np.float32).tobytes()):x}"


def _own_camera(root: bpy.types.Object) -> bpy.types.Object | None:
    """A terrain's camera; None if it is shared, as a duplicate's is at first."""
    camera = TerrainSettings.of(root).stored_ride.camera
    others = (obj for obj in bpy.data.objects if obj != root and kind_of(obj) == "TERRAIN")
    is_shared = any(TerrainSettings.of(obj).stored_ride.camera == camera for obj in others)
    return camera if camera and camera.is_editable and not is_shared else None


def _new_camera() -> bpy.types.Object:
    data = bpy.data.cameras.new("Ride Camera")
    data.lens, data.clip_end = LENS, FARTHEST
    return bpy.data.objects.new(data.name, data)


def _set_keys(camera: Any, channels: dict[str, Floats]) -> None:
    animation = camera.animation_data_create()
    old, animation.action = animation.action, None
    is_users = old and not untouched(camera, [old])
    discard(camera)
    if is_users and not old.users:
        keep(old, f'The camera\'s earlier keys are kept in the action "{old.name}".')
    action = assign_new_action(camera, "Ride")
    camera.parent, camera.rotation_mode = None, "XYZ"
    for path, rows in channels.items():
        for curve in write_keys(camera, path, np.arange(1, len(rows) + 1), rows):
            curve.modifiers.new("CYCLES")
    record(camera, action)
