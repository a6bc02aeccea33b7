"""Fusing meshes with Blender's modifiers: exactly if they are closed, and by voxels if not."""

from typing import Any

import bpy

from ....geometry.core import solids
from ....geometry.core.errors import StonewrightError
from ....geometry.core.mesh import Mesh
from ....shaders.nodes import Socket, Tree, new_geometry_group
from ...common.meshes import read_triangulated, write_polygons
from ..scratch import ScratchData


def union(parts: list[Mesh], scratch: ScratchData) -> Mesh:
    """The exact union of all the closed bodies in some meshes, with any cavities."""
    obj = new_object(Mesh.join(parts), scratch)
    group = scratch.own(new_geometry_group("Union", {}, _union_of_islands))
    obj.modifiers.new("Union", "NODES").node_group = group
    fused = result([obj], scratch)
    if not len(fused.sizes):
        raise StonewrightError(
            "Blender's Boolean could not fuse these objects. Print fewer of them at once."
        )
    return solids.without_shared_edges(fused)


def _union_of_islands(tree: Tree, mesh: Socket) -> Socket:
    island = tree.add("GeometryNodeInputMeshIsland").out
    bodies = tree.add("GeometryNodeSplitToInstances", {0: mesh, 2: island}, domain="FACE").out
    node = tree.add("GeometryNodeMeshBoolean", operation="UNION", solver="MANIFOLD")
    tree.tree.links.new(bodies.socket, next(s for s in node.node.inputs if s.is_multi_input))
    return node.out


def remeshed(parts: list[Mesh], voxel: float, thickness: float, scratch: ScratchData) -> Mesh:
    """The parts fused by voxels. They need not be closed, since all get a thickness first."""
    obj = new_object(Mesh.join(parts), scratch)
    thicken = obj.modifiers.new("Thicken", "SOLIDIFY")
    thicken.thickness, thicken.offset = thickness, 0
    remesh = obj.modifiers.new("Fuse", "REMESH")
    remesh.mode, remesh.voxel_size = "VOXEL", voxel
    return result([obj], scratch)


def new_object(solid: Mesh, scratch: ScratchData) -> Any:
    mesh = scratch.own(bpy.data.meshes.new("Solid"))
    write_polygons(mesh, solid.points, solid.corners, solid.sizes)
    return scratch.add("Solid", mesh)


def evaluated(obj: Any) -> Any:
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def result(objects: list[Any], scratch: ScratchData) -> Mesh:
    """The first object's triangles after its modifiers. All the objects are then emptied."""
    solid = read_triangulated(evaluated(objects[0]))
    for obj in objects:
        scratch.collection.objects.unlink(obj)
        obj.data.clear_geometry()
    return solid
