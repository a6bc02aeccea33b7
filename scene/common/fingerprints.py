"""Fingerprints that tell whether a user has worked on a data-block.

They are saved, so they leave out what Blender changes by itself: the number that makes a name
unique, the selection, and layers that hold only zeros.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...geometry.core.hashing import checksum_of
from .keyframes import curves_of
from .meshes import read_attribute

_OURS = "stonewright"  # how the names of our custom properties and NLA tracks begin
NUMBER = re.compile(r"\.\d{3,}$")  # by which Blender makes a name unique


def fingerprint(block: Any) -> str:
    """A block's fingerprint. An object's covers its data and action, and a camera's its place."""
    return fingerprints([block])[0]


def fingerprints(blocks: Iterable[Any]) -> list[str]:
    """The fingerprint of each block. A mesh that several share is read once."""
    of_mesh = cache(mesh_fingerprint)
    return [_digest(*_facts(block, of_mesh)) for block in blocks]


def mesh_fingerprint(mesh: Any) -> str:
    """A fingerprint of a mesh's shape and layers."""
    names = sorted(each.name for each in mesh.attributes if not each.is_internal)
    shape = [".corner_vert"] if mesh.loops else []
    layers = {name: read_attribute(mesh, name) for name in (*shape, *names)}
    shape_keys = mesh.shape_keys.key_blocks.keys() if mesh.shape_keys else []
    return _digest(
        [(name, checksum_of([each])) for name, each in layers.items() if np.count_nonzero(each)],
        mesh.uv_layers.keys(),
        shape_keys,
    )


def tree_fingerprint(tree: Any) -> str:
    """A fingerprint of which nodes a tree has. Not of links, which go with a deleted group."""
    return _digest(sorted(node.bl_idname for node in tree.nodes))


def _facts(block: Any, of_mesh: Callable[[Any], str]) -> Iterator[object]:
    yield NUMBER.sub("", block.name)
    yield sorted(key for key in block.keys() if _is_users_property(block, key))  # noqa: SIM118
    if animation := getattr(block, "animation_data", None):
        tracks = [each.name for each in animation.nla_tracks if not _is_ours(each.name)]
        if animation.action or animation.drivers or tracks:
            yield animation.action and fingerprint(animation.action), len(animation.drivers), tracks
    if isinstance(block, bpy.types.Object):
        yield from _object_facts(block, of_mesh)
    elif isinstance(block, bpy.types.Action):
        yield [(each.data_path, _keys(each), len(each.modifiers)) for each in curves_of(block)]
    elif isinstance(block, bpy.types.Camera):
        yield block.type, block.dof.use_dof, len(block.background_images)
        yield _rounded([block.lens, block.ortho_scale, block.shift_x, block.shift_y])
    elif isinstance(block, bpy.types.SunLight):
        yield _rounded([block.energy, block.angle])


def _object_facts(obj: Any, of_mesh: Callable[[Any], str]) -> Iterator[object]:
    yield bool(obj.parent), bool(obj.rigid_body)
    yield [each.type for each in (*obj.modifiers, *obj.constraints)]
    if obj.type == "MESH":
        yield obj.mode == "EDIT" or of_mesh(obj.data)
    elif obj.data:
        yield fingerprint(obj.data)
    if obj.type == "CAMERA":
        yield _rounded(obj.matrix_basis)


def _keys(curve: Any) -> int:
    places = np.empty(2 * len(curve.keyframe_points), np.float32)
    curve.keyframe_points.foreach_get("co", places)
    return checksum_of([places])


def _is_users_property(block: Any, key: str) -> bool:
    """Whether a custom property is the user's. Add-ons keep their settings in groups."""
    return not _is_ours(key) and not hasattr(block[key], "keys")


def _is_ours(name: str) -> bool:
    return name.lower().startswith(_OURS)


def _rounded(numbers: Any) -> list[Any]:
    return (np.round(np.array(numbers, float), 3) + 0.0).tolist()


def _digest(*facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode()):x}"
