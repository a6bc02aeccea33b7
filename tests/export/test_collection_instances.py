"""What an empty instances arrives as it would if it were in the scene."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from clip_checks import empty
from export_checks import Glb, errors_in, meshes_in, one_solid, small_town, state_of_file
from gltf_player import GltfPlayer

LEVEL = {"engine": "godot", "collision": True, "markers": True}


def collected(*objects):
    collection = bpy.data.collections.new("Kit")
    for obj in objects:
        for each in obj.users_collection:
            each.objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def instance(name, collection, location=(0, 0, 0)):
    obj = empty(name, location=location)
    obj.instance_type, obj.instance_collection = "COLLECTION", collection
    return obj


@pytest.mark.every_version
def test_a_kit_has_shared_colliders_and_its_empties(scene, tmp_path):
    bpy.ops.mesh.primitive_plane_add(size=10, location=(50, 0, 3))
    floor, socket, hidden = bpy.context.object, empty("Socket", location=(1, 0, 2)), empty("Off")
    floor.name, socket.parent, socket["loot"], hidden.hide_viewport = "Floor", floor, 5, True
    floor.modifiers.new("Solidify", "SOLIDIFY")
    kit = collected(floor, socket, hidden)
    kit.instance_offset = (50, 0, 0)
    instance("Hall", kit).rotation_euler.z = np.pi / 2
    instance("Wing", collected(instance("Room", kit, (10, 0, 0))), (0, 2, 0))
    before = state_of_file()
    path, *_ = sw.export(scene, tmp_path / "kit.glb", **LEVEL)
    assert state_of_file() == before and errors_in(path) == []
    nodes, meshes, worlds = Glb(path).nodes, meshes_in(path), GltfPlayer(path).named_worlds()
    for ending in ("Floor", "Floor Collision-colonly"):
        assert nodes[f"Hall {ending}"]["mesh"] == nodes[f"Wing Room {ending}"]["mesh"]
        assert meshes[f"Wing Room {ending}"].bounds[1] == pytest.approx((15, 7, 3))
    assert worlds["Hall Socket"][:3, 3] == pytest.approx((0, 1, 5), abs=1e-5)
    assert nodes["Hall Socket"]["extras"] == {"loot": 5} and "Hall Off" not in nodes
    assert worlds["Spawn"][2, 3] == pytest.approx(3)


def test_an_instanced_town_is_that_town_somewhere_else(scene, tmp_path):
    town = small_town()
    town.settings.water = "SEA"
    options = {"tile_size": 50, "details": False, "occlusion": True, **LEVEL}
    own, *_ = sw.export(town, tmp_path / "own.glb", **options)
    port = instance("Port", collected(town.object), (0, 70, 0))
    path, *_ = sw.export(port, tmp_path / "port.glb", **options)
    expected, found = (GltfPlayer(each).named_worlds() for each in (own, path))
    del expected["Spawn"]
    assert set(found) == {"Port", "Spawn", *(f"Port {name}" for name in expected)}
    for name, world in expected.items():
        assert found[f"Port {name}"][:3, 3] == pytest.approx(world[:3, 3] + (0, 70, 0), abs=1e-3)
    assert mean_color(path) == pytest.approx(mean_color(own), rel=0.02)
    printed, _ = one_solid(*sw.export(port, tmp_path / "port.stl"))
    assert printed.extents[:2].max() < 35 and printed.centroid[1] == pytest.approx(70, abs=5)


def mean_color(path):
    file = GltfPlayer(path)
    rows = (each["attributes"] for mesh in file.json["meshes"] for each in mesh["primitives"])
    return np.vstack([file.array(each["COLOR_0"]) for each in rows if "COLOR_0" in each]).mean()
