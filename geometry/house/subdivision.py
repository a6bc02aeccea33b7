"""Cutting an artist's model along the quarter cells, so that it bends as its neighbors do."""

from typing import Any

import bmesh
import numpy as np

from ..core.mesh import Mesh
from .pieces import STEPS

_ON_PLANE = 1e-4  # cells


def subdivided(model: Mesh) -> Mesh:
    """The model with faces cut that are much longer than a step, and their neighbors' edges."""
    mesh = bmesh.new()
    uv_layer, source = mesh.loops.layers.uv.new(), mesh.faces.layers.int.new()
    vertices = [mesh.verts.new(point) for point in model.points.tolist()]
    rings = np.split(np.arange(len(model.corners)), np.cumsum(model.sizes)[:-1])
    for index, ring in enumerate(rings):
        try:
            face = mesh.faces.new([vertices[point] for point in model.corners[ring]])
        except ValueError:  # a face that lies on another, or uses a point twice
            face = mesh.faces.new([mesh.verts.new(p) for p in model.points[model.corners[ring]]])
        face[source] = index
        for loop, uv in zip(face.loops, model.uvs[ring].tolist(), strict=True):
            loop[uv_layer].uv = uv
    for axis in range(3):
        _cut_across(mesh, axis)
    mesh.verts.index_update()
    loops = [loop for face in mesh.faces for loop in face.loops]
    sources = np.array([face[source] for face in mesh.faces])
    points = np.array([vertex.co[:] for vertex in mesh.verts])
    corners = np.array([loop.vert.index for loop in loops])
    sizes = np.array([len(face.loops) for face in mesh.faces])
    uvs = np.array([loop[uv_layer].uv[:] for loop in loops], np.float32)
    mesh.free()
    return Mesh(points, corners, sizes, model.attributes_at(FACE=sources)).with_values(uvs=uvs)


def _cut_across(mesh: bmesh.types.BMesh, axis: int) -> None:
    def span(face: bmesh.types.BMFace) -> tuple[float, float]:
        places = [vertex.co[axis] * STEPS for vertex in face.verts]
        return min(places), max(places)

    spans = {face: ends for face in mesh.faces if np.ptp(ends := span(face)) > 1.5}
    if not spans:
        return
    long, normal = list(spans), np.eye(3)[axis]
    low, high = np.min(list(spans.values())), np.max(list(spans.values()))
    for step in range(int(np.ceil(low)), int(high) + 1):
        edges = list(dict.fromkeys(edge for face in long for edge in face.edges))
        points = list(dict.fromkeys(vertex for edge in edges for vertex in edge.verts))
        plane = {"plane_co": (normal * step / STEPS).tolist(), "plane_no": normal.tolist()}
        geom: Any = [*points, *edges, *long]
        cut: Any = bmesh.ops.bisect_plane(mesh, geom=geom, dist=_ON_PLANE, **plane)
        long = [part for part in cut["geom"] if isinstance(part, bmesh.types.BMFace)]
