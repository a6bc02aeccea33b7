"""Tiles hold just what the whole does, and far versions stand in for them."""

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import Z_UP, Glb, errors_in, read_back, small_town, state_of_file
from mathutils import Euler, Matrix
from mathutils.bvhtree import BVHTree
from stonewright.scene.export import limits

SIZE = 12


def wooded_land(resolution=24):
    terrain = sw.Terrain.create(size=60, height=8, resolution=resolution)
    terrain.plant_trees(14, species=["pine", "oak"], near_road=False)
    return terrain


def of_kind(file, kind):
    nodes = file.json["nodes"]
    return [node for node in nodes if node.get("extras", {}).get("stonewright") == kind]


def shown_by(path, name):
    """A node and its children as one mesh, with Z up."""
    scene = trimesh.load_scene(path, process=False)
    nodes = (scene.graph[each] for each in scene.graph.transforms.successors(name))
    return trimesh.util.concatenate(
        scene.geometry[mesh].copy().apply_transform(Z_UP @ place) for place, mesh in nodes if mesh
    )


def triangles_under(file, node):
    primitives = file.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ()
    own = sum(file.json["accessors"][each["indices"]]["count"] // 3 for each in primitives)
    return own + sum(triangles_under(file, file.json["nodes"][n]) for n in node.get("children", ()))


@pytest.mark.parametrize("build", [small_town, wooded_land])
@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_tiles_hold_the_triangles_of_the_whole(scene, tmp_path, build, suffix):
    thing = build()
    thing.object.matrix_world = Matrix.LocRotScale((30, -8, 2), Euler((0, 0, 0.7)), None)
    before = state_of_file()
    whole = read_back(sw.export(thing, tmp_path / f"whole{suffix}")[0])
    tiled = read_back(sw.export(thing, tmp_path / f"tiled{suffix}", tile_size=SIZE)[0])
    assert state_of_file() == before
    assert len(tiled.faces) == len(whole.faces) or build is wooded_land  # whose layers are cut
    assert tiled.area == pytest.approx(whole.area, rel=1e-5)
    assert np.allclose(tiled.bounds, whole.bounds, atol=1e-4)


def test_a_shell_in_tiles_has_no_crack(scene, tmp_path):
    town = small_town()
    town.settings.wobble = 0.2
    (path,) = sw.export(town, tmp_path / "town.glb", tile_size=6, details=False)
    assert len(of_kind(Glb(path), "tile")) > 4
    shell = read_back(path)
    assert trimesh.Trimesh(shell.vertices.round(4), shell.faces).is_watertight


@pytest.mark.every_version
def test_ground_tiles_meet_in_the_same_points_and_normals(scene, tmp_path):
    terrain = sw.Terrain.create(size=60, height=8, resolution=24)
    (path,) = sw.export(terrain, tmp_path / "land.glb", tile_size=SIZE)
    file, normals, meetings = Glb(path), {}, 0
    for node in of_kind(file, "tile"):
        primitives = file.json["meshes"][node["mesh"]]["primitives"]
        points, own = (
            np.vstack([file.floats(each["attributes"][name]) for each in primitives])
            for name in ("POSITION", "NORMAL")
        )
        low = np.multiply(node["extras"]["tile"], SIZE)
        assert (np.abs(points[:, [0, 2]] * (1, -1) - low - SIZE / 2) < SIZE / 2 + 3).all()
        for point, normal in dict(zip(map(bytes, points), own, strict=True)).items():
            meetings += point in normals
            assert normals.setdefault(point, normal) @ normal > 0.999
    assert meetings > 100


@pytest.mark.parametrize("build", [small_town, wooded_land])
def test_a_far_version_has_a_tenth_of_the_triangles_and_the_same_outline(scene, tmp_path, build):
    path, *_ = sw.export(build(), tmp_path / "level.glb", tile_size=20, engine="godot")
    file = Glb(path)
    assert errors_in(path) == [] and of_kind(file, "far")
    misses = []
    for far in of_kind(file, "far"):
        near = file.nodes[far["extras"]["of"]]
        assert triangles_under(file, far) <= triangles_under(file, near) / 10
        exact, simple = (shown_by(path, node["name"]) for node in (near, far))
        tree = BVHTree.FromPolygons(simple.vertices.tolist(), simple.faces.tolist())
        misses += [
            tree.find_nearest(each)[3]
            for each in trimesh.sample.sample_surface(exact, 300, seed=0)[0]
        ]
    assert np.percentile(misses, 90) < 0.6


def test_without_a_preset_far_versions_are_out_of_the_scene(scene, tmp_path):
    (path,) = sw.export(small_town(), tmp_path / "town.glb", tile_size=32)
    file = Glb(path)
    nodes, fars = file.json["nodes"], of_kind(file, "far")
    children = [nodes[child] for node in nodes for child in node.get("children", ())]
    assert fars and errors_in(path) == []
    for far in fars:
        (index,) = file.nodes[far["extras"]["of"]]["extensions"]["MSFT_lod"]["ids"]
        assert nodes[index] is far and far not in children


@pytest.mark.parametrize("engine", ["unity", "unreal"])
def test_an_fbx_groups_each_tile_with_its_far_version(scene, tmp_path, engine):
    (path,) = sw.export(small_town(), tmp_path / "town", tile_size=32, engine=engine)
    assert (b"LodGroup" in path.read_bytes()) == (engine == "unreal")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(path))
    groups = [obj for obj in bpy.data.objects["Town"].children if obj.children]
    assert len(groups) >= 2
    for group in groups:
        assert [child.name for child in group.children] == [f"{group.name}_LOD{n}" for n in (0, 1)]


def test_gpu_instances_are_shared_out_among_the_tiles(scene, tmp_path):
    terrain = wooded_land()
    with pytest.warns(sw.StonewrightWarning, match="Godot"):
        (path,) = sw.export(terrain, tmp_path / "land.glb", tile_size=32, instances=True)
    file, count = Glb(path), 0
    for tile in (each for each in of_kind(file, "tile") if each["extras"]["part"] == "forest"):
        for node in (file.json["nodes"][child] for child in tile["children"]):
            rows = node.get("extensions", {}).get("EXT_mesh_gpu_instancing")
            places = (
                file.floats(rows["attributes"]["TRANSLATION"]) if rows else [node["translation"]]
            )
            assert (np.array(places)[:, [0, 2]] * (1, -1) // 32 == tile["extras"]["tile"]).all()
            count += len(places)
    assert count == 14


def test_bad_tiles_are_refused(scene, tmp_path, monkeypatch):
    town, terrain = small_town(), sw.Terrain.create(size=500, resolution=8)
    with pytest.raises(sw.StonewrightError, match="tile_size"):
        sw.export(town, tmp_path / "town.glb", tile_size=0)
    with pytest.raises(sw.StonewrightError, match="STL holds one mesh"):
        sw.export(town, tmp_path / "town.stl", tile_size=32)
    with pytest.raises(sw.StonewrightError, match="15,625 tiles"):
        sw.export(terrain, tmp_path / "land.glb", tile_size=4)
    monkeypatch.setattr(limits, "MAX_TILES", 3)
    with pytest.raises(sw.StonewrightError, match="4 tiles, past the limit of 3"):
        sw.export(town, tmp_path / "town.glb", tile_size=32)
    assert not list(tmp_path.iterdir())


def test_large_ground_goes_to_an_engine_only_in_tiles(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNTILED", 50)
    terrain = sw.Terrain.create(size=50, resolution=8)
    with pytest.raises(sw.StonewrightError, match="Turn Tiles on"):
        sw.export(terrain, tmp_path / "land", engine="unity")
    assert sw.export(terrain, tmp_path / "land", engine="unity", tile_size=32)[0].is_file()
