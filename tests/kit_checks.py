"""What the kit's tests share: a small town, ways to model, and ways to look at the result."""

from collections import Counter
from contextlib import contextmanager

import bmesh
import bpy
import numpy as np
import stonewright as sw
from mathutils import Matrix
from promises.facts import positions
from towns import shown_meshes

TOWER = "land-wall-air-air"  # the wall of a lone tower
CONE = "land-roof-air-air"  # and its roof


def small_town(edge_length=4.0):
    """A quay with two lone towers and a short row."""
    side = 4.5 * edge_length
    outline = [(-side, -side), (side, -side), (side, side), (-side, side)]
    town = sw.Town.create(sw.make_grid(outline, edge_length=edge_length))
    cells = {(vertex, 0): 0 for vertex in np.flatnonzero(~town.grid.outer).tolist()}
    for color, (x, y, height) in enumerate([(-2, -2, 5), (2, -2, 4), (0, 2, 2), (1, 2, 2)]):
        vertex = town.grid.nearest((x * edge_length, y * edge_length))
        cells |= {(vertex, layer): color for layer in range(1, height + 1)}
    town.fill(cells)
    return town


@contextmanager
def editing(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    yield mesh
    mesh.to_mesh(obj.data)


def add_block(obj, material=None, at=(0, 0, 1.5)):
    """Join a small cube in, with a cube's usual UVs."""
    if material:
        obj.data.materials.append(material)
    with editing(obj) as mesh:
        made = bmesh.ops.create_cube(mesh, size=0.4, matrix=Matrix.Translation(at), calc_uvs=True)
        for face in {face for vertex in made["verts"] for face in vertex.link_faces}:
            face.material_index = len(obj.data.materials) - 1 if material else 0


def faces_by_material(town):
    return Counter(
        getattr(mesh.materials[face.material_index], "name", None)
        for mesh in shown_meshes(town)
        for face in mesh.polygons
    )


def shape(town):
    """Equal for towns that show the same points."""
    points = np.concatenate([positions(mesh) for mesh in shown_meshes(town)], dtype=float).round(3)
    return points[np.lexsort(points.T[::-1])].tolist()


def shell(town):
    obj = town.to_mesh(details=False)
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    bpy.data.objects.remove(obj)
    return mesh


def open_edges(town):
    mesh = shell(town)
    return sum(edge.is_boundary for edge in mesh.edges)


def blocks_in(town):
    """How many loose cubes the town's shell has, by Euler's formula: the rest is one sphere."""
    mesh = shell(town)
    return (len(mesh.verts) - len(mesh.edges) + len(mesh.faces)) // 2 - 1
