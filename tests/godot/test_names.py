"""A name changes a node's type in Godot only where the user has meant it to."""

from collections import Counter

import bpy
import pytest
import stonewright as sw
from godot.engine import Project
from towns import round_grid

pytestmark = pytest.mark.godot

MESH, SOLID, SHAPE = "MeshInstance3D", "StaticBody3D", "CollisionShape3D"
CLASSES = {  # of the node that an object becomes, and of those under it
    "cart_wheel": [MESH, SOLID, SHAPE],
    "Old.Vehicle.001": [MESH, SOLID, SHAPE],
    "Crate-col": [MESH, SOLID, SHAPE],
    "Wall-colonly": [SOLID, SHAPE],
    "Hull_convcolonly": [SOLID, SHAPE],
    "Way-navmesh": ["NavigationRegion3D"],
    "Box-rigid": ["RigidBody3D", MESH, SHAPE],
    "Sketch-noimp": [],
    "Car-vehicle": ["VehicleBody3D", MESH, "VehicleWheel3D", MESH],
}


def cube(name):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.name = name
    return bpy.context.object


def test_only_chosen_suffixes_count_and_alike_names_keep_their_tiles(scene, tmp_path):
    scene.frame_end = 2
    for name in CLASSES:
        cube(name)
    cube("Front-wheel").parent = bpy.data.objects["Car-vehicle"]
    sw.make_rigid([bpy.data.objects["Box-rigid"]])
    for name in ("rock_wheel", "Slab-noimp"):
        sw.fracture(cube(name), 2)
    for name in ("A.1", "A_1", "Town$noimp"):
        town = sw.Town.create(round_grid(6.0), name=name)
        town.fill((town.grid.nearest((2, 2)), layer) for layer in range(5))
    sw.export(scene, tmp_path / "names.glb", engine="godot", collision=True, tile_size=100)
    project = Project(tmp_path)
    project.import_files()
    found = project.run("nodes.gd", "res://names.glb")

    def classes_under(start):
        return Counter(kind for path, kind in found.items() if path.startswith(start))

    for name, classes in CLASSES.items():
        assert classes_under(name[:3]) == Counter(classes), name
    assert found["cart wheel"] == MESH
    for start in ("rock", "Slab"):
        assert classes_under(start) == Counter(["RigidBody3D", MESH, SHAPE] * 2)
    assert classes_under("A_") == classes_under("Town") + classes_under("Town")
    assert any(path.startswith("Town") and path.endswith("Far") for path in found)
