"""Modifiers that change a mesh's shape, and the mesh that applying them gives."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import dropwhile
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.carve.anchors import nearest_indices
from ...geometry.carve.mesh_patch import SHAPE_KEY
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Attribute, Mesh
from ...shaders.nodes import new_geometry_group
from ..common.meshes import read_vectors
from ..common.ownership import delete_temporary
from .checks import check_size
from .mesh_data import read_mesh
from .poses import (
    POSING,
    MeshPose,
    copy_with,
    drawn_points,
    pose_of,
    posed_points,
    posing_modifiers,
    shown_modifiers,
)

# These leave the shape as it is. The first kinds are of use only as modifiers.
PHYSICS = {"COLLISION", "DYNAMIC_PAINT", "FLUID", "PARTICLE_SYSTEM"}
SHAPELESS = PHYSICS | {
    *("DATA_TRANSFER", "EDGE_SPLIT", "NORMAL_EDIT", "TRIANGULATE", "UV_PROJECT", "UV_WARP"),
    *("VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_MIX", "VERTEX_WEIGHT_PROXIMITY", "WEIGHTED_NORMAL"),
}
# These give the same shape wherever the origin is, and nearly so before or after a pose.
WITHOUT_ORIGIN = {"BEVEL", "DECIMATE", "SMOOTH", "SOLIDIFY", "SUBSURF", "WELD", "WIREFRAME"}
# Shapes that differ by less than this share of their size, at so many vertices, are the same.
SAME_SHAPE, SAMPLES = 0.005, 1000


class SourceMesh(NamedTuple):
    """The mesh that a cut starts from."""

    mesh: Mesh | None  # None if it has no faces
    pose: MeshPose | None
    data: Any  # Blender's mesh with the same vertices, which holds their weights
    applied: list[str]  # the modifiers that are in it


def shaping_modifiers(obj: Any) -> list[Any]:
    """The modifiers by which the object is drawn in another shape than its pose's."""
    found = [each for each in shown_modifiers(obj) if each.type not in (*POSING, *SHAPELESS)]
    if found and all(each.type in ("NODES", "MULTIRES") for each in found):
        # Nodes may only shade it, as Smooth by Angle does, or scatter things over it.
        posing = posing_modifiers(obj)
        with copy_with(obj, [*posing, *(each.name for each in found)]) as copy:
            drawn, posed = drawn_points(copy), posed_points(obj)
        if np.array_equal(drawn, read_vectors(obj.data.vertices, "co") if posed is None else posed):
            return []
    return found


def surely_shaping(obj: Any) -> list[str]:
    """The names of the shaping modifiers but for Geometry Nodes, which a panel cannot evaluate."""
    return [m.name for m in shown_modifiers(obj) if m.type not in (*POSING, *SHAPELESS, "NODES")]


def own_shape(obj: Any) -> SourceMesh:
    mesh = read_mesh(obj.data) if obj.data.polygons else None
    return SourceMesh(
        mesh, pose_of(obj, mesh.points, posed_points(obj)) if mesh else None, obj.data, []
    )


@contextmanager
def applied_shape(obj: Any, last: Any) -> Iterator[SourceMesh]:
    """The object with its modifiers applied as far as `last`, though nothing of it changes.

    Armatures and lattices stay, unless the object would then look different: a Mirror may copy
    the pose, for example.
    """
    shown = shown_modifiers(obj)
    chosen = [each for each in shown[: shown.index(last) + 1] if each.type not in PHYSICS]
    shaping = [each.name for each in chosen if each.type not in POSING]
    posed = list(dropwhile(lambda each: each.type not in POSING, chosen))
    is_local = all(
        each.type in (*POSING, *SHAPELESS, *WITHOUT_ORIGIN, "MULTIRES") for each in posed
    )
    with _shape_with(obj, shaping) as shape:
        if is_local or _is_as_drawn(obj, shape):
            yield shape
            return
    with _shape_with(obj, [each.name for each in chosen]) as shape:
        yield shape


def _is_as_drawn(obj: Any, shape: SourceMesh) -> bool:
    with copy_with(obj, [*shape.applied, *posing_modifiers(obj)]) as copy:
        drawn = drawn_points(copy)
    if shape.mesh is None or len(drawn) == 0:
        return True
    points = shape.pose.points if shape.pose else shape.mesh.points
    for some, others in ((points, drawn), (drawn, points)):
        some = some[:: len(some) // SAMPLES + 1]
        gaps = some - others[nearest_indices(some.astype(float), others.astype(float))]
        if np.abs(gaps).max() > SAME_SHAPE * np.ptp(drawn, axis=0).max():
            return False
    return True


@contextmanager
def _shape_with(obj: Any, names: list[str]) -> Iterator[SourceMesh]:
    with ExitStack() as exits:
        with copy_with(obj, names) as copy, instances_realized(copy):
            if copy.parent_type in POSING:
                copy.parent_type = "OBJECT"  # Its parent goes on bending it afterward.
            depsgraph = bpy.context.evaluated_depsgraph_get()
            data = bpy.data.meshes.new_from_object(
                copy.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
            )
            exits.callback(delete_temporary, data)
            data.use_fake_user = True  # A script may purge the file inside `sw.carving`.
            check_size(obj, data)
            mesh = read_mesh(data) if data.polygons else None
            if mesh and obj.data.shape_keys:
                mesh = _with_shape_keys(copy, mesh, obj.name)
        staying = [name for name in posing_modifiers(obj) if name not in names]
        with copy_with(obj, staying, data) as copy:  # `data` has the present mix of shape keys.
            pose = pose_of(copy, mesh.points, drawn_points(copy)) if mesh else None
        yield SourceMesh(mesh, pose, data, names)


def _with_shape_keys(copy: Any, mesh: Mesh, name: str) -> Mesh:
    """The mesh with each shape key put through the copy's modifiers, and on the first of them."""
    keys, shared = {}, copy.data
    copy.data = own = shared.copy()
    try:
        copy.show_only_shape_key = True
        for index, key in enumerate(own.shape_keys.key_blocks):
            key.mute, key.vertex_group, copy.active_shape_key_index = False, "", index
            if len(points := drawn_points(copy)) != len(mesh.points):
                raise StonewrightError(
                    f"The modifiers of '{name}' give its shape key '{key.name}' another number of "
                    "vertices, so they cannot be applied. Hide them, or remove that shape key."
                )
            keys[SHAPE_KEY + key.name] = Attribute("POINT", "FLOAT_VECTOR", points)
    finally:
        copy.data = shared
        delete_temporary(own)
    return mesh.with_attributes(keys).at(next(iter(keys.values())).values.copy())


@contextmanager
def instances_realized(copy: Any) -> Iterator[None]:
    """Make the instances that a copy's nodes draw a part of its mesh."""
    if all(each.type != "NODES" for each in copy.modifiers):
        yield
        return
    group = new_geometry_group(
        "Realize", {}, lambda tree, mesh: tree.add("GeometryNodeRealizeInstances", {0: mesh}).out
    )
    try:
        copy.modifiers.new("Realize", "NODES").node_group = group
        yield
    finally:
        delete_temporary(group)
