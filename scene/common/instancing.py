"""Chunks that store only points, and show an instance of an object on each."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import bpy

from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.instancing import POSITION, SCALE, turns_of
from ...shaders.instancing import PART, SIZE, TURN, instancing_group, is_group_for
from .chunks import Chunks
from .meshes import write_attribute
from .ownership import delete_unused

_MODIFIER_NAMES = "Instances", "Forest"  # the last in files of release 0.1


class Instances(NamedTuple):
    """Copies of objects, which have materials of their own."""

    models: Ints  # (n,), the number of each copy's object
    placements: Floats  # (n, 8), in meters
    objects: Sequence[bpy.types.Object]


def instancing_modifier(obj: Any) -> Any:
    """The modifier that shows a chunk's copies, among any of the user's. None if it is gone."""
    modifiers = (each for each in obj.modifiers if each.type == "NODES")
    return next((each for each in modifiers if each.name in _MODIFIER_NAMES), None)


def write_instances(chunks: Chunks, key: str, fingerprint: str, instances: Instances) -> None:
    """Fill a chunk with at least one copy."""
    fill = partial(_write_points, instances=instances)
    set_models(chunks.write(key, fingerprint, fill), instances.objects)


def set_models(obj: Any, objects: Sequence[bpy.types.Object]) -> None:
    """Give a chunk the node group for its models, in place of any of an older release."""
    if not (modifier := instancing_modifier(obj)):
        modifier = obj.modifiers.new(_MODIFIER_NAMES[0], "NODES")
        obj.modifiers.move(len(obj.modifiers) - 1, 0)
    # Assigning even the same group makes Blender rebuild its whole dependency graph.
    if not is_group_for(old := modifier.node_group, objects):
        modifier.node_group = instancing_group(objects)
        delete_unused(old)


def _write_points(mesh: bpy.types.Mesh, instances: Instances) -> None:
    models, placements, _ = instances
    mesh.clear_geometry()
    mesh.vertices.add(len(models))
    write_attribute(mesh, "position", "FLOAT_VECTOR", "POINT", placements[:, POSITION])
    write_attribute(mesh, PART, "FLOAT", "POINT", models)
    write_attribute(mesh, TURN, "FLOAT", "POINT", turns_of(placements))
    if ((sizes := placements[:, SCALE]) == sizes[:, :1]).all():
        write_attribute(mesh, SIZE, "FLOAT", "POINT", sizes[:, 0])
    else:
        write_attribute(mesh, SIZE, "FLOAT_VECTOR", "POINT", sizes)
