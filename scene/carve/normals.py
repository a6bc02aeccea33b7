"""Custom normals, which Blender stores relative to the faces around each vertex."""

import bpy
import numpy as np

from ...geometry.carve import Model
from ...geometry.core.arrays import Ints, owners, starts_of
from ..common.meshes import read_attribute
from .models import NORMALS, UNPACKED_NORMALS, write_model


def pack_normals(model: Model, vertices: Ints) -> None:
    """Store anew the normals at some vertices, whose faces have changed.

    Packing a whole mesh takes many times longer than a cut, so only their faces are handed over.
    """
    if UNPACKED_NORMALS not in model.attributes or len(vertices) == 0:
        return
    changed = np.zeros(len(model.points), bool)
    changed[vertices] = True
    corners = np.flatnonzero(changed.take(model.corner_verts))
    if len(corners) == 0:
        return
    faces = np.unique(owners(model.sizes())[corners])
    around = model.corners_of(faces)
    verts, corner_verts = np.unique(model.corner_verts[around], return_inverse=True)
    edges, corner_edges = np.unique(model.corner_edges[around], return_inverse=True)
    ends = np.searchsorted(verts, model.edges[edges])
    local = Model(
        model.points[verts], ends, corner_verts, corner_edges, starts_of(model.sizes(faces))
    )
    for name, items in (("sharp_edge", edges), ("sharp_face", faces)):
        attribute = model.attributes[name]
        local.attributes[name] = attribute._replace(values=attribute.values[items])

    mesh = bpy.data.meshes.new("Normals")
    try:
        write_model(mesh, local)
        mesh.normals_split_custom_set(model.attributes[UNPACKED_NORMALS].values[around].tolist())
        packed, sharp = read_attribute(mesh, NORMALS), read_attribute(mesh, "sharp_edge")
    finally:
        bpy.data.meshes.remove(mesh)
    model.attributes[NORMALS].values[corners] = packed[changed[model.corner_verts[around]]]
    model.attributes["sharp_edge"].values[edges[sharp]] = True
