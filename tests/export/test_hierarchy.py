"""The user's empties, parents and custom properties arrive, and what is hidden does not."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import Z_UP, Glb, as_trimesh, errors_in, read_back
from gltf_player import GltfPlayer


def add_empty(name, parent=None, **pose):
    bpy.ops.object.empty_add(**pose)
    obj = bpy.context.object
    obj.name, obj.parent = name, parent
    return obj


@pytest.fixture
def group(scene):
    """An empty that holds a house with a socket on it, and a cone under uneven scale."""
    group = add_empty("Group", location=(3, 4, 1), rotation=(0, 0, 0.6))
    house = sw.House.create()
    house.add((0, 0, 0))
    house.object.parent, house.object.location = group, (5, 0, 0)
    add_empty("Socket", house.object, location=(0, 1, 4))["loot"] = {"gold": 3, "keys": [1.5, 2]}
    stretched = add_empty("Stretched", group)
    stretched.scale = (1, 3, 1)
    bpy.ops.mesh.primitive_cone_add(rotation=(0.4, 0, 0.7))
    bpy.context.object.parent = stretched
    house.object["owner"], house.object["is_open"], group["weight"] = "Müller", True, 2.5
    bpy.context.view_layer.update()
    return group


PARENTS = {"House": "Group", "Socket": "House", "Stretched": "Group", "Cone": "Stretched"}


def test_gltf_has_the_tree_and_the_properties(scene, tmp_path, group):
    (path,) = sw.export(group, tmp_path / "group.glb")
    file, nodes = Glb(path), Glb(path).json["nodes"]
    assert {nodes[c]["name"]: n["name"] for n in nodes for c in n.get("children", ())} == PARENTS
    assert file.nodes["House"]["extras"] == {"owner": "Müller", "is_open": True}
    assert file.nodes["Socket"]["extras"] == {"loot": {"gold": 3, "keys": [1.5, 2]}}
    socket = GltfPlayer(path).worlds(0)[nodes.index(file.nodes["Socket"])]
    assert np.allclose(socket @ Z_UP.T, bpy.data.objects["Socket"].matrix_world, atol=1e-5)
    cone = as_trimesh(bpy.data.objects["Cone"]).vertices
    gaps = np.linalg.norm(cone[:, None] - read_back(path).vertices, axis=2).min(axis=1)
    assert gaps.max() < 1e-4 and errors_in(path) == []


@pytest.mark.parametrize("engine", [None, "unity"])
def test_fbx_has_the_tree_and_the_properties(scene, tmp_path, group, engine):
    place = bpy.data.objects["Socket"].matrix_world.translation.copy()
    (path,) = sw.export(scene, tmp_path / "group.fbx", engine=engine)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(path))
    objects = bpy.data.objects
    assert {obj.name: obj.parent.name for obj in objects if obj.parent} == PARENTS
    assert (objects["House"]["owner"], objects["Group"]["weight"]) == ("Müller", 2.5)
    assert (objects["Socket"].matrix_world.translation - place).length < 1e-4


@pytest.mark.parametrize("center", [False, True])
def test_children_go_along_with_a_moving_parent(scene, tmp_path, group, center):
    cone, scene.frame_end = bpy.data.objects["Cone"], 5
    cone.parent = group
    for frame in (1, 5):
        group.rotation_euler.z, cone.location.x = frame / 4, frame
        group.keyframe_insert("rotation_euler", frame=frame)
        cone.keyframe_insert("location", frame=frame)
    scene.frame_set(1)
    (path,) = sw.export(group, tmp_path / "group.glb", center=center)
    shift = group.location * center
    player = GltfPlayer(path)
    names = [node["name"] for node in player.json["nodes"]]
    scene.frame_set(4)
    for name in ("Cone", "Socket"):
        found = player.worlds(3 / 24)[names.index(name)][:3, 3]
        assert np.allclose(
            found, bpy.data.objects[name].matrix_world.translation - shift, atol=1e-4
        )
    assert len(player.json["animations"][0]["channels"]) == 2


def test_a_collection_gives_a_ruin_without_its_hidden_original(scene, tmp_path):
    house = sw.House.create()
    house.add((0, 0, 0))
    bpy.context.view_layer.objects.active = house.object
    bpy.ops.stonewright.make_ruin()
    assert not house.object.visible_get()
    (path,) = sw.export(scene.collection, tmp_path / "all.glb")
    assert set(Glb(path).nodes) == {"House Ruin"}


def test_center_prefers_what_was_given_to_what_an_empty_brings(scene, tmp_path, group):
    bpy.ops.mesh.primitive_cube_add(location=(25, 0, 0))
    (path,) = sw.export([group, bpy.context.object], tmp_path / "all.glb", center=True)
    assert "translation" not in Glb(path).nodes["Cube"]


def test_a_scene_has_what_shows_later_and_what_has_only_properties(scene, tmp_path):
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.context.object.name, bpy.context.object["_speed"] = "Patrol", 2
    bpy.ops.mesh.primitive_cube_add()
    cube, scene.frame_end = bpy.context.object, 6
    for frame in (5, 1):
        cube.hide_viewport = cube.hide_render = frame == 1
        for name in ("hide_viewport", "hide_render"):
            cube.keyframe_insert(name, frame=frame)
    file = Glb(sw.export(scene, tmp_path / "all.glb")[0])
    assert file.nodes["Patrol"]["extras"] == {"_speed": 2}
    assert [name for name, *_ in file.channels("scale")] == ["Cube"]


def test_objects_may_come_from_a_generator(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.mesh.primitive_cone_add()
    (path,) = sw.export((obj for obj in scene.objects), tmp_path / "all.glb")
    assert set(Glb(path).nodes) == {"Cube", "Cone"}
    _, level, *_ = sw.export_godot_project(iter(scene.objects), tmp_path / "game")
    assert {"Cube", "Cone"} <= set(Glb(level).nodes)
