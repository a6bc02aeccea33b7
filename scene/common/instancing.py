"""Chunks that store only points, and show a copy of a model on each."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.instancing import FACING, POSITION, SCALE
from ...geometry.core.mesh import Mesh
from ...shaders.instancing import PART, SIZE, TURN, instancing_group, is_group_for
from .chunks import Chunks
from .meshes import write_attribute
from .model_meshes import Materials, write_model


class Instances(NamedTuple):
    """Copies of models, which are numbered through `meshes` and then through `objects`."""

    models: Ints  # (n,), the number of each copy's model
    placements: Floats  # (n, 8), in meters
    meshes: Sequence[Mesh] = ()  # kept in the chunk, so they follow a copied root's materials
    materials: Materials = ()  # for the slots of `meshes`
    objects: Sequence[bpy.types.Object] = ()  # shared, with materials of their own


def has_instances(chunks: Chunks, key: str, fingerprint: str) -> bool:
    """Whether a chunk is up to date, and has not lost its node group."""
    if chunks.fingerprint(key) != fingerprint:
        return False
    modifiers = chunks.part(key).modifiers
    return bool(modifiers and modifiers[0].node_group)


def write_instances(chunks: Chunks, key: str, fingerprint: str, instances: Instances) -> None:
    """Fill a chunk with at least one copy. A node group of an older release is replaced."""
    fill = partial(_write_points, instances=instances)
    obj = chunks.write(key, fingerprint, fill, instances.placements[:, POSITION])
    modifier = obj.modifiers[0] if obj.modifiers else obj.modifiers.new("Instances", "NODES")
    old, models = modifier.node_group, (len(instances.meshes), instances.objects)
    # Assigning even the same group makes Blender rebuild its whole dependency graph.
    if not is_group_for(old, *models):
        modifier.node_group = instancing_group(*models)
        if old is not None and not old.users:
            bpy.data.node_groups.remove(old)


def _write_points(mesh: bpy.types.Mesh, instances: Instances) -> None:
    models, placements, meshes, materials, objects = instances
    if meshes:
        joined = Mesh.join(meshes)
        points = np.concatenate([joined.points, placements[:, POSITION]])
        write_model(mesh, joined.at(points), materials)
    else:
        mesh.clear_geometry()
        mesh.vertices.add(len(models))
        write_attribute(mesh, "position", "FLOAT_VECTOR", "POINT", placements[:, POSITION])
        mesh.update()
    east, north = placements[:, FACING].T
    turns, sizes = np.arctan2(-east, north) % (2 * np.pi), placements[:, SCALE]
    if (sizes == sizes[:, :1]).all():
        sizes = sizes[:, :1]
    numbers = len(meshes) + len(objects) + np.arange(len(meshes))
    inner = np.repeat(numbers, [len(each.points) for each in meshes])[:, None]
    for name, values in ((PART, models[:, None]), (TURN, turns[:, None]), (SIZE, sizes)):
        width = values.shape[1]
        rows = np.concatenate([inner.repeat(width, axis=1), values])
        write_attribute(mesh, name, "FLOAT" if width == 1 else "FLOAT_VECTOR", "POINT", rows)
