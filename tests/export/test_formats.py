"""What arrives is what was built, as other readers see it."""

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import Glb, as_trimesh, errors_in, read_back, small_town, state_of_file
from mathutils import Matrix
from stonewright.geometry.core.palette import linear
from stonewright.scene.export.look import baking


def placed_town():
    town = small_town()
    town.object.location, town.object.rotation_euler.z = (30, -8, 2), 0.7
    town.object.scale = (1.5, 1.5, 2)
    return town


def assert_alike(mesh, expected):
    assert len(mesh.faces) == len(expected.faces)
    assert np.allclose(mesh.bounds, expected.bounds, atol=1e-3)
    assert mesh.area == pytest.approx(expected.area, rel=1e-3)


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".obj"])
def test_a_reader_agrees_on_counts_bounds_and_volume(scene, tmp_path, suffix):
    town = placed_town()
    for details in (True, False):
        path, *_ = sw.export(town, tmp_path / f"town{suffix}", details=details)
        mesh, expected = read_back(path), as_trimesh(town.to_mesh(details=details))
        assert_alike(mesh, expected)
    assert mesh.volume == pytest.approx(expected.volume, rel=1e-4)


def test_fbx_comes_back_with_its_palette(scene, tmp_path):
    town = placed_town()
    expected = as_trimesh(town.to_mesh())
    assert sw.export(town, tmp_path / "town.fbx") == [tmp_path / "town.fbx"]
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "town.fbx"))
    assert_alike(as_trimesh(bpy.data.objects["Town"]), expected)
    assert (1024, 64) in [tuple(image.size) for image in bpy.data.images if image.packed_file]


@pytest.mark.parametrize("name", ["town.glb", "town.gltf", "town.obj"])
def test_a_wall_arrives_in_its_color(scene, tmp_path, name):
    town = sw.Town.create(small_town().grid)
    town.fill([(town.grid.nearest((0, 0)), layer) for layer in range(4)], 2)
    town.settings.palette.wall_2 = (0.2, 0.4, 0.8)
    path, *_ = sw.export(town, tmp_path / name, colors=None if "glb" in name else "palette")
    meshes = trimesh.load_scene(path, process=False).geometry.values()
    if name == "town.glb":
        (bricks,) = (mesh for mesh in meshes if mesh.visual.material.name == "Bricks")
        pattern = linear(np.array(bricks.visual.material.baseColorTexture)[..., 0] / 255).mean()
        colors = bricks.visual.vertex_attributes["color"][:, :3] / 255 * pattern
    else:
        colors = linear(np.vstack([m.visual.to_color().vertex_colors for m in meshes]) / 255)
    assert np.abs(colors[:, :3] / linear(np.array([0.2, 0.4, 0.8])) - 1).max(axis=1).min() < 0.05


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_a_mixed_scene_validates_with_few_materials(scene, tmp_path, suffix):
    town, house = small_town(), sw.House.create()
    house.fill([(0, 0, 0), (0, 0, 1), (1, 0, 0)], 3)
    things = [town, small_town(1), house, sw.make_ruin(house), sw.add_tree("pine")]
    path, *_ = sw.export(things, tmp_path / f"all{suffix}", water=True, collision=True)
    if suffix == ".glb":
        names = {material["name"] for material in Glb(path).json["materials"]}
        assert names <= {"Plain", "Bricks", "Tiles", "Flagstones", "Glossy", "Collision"}
    assert errors_in(path) == []


def test_origins_names_and_collision(scene, tmp_path):
    town = placed_town()
    (path,) = sw.export(town, tmp_path / "town.glb", collision=True, water=True)
    nodes = Glb(path).nodes
    assert set(nodes) == {"Town", "Town Water", "Town Collision-colonly"}
    assert nodes["Town"]["translation"] == [30, 2, 8]
    solid = trimesh.load_scene(path).geometry["Town Collision-colonly"]
    assert solid.is_watertight
    shell = as_trimesh(town.to_mesh(details=False))
    assert solid.volume > 1.001 * shell.volume  # with walls where the railings are
    (path,) = sw.export(town, path, collision=True, details=False)
    bare = trimesh.load_scene(path).geometry["Town Collision-colonly"]
    assert bare.volume == pytest.approx(shell.volume, 1e-4)
    assert "translation" not in Glb(*sw.export(town, path, center=True)).nodes["Town"]


def test_instances_stand_where_the_props_do(scene, tmp_path):
    town = small_town()
    (path,) = sw.export(town, tmp_path / "town.glb", instances=True)
    assert "EXT_mesh_gpu_instancing" in Glb(path).json["extensionsUsed"]
    expected = as_trimesh(town.to_mesh())
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    whole = trimesh.util.concatenate(as_trimesh(o) for o in bpy.data.objects if o.type == "MESH")
    assert_alike(whole, expected)
    centers = [np.average(m.triangles_center, 0, m.area_faces) for m in (whole, expected)]
    assert np.allclose(*centers, atol=1e-3)
    assert errors_in(path) == []


def test_a_terrain_brings_its_splatting_road_and_trees(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(baking, "_PIXELS_AT_ONCE", 256 * 100)  # so that it is baked in strips
    terrain = sw.Terrain.create(size=200, height=60, resolution=32, seed=1)
    terrain.set_road()
    terrain.plant_trees(12, species="pine")
    before = state_of_file()
    (path,) = sw.export(terrain, tmp_path / "land.glb")
    assert state_of_file() == before
    file = trimesh.load_scene(path, process=False)
    feet = [file.graph[node][0][:3, 3] for node in file.graph.nodes_geometry if "Pine" in node]
    assert np.allclose(np.sort(np.array(feet)[:, 0]), np.sort(terrain.trees[:, 0]), atol=1e-3)
    assert "Terrain Road" in Glb(path).nodes

    ground = file.geometry["Terrain"]
    colors = ground.visual.to_color().vertex_colors[:, :3] / 255
    column, row = np.rint(ground.vertices[:, [0, 2]] * (1, -1) / 200 * 32 + 16).astype(int).T
    for layer in ("grass", "rock"):
        pure = terrain.splat_weights()[layer][row, column] > 0.99
        wanted = getattr(terrain.settings, f"{layer}_color")
        assert np.allclose(np.median(colors[pure], axis=0), wanted, atol=0.08)
    assert errors_in(path) == []


@pytest.mark.parametrize("suffix", [".glb", ".obj", ".stl"])
def test_a_users_mesh_keeps_its_modifiers_and_odd_transform(scene, tmp_path, suffix):
    bpy.ops.object.empty_add(scale=(1, 1, 1))
    parent = bpy.context.object
    bpy.ops.mesh.primitive_cube_add(rotation=(0.3, 0.2, 0.9))
    cube = bpy.context.object
    cube.parent, parent.matrix_world = parent, Matrix.Diagonal((-1, 2, 3, 1))
    cube.modifiers.new("Bevel", "BEVEL")
    expected = as_trimesh(cube)
    cube.hide_viewport = True
    mesh = read_back(sw.export([cube, parent], tmp_path / f"cube{suffix}")[0])
    assert_alike(mesh, expected)
    assert mesh.volume == pytest.approx(abs(expected.volume), rel=1e-4)


def test_marble_and_packed_images_survive_obj(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    cube, material = bpy.context.object, bpy.data.materials.new("Painted")
    material.use_nodes = True
    image = bpy.data.images.new("Paint", 4, 4)
    image.pixels[:] = [0, 1, 0, 1] * 16
    image.pack()
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    cube.data.materials.append(material)
    sw.carve_dent(cube, (0, 0, 1), (0, 0, -1), 1)
    path, *_ = sw.export(cube, tmp_path / "cube.obj")
    looks = {
        m.visual.material.name: m.visual.material for m in trimesh.load(path).geometry.values()
    }
    assert looks["Painted"].image.getpixel((1, 1))[:3] == (0, 255, 0)
    assert looks["Marble"].diffuse[:3].tolist() == [219, 204, 184]
