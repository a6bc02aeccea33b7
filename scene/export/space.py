"""Bringing an export's copies from the scene's units and axes into the file's."""

from operator import methodcaller
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from ...geometry.core.arrays import Floats
from .animation.tracks import LOCATION, NO_TURN, Y_UP, Track
from .engines import UNITY, UNREAL
from .options import ExportOptions
from .scratch import ScratchData


def meters_per_unit(scene: Any) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def is_unreals_fbx(options: ExportOptions) -> bool:
    """Whether a file is in centimeters with Z up. All others are in meters with Y up."""
    return options.format == ".fbx" and options.engine is UNREAL


def convert_space(scratch: ScratchData, options: ExportOptions) -> None:
    """Scale all lengths, and turn an FBX. The writers of the other formats turn their own."""
    scale = options.unit * (100 if is_unreals_fbx(options) else 1)
    turn = Y_UP if options.format == ".fbx" and not is_unreals_fbx(options) else NO_TURN
    if scale == 1 and turn is NO_TURN:
        return
    # Unity shows a node's rotation as it is in the file, so there the meshes are turned instead.
    space = _FileSpace(scale, turn, turn if options.engine is UNITY else NO_TURN)
    owners = {}
    for obj in scratch.collection.objects:
        obj.matrix_basis = Matrix(space.places(obj, np.array(obj.matrix_basis)).tolist())
        if copies := scratch.copies.get(obj):
            scratch.copies[obj] = copies._replace(places=space.places(obj, copies.places))
        if obj.type == "CAMERA":
            obj.data = _scaled_camera(scratch.own(obj.data.copy()), scale)
        elif obj.data:
            owners[obj.data] = obj
    for data, obj in owners.items():
        matrix = Matrix(_matrix(space.inner_turn(obj)).tolist()) @ Matrix.Scale(scale, 4)
        if matrix != Matrix():
            scratch.change(data, methodcaller("transform", matrix))
    scratch.tracks = [space.track(each) for each in scratch.tracks]


class _FileSpace:
    def __init__(self, scale: float, outer: Quaternion, inner: Quaternion) -> None:
        self._scale, self._outer, self._inner = scale, outer, inner

    def inner_turn(self, obj: Any) -> Quaternion:
        """The turn of an object's mesh and children; for None, that of the file's roots."""
        if obj is None:
            return self._outer
        keeps_its_axes = obj.type in ("ARMATURE", "CAMERA") or obj.modifiers
        return NO_TURN if keeps_its_axes else self._inner

    def places(self, obj: Any, places: Floats) -> Floats:
        before, after = (_matrix(self.inner_turn(each)) for each in (obj.parent, obj))
        places = before @ places @ after.T
        places[..., :3, 3] *= self._scale
        return places

    def track(self, track: Track) -> Track:
        values, obj = track.values, track.obj
        if not track.bone:
            values = track.turned(self.inner_turn(obj.parent), self.inner_turn(obj).inverted())
        return track._replace(values=values * (self._scale if track.columns == LOCATION else 1))


def _matrix(quarter_turn: Quaternion) -> Floats:
    return np.array(quarter_turn.to_matrix().to_4x4()).round()


def _scaled_camera(camera: Any, scale: float) -> Any:
    for name in ("clip_start", "clip_end", "ortho_scale"):
        setattr(camera, name, getattr(camera, name) * scale)
    return camera
