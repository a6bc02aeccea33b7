"""Units, axes and the other things that an engine's preset decides."""

import warnings

import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import Glb, errors_in, read_back, small_town, state_of_file
from gltf_player import GltfPlayer
from mathutils import Euler, Matrix, Vector
from towns import inner, round_grid


def little_level():
    """A town, a flying cube with a child, and a camera, none of them square to the axes."""
    town = sw.Town.create(round_grid(6.0))
    town.settings.water = "NONE"
    town.fill([(inner(town.grid)[0], layer) for layer in (0, 1)])
    town.object.matrix_world = Matrix.LocRotScale((9, 4, 1), Euler((0, 0, 0.5)), None)
    bpy.ops.mesh.primitive_monkey_add(location=(-5, 2, 3), rotation=(0.3, 0.2, 1))
    flier = bpy.context.object
    flier.scale = (1, 2, 0.5)
    bpy.ops.object.shade_smooth()
    for frame in (1, 4):
        flier.location.y, flier.rotation_euler.x = frame, frame / 3
        flier.keyframe_insert("location", frame=frame)
        flier.keyframe_insert("rotation_euler", frame=frame)
    bpy.ops.mesh.primitive_cone_add(vertices=5, location=(0, 1, 2))
    bpy.context.object.parent = flier
    bpy.ops.object.camera_add(location=(1, -9, 4), rotation=(1.2, 0, 0.3))
    scene = bpy.context.scene
    scene.camera, scene.frame_end = bpy.context.object, 4
    scene.frame_set(1)
    return scene


def seen_at(frame):
    """The bounds of the scene's meshes, its faces' moment, which turns with them, and its view."""
    bpy.context.scene.frame_set(frame)
    points, moment = [], np.zeros((3, 3))
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.object.type == "MESH" and len((mesh := each.object.data).polygons):
            matrix = np.array(each.matrix_world)
            own = np.array([v.co for v in mesh.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]
            points.append(own[[corner.vertex_index for corner in mesh.loops]])
            normals = np.array([n.vector for n in mesh.corner_normals])
            normals = normals @ np.linalg.inv(matrix[:3, :3])
            moment += points[-1].T @ (normals / np.linalg.norm(normals, axis=1)[:, None].clip(1e-9))
    points, camera = np.vstack(points), bpy.data.objects["Camera"].matrix_world
    view = (camera.to_quaternion() @ Vector((0, 0, -1)))[:]
    return np.array([points.min(0), points.max(0), camera.translation, *moment / len(points)]), view


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("engine", "unit"), [(None, 1), (None, 0.01), ("unity", 1), ("unity", 2), ("unreal", 1)]
)
def test_an_fbx_comes_back_at_its_size_in_meters(scene, tmp_path, engine, unit):
    little_level().unit_settings.scale_length = unit
    expected = [seen_at(frame) for frame in (4, 1)]
    before = state_of_file()
    (path,) = sw.export(scene, tmp_path / "level.fbx", engine=engine)
    assert state_of_file() == before
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    for frame, (lengths, view) in zip((4, 1), expected, strict=True):
        found, found_view = seen_at(frame)
        assert np.allclose(found / unit, lengths, atol=5e-3)
        assert np.allclose(found_view, view, atol=1e-4)


@pytest.mark.parametrize(
    ("engine", "up", "centimeters", "place"),
    [("unity", 1, 100, (1, 3, -2)), ("unreal", 2, 1, (100, 200, 300))],
)
def test_an_fbx_is_in_its_engines_own_space(scene, tmp_path, engine, up, centimeters, place):
    from io_scene_fbx.parse_fbx import parse

    def properties(record):
        (table,) = (each for each in record.elems if each.id == b"Properties70")
        return {each.props[0].decode(): each.props[4:] for each in table.elems}

    bpy.ops.mesh.primitive_cone_add(location=(1, 2, 3), depth=8)
    (path,) = sw.export(bpy.context.object, tmp_path / "cone", engine=engine)
    records = {each.id: each for each in parse(str(path))[0].elems}
    settings = properties(records[b"GlobalSettings"])
    assert settings["UpAxis"] == [up]
    assert settings["UnitScaleFactor"] == pytest.approx([centimeters])
    objects = {each.id: each for each in records[b"Objects"].elems}
    pose = properties(objects[b"Model"])
    assert pose["Lcl Translation"] == pytest.approx(place)
    assert pose.get("Lcl Rotation", (0, 0, 0)) == pytest.approx((0, 0, 0), abs=1e-4)
    assert pose.get("Lcl Scaling", (1, 1, 1)) == pytest.approx((1, 1, 1))
    (points,) = (each.props[0] for each in objects[b"Geometry"].elems if each.id == b"Vertices")
    assert np.ptp(np.reshape(points, (-1, 3))[:, up]) * centimeters == pytest.approx(800)


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_gltf_and_obj_heed_the_unit_scale(scene, tmp_path, suffix):
    house = sw.House.create()
    house.add((0, 0, 0))
    house.object.location = (3, 4, 5)

    def bounds():
        return read_back(sw.export(house, tmp_path / f"house{suffix}", details=False)[0]).bounds

    in_units = bounds()
    scene.unit_settings.scale_length = 0.01
    assert np.allclose(bounds() * 100, in_units, atol=1e-3)
    scene.unit_settings.system = "NONE"
    assert np.allclose(bounds(), in_units)


def test_motion_and_bones_heed_the_unit_scale(scene, tmp_path):
    little_level()
    sw.Boss.create_golem()
    scene.frame_end = 4
    surfaces = []
    for unit in (1, 0.25):
        scene.unit_settings.scale_length = unit
        (path,) = sw.export(scene, tmp_path / "level.glb")
        corners = GltfPlayer(path).surface(2 / 24)[0].reshape(-1, 3) / unit
        surfaces.append([corners.min(0), corners.max(0), corners.mean(0)])
    assert np.allclose(*surfaces, atol=1e-3) and errors_in(path) == []


@pytest.mark.parametrize(
    ("suffix", "options", "loss"),
    [
        (".glb", {"instances": True}, "Godot leaves out GPU instances"),
        (".fbx", {"colors": "vertex"}, "ignore vertex colors"),
        (".fbx", {"collision": True}, "collision meshes"),
    ],
)
def test_only_without_a_preset_is_there_a_warning(scene, tmp_path, suffix, options, loss):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.warns(sw.StonewrightWarning, match=loss):
        sw.export(scene, tmp_path / f"cube{suffix}", **options)
    with warnings.catch_warnings():
        warnings.simplefilter("error", sw.StonewrightWarning)
        sw.export(scene, tmp_path / f"cube{suffix}")
        sw.export(scene, tmp_path / f"cube{suffix}", engine="unity", **options)


def test_with_a_preset_instances_are_nodes_that_share_a_mesh(scene, tmp_path):
    town = small_town()
    merged, *_ = sw.export(town, tmp_path / "merged", engine="godot")
    shared, *_ = sw.export(town, tmp_path / "shared", engine="godot", instances=True)
    assert "EXT_mesh_gpu_instancing" not in Glb(shared).json.get("extensionsUsed", ())
    assert len(read_back(shared).faces) == len(read_back(merged).faces)
    assert shared.stat().st_size < merged.stat().st_size


@pytest.mark.parametrize(("engine", "forward"), [("unity", (0, -1, 0)), ("unreal", (1, 0, 0))])
def test_a_marker_faces_along_its_engines_forward_axis(scene, tmp_path, engine, forward):
    town, facings = small_town(), []
    for name, axis in (("godot", (0, 1, 0)), (engine, forward)):
        path, *_ = sw.export(town, tmp_path / "town.glb", engine=name, markers=True, details=False)
        player = GltfPlayer(path)
        index = [node["name"] for node in player.json["nodes"]].index("Spawn")
        facings.append(player.worlds(0)[index][:3, :3] @ (axis[0], axis[2], -axis[1]))
    assert np.allclose(*facings, atol=1e-5)


@pytest.mark.every_version
def test_what_is_in_another_scene_has_its_frames_and_units(scene, tmp_path):
    other = bpy.data.scenes.new("Other")
    other.unit_settings.scale_length, other.frame_end = 0.5, 3
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    for frame in (1, 9):
        cube.location.x = frame
        cube.keyframe_insert("location", frame=frame)
    scene.collection.objects.unlink(cube)
    other.collection.objects.link(cube)
    for things in (other, [other], cube, other.collection):
        (path,) = sw.export(things, tmp_path / "cube.glb")
        ((_, times, *_),) = Glb(path).channels("translation")
        assert times[-1] == pytest.approx(2 / 24) and np.allclose(read_back(path).extents, 1)
        assert bpy.context.scene == scene


def test_a_print_has_a_millimeter_for_each_unit(scene, tmp_path):
    scene.unit_settings.scale_length = 0.001
    bpy.ops.mesh.primitive_cube_add(size=2)
    assert np.allclose(read_back(sw.export(scene, tmp_path / "cube.stl")[0]).extents, 2)
    with pytest.warns(sw.StonewrightWarning, match="Only a print has a base"):
        sw.export(scene, tmp_path / "cube.glb", base=True)


def test_a_preset_adds_its_extension(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    assert sw.export(scene, tmp_path / "cube.v2", engine="unity")[0].name == "cube.v2.fbx"
    with pytest.raises(sw.StonewrightError, match="cannot be written"):
        sw.export(scene, tmp_path / ("long" * 80), engine="unity")


def test_a_preset_refuses_what_its_engine_cannot_take(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(sw.StonewrightError, match='"godot", "unity" or "unreal"'):
        sw.export(scene, tmp_path / "cube.glb", engine="cry")
    with pytest.raises(sw.StonewrightError, match=r"Godot writes \.glb, \.gltf, not \.obj"):
        sw.export(scene, tmp_path / "cube.obj", engine="godot")


def test_godots_import_settings_are_kept(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    settings = tmp_path / "cube.glb.import"
    settings.write_text('[params]\nnodes/root_scale=2.0\nimport_script/path=""\n')
    sw.export(scene, tmp_path / "cube", engine="godot")
    assert "root_scale=2.0" in settings.read_text()
    assert 'path="stonewright_import.gd"' in settings.read_text()
    settings.write_text(own := '[params]\nimport_script/path="res://mine.gd"\n')
    sw.export(scene, tmp_path / "cube", engine="godot")
    assert settings.read_text() == own


def test_the_panel_sets_the_format_of_its_engine(scene, tmp_path):
    small_town()
    settings = scene.stonewright_export
    settings.engine = "unity"
    assert settings.format == ".fbx"
    settings.engine = "godot"
    bpy.ops.stonewright.export(filepath=str(tmp_path / f"town{settings.format}"))
    assert {"Spawn", "Town Tile 0 0"} <= set(Glb(tmp_path / "town.glb").nodes)
    settings.details = False
    assert bpy.ops.stonewright.export(filepath=str(tmp_path / "town.stl")) == {"FINISHED"}
