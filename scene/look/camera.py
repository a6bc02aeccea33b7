"""The look's own camera: framed on the scene, and still or on a turntable."""

from collections import defaultdict
from collections.abc import Iterable
from math import pi, radians, tau
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...geometry.core.arrays import Floats, is_listing, normalized
from ...geometry.core.errors import StonewrightError
from ..common.arguments import in_range
from ..common.keyframes import assign_new_action, curve_of, write_curve
from ..common.meshes import read_attribute, shown_mesh
from ..common.ownership import discard, record
from ..store.look import LookSettings

TILT, LENS, TURN_SECONDS = radians(10), 30.0, 12.0  # low, for the clouds

_SENSOR = 36.0  # millimeters along a picture's longer side
_CLIP = (0.01, 300.0)  # shares of the distance to the subject
_LEVEL = 2e-3  # a sheet's greatest height, as a share of its width
_BEARINGS = np.linspace(0, tau, 24, endpoint=False)
_DIRECTIONS = normalized(np.indices((4, 4, 4)).reshape(3, -1).T - 1.5).astype(np.float32)


class CameraView(NamedTuple):
    bearing: float  # 0 looks along +Y
    tilt: float  # downwards
    lens: float
    margin: float = 1.1

    @property
    def rotation(self) -> Euler:
        return Euler((pi / 2 - self.tilt, 0, self.bearing))


def checked_view(bearing: Any, tilt: Any, lens: Any) -> CameraView:
    bearing = in_range(bearing, "bearing in radians", -100, 100)
    tilt = in_range(tilt, "tilt in radians", -1.571, 1.571)
    return CameraView(bearing, tilt, in_range(lens, "lens in millimeters", 1, 5000))


def aim(camera: Any, points: Floats, size: tuple[float, float], view: CameraView) -> None:
    """Place a camera so that a picture of this size just holds the points."""
    turn = view.rotation
    seen = points @ np.array(turn.to_matrix())
    slopes = np.divide(size, max(size)) * _SENSOR / 2 / view.lens / view.margin
    # How far the frame's edges must lie to either side, in the plane z = 0 of the camera's axes.
    high, low = ((way * seen[:, :2] + seen[:, 2:] * slopes).max(axis=0) for way in (1, -1))
    back = ((high + low) / 2 / slopes).max()
    camera.location = turn.to_matrix() @ Vector((*(high - low) / 2, back))
    camera.rotation_euler = turn
    camera.data.lens = view.lens
    camera.data.clip_start, camera.data.clip_end = np.multiply(_CLIP, back - seen[:, 2].mean())


def frame(scene: Any, objects: Any, view: CameraView) -> bpy.types.Object:
    return new_camera(scene, _subject(scene, objects), view)


def turntable(scene: Any, objects: Any, view: CameraView, seconds: float) -> bpy.types.Object:
    seconds = in_range(seconds, "length of the turn in seconds", 1, 600)
    points = _subject(scene, objects)
    center = (points.min(axis=0) + points.max(axis=0)) / 2 * (1, 1, 0)
    radii = np.hypot(*(points - center).T[:2])[:, None]
    angles = _BEARINGS + view.bearing
    swept = np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), points[:, 2:])
    camera = new_camera(scene, np.stack(swept, axis=-1).reshape(-1, 3), view)

    pivot: Any = bpy.data.objects.new("Stonewright Turntable", None)
    scene.collection.objects.link(pivot)
    LookSettings.of(scene).turntable = camera.parent = pivot
    pivot.location = center
    frames = max(round(seconds * scene.render.fps / scene.render.fps_base), 2)
    scene.frame_end = scene.frame_start + frames - 1
    assign_new_action(pivot, pivot.name)
    curve = curve_of(pivot, "rotation_euler", 2)
    write_curve(curve, (scene.frame_start, scene.frame_end + 1), (0, tau))
    curve.extrapolation = "LINEAR"
    record(scene, camera, pivot)
    return camera


def _subject(scene: Any, objects: Iterable[bpy.types.Object] | None) -> Floats:
    """World points round what the objects show. Level sheets, such as water, are left out."""
    wanted = None if objects is None else _checked_objects(objects)
    layer = bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]
    layer.update()
    shapes: dict[int, Floats] = {}
    places = defaultdict(list)
    for instance in layer.depsgraph.object_instances:
        obj: Any = instance.object
        owner = (instance.parent if instance.is_instance else obj).original
        is_wanted = not owner.hide_render if wanted is None else owner in wanted
        if is_wanted and obj.type == "MESH":
            key = obj.data.as_pointer()
            if key not in shapes:
                shapes[key] = _outermost(obj)
            if len(shapes[key]):
                places[key].append(instance.matrix_world.copy())
    if not places:
        raise StonewrightError("There is nothing to frame. Build or select something first.")
    placed = [_placed(shapes[key], np.array(matrices)) for key, matrices in places.items()]
    standing = [each for each in placed if np.ptp(each[:, 2]) > _LEVEL * np.ptp(each, axis=0).max()]
    return np.concatenate(standing or placed)


def _outermost(evaluated: Any) -> Floats:
    """The vertex of a mesh that lies farthest in each of `_DIRECTIONS`."""
    with shown_mesh(evaluated) as mesh:
        if not mesh.polygons:
            return np.empty((0, 3))
        vertices: Floats = read_attribute(mesh, "position")
    return vertices[[(vertices @ way).argmax() for way in _DIRECTIONS]]


def _placed(points: Floats, matrices: Floats) -> Floats:
    """The (m * n, 3) copies of (n, 3) points under (m, 4, 4) matrices."""
    turns, shifts = matrices[:, :3, :3].transpose(0, 2, 1), matrices[:, None, :3, 3]
    return (points @ turns + shifts).reshape(-1, 3)


def new_camera(scene: Any, points: Floats, view: CameraView) -> bpy.types.Object:
    """A camera in place of the look's last one, which stays only if the user has worked on it."""
    settings = LookSettings.of(scene)
    discard(scene, [settings.camera, settings.turntable])
    name = "Stonewright Camera"
    camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    scene.collection.objects.link(camera)
    scene.camera = settings.camera = camera
    settings.turntable, settings.camera_follows = None, False
    aim_again(scene, camera, points, view)
    return camera


def aim_again(scene: Any, camera: Any, points: Floats, view: CameraView) -> None:
    """Aim the look's camera for the scene's picture, and record that as our own doing."""
    render = scene.render
    size = render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y
    aim(camera, points, size, view)
    record(scene, camera)


def _checked_objects(objects: Any) -> set[bpy.types.Object]:
    listed = list(objects) if is_listing(objects) else [objects]
    for obj in listed:
        if not isinstance(obj, bpy.types.Object):
            raise StonewrightError(f"{obj!r:.60} is not an object. Give one such as town.object.")
    return set(listed)
