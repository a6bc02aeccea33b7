"""What Blender's physics needs of a piece: its hull, its volume, and an origin at its center."""

import warnings
from typing import Any, NamedTuple

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightWarning
from ...geometry.core.triangles import cone_volumes
from ...shaders.marble import GRAIN_OFFSET
from ..common.meshes import make_single_user, read_triangles, shown_mesh
from .modifiers import WITHOUT_ORIGIN, shaping_modifiers
from .poses import POSING, posing_modifiers

_CENTERED = 1e-3  # of a piece's size


class BodyShape(NamedTuple):
    """A piece as it is drawn before any simulation, in world space."""

    matrix: Any
    hull: Floats  # (n, 3, 3)
    volume: float
    center: Floats

    @property
    def foot(self) -> Floats:
        """A point level with the center, and nearly over the hull's lowest corner."""
        corners = self.hull.reshape(-1, 3)
        lowest = corners[corners[:, 2].argmin()]
        return self.center + (lowest - self.center) * (0.9, 0.9, 0)

    @property
    def size(self) -> float:
        return float(np.ptp(self.hull, axis=(0, 1)).max())


def shape_of(obj: Any) -> BodyShape:
    """An open mesh that encloses nothing, or more than its hull, is weighed as its hull."""
    with shown_mesh(obj.evaluated_get(bpy.context.evaluated_depsgraph_get())) as mesh:
        points, triangles = read_triangles(mesh)
    matrix = _rest_matrix(obj)
    points = transformed(points.astype(float), np.array(matrix))
    if not len(triangles) or not np.isfinite(points).all():
        return BodyShape(matrix, np.empty((0, 3, 3)), 0.0, np.array(matrix.translation))
    middle = points.mean(axis=0)
    hull, corners = hull_of(points - middle), points[triangles] - middle
    hull = hull if len(hull) else corners
    volumes, most = cone_volumes(corners), np.abs(cone_volumes(hull))
    if not 1e-4 * most.sum() < abs(volumes.sum()) <= 1.001 * most.sum():
        corners, volumes = hull, most + 1e-30
    center = np.average(corners.sum(axis=1) / 4, axis=0, weights=volumes)
    return BodyShape(matrix, hull + middle, abs(float(volumes.sum())), center + middle)


def detach(pieces: list[Any], shapes: list[BodyShape]) -> None:
    """Leave pieces as they are seen, but following nothing, with their origins at their centers."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    drawn = {
        obj: bpy.data.meshes.new_from_object(
            obj.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
        )
        for obj in pieces
        if obj.parent_type in POSING
        or posing_modifiers(obj)
        or any(each.type not in WITHOUT_ORIGIN for each in shaping_modifiers(obj))
    }
    followers = [obj for obj in pieces if _stop_following(obj)]
    for obj, mesh in drawn.items():
        obj.data = mesh
        obj.modifiers.clear()
    for obj, shape in zip(pieces, shapes, strict=True):
        _place(obj, shape)
    if drawn or followers:
        warnings.warn(
            "Rigid bodies follow no parent, rig, keyframes or modifier such as Mirror. "
            "The pieces stay as they are seen, and their actions are kept in the file.",
            StonewrightWarning,
            stacklevel=3,
        )


def _stop_following(obj: Any) -> bool:
    """Turn off what moves an object, and delete none of it. Gives whether anything did."""
    movers, animation = [*obj.constraints], obj.animation_data
    follows = bool(obj.parent)
    if animation:
        movers += [*animation.drivers, *animation.nla_tracks]
        if action := animation.action:
            follows = action.use_fake_user = True
            animation.use_tweak_mode, animation.action = False, None
    for mover in movers:
        follows, mover.mute = follows or not mover.mute, True
    obj.parent, obj.parent_type = None, "OBJECT"
    return follows


def _place(obj: Any, shape: BodyShape) -> None:
    """Move the origin, and put any mirroring or shear into the mesh, as a body can have neither."""
    _, turn, scale = shape.matrix.decompose()
    wanted = Matrix.LocRotScale(shape.center.tolist(), turn, [abs(each) for each in scale])
    change = wanted.inverted() @ shape.matrix
    is_centered = (wanted.translation - shape.matrix.translation).length < _CENTERED * shape.size
    if is_centered and np.allclose(change.to_3x3(), np.eye(3), atol=1e-4):
        wanted = shape.matrix
    else:
        make_single_user(obj)
        obj.data.transform(change, shape_keys=True)
        if change.is_negative:
            obj.data.flip_normals()
        obj[GRAIN_OFFSET] = Vector(obj.get(GRAIN_OFFSET, (0, 0, 0))) - change.translation
        for child in obj.children:
            child.matrix_parent_inverse = change @ child.matrix_parent_inverse
    obj.delta_location, obj.delta_rotation_euler, obj.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
    obj.delta_rotation_quaternion = (1, 0, 0, 0)
    obj.matrix_world = wanted


def _rest_matrix(obj: Any) -> Any:
    if not (obj.rigid_body and obj.rigid_body.type == "ACTIVE"):
        return obj.matrix_world.copy()
    parent = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()
    return parent @ obj.matrix_basis


def hull_of(points: Floats) -> Floats:
    """The (n, 3, 3) triangles of a convex hull."""
    cloud: Any = bmesh.new()
    bmesh.ops.convex_hull(cloud, input=[cloud.verts.new(point) for point in points.tolist()])
    corners = np.array([[vertex.co for vertex in face.verts] for face in cloud.faces])
    cloud.free()
    return corners.reshape(-1, 3, 3)
