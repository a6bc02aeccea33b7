"""Markers, read back from the file and compared with what shows and with the public API."""

import re

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from clip_checks import empty
from export_checks import Z_UP, Glb, errors_in, small_town
from gltf_player import GltfPlayer
from hills import ground, town_of, walled
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core.palette import LAMP
from stonewright.scene.town.details import mesh_of
from towns import inner, round_grid

DOORS = {"door", "door with lantern", "shop door", "postern", "porch", "portal"}
UP = Vector((0, 0, 1))


class Level:
    """An export's markers by kind and name, and its collision, in Blender's axes."""

    def __init__(self, things, path, **options):
        (self.path,) = sw.export(
            things, path / "level.glb", markers=True, collision=True, **options
        )
        self.nodes, self.worlds = Glb(self.path).nodes, GltfPlayer(self.path).named_worlds()
        scene = trimesh.load_scene(self.path, process=False)
        solids = [
            scene.geometry[scene.graph[name][1]].copy().apply_transform(Z_UP @ scene.graph[name][0])
            for name in scene.graph.nodes_geometry
            if "Collision" in name
        ]
        solid = trimesh.util.concatenate(solids)
        self.tree = BVHTree.FromPolygons(solid.vertices.tolist(), solid.faces.tolist())

    def of(self, kind):
        """Each marker's position, facing and extras."""
        found = {}
        for name, node in self.nodes.items():
            if node.get("extras", {}).get("stonewright") == kind:
                right, up, back, position = map(Vector, self.worlds[name][:3].T)
                assert up[:] == pytest.approx(UP, abs=1e-4) and right.cross(up).dot(back) > 0
                assert (right.length, back.length) == pytest.approx((1, 1), abs=1e-4)
                found[name] = position, -back, node["extras"]
        return found

    def spawn(self, has_floor=True):
        """The one spawn point, which must have room for a person."""
        ((feet, facing, _),) = self.of("spawn").values()
        assert all(self.tree.find_nearest(feet + z * UP)[3] > 0.35 for z in (0.6, 1, 1.5))
        normal = self.tree.ray_cast(feet + UP, UP)[1]
        assert normal is None or normal.z < 0
        assert not has_floor or self.tree.ray_cast(feet + UP, -UP)[3] == pytest.approx(1, abs=0.12)
        return feet, facing


def assert_doors_look_out(level):
    for position, facing, _ in level.of("door").values():
        _, normal, _, distance = level.tree.ray_cast(position + 0.7 * UP + 0.1 * facing, -facing)
        assert distance < 1.3 and normal.dot(facing) > 0.3


def test_doors_and_lamps_are_where_the_details_show(scene, tmp_path):
    town = small_town()
    town.settings.wobble = 0.5
    town.object.location, town.object.rotation_euler.z = (30, -8, 2), 0.7
    town.object.scale = (-1.5, 1, 1.2)
    level = Level(town, tmp_path)
    assert errors_in(level.path) == []
    details = {detail.id: detail for detail in town.details}
    doors, lamps = level.of("door"), level.of("lamp")
    assert set(doors) == {f"Town Door {key}" for key, d in details.items() if d.name in DOORS}
    assert len(doors) > 3 and lamps
    for name, (position, _, extras) in doors.items():
        detail = details[int(name.split()[-1])]
        assert (position - detail.matrix.translation).length < 0.3
        assert (tuple(extras["cell"]), extras["kind"]) == (detail.cell, town.kinds[detail.cell])
    assert_doors_look_out(level)
    for name, (position, _, _) in lamps.items():
        shown = mesh_of(town, details[int(name.split()[-1])])
        assert position[:] == pytest.approx(
            shown.only(shown.paints() == LAMP).points.mean(0), abs=0.02
        )
    level.spawn()
    centered = Level(town, tmp_path, center=True).of("door")
    assert all((doors[n][0] - centered[n][0] - Vector((30, -8, 2))).length < 1e-3 for n in doors)


def test_markers_follow_the_artist_and_keep_their_names(scene, tmp_path):
    town = small_town()
    before = Level(town, tmp_path)
    door = next(detail for detail in town.details if detail.name == "door")
    town.hide(door)
    lamp = town.place("lamp", before.spawn()[0] + 2 * UP, -UP)
    after = Level(town, tmp_path)
    assert set(before.of("door")) - set(after.of("door")) == {f"Town Door {door.id}"}
    assert set(after.of("lamp")) - set(before.of("lamp")) == {f"Town Lamp {lamp.id}"}
    assert (after.spawn()[0] - before.spawn()[0]).length > 1


def test_a_paved_place_is_one_square_of_its_size(scene, tmp_path):
    grid = round_grid(18.0)
    town = town_of(grid, ground(dict.fromkeys(inner(grid), 0)))
    ((position, _, extras),) = Level(town, tmp_path).of("square").values()
    shell = town.to_mesh(details=False).data
    area = sum(face.area for face in shell.polygons if face.normal.z > 0.99)
    assert np.pi * extras["width"] ** 2 / 4 == pytest.approx(area, rel=0.15)
    assert position.xy.length < 4 and position.z == pytest.approx(1.8, abs=0.01)


def test_one_walks_through_a_gate_the_way_it_faces(scene, tmp_path):
    town = town_of(*walled(3)[::2])
    wall = [cell for cell, kind in town.kinds.items() if kind == "rampart" and cell[1] == 1]
    town.remove(min(wall, key=lambda cell: np.linalg.norm(town.cell_centers([cell]))))
    level = Level(town, tmp_path)
    ((position, facing, _),) = level.of("gate").values()
    assert level.tree.ray_cast(position + UP, -UP)[3] == pytest.approx(1, abs=0.01)
    assert level.tree.ray_cast(position + UP, UP)[3] < 5
    assert level.tree.ray_cast(position + UP - 3 * facing, facing, 6)[0] is None


def test_a_house_has_doors_and_a_spawn_point_that_faces_one(scene, tmp_path):
    house = sw.House.create()
    house.fill([(x, y, z) for x in range(6) for y in range(4) for z in range(2)], 3)
    level = Level(house, tmp_path)
    assert_doors_look_out(level)
    feet, facing = level.spawn(has_floor=False)
    ways = [(position - feet).normalized() for position, _, _ in level.of("door").values()]
    assert max(way.dot(facing) for way in ways) > 0.99 and abs(feet.z) < 0.3


def test_each_road_has_a_path_to_its_ends(scene, tmp_path):
    terrain = sw.Terrain.create(size=120, height=10, resolution=32, roadside=False)
    terrain.set_road([(-30, -30), (40, -30), (40, 40), (-30, 40)])
    track = terrain.add_road([(0, -50), (5, 50)], width=2, surface="dirt")
    track.name = "Track"
    paths = {name: extras for name, (_, _, extras) in Level(terrain, tmp_path).of("road").items()}
    extras = paths["Terrain Track Path"]
    assert len(paths) == 2
    assert (extras["width"], extras["closed"], extras["surface"]) == (2, False, "dirt")
    ends = np.array(extras["points"])[[0, -1]] @ Z_UP[:3, :3].T
    assert ends == pytest.approx(track.points[[0, -1]], abs=0.01)


def test_a_terrain_has_its_road_and_a_dry_spawn_point(scene, tmp_path):
    heights = np.clip(np.hypot(*np.mgrid[-1:1:33j, -1:1:33j]), 0, 1)
    terrain = sw.Terrain.create(heights, size=120, height=10, resolution=32)
    terrain.water_level, terrain.object.location = 4, (5, 6, 7)
    assert Level(terrain, tmp_path).spawn()[0].z > 11
    terrain.set_road([(-30, -30), (40, -30), (40, 40), (-30, 40)], width=3)
    level = Level(terrain, tmp_path)
    ((_, _, extras),) = level.of("road").values()
    points = np.array(extras["points"]) @ Z_UP[:3, :3].T
    gaps = np.linalg.norm(points[:, None] - terrain.road, axis=2)
    assert gaps.min(axis=1).max() < 0.01 and (np.diff(gaps.argmin(axis=1)) > 0).all()
    assert gaps.min(axis=0).max() < 3 and (extras["width"], extras["closed"]) == (3, True)
    assert np.linalg.norm(terrain.road - level.spawn()[0], axis=1).min() < 0.1
    for position, _, _ in level.of("lamp").values():
        assert 1.5 < position.z - terrain.height_at([position.xy[:]])[0] < 3

    (path,) = sw.export(terrain, tmp_path / "level.fbx", markers=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(path))
    road = bpy.data.objects["Terrain Road Path"]
    # From the bytes, since on Blender 4.5 an object's own `stonewright` replaces an imported one.
    kinds = re.findall(
        rb"(?s)stonewrightS.{4}KStringS.{4}S.{4}US.{4}(road|spawn)", path.read_bytes()
    )
    assert sorted(kinds) == [b"road", b"spawn"] and road["width"] == 3
    places = [each.matrix_world.translation for each in road.children]
    assert np.array(places) == pytest.approx(points, abs=0.01)


@pytest.mark.parametrize("seed", [3, 4])
def test_one_starts_in_a_town_with_a_clear_view_of_its_houses(scene, tmp_path, seed):
    town = sw.Town.create(round_grid(24.0), seed=seed)
    town.generate()
    feet, facing = Level(town, tmp_path).spawn()
    depsgraph, eye = bpy.context.evaluated_depsgraph_get(), feet + 1.6 * UP
    ways = [Matrix.Rotation(angle, 3, "Z") @ facing for angle in np.linspace(-0.3, 0.3, 13)]
    hits = [scene.ray_cast(depsgraph, eye, way)[:2] for way in ways]
    distances = [(place - eye).length for is_hit, place in hits if is_hit]
    assert len(distances) > 6 and min(distances) > 4


def test_one_starts_beside_a_small_thing(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=2, location=(0, 0, 1))
    feet = Level(bpy.context.object, tmp_path).spawn(has_floor=False)[0]
    assert feet.z == pytest.approx(0) and feet.length > 2


def test_among_plain_meshes_one_starts_on_the_floor(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=6, location=(0, -3, 3))
    block = bpy.context.object
    assert Level(block, tmp_path).spawn(has_floor=False)[0].z in (0, 6)
    bpy.ops.mesh.primitive_plane_add(size=20)
    assert Level([block, bpy.context.object], tmp_path).spawn()[0].z == pytest.approx(0, abs=1e-4)
    with pytest.raises(sw.StonewrightError, match="hold markers"):
        sw.export(block, tmp_path / "block.obj", markers=True)


def test_a_trestles_legs_are_solid(scene, tmp_path):
    town = sw.Town.create(round_grid(9.0))
    town.fill([(vertex, 0) for vertex in inner(town.grid)] + [(inner(town.grid)[0], 3)])
    lowest = min((d for d in town.details if d.name == "trestle"), key=lambda d: d.cell[1])
    tree, foot = Level(town, tmp_path).tree, Vector(np.array(lowest.matrix)[:3, 3])
    assert 0.6 < tree.find_nearest(foot + 1.5 * UP)[3] < 1.1


def test_markers_go_along_with_a_town_that_moves(scene, tmp_path):
    town, scene.frame_end = small_town(), 3
    town.object.parent, town.object.scale = empty("Ship"), (2, 1, 1)
    for frame in (1, 3):
        town.object.parent.location.x = town.object.parent.rotation_euler.z = frame - 1
        town.object.parent.keyframe_insert("location", frame=frame)
        town.object.parent.keyframe_insert("rotation_euler", frame=frame)
    level = Level(scene, tmp_path, details=False)
    assert_doors_look_out(level)
    scene.frame_set(3)
    moved = GltfPlayer(level.path).named_worlds(2 / 24)
    doors = Level(scene, tmp_path, details=False, animation=False).of("door")
    assert len(doors) > 3
    for name, (position, facing, _) in doors.items():
        assert moved[name][:3, 3] == pytest.approx(position, abs=1e-3)
        assert -moved[name][:3, 2] == pytest.approx(facing, abs=1e-3)


@pytest.mark.every_version
def test_long_names_that_differ_at_their_ends_give_different_markers(scene, tmp_path):
    for letter in "AB":
        house = sw.House.create(
            name=f"The_Old_Customs_House_By_The_Northern_Harbor_Variant_{letter}"
        )
        house.fill([(0, 0, 0), (1, 0, 0)])
    doors = Level(scene, tmp_path).of("door")
    assert {name.split(" Door ")[0][-9:] for name in doors} == {"Variant_A", "Variant_B"}
    assert bpy.app.version < (5,) or any(name.startswith(house.object.name) for name in doors)


@pytest.mark.parametrize("has_child", [False, True])
@pytest.mark.parametrize(("engine", "forward"), [("godot", (0, 0, -1)), ("unreal", (1, 0, 0))])
def test_an_empty_named_spawn_is_the_spawn_point(scene, tmp_path, engine, forward, has_child):
    bpy.ops.mesh.primitive_plane_add(size=20)
    own = empty("Spawn", location=(5, 6, 7))
    own.rotation_euler.z, own["team"] = np.pi / 2, "red"
    if has_child:
        empty("Hat", location=(1, 0, 0)).parent = own
    path, *_ = sw.export(scene, tmp_path / "level.glb", engine=engine, markers=True)
    worlds = GltfPlayer(path).named_worlds()
    marked = {
        name: n["extras"]
        for name, n in Glb(path).nodes.items()
        if "stonewright" in n.get("extras", ())
    }
    assert marked == {"Spawn": {"stonewright": "spawn", "team": "red"}}
    assert worlds["Spawn"][:3, 3] == pytest.approx((5, 6, 7))
    assert worlds["Spawn"][:3, :3] @ forward == pytest.approx((-1, 0, 0), abs=1e-5)
    assert not has_child or worlds["Hat"][:3, 3] == pytest.approx((5, 7, 7))
