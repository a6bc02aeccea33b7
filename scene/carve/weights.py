"""Vertex weights, which Blender hands over only one vertex at a time."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...geometry.carve.carved_mesh import VertexBlends
from ...geometry.core.mesh import EDGES
from ...shaders.nodes import Tree
from ..common.meshes import write_attribute
from ..common.ownership import delete_temporary

# For each group, the vertices that have each weight.
Weights = dict[int, dict[float, list[int]]]


def blend_weights(source: bpy.types.Mesh, blends: VertexBlends) -> Weights:
    """The weights of the listed vertices, from the mesh as it was before the cuts."""
    first, vertices = blends.first_new, source.vertices
    needed, more = set(), set(blends.origins.tolist())
    while more:
        needed |= more
        made = np.array([vertex - first for vertex in more if vertex >= first], int)
        more = set(blends.sources[made][blends.weights[made] > 0].tolist()) - needed
    known: dict[int, dict[int, float]] = {}
    for vertex in sorted(needed):  # A blend comes after its sources.
        if vertex < first:
            known[vertex] = {entry.group: entry.weight for entry in vertices[vertex].groups}
            continue
        blended = known[vertex] = dict[int, float]()
        sources, shares = blends.sources[vertex - first], blends.weights[vertex - first]
        for old, share in zip(sources.tolist(), shares.tolist(), strict=True):
            for group, weight in known[old].items() if share > 0 else ():
                blended[group] = blended.get(group, 0.0) + share * weight
    result: Weights = defaultdict(lambda: defaultdict(list))
    for vertex, origin in zip(blends.vertices.tolist(), blends.origins.tolist(), strict=True):
        for group, weight in known[origin].items():
            result[group][weight].append(vertex)
    return result


def write_weights(obj: bpy.types.Object, blends: VertexBlends, weights: Weights) -> None:
    """Give the listed vertices these weights and no others."""
    vertices = blends.vertices.tolist()
    for group in obj.vertex_groups if vertices else ():
        group.remove(vertices)
        for weight, members in weights.get(group.index, {}).items():
            group.add(members, weight, "REPLACE")


def load_vertices(editable: Any, mesh: bpy.types.Mesh, count: int) -> None:
    """Put up to `count` of a mesh's vertices, with their weights, into an empty BMesh.

    Loading the whole mesh and deleting its faces would take longer than all the rest of a cut.
    Geometry Nodes are quick, but keep weights of zero only when they delete vertices. So every
    edge and face of a copy is tied to the last vertex, and goes with it.
    """
    last = len(mesh.vertices) - 1
    copy = mesh.copy()
    try:
        write_attribute(copy, EDGES, "INT32_2D", "EDGE", np.full(2 * len(mesh.edges), last, "i"))
        write_attribute(copy, ".corner_vert", "INT", "CORNER", np.full(len(mesh.loops), last, "i"))
        with _first_vertices(copy, min(count, last)) as vertices:
            editable.from_mesh(vertices, face_normals=False, vertex_normals=False)
    finally:
        delete_temporary(copy)
    if count > last:
        layer = editable.verts.layers.deform.verify()
        weights = editable.verts.new()[layer]
        for entry in mesh.vertices[last].groups:
            weights[entry.group] = entry.weight


@contextmanager
def _first_vertices(mesh: bpy.types.Mesh, count: int) -> Iterator[bpy.types.Mesh]:
    """A mesh's first vertices. The nodes get their own scene, so the user's is not evaluated."""
    name = "Stonewright Weights"
    group: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
    scene, obj = bpy.data.scenes.new(name), bpy.data.objects.new(name, mesh)
    try:
        for side in ("INPUT", "OUTPUT"):
            group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        tree = Tree(group)
        whole, index = tree.add("NodeGroupInput").out, tree.add("GeometryNodeInputIndex").out
        # As a selection, a whole number is true above zero.
        past = tree.add("FunctionNodeIntegerMath", {0: index, 1: count - 1}, operation="SUBTRACT")
        rest = tree.add("GeometryNodeDeleteGeometry", Geometry=whole, Selection=past.out)
        tree.add("NodeGroupOutput", {0: rest.out})
        modifier: Any = obj.modifiers.new(name, "NODES")
        modifier.node_group = group
        scene.collection.objects.link(obj)
        layer: Any = scene.view_layers[0]
        layer.update()
        evaluated: Any = obj.evaluated_get(layer.depsgraph)
        yield evaluated.data
    finally:
        delete_temporary(obj, scene, group)
