"""Custom normals, which Blender stores relative to the faces around each vertex."""

import bpy
import numpy as np

from ...geometry.carve.attributes import UNPACKED_NORMALS
from ...geometry.core.arrays import Ints, owners
from ...geometry.core.mesh import CORNER_EDGES, EDGES, NORMALS, Mesh
from ..common.meshes import read_attribute
from .mesh_data import write_mesh

_SHADING = EDGES, CORNER_EDGES, "sharp_edge", "sharp_face"


def pack_normals(mesh: Mesh, vertices: Ints) -> None:
    """Store anew the normals at some vertices, whose faces have changed.

    Packing a whole mesh takes many times longer than a cut, so only their faces are handed over.
    """
    if UNPACKED_NORMALS not in mesh.attributes or len(vertices) == 0:
        return
    changed = np.zeros(len(mesh.points), bool)
    changed[vertices] = True
    corners = np.flatnonzero(changed.take(mesh.corners))
    if len(corners) == 0:
        return
    faces = np.unique(owners(mesh.sizes)[corners])
    around = mesh.corners_of(faces)
    verts, corner_verts = np.unique(mesh.corners[around], return_inverse=True)
    edges, corner_edges = np.unique(mesh.corner_edges[around], return_inverse=True)
    ends = np.searchsorted(verts, mesh.edges[edges])
    shading = {name: mesh.attributes[name] for name in _SHADING}
    local = Mesh(mesh.points[verts], corner_verts, mesh.sizes[faces], shading).with_values(
        **{EDGES: ends, CORNER_EDGES: corner_edges},
        sharp_edge=mesh["sharp_edge"][edges],
        sharp_face=mesh["sharp_face"][faces],
    )

    data = bpy.data.meshes.new("Normals")
    try:
        write_mesh(data, local)
        data.normals_split_custom_set(mesh[UNPACKED_NORMALS][around].tolist())
        packed, sharp = read_attribute(data, NORMALS), read_attribute(data, "sharp_edge")
    finally:
        bpy.data.meshes.remove(data)
    mesh[NORMALS][corners] = packed[changed[mesh.corners[around]]]
    mesh["sharp_edge"][edges[sharp]] = True
