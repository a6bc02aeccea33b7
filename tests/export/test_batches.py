"""What is written in batches arrives whole, can be stopped at any step, and has its limits."""

from itertools import count

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import Glb, as_trimesh, errors_in, read_back, state_of_file
from kit_checks import add_block
from mathutils import Euler, Matrix
from mathutils.kdtree import KDTree
from stonewright.geometry.core import batches
from stonewright.geometry.town import whole
from stonewright.scene.building import whole as whole_building
from stonewright.scene.common.meshes import read_attribute, read_tessellation
from stonewright.scene.export import FORMATS, fbx, gltf, limits, obj, stl
from towns import column_cells, round_grid


@pytest.fixture
def town(scene, monkeypatch):
    """A crooked town that is cut into as many batches as a large one."""
    for module, name, value in [
        (whole, "_PLOTS_AT_ONCE", 2),
        (whole, "_PRISMS_IN_A_BATCH", 40),
        (batches, "BATCH_CORNERS", 2000),
        (gltf, "_SHORT", 1500),
        (gltf, "_SHORT_PRIMITIVES", 3),
        (fbx, "_ROWS_AT_ONCE", 1000),
        (obj, "_LINES_AT_ONCE", 500),
        (stl, "_TRIANGLES_AT_ONCE", 500),
    ]:
        monkeypatch.setattr(module, name, value)
    grid = round_grid(10.0)
    town = sw.Town.create(grid)
    town.settings.wobble, town.settings.water = 0.2, "NONE"
    town.fill(column_cells(grid, 0, tallest=3))
    town.object.matrix_world = Matrix.LocRotScale((30, -8, 2), Euler((0, 0, 0.7)), None)
    return town


def drawn(but=None):
    """A row for each triangle in the scene: its center, its normal by area, and its mean UV."""
    rows = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        is_wanted = instance.is_instance or instance.object.original != but
        if is_wanted and instance.object.type == "MESH" and (mesh := instance.object.data).polygons:
            corners, matrix = read_tessellation(mesh), np.array(instance.matrix_world)
            points = read_attribute(mesh, "position")[read_attribute(mesh, ".corner_vert")]
            a, b, c = (points @ matrix[:3, :3].T + matrix[:3, 3])[corners.T]
            uvs = read_attribute(mesh, mesh.uv_layers[0].name)[corners].mean(axis=1)
            rows.append(np.column_stack([(a + b + c) / 3, np.cross(b - a, c - a) / 2, uvs]))
    return np.vstack(rows)


def assert_same_triangles(found, expected, tolerance):
    assert len(found) == len(expected)
    # Where corners are in line, rounding decides which three of them make a triangle with no area.
    expected = expected[np.abs(expected[:, 3:6]).max(axis=1) > 1e-5]
    tree = KDTree(len(found))
    for index, center in enumerate(found[:, :3]):
        tree.insert(center, index)
    tree.balance()
    is_met = np.zeros(len(expected), bool)
    for index, row in enumerate(expected):
        near = found[[each for _, each, _ in tree.find_range(row[:3], tolerance)]]
        is_met[index] = (np.abs(near - row) < (*[tolerance] * 6, 1e-3, 1e-3)).all(axis=1).any()
    assert is_met.all(), expected[~is_met]


def imported(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    importers = {".fbx": bpy.ops.import_scene.fbx, ".obj": bpy.ops.wm.obj_import}
    importers.get(path.suffix, bpy.ops.import_scene.gltf)(filepath=str(path))
    return drawn()


def test_to_mesh_has_what_the_chunks_show(town):
    expected, shares = drawn(), []
    assert not town.to_mesh(progress=shares.append).data.validate()
    bpy.data.objects.remove(town.object)
    assert_same_triangles(drawn(), expected, 1e-3)
    assert len(shares) > 4 and shares == sorted(shares) and shares[-1] == 1


def test_the_shell_is_closed_across_batches(town, tmp_path):
    shell = as_trimesh(town.to_mesh(details=False))
    assert shell.is_watertight
    (path,) = sw.export(town, tmp_path / "town.stl")
    solid = trimesh.load_mesh(path)
    assert solid.is_watertight and solid.volume == pytest.approx(shell.volume, rel=1e-4)
    (path,) = sw.export(town, tmp_path / "town.glb", details=False, collision=True)
    assert read_back(path).volume == pytest.approx(2 * shell.volume, rel=1e-4)


@pytest.mark.parametrize("suffix", [".glb", ".fbx", ".obj"])
def test_every_triangle_arrives_with_its_paint(town, tmp_path, suffix):
    expected = drawn()
    path, *_ = sw.export(town, tmp_path / f"town{suffix}", colors="palette")
    if suffix == ".glb":
        assert len(Glb(path).json["meshes"][0]["primitives"]) > 3
        assert errors_in(path) == []
    assert_same_triangles(imported(path), expected, 1e-3)


@pytest.mark.parametrize(("wobble", "tolerance"), [(0, 1e-3), (0.2, 0.04)])
def test_instances_follow_the_wobble_and_keep_their_paint(town, tmp_path, wobble, tolerance):
    town.settings.wobble = wobble
    expected = drawn()
    (path,) = sw.export(town, tmp_path / "town.glb", colors="palette", instances=True)
    found = imported(path)
    assert len(bpy.data.objects) > len(bpy.data.meshes) > 4
    assert_same_triangles(found, expected, tolerance)


def test_an_artists_material_is_on_the_same_faces_in_every_format(town, tmp_path):
    kit, gold = sw.Kit.create(town), bpy.data.materials.new("Gold")
    add_block(kit.props["door"][0], gold)
    kit.apply()
    mesh = town.to_mesh().data
    slot = mesh.materials.find("Gold")
    area = sum(face.area for face in mesh.polygons if face.material_index == slot)
    assert area > 0
    paths = [sw.export(town, tmp_path / f"town{suffix}")[0] for suffix in (".fbx", ".obj")]
    paths += sw.export(town, tmp_path / "town.glb", colors="palette", instances=True)
    for path in paths:
        imported(path)
        areas = [
            face.area * each.matrix_world.median_scale**2
            for each in bpy.data.objects
            if each.type == "MESH"
            for face in each.data.polygons
            if each.data.materials[face.material_index].name == "Gold"
        ]
        assert sum(areas) == pytest.approx(area, rel=0.02)


@pytest.mark.parametrize("name", ["all.glb", "instances.glb", "all.fbx", "all.obj"])
def test_copies_keep_their_places_turns_and_sizes(scene, tmp_path, name):
    bpy.ops.mesh.primitive_monkey_add(rotation=(0.2, 0.3, 0.1))
    monkey = bpy.context.object
    bpy.ops.mesh.primitive_cone_add(vertices=3, location=(3, 1, 2), rotation=(0.4, 0, 1))
    cone = monkey.parent = bpy.context.object
    cone.instance_type, cone.use_instance_faces_scale = "FACES", True
    cone.show_instancer_for_viewport = cone.show_instancer_for_render = True
    expected = drawn(but=monkey)
    path, *_ = sw.export(cone, tmp_path / name, instances="instances" in name)
    assert len(expected) > 4 * len(read_tessellation(monkey.data))
    assert_same_triangles(imported(path), expected, 1e-3)


class Stop(BaseException):
    pass


def stopping_at(step):
    steps = count()

    def progress(share):
        if next(steps) == step:
            raise Stop

    return progress


@pytest.mark.parametrize("details", [True, False])
def test_a_stopped_conversion_leaves_nothing(town, details):
    shares = []
    town.to_mesh(details=details, progress=shares.append)
    before = state_of_file()
    for last in (1, len(shares) - 4):
        with pytest.raises(Stop):
            town.to_mesh(details=details, progress=stopping_at(last))
        assert state_of_file() == before


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_stopped_export_leaves_the_old_files_and_nothing_else(town, tmp_path, suffix):
    options = {"instances": True, "collision": True} if suffix == ".glb" else {}
    path, shares = tmp_path / f"town{suffix}", []
    for file in sw.export(town, path, progress=shares.append, **options):
        file.write_text("old")
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] == 1
    files, before = set(tmp_path.iterdir()), state_of_file()
    for last in (2, len(shares) // 2, len(shares) - 2):
        with pytest.raises(Stop):
            sw.export(town, path, progress=stopping_at(last), **options)
        assert set(tmp_path.iterdir()) == files and {file.read_text() for file in files} == {"old"}
        assert state_of_file() == before


def test_what_is_past_a_limit_is_refused_before_any_work(town, tmp_path, monkeypatch):
    mesh, terrain = town.to_mesh(), sw.Terrain.create(resolution=128)
    triangles, before = len(read_tessellation(mesh.data)), state_of_file()
    monkeypatch.setattr(whole_building, "_FEW_CELLS", 0)
    monkeypatch.setattr(whole_building, "MAX_MESH_TRIANGLES", triangles - 1)
    for name in ("MAX_GLB", "MAX_FBX", "MAX_OBJ", "MAX_OWN_MESH"):
        monkeypatch.setattr(limits, name, triangles - 1)
    monkeypatch.setattr(limits, "MAX_PRINT", 100)
    shares = []
    with pytest.raises(sw.StonewrightError, match=r"past the limit.*for one mesh"):
        town.to_mesh(progress=shares.append)
    refused = [(town, suffix) for suffix in (".glb", ".fbx", ".obj", ".stl")]
    for thing, suffix in [*refused, (mesh, ".gltf"), (terrain, ".gltf")]:
        with pytest.raises(sw.StonewrightError, match="past the limit"):
            sw.export(thing, tmp_path / f"town{suffix}", progress=shares.append)
    assert not shares and not list(tmp_path.iterdir()) and state_of_file() == before
    for name, options in [("town.gltf", {}), ("town.glb", {"details": False})]:
        assert sw.export(town, tmp_path / name, **options)
