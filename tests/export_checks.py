"""Reading exported files back, with no help from Blender."""

import json
import shutil
import struct
import subprocess

import bpy
import manifold3d
import numpy as np
import pytest
import stonewright as sw
import trimesh
from devenv.npm import package
from stonewright.scene.common.meshes import read_triangles
from towns import column_cells, round_grid

Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
VALIDATE = """
const fs = require("fs"), path = require("path"), [, library, file] = process.argv;
const read = (name) => new Uint8Array(fs.readFileSync(path.resolve(path.dirname(file), name)));
require(library)
  .validateBytes(read(file), { externalResourceFunction: async (uri) => read(decodeURI(uri)) })
  .then((report) => console.log(JSON.stringify(report)));
"""


def small_town(seed=0):
    grid = round_grid(13.0)
    town = sw.Town.create(grid, seed=seed)
    town.fill(column_cells(grid, seed, tallest=3))
    return town


def errors_in(path):
    """What Khronos's validator objects to."""
    if not shutil.which("npm"):
        pytest.skip("Khronos's glTF validator needs Node.js and npm")
    command = ["node", "-e", VALIDATE, str(package("gltf-validator")), str(path)]
    messages = json.loads(subprocess.check_output(command))["issues"]["messages"]
    return [message for message in messages if message["severity"] == 0]


def read_back(path):
    """Everything in a file as one mesh, with Z up."""
    mesh = trimesh.load_scene(path, process=False).to_geometry()
    return mesh if path.suffix == ".stl" else mesh.apply_transform(Z_UP)


def meshes_in(path):
    """A .glb's meshes by the names of their nodes, in the world and with Z up."""
    scene = trimesh.load_scene(path, process=False)
    parts, named = {}, Glb(path).nodes
    for node in scene.graph.nodes_geometry:
        matrix, geometry = scene.graph[node]
        # trimesh adds a child for each material.
        name = node if node in named else scene.graph.transforms.parents[node]
        mesh = scene.geometry[geometry]
        mesh = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
        parts.setdefault(name, []).append(mesh.apply_transform(Z_UP @ matrix))
    return {name: trimesh.util.concatenate(meshes) for name, meshes in parts.items()}


def as_trimesh(obj):
    bpy.context.view_layer.update()
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    return trimesh.Trimesh(*read_triangles(mesh), process=False).apply_transform(obj.matrix_world)


def as_manifold(mesh):
    arrays = np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32)
    return manifold3d.Manifold(manifold3d.Mesh(*arrays))


def one_solid(path):
    mesh = trimesh.load_mesh(path)
    assert mesh.is_watertight and mesh.is_winding_consistent and mesh.volume > 0
    solid = as_manifold(mesh)
    assert len(solid.decompose()) == 1
    return mesh, solid


def holds(solid, point):
    probe = manifold3d.Manifold.cube((0.1, 0.1, 0.1), center=True).translate(point)
    return (solid ^ probe).volume() > 0.0009


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self._binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def floats(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        values = np.frombuffer(self._binary, "<f4", view["byteLength"] // 4, view["byteOffset"])
        return values.reshape(accessor["count"], -1)

    def channels(self, path):
        """Each node's name, with the times, values and interpolation of one property."""
        (animation,) = self.json["animations"]
        for channel in animation["channels"]:
            if channel["target"]["path"] == path:
                sampler = animation["samplers"][channel["sampler"]]
                name = self.json["nodes"][channel["target"]["node"]]["name"]
                times, values = self.floats(sampler["input"]), self.floats(sampler["output"])
                yield name, times.ravel(), values, sampler["interpolation"]


def state_of_file():
    kinds = "objects meshes materials images collections scenes actions armatures node_groups"
    layer = bpy.context.view_layer
    layer.update()
    return (
        [[(b.name, b.session_uid) for b in getattr(bpy.data, kind)] for kind in kinds.split()],
        [(obj.select_get(), obj.hide_get(), obj.matrix_world.copy()) for obj in layer.objects],
        layer.objects.active,
        bpy.context.scene.frame_current,
        bpy.context.scene.render.engine,
    )
