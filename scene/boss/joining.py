"""Joins the meshes of a rig into one skinned mesh that looks the same in every pose."""

from typing import Any

import bpy
import numpy as np

from ...geometry.boss.stages import joined
from ...geometry.carve.mesh_patch import SHAPE_KEY
from ...geometry.core.mesh import Attribute, Mesh
from .rig_meshes import SHADING, RigMesh, armature_modifier, read_meshes
from .stage_meshes import write_stage

_COLORS = ("FLOAT_COLOR", "BYTE_COLOR")
_KEY_SETTINGS = ("slider_max", "slider_min", "slider_max", "value", "mute")  # Each bounds the next.


class JoinedMesh:
    """The meshes as arrays, in the rig's space. Nothing is made until `write`."""

    def __init__(self, rig: Any, objects: list[Any]) -> None:
        self.rig, self.groups, self._slots = rig, list[str](), list[Any]()
        self.sources = read_meshes(rig, objects, self._slots, self.groups)
        self._keys: dict[str, Any] = {}  # the user's shape key that each of ours follows
        self._uv_map = self._common_name("uv_map", "Joined UVs")
        self._color = self._common_name("color", "Joined Color")
        meshes = _with_same_colors([self._renamed(source) for source in self.sources])
        self.mesh = joined(meshes) if meshes else None

    def write(self, name: str) -> Any:
        """A new object on the rig, in no collection."""
        assert self.mesh
        data = bpy.data.meshes.new(name)
        obj = bpy.data.objects.new(name, data)
        for material in self._slots if any(self._slots) else ():
            data.materials.append(material)
        for group in self.groups:
            obj.vertex_groups.new(name=group)
        keys = [SHAPE_KEY + key for key in self._keys]
        write_stage(data, self.mesh.without(SHADING, *keys))
        if any(source.has_custom_normals for source in self.sources):
            data.normals_split_custom_set(self.mesh[SHADING].tolist())
        if self._uv_map:
            data.uv_layers.active = data.uv_layers[self._uv_map]
            data.uv_layers[self._uv_map].active_render = True
        if self._color:
            data.attributes.active_color_name = data.attributes.default_color_name = self._color
        self._write_shape_keys(obj)
        self._add_modifier(obj)
        return obj

    def _common_name(self, field: str, spare: str) -> str:
        """A name under which each mesh can have the layer that it is rendered with."""
        name = next(filter(None, (getattr(source, field) for source in self.sources)), "")
        others = (source for source in self.sources if getattr(source, field) != name)
        return spare if any(name in source.mesh.attributes for source in others) else name

    def _renamed(self, source: RigMesh) -> Mesh:
        layers = dict(source.mesh.attributes)
        for own, common in ((source.uv_map, self._uv_map), (source.color, self._color)):
            if own in layers:
                layers[common] = layers[own]
        shapes = {name: layers.pop(name) for name in list(layers) if name.startswith(SHAPE_KEY)}
        for name, layer in shapes.items():
            key = source.object.data.shape_keys.key_blocks[name.removeprefix(SHAPE_KEY)]
            layers[SHAPE_KEY + self._key_name(key, source.object)] = layer
        return Mesh(source.mesh.points, source.mesh.corners, source.mesh.sizes, layers)

    def _key_name(self, key: Any, obj: Any) -> str:
        """Keys of one name become one, unless they can differ."""
        twin = self._keys.setdefault(key.name, key)
        is_same = (twin.value, twin.mute) == (key.value, key.mute)
        if twin == key or (is_same and not (_is_animated(twin) or _is_animated(key))):
            return key.name
        self._keys[name := f"{key.name} ({obj.name})"] = key
        return name

    def _write_shape_keys(self, obj: Any) -> None:
        assert self.mesh
        if self._keys:
            obj.shape_key_add(name="Basis")
        for name, source in self._keys.items():
            key = obj.shape_key_add(name=name, from_mix=False)
            key.points.foreach_set("co", self.mesh[SHAPE_KEY + name].astype(np.float32).ravel())
            for setting in _KEY_SETTINGS:
                setattr(key, setting, getattr(source, setting))
            if _is_animated(source):
                _follow(key, source)

    def _add_modifier(self, obj: Any) -> None:
        modifier = obj.modifiers.new("Armature", "ARMATURE")
        modifier.object = obj.parent = self.rig
        by_size = sorted(self.sources, key=lambda source: -len(source.mesh.points))
        found = (armature_modifier(source.object, self.rig) for source in by_size)
        if model := next(filter(None, found), None):
            modifier.use_deform_preserve_volume = model.use_deform_preserve_volume
            modifier.use_bone_envelopes = model.use_bone_envelopes


def _is_animated(key: Any) -> bool:
    return key.id_data.animation_data is not None


def _follow(key: Any, source: Any) -> None:
    """Drive a shape key by the user's, so that their clips and drivers go on moving it."""
    driver = key.driver_add("value").driver
    driver.type = "AVERAGE"
    target = driver.variables.new().targets[0]
    target.id_type, target.id = "KEY", source.id_data
    target.data_path = source.path_from_id("value")


def _with_same_colors(meshes: list[Mesh]) -> list[Mesh]:
    """The meshes with each color layer in one format. One that lacks the layer is white in it."""
    formats: dict[str, set[tuple[str, str]]] = {}
    for mesh in meshes:
        for name, layer in mesh.attributes.items():
            if layer.data_type in _COLORS and layer.domain in ("POINT", "CORNER"):
                formats.setdefault(name, set()).add(layer[:2])

    def layer_of(mesh: Mesh, name: str) -> Attribute:
        domain, kind = min(formats[name]) if len(formats[name]) == 1 else ("CORNER", _COLORS[0])
        own = mesh.attributes.get(name)
        if own is None or own[:2] not in formats[name]:
            count = len(mesh.points if domain == "POINT" else mesh.corners)
            return Attribute(domain, kind, np.ones((count, 4), np.float32))
        return Attribute(domain, kind, own.values[... if own.domain == domain else mesh.corners])

    return [mesh.with_attributes({n: layer_of(mesh, n) for n in formats}) for mesh in meshes]
