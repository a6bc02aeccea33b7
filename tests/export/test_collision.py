"""Colliders, read back from the file and compared with what shows."""

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from clip_checks import empty
from export_checks import Glb, as_trimesh, errors_in, meshes_in, small_town
from gltf_player import GltfPlayer
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from rigs import soldier
from stonewright.geometry.core.steps import finish
from stonewright.geometry.terrain.coarse_ground import coarse_ground
from stonewright.geometry.terrain.heightfield import Heightfield
from stonewright.geometry.terrain.paths.lines import lefts_of
from stonewright.scene.export.level import collision
from stonewright.scene.export.look import baking

UP = Vector((0, 0, 1))


@pytest.fixture(autouse=True)
def coarse_colors(monkeypatch):
    monkeypatch.setattr(baking, "_MOST_PIXELS", 16)


def colliders_of(thing, folder, **options):
    path, *_ = sw.export(thing, folder / "level.glb", collision=True, **options)
    return {name: mesh for name, mesh in meshes_in(path).items() if "Collision" in name}


def tree_of(*meshes):
    mesh = trimesh.util.concatenate(meshes)
    return BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.faces.tolist())


def heights_on(tree, xy):
    hits = [tree.ray_cast((x, y, 500), -UP) for x, y in xy]
    assert all(normal.z > 0 for _, normal, _, _ in hits)
    return np.array([point.z for point, *_ in hits])


@pytest.mark.parametrize("shape", [(2, 2), (2, 9), (65, 65), (66, 40), (23, 101), (97, 97)])
def test_coarse_ground_is_whole_and_within_its_tolerance(shape):
    random, extent = np.random.default_rng(0), (shape[1] - 1.0, shape[0] - 1.0)
    y, x = np.indices(shape)
    heights = 3 * np.sin(x / 40) * np.cos(y / 50) + 0.4 * random.random(shape) * (x + y < 12)
    ground = Heightfield(heights.astype(np.float32), extent)
    mesh = finish(coarse_ground(ground, 0.05))
    triangles = mesh.corners[mesh.fans()[0]]
    solid = trimesh.Trimesh(mesh.points, triangles, process=False)
    assert (solid.area_faces * solid.face_normals[:, 2]).sum() == pytest.approx(np.prod(extent))
    rim = mesh.points[solid.edges[trimesh.grouping.group_rows(solid.edges_sorted, 1)], :2]
    assert np.isclose(abs(rim.mean(axis=1)), ground.half).any(axis=1).all()  # so it has no crack
    xy = random.uniform(-ground.half, ground.half, (3000, 2))
    assert abs(heights_on(tree_of(solid), xy) - ground.height_at(xy)).max() <= 0.05
    assert heights.size < 100 or len(triangles) < heights.size / 2


@pytest.fixture
def valley(scene):
    """A terrain with a road that crosses a river twice."""
    x = np.linspace(-1, 1, 65)
    heights = np.clip(abs(x) * 4, 0, 0.8) + 0.1 * np.sin(3 * x)[:, None] ** 2
    terrain = sw.Terrain.create(heights, size=200, height=12, resolution=64)
    terrain.water_level, terrain.object.location = 5, (5, 6, 7)
    terrain.set_road([(-60, -60), (60, -50), (50, 60), (-60, 50)])
    return terrain


def test_a_road_is_a_strip_with_walls_on_its_bridges(valley, tmp_path):
    solids = colliders_of(valley, tmp_path)
    road, strip = valley.settings.read_roads()[0], solids["Terrain Road Collision-colonly"]
    assert len(strip.faces) < len(meshes_in(tmp_path / "level.glb")["Terrain Road"].faces) / 8
    tree, lefts = tree_of(*solids.values()), np.pad(lefts_of(road.points), ((0, 0), (0, 1)))
    for offset in (-1.7, 0.01, 1.7):
        points = valley.road + offset * lefts
        assert heights_on(tree, points[:, :2]) == pytest.approx(points[:, 2], abs=0.05)
    rows = np.flatnonzero(road.bridged & np.roll(road.bridged, 1) & np.roll(road.bridged, -1))
    assert len(rows) > 50
    for point, way in zip(
        valley.road[rows].repeat(2, 0), np.kron(lefts[rows], [[1], [-1]]), strict=True
    ):
        _, normal, _, distance = tree.ray_cast(point + (0, 0, 1.1), way)
        assert distance == pytest.approx(2, abs=0.2) and normal.dot(way) < -0.9


def test_each_tree_has_a_post_at_its_trunk(valley, tmp_path):
    valley.plant_trees(40)
    posts = colliders_of(valley, tmp_path)["Terrain Forest Collision-colonly"]
    assert posts.is_volume and posts.euler_number == 2 * len(valley.trees)
    shown = meshes_in(tmp_path / "level.glb")
    woods = tree_of(
        *(m for name, m in shown.items() if "Collision" not in name and m.extents.max() < 30)
    )
    solid = tree_of(posts)
    for foot in valley.trees:
        eye, way = foot + (1, 0, 0.9), (-1, 0, 0)
        seen, felt = woods.ray_cast(eye, way, 1)[3], solid.ray_cast(eye, way, 1)[3]
        assert felt == pytest.approx(seen, abs=0.15)
    assert not any("Forest" in name for name in colliders_of(valley, tmp_path, details=False))


def test_a_tree_that_stands_alone_has_a_post_too(scene, tmp_path):
    tree = sw.add_tree("cherry", location=(9, 0, 2))
    (post,), shown = colliders_of(tree, tmp_path).values(), as_trimesh(tree)
    assert post.is_volume and post.extents[:2].max() < shown.extents[:2].min() / 3
    assert post.bounds[0, 2] <= 2 and post.bounds[1, 2] > 3.5 and abs(post.centroid[0] - 9) < 0.4


def test_tiles_hold_the_same_collision(valley, tmp_path):
    things = [valley, small_town()]
    whole, tiled = (colliders_of(things, tmp_path, tile_size=size) for size in (None, 60))
    assert {"Town Tile -1 0 Collision-colonly", "Terrain Tile 1 1 Collision-colonly"} <= set(tiled)
    whole, tiled = (trimesh.util.concatenate(each.values()) for each in (whole, tiled))
    assert len(tiled.faces) == len(whole.faces) and tiled.area == pytest.approx(whole.area, 1e-4)
    assert tiled.centroid == pytest.approx(whole.centroid, abs=1e-3)


def test_a_house_is_solid_to_the_top_of_its_roof(scene, tmp_path):
    house = sw.House.create()
    house.fill([(x, y, z) for x in range(5) for y in range(3) for z in range(2 + 2 * (x < 1))], 3)
    (solid,), shown = colliders_of(house, tmp_path).values(), as_trimesh(house.to_mesh())
    assert len(solid.faces) < 0.7 * len(shown.faces)
    assert solid.bounds[1, 2] == pytest.approx(shown.bounds[1, 2], abs=0.5 * house.cell_size)
    xy = house.cell_centers([cell for cell in house.cells if cell[2] == 0])[:, :2]
    trees = tree_of(shown), tree_of(solid)
    gaps = np.diff([[tree.ray_cast((x, y, 99), -UP)[3] for tree in trees] for x, y in xy])
    assert np.median(abs(gaps)) < 0.05 and abs(gaps).max() < 0.5 * house.cell_size


@pytest.mark.parametrize(
    ("engine", "ending"),
    [(None, "-colonly"), ("godot", "-colonly"), ("unity", "Collision"), ("unreal", "Collision")],
)
def test_a_collider_has_its_engines_name_however_long_its_owners_is(
    scene, tmp_path, engine, ending
):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.name = "é" * 31
    (name,) = colliders_of(bpy.context.object, tmp_path, engine=engine)
    assert name.endswith(ending) and errors_in(tmp_path / "level.glb") == []
    assert Glb(tmp_path / "level.glb").nodes[name]["extras"]["stonewright"] == "collision"


def test_a_character_and_what_it_carries_have_no_collider(scene, tmp_path):
    soldier()
    bpy.ops.mesh.primitive_plane_add()
    assert list(colliders_of(scene, tmp_path)) == ["Plane Collision-colonly"]
    assert "Sword" in Glb(tmp_path / "level.glb").nodes


@pytest.mark.parametrize("engine", ["godot", "unity"])
@pytest.mark.parametrize("scale", [(2, 1, 1), (-1, 1, 1)])
def test_a_collider_has_its_stretch_and_mirror_in_its_mesh(scene, tmp_path, scale, engine):
    house = sw.House.create()
    house.add((0, 0, 0))
    bpy.ops.mesh.primitive_cone_add(location=(9, 0, 0))
    things, root = [house.object, bpy.context.object], empty("Root")
    for obj in things:
        obj.parent, obj.rotation_euler = root, (0.2, 0, 0.6)
    plain = colliders_of(root, tmp_path, engine=engine)
    root.scale = scale
    solids = colliders_of(root, tmp_path, engine=engine)
    worlds = GltfPlayer(tmp_path / "level.glb").named_worlds()
    assert len(solids) == 2
    for name, solid in solids.items():
        axes, expected = worlds[name][:3, :3], plain[name].apply_scale(scale)
        assert axes @ axes.T == pytest.approx(np.eye(3), abs=1e-4) and np.linalg.det(axes) > 0
        assert solid.bounds == pytest.approx(expected.bounds, abs=1e-3)
        assert solid.volume == pytest.approx(expected.volume, 1e-3) and solid.volume > 0


def test_large_instances_share_a_collider_and_tiny_ones_have_none(scene, tmp_path, monkeypatch):
    bpy.ops.mesh.primitive_plane_add(size=10)
    floor = bpy.context.object
    floor.instance_type = "VERTS"
    for size in (2, 0.2):
        bpy.ops.mesh.primitive_cube_add(size=size)
        bpy.context.object.parent = floor
    solids, nodes = colliders_of(floor, tmp_path), Glb(tmp_path / "level.glb").nodes
    blocks = {name: mesh for name, mesh in solids.items() if "Cube" in name}
    assert sorted(tuple(mesh.bounds[1]) for mesh in blocks.values()) == [
        (x, y, 1) for x in (-4, 6) for y in (-4, 6)
    ]
    assert len({nodes[name]["mesh"] for name in blocks}) == 1
    assert all(nodes[name]["extras"]["stonewright"] == "collision" for name in blocks)
    floor.scale.x = -2
    (joined,) = (mesh for name, mesh in colliders_of(floor, tmp_path).items() if "Cube" in name)
    assert joined.volume == pytest.approx(4 * 16)
    monkeypatch.setattr(collision, "_MOST_COPIES", 3)
    with pytest.warns(sw.StonewrightWarning, match='4 instances of "Plane" have no collision'):
        assert list(colliders_of(floor, tmp_path)) == ["Plane Collision-colonly"]
