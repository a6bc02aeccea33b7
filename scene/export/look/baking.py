"""Baking the ground's splatted layers into one image."""

from typing import Any

import bpy
import numpy as np

from ....geometry.core.arrays import Floats
from ....geometry.core.batches import part_of
from ....geometry.core.mesh import Attribute, Mesh
from ....geometry.core.steps import Steps
from ....shaders.ground import PAINT_LAYERS
from ...common.compat import nodes_of, use_cycles
from ...common.meshes import read_attribute, read_vectors, write_attribute
from ...common.model_meshes import UV_MAP, read_model, rendered_uv_map, write_model
from ...terrain.paint import remove_paint
from ..scratch import ScratchData

_MOST_PIXELS = 2048
_PIXELS_A_QUAD = 8
_PIXELS_AT_ONCE = 2**18
_UPRIGHT = 1e-3
_PLAN = "Plan"  # the baked UV map
_GENERATORS = {"TEX_NOISE", "TEX_VORONOI", "TEX_WAVE", "TEX_BRICK", "TEX_MAGIC", "TEX_CHECKER"}


def is_procedural(material: Any) -> bool:
    """Whether its color comes from a computed texture, which an exporter would turn white."""
    shader = _shader(material)
    pending = [shader.inputs[0]] if shader else []
    seen: set[Any] = set()
    while pending:
        for node in {link.from_node for link in pending.pop().links} - seen:
            seen.add(node)
            pending += node.inputs
    kinds = {node.type for node in seen}
    return bool(kinds & _GENERATORS) and "TEX_IMAGE" not in kinds


def bake_ground(mesh: Any, material: Any, scratch: ScratchData) -> Steps[bpy.types.Image]:
    """An image of a ground material on a mesh, strip by strip. The mesh's UVs are made to fit."""
    uvs, (width, height) = _unwrapped(mesh)
    rows = min(_PIXELS_AT_ONCE // width, height)
    strip: Any = scratch.own(bpy.data.images.new("Strip", width, rows))
    materials = [_emitting(scratch.own(material.copy()), strip)]
    obj: Any = scratch.own(bpy.data.objects.new("Strip", scratch.own(bpy.data.meshes.new("Strip"))))
    scene, model = _bake_scene(obj, scratch), _with_colors(mesh)
    lows, highs = (end.reduceat(uvs[:, 1] * height, model.starts) for end in (np.fmin, np.fmax))
    pixels = np.ones((height + rows, width, 4), np.float32)
    for first in range(0, height, rows):
        yield first / height
        faces = np.flatnonzero((highs >= first) & (lows <= first + rows))
        if len(faces):
            write_model(obj.data, part_of(model, faces), materials)
            on_strip = (uvs[model.corners_of(faces)] * (1, height) - (0, first)) / (1, rows)
            write_attribute(obj.data, _PLAN, "FLOAT2", "CORNER", on_strip)
            _bake(obj, scene)
            strip.pixels.foreach_get(pixels[first : first + rows].ravel())
    image: Any = scratch.own(bpy.data.images.new("Ground", width, height))
    image.pixels.foreach_set(pixels[:height].ravel())
    remove_paint(mesh)
    write_attribute(mesh, rendered_uv_map(mesh) or UV_MAP, "FLOAT2", "CORNER", uvs)
    return scratch.save_image(image, "ground", "JPEG")


def _with_colors(mesh: Any) -> Mesh:
    """A mesh as a model, with its paint and any colors that the user has for their own nodes."""
    paints = (mesh.attributes.get(name) for name in PAINT_LAYERS)
    colors = {
        each.name: Attribute(each.domain, each.data_type, read_attribute(mesh, each.name))
        for each in (*mesh.color_attributes, *filter(None, paints))
    }
    model = read_model(mesh)
    return model.with_values(slots=np.zeros_like(model.slots)).with_attributes(colors)


def _unwrapped(mesh: Any) -> tuple[Floats, list[int]]:
    """UVs and a size in pixels: the ground from above, or the sides of its block unrolled."""
    points = read_attribute(mesh, "position")[read_attribute(mesh, ".corner_vert")]
    extent = np.maximum(np.ptp(points, axis=0), 1e-6)
    shares = (points - points.min(axis=0)) / extent
    if np.abs(read_vectors(mesh.polygon_normals, "vector")[:, 2]).mean() > _UPRIGHT:
        longer = _PIXELS_A_QUAD * np.sqrt(len(mesh.polygons))
        return shares[:, :2], _pixels(extent[:2] / extent[:2].max() * min(longer, _MOST_PIXELS))
    x, y, z = shares.T
    quads = shares.reshape(-1, 4, 3).mean(axis=1).repeat(4, axis=0)
    is_near_half = quads[:, 0] > quads[:, 1]
    around = np.where(is_near_half, x + y, 4 - x - y) / 4
    width = min(_PIXELS_A_QUAD * len(mesh.polygons), _MOST_PIXELS)
    return np.column_stack([around, z]), _pixels(np.array([width, width / 8]))


def _pixels(size: Floats) -> list[int]:
    """A size rounded up, since engines compress images in blocks of four."""
    return (np.ceil(size / 4).astype(int) * 4).tolist()


def _shader(material: Any) -> Any:
    """The Principled node that the camera sees, behind any haze."""
    node = next((n for n in nodes_of(material, "OUTPUT_MATERIAL") if n.is_active_output), None)
    while node and node.type in ("OUTPUT_MATERIAL", "MIX_SHADER"):
        feeds = [socket.links[0].from_node if socket.links else None for socket in node.inputs]
        by_ray = feeds[0] and feeds[0].type == "LIGHT_PATH"
        node = feeds[0 if node.type == "OUTPUT_MATERIAL" else 2 if by_ray else 1]
    return node if node and node.type == "BSDF_PRINCIPLED" else None


def _emitting(material: Any, image: bpy.types.Image) -> bpy.types.Material:
    """The material with its color as its whole surface, aimed at an image."""
    tree, shader = material.node_tree, _shader(material)
    if shader and shader.inputs[0].links:
        output = tree.get_output_node("ALL")
        tree.links.new(shader.inputs[0].links[0].from_socket, output.inputs[0])
    target = tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
    target.image, target.select = image, True
    return material


def _bake_scene(obj: Any, scratch: ScratchData) -> Any:
    scene: Any = scratch.own(bpy.data.scenes.new("Bake"))
    use_cycles(scene, "Baking a terrain's colors for export")
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    scene.collection.objects.link(obj)
    return scene


def _bake(obj: Any, scene: Any) -> None:
    obj.data.uv_layers.active = obj.data.uv_layers[_PLAN]
    layer = scene.view_layers[0]
    layer.update()
    chosen: Any = {"selected_objects": [obj], "selected_editable_objects": [obj], "object": obj}
    obj.select_set(True, view_layer=layer)
    layer.objects.active = obj
    with bpy.context.temp_override(scene=scene, view_layer=layer, active_object=obj, **chosen):
        bpy.ops.object.bake(type="EMIT", margin=2, margin_type="EXTEND")
